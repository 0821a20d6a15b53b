"""FBX materials and textures as glTF ones."""

import hashlib
from dataclasses import dataclass

import numpy as np
import ufbx

from creature_teacher.formats.fbx.binding import Held, matrix, usable
from creature_teacher.formats.files import images
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.side_files import SideFiles
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.materials import MISSING_TEXTURE
from creature_teacher.maths.arrays import Floats

_CLAMP_TO_EDGE, _REPEAT = 33071, 10497
_DEFAULT_ROUGHNESS = 0.8
_OLD_SHADERS = (ufbx.ShaderType.UNKNOWN, ufbx.ShaderType.FBX_LAMBERT, ufbx.ShaderType.FBX_PHONG)


@dataclass(frozen=True, eq=False)
class Converted:
    index: int
    coloured_by_texture: bool
    needs_uvs: bool
    uv_set: str
    texture_from_uv: Floats  # 4x4


class FbxMaterials:
    def __init__(self, out: Appender, side_files: SideFiles, flaws: Flaws) -> None:
        self._out = out
        self._side_files = side_files
        self._flaws = flaws
        self._materials: dict[int | None, Converted] = {}
        self._textures: dict[int, tuple[int, bytes] | None] = {}
        self._images: dict[bytes, int] = {}

    def convert(self, material: Held | None) -> Converted:
        key = None if material is None else material.typed_id
        if key not in self._materials:
            self._materials[key] = self._plain() if material is None else self._convert(material)
        return self._materials[key]

    def _plain(self) -> Converted:
        """glTF's own default is bare metal."""
        layer = {"metallicFactor": 0.0, "roughnessFactor": _DEFAULT_ROUGHNESS}
        index = self._out.add("materials", {"name": "Default", "pbrMetallicRoughness": layer, "doubleSided": True})
        return Converted(index, False, False, "", np.eye(4))

    def _convert(self, material: Held) -> Converted:
        maps = material.pbr
        base, glow, bumps = (self._texture(use) for use in (maps.base_color, maps.emission_color, maps.normal_map))
        opacity = _opacity(material)
        # A texture replaces the colour in FBX, where in glTF it multiplies it.
        layer: Json = {
            "baseColorFactor": [*([1.0] * 3 if base else _value(maps.base_color, 0.8)), opacity],
            "metallicFactor": 0.0 if maps.metalness.texture else _value(maps.metalness, 0.0)[0],
            "roughnessFactor": _value(maps.roughness, _DEFAULT_ROUGHNESS)[0],
        }
        result: Json = {"name": material.name, "pbrMetallicRoughness": layer, "doubleSided": True}
        if base:
            layer["baseColorTexture"] = {"index": base[0]}
        if base and (maps.opacity.texture or maps.transmission_color.texture or maps.transmission_factor.texture):
            result["alphaMode"] = "MASK" if images.has_transparency(base[1]) else "OPAQUE"
        if opacity < 1:
            result["alphaMode"] = "BLEND"
        emission = [1.0] * 3 if glow else _value(maps.emission_color, 0.0)
        result["emissiveFactor"] = [channel * _value(maps.emission_factor, 1.0)[0] for channel in emission]
        result |= {
            name: {"index": use[0]} for name, use in (("emissiveTexture", glow), ("normalTexture", bumps)) if use
        }
        placed = maps.base_color.texture if base else None
        return Converted(
            index=self._out.add("materials", result),
            coloured_by_texture=bool(base),
            needs_uvs=bool(base or glow or bumps),
            uv_set=placed.uv_set if placed else "",
            texture_from_uv=matrix(placed.uv_to_texture) if placed and placed.has_uv_transform else np.eye(4),
        )

    def _texture(self, use: Held) -> tuple[int, bytes] | None:
        """Its index and its image. Of a layered or procedural texture, the first file stands for the whole."""
        texture = next(iter(use.texture.file_textures), None) if use.texture else None
        if texture is None:
            return None
        if texture.typed_id not in self._textures:
            spellings = [name for name in (texture.relative_filename, texture.absolute_filename) if name]
            name = spellings[0].replace("\\", "/").rpartition("/")[2] if spellings else texture.name
            data = texture.content or self._side_files.image(*spellings)
            encoded = images.as_png_or_jpeg(data) if data else None
            if encoded is None:
                self._flaws.note(MISSING_TEXTURE, name)
            self._textures[texture.typed_id] = (self._add_texture(texture, name, encoded), encoded) if encoded else None
        return self._textures[texture.typed_id]

    def _add_texture(self, texture: Held, name: str, encoded: bytes) -> int:
        digest = hashlib.sha256(encoded).digest()
        if digest not in self._images:
            image = {"name": name, "bufferView": self._out.add_view(encoded), "mimeType": images.media_type(encoded)}
            self._images[digest] = self._out.add("images", image)
        wraps = [_CLAMP_TO_EDGE if way == ufbx.WrapMode.CLAMP else _REPEAT for way in (texture.wrap_u, texture.wrap_v)]
        sampler = self._out.add("samplers", {"wrapS": wraps[0], "wrapT": wraps[1]})
        return self._out.add("textures", {"source": self._images[digest], "sampler": sampler})


def _value(use: Held, default: float) -> list[float]:
    if not use.has_value:
        return [default] * 3
    values = np.clip(usable(use.value_vec4[:3]), 0, 1).tolist()
    return values[:1] * 3 if use.value_components == 1 else values


def _opacity(material: Held) -> float:
    maps = material.pbr
    if maps.opacity.texture or maps.transmission_color.texture:
        return 1.0
    opacity = _value(maps.opacity, 1.0)[0]
    if material.shader_type in _OLD_SHADERS:
        opacity = 1 - _value(maps.transmission_factor, 0.0)[0] * sum(_value(maps.transmission_color, 0.0)) / 3
    # Exporters disagree on which end is clear, and nobody means a wholly invisible material.
    return opacity if 0.01 < opacity < 0.99 else 1.0
