"""Materials as FBX's Phong, with their textures embedded."""

import io
import zlib

import numpy as np

from creature_teacher.formats.fbx.writing.objects import Objects, Property, animatable, choice, real, text
from creature_teacher.formats.fbx.writing.records import Record
from creature_teacher.formats.files import images
from creature_teacher.formats.files.limits import MAX_IMAGE_PIXELS_WIDE
from creature_teacher.formats.files.names import UniqueNames, in_file_name
from creature_teacher.maths.colour import linear_from_srgb, srgb_from_linear
from creature_teacher.model.meshes import Material, Texture

_WHITE = (1.0, 1.0, 1.0)
_REPEAT, _CLAMP = 0, 1


class MaterialWriter:
    def __init__(self, out: Objects, texture_prefix: str) -> None:
        self._out, self._prefix = out, texture_prefix
        self._materials: dict[Material, Record] = {}
        self._videos: dict[tuple[bytes, tuple[float, ...]], tuple[Record, str] | None] = {}
        self._names = UniqueNames()
        self.images: dict[str, bytes] = {}  # by relative paths, which differ where the contents do

    def of(self, material: Material) -> Record:
        if material not in self._materials:
            self._materials[material] = self._add(material)
        return self._materials[material]

    def _add(self, material: Material) -> Record:
        name = self._names.give(material.name.strip() or "Material")
        record = self._out.add("Material", name, "", _phong(material), Version=102, ShadingModel="Phong", MultiLayer=0)
        texture = material.texture
        has_holes = texture and material.alpha_mode != "OPAQUE" and images.has_transparency(texture.encoded)
        maps = {
            "DiffuseColor": ("colour", texture, material.colour[:3]),
            "TransparentColor": ("colour", texture if has_holes else None, material.colour[:3]),
            "NormalMap": ("normal", material.normal_texture, _WHITE),
            "EmissiveColor": ("emission", material.emissive_texture, _glow(material)[0]),
        }
        for slot, (use, texture, tint) in maps.items():
            if texture and (video := self._video(f"{name}_{use}", texture.encoded, tint)):
                self._out.connect(self._texture(f"{name}_{slot}", texture, *video), record, slot)
        return record

    def _video(self, name: str, encoded: bytes, tint: tuple[float, ...]) -> tuple[Record, str] | None:
        """An image and its path. A texture replaces the colour in FBX, where in glTF it multiplies it."""
        if (encoded, tint) not in self._videos:
            self._videos[encoded, tint] = None
            if data := images.as_png_or_jpeg(encoded) if tint == _WHITE else _tinted(encoded, tint):
                suffix = "png" if images.media_type(data) == "image/png" else "jpg"
                path = f"{self._prefix}{in_file_name(name)}_{zlib.crc32(data):08x}.{suffix}"
                video = self._out.add("Video", name, "Clip", [("Path", "KString", "XRefUrl", "", path)], Type="Clip")
                video.fields(UseMipMap=0, Filename=path, RelativeFilename=path, Content=data)
                self._videos[encoded, tint], self.images[path] = (video, path), data
        return self._videos[encoded, tint]

    def _texture(self, name: str, texture: Texture, video: Record, path: str) -> Record:
        properties = [text("UVSet", "UVMap"), ("UseMaterial", "bool", "", "", 1)]
        properties += [
            choice(f"WrapMode{axis}", _REPEAT if repeats else _CLAMP)
            for axis, repeats in zip("UV", texture.repeat, strict=True)
        ]
        record = self._out.add("Texture", name, "", properties, Type="TextureVideoClip", Version=202)
        record.fields(TextureName=record.values[1], Media=video.values[1], FileName=path, RelativeFilename=path)
        self._out.connect(video, record)
        return record


def _phong(material: Material) -> list[Property]:
    """Phong has no metal or roughness. They are stored as reflection and shininess, as Blender reads them."""
    colour, opacity = material.colour[:3], 1.0 if material.alpha_mode == "OPAQUE" else material.colour[3]
    glow, strength = _glow(material)
    metallic, roughness = material.plain_finish
    shininess = (10 * (1 - roughness)) ** 2
    colours = {
        "DiffuseColor": _WHITE if material.texture else colour,
        "EmissiveColor": _WHITE if material.emissive_texture else glow,
        "AmbientColor": (0.0, 0.0, 0.0),
        "SpecularColor": (0.2, 0.2, 0.2),
        "TransparentColor": _WHITE if opacity < 1 else (0.0, 0.0, 0.0),
    }
    numbers = {
        "DiffuseFactor": 1.0,
        "EmissiveFactor": strength,
        "SpecularFactor": 0.25,
        "TransparencyFactor": 1 - opacity,
        "ShininessExponent": shininess,
        "ReflectionFactor": metallic,
    }
    return [
        *(animatable(name, "Color", value) for name, value in colours.items()),
        *(animatable(name, "Number", value) for name, value in numbers.items()),
        real("Shininess", shininess),
        real("Opacity", opacity),
    ]


def _glow(material: Material) -> tuple[tuple[float, ...], float]:
    """Its colour and its strength."""
    strength = max(material.emissive)
    return tuple(channel / (strength or 1.0) for channel in material.emissive), strength


def _tinted(encoded: bytes, tint: tuple[float, ...]) -> bytes | None:
    image = images.decode_rgba(encoded, MAX_IMAGE_PIXELS_WIDE)
    if image is None:
        return None
    levels = np.linspace(0, 1, 256)
    table = np.rint(255 * np.vstack([srgb_from_linear(np.outer(tint, linear_from_srgb(levels))), levels]))
    png = io.BytesIO()
    image.point(table.astype(int).ravel().tolist()).save(png, "PNG", compress_level=3)
    return png.getvalue()
