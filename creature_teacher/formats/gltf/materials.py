"""Materials and their textures, reduced to what the studio draws. The export keeps the originals whole."""

import math
from dataclasses import dataclass, field
from urllib.parse import unquote

import numpy as np

from creature_teacher.formats.files import images
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.gltf.accessors import Accessors
from creature_teacher.formats.gltf.schema import SPECULAR_GLOSSINESS
from creature_teacher.maths.arrays import Floats, vec3
from creature_teacher.model.meshes import MAP_NAMES, USUAL_METALLIC, USUAL_ROUGHNESS, MapName, Material, Texture

MISSING_TEXTURE = "a texture is missing, so plain colour is shown; put it beside the model and open that again"
_UNREADABLE_TEXTURE = (
    "a texture is damaged or in a format that cannot be shown (such as KTX2), so plain colour is shown"
)
_CLAMP, _MIRROR, _NEAREST = 33071, 33648, 9728
_STEEPEST_BUMPS = 1000.0  # at which every slope is already a cliff
_GLASS_OPACITY = 0.25


@dataclass(frozen=True)
class Mapping:
    """How a mesh's texture coordinates reach one map: scaled, then turned, then shifted."""

    uv_set: int = 0
    scale: tuple[float, ...] = (1.0, 1.0)
    angle_rad: float = 0.0
    offset: tuple[float, ...] = (0.0, 0.0)

    @staticmethod
    def of(use: Json) -> "Mapping":
        given = use.get("extensions", {}).get("KHR_texture_transform", {})
        scale, offset = tuple(given.get("scale", (1.0, 1.0))), tuple(given.get("offset", (0.0, 0.0)))
        return Mapping(given.get("texCoord", use.get("texCoord", 0)), scale, given.get("rotation", 0.0), offset)

    def applied(self, uvs: Floats) -> Floats:
        if self == Mapping(self.uv_set):
            return uvs
        cos, sin = math.cos(self.angle_rad), math.sin(self.angle_rad)
        return ((uvs * self.scale) @ np.array([[cos, -sin], [sin, cos]]) + self.offset).astype(np.float32)


@dataclass(frozen=True, eq=False)
class MappedMaterial:
    material: Material
    mappings: dict[MapName, Mapping] = field(default_factory=dict)  # of the maps that it has, in their usual order


class Materials:
    def __init__(self, gltf_json: Json, accessors: Accessors, flaws: Flaws) -> None:
        self._document = gltf_json
        self._accessors = accessors
        self._flaws = flaws
        self._surfaces: dict[int | None, MappedMaterial] = {None: MappedMaterial(Material())}
        self._textures: dict[int, Texture | None] = {}
        self._images = [self._image(index) for index in range(len(gltf_json["images"]))]

    def surface(self, index: int | None) -> MappedMaterial:
        if index not in self._surfaces:
            self._surfaces[index] = self._surface(self._document["materials"][index])
        return self._surfaces[index]

    def _surface(self, source: Json) -> MappedMaterial:
        extensions = source.get("extensions", {})
        factor, base, metallic, roughness, finish = _base_layer(source)
        red, green, blue, alpha = (_share(value) for value in [*factor, 1.0][:4])
        alpha_mode = source.get("alphaMode", "OPAQUE")
        glass = extensions.get("KHR_materials_transmission", {})
        # With a mask, only the visor or the windows of a solid body are glass.
        if "transmissionTexture" not in glass and (transmission := _share(glass.get("transmissionFactor", 0))):
            # Opaque glass would hide the eyes or the face behind it.
            alpha_mode, alpha = "BLEND", alpha * (1 - transmission * (1 - _GLASS_OPACITY))
        unlit = "KHR_materials_unlit" in extensions
        glow, bumps, shade = (source.get(f"{name}Texture", {}) for name in ("emissive", "normal", "occlusion"))
        uses = dict(zip(MAP_NAMES, (base, glow, bumps, finish, shade), strict=True))
        maps = {name: self._texture(use) for name, use in uses.items() if name == "colour" or not unlit}
        if finish and not maps.get("metal_roughness"):
            metallic, roughness = metallic * USUAL_METALLIC, roughness * USUAL_ROUGHNESS
        strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1.0)
        if glow and not maps.get("emission"):
            strength = 0.0  # without its mask the whole surface would glow
        material = Material(
            colour=(red, green, blue, alpha),
            texture=maps["colour"],
            emissive=vec3(np.clip(source.get("emissiveFactor", (0, 0, 0)), 0, 1) * max(strength, 0)),
            emissive_texture=maps.get("emission"),
            metallic=_share(metallic),
            roughness=_share(roughness),
            alpha_mode=alpha_mode,
            alpha_cutoff=_share(source.get("alphaCutoff", 0.5)),
            double_sided=bool(source.get("doubleSided")),
            unlit=unlit,
            normal_texture=maps.get("normal"),
            name=source.get("name", ""),
            normal_scale=min(max(bumps.get("scale", 1.0), -_STEEPEST_BUMPS), _STEEPEST_BUMPS),
            metal_roughness_texture=maps.get("metal_roughness"),
            occlusion_texture=maps.get("occlusion"),
            occlusion_strength=_share(shade.get("strength", 1.0)),
        )
        return MappedMaterial(material, {name: Mapping.of(uses[name]) for name, texture in maps.items() if texture})

    def _texture(self, use: Json) -> Texture | None:
        index = use.get("index")
        if index is None:
            return None
        if index not in self._textures:
            texture = self._document["textures"][index]
            sources = [
                choice["source"] for choice in (texture, *texture.get("extensions", {}).values()) if "source" in choice
            ]
            encoded = next(filter(None, (self._images[source] for source in sources)), None)
            if encoded is None:
                for image in (self._document["images"][source] for source in sources):
                    if "bufferView" in image:
                        self._flaws.note(_UNREADABLE_TEXTURE, image.get("name", ""))
            sampler = self._document["samplers"][texture["sampler"]] if "sampler" in texture else {}
            across, down = sampler.get("wrapS"), sampler.get("wrapT")
            repeat, mirrored = (across != _CLAMP, down != _CLAMP), (across == _MIRROR, down == _MIRROR)
            nearest = sampler.get("magFilter") == _NEAREST
            self._textures[index] = Texture(encoded, repeat, nearest, mirrored) if encoded else None
        return self._textures[index]

    def _image(self, index: int) -> bytes | None:
        image = self._document["images"][index]
        if "bufferView" not in image:
            uri = image.get("uri", "")
            self._flaws.note(MISSING_TEXTURE, image.get("name", "") if uri.startswith("data:") else unquote(uri))
            return None
        view = self._accessors.view(image["bufferView"])
        self._accessors.spend(len(view))
        data = bytes(view)
        return data if images.is_readable(data) else None


def _base_layer(source: Json) -> tuple[list[float], Json, float, float, Json]:
    """The colour factor, the use of a colour texture, metallic, roughness, and the use of their texture."""
    glossy = source.get("extensions", {}).get(SPECULAR_GLOSSINESS)
    if glossy is not None:
        gloss = glossy.get("glossinessFactor", 1.0)
        if "specularGlossinessTexture" in glossy:
            gloss *= 1 - USUAL_ROUGHNESS
        diffuse, specular = glossy.get("diffuseFactor", [1.0] * 4), glossy.get("specularFactor", [1.0] * 3)
        if max(diffuse[:3]) < 0.02 and max(specular) > 0.5:  # a metal has its colour in the specular factor
            return [*specular, *diffuse[3:]], {}, 1.0, 1 - gloss, {}
        return diffuse, glossy.get("diffuseTexture", {}), 0.0, 1 - gloss, {}
    layer = source.get("pbrMetallicRoughness", {})
    metallic, roughness = layer.get("metallicFactor", 1.0), layer.get("roughnessFactor", 1.0)
    finish = layer.get("metallicRoughnessTexture", {})
    return layer.get("baseColorFactor", [1.0] * 4), layer.get("baseColorTexture", {}), metallic, roughness, finish


def _share(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)
