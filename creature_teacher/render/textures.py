"""Uploads a model's images."""

import moderngl
import numpy as np

from creature_teacher.formats.files.images import decode_rgba
from creature_teacher.model.meshes import MAP_NAMES, USUAL_METALLIC, USUAL_ROUGHNESS, MapName, Texture
from creature_teacher.render.packing import Look
from creature_teacher.render.resources import Resources

_SRGB8_ALPHA8 = 0x8C43
# Finer than any screen shows a whole creature, and a sixteenth of the memory of the largest image allowed.
_MOST_PX = 4096
_WHITE = (255, 255, 255, 255)
# In place of an image that does not decode. Without its mask, the whole surface would glow or be bare metal.
_UNDECODED: dict[MapName, tuple[int, int, int, int]] = {
    "emission": (0, 0, 0, 255),
    "normal": (128, 128, 255, 255),
    "metal_roughness": (255, round(255 * USUAL_ROUGHNESS), round(255 * USUAL_METALLIC), 255),
}


class Textures:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._uploaded: dict[tuple[Texture, bool], moderngl.Texture | None] = {}
        self._plain: dict[tuple[int, ...], moderngl.Texture] = {}

    def of(self, look: Look) -> tuple[moderngl.Texture, ...]:
        """Those that its shader reads: none, that of colour, or all."""
        count = len(MAP_NAMES) if look.is_detailed else int(look.maps[0] is not None)
        return tuple(map(self._map, MAP_NAMES[:count], look.maps))

    def _map(self, name: MapName, texture: Texture | None) -> moderngl.Texture:
        if texture is None:
            return self._of_one_colour(_WHITE)
        key = texture, name in ("colour", "emission")
        if key not in self._uploaded:
            self._uploaded[key] = self._upload(*key)
        return self._uploaded[key] or self._of_one_colour(_UNDECODED.get(name, _WHITE))

    def _of_one_colour(self, texel: tuple[int, ...]) -> moderngl.Texture:
        if texel not in self._plain:
            self._plain[texel] = plain = self._resources.keep(self._resources.ctx.texture((1, 1), 4, bytes(texel)))
            plain.filter = moderngl.NEAREST, moderngl.NEAREST
        return self._plain[texel]

    def _upload(self, texture: Texture, is_srgb: bool) -> moderngl.Texture | None:
        ctx, keep = self._resources.ctx, self._resources.keep
        most_px = min(_MOST_PX, ctx.info["GL_MAX_TEXTURE_SIZE"])
        image = decode_rgba(texture.encoded, most_px // 2 if any(texture.mirrored) else most_px)
        if image is None:
            return None
        texels = np.asarray(image)
        # moderngl can repeat a texture or clamp it, but not mirror it.
        for axis, mirrored in zip((1, 0), texture.mirrored, strict=True):
            texels = np.concatenate([texels, np.flip(texels, axis)], axis) if mirrored else texels
        size_px = texels.shape[1], texels.shape[0]
        uploaded = keep(ctx.texture(size_px, 4, texels, internal_format=_SRGB8_ALPHA8 if is_srgb else 0))
        uploaded.build_mipmaps()
        uploaded.filter = moderngl.LINEAR_MIPMAP_LINEAR, moderngl.NEAREST if texture.nearest else moderngl.LINEAR
        uploaded.repeat_x, uploaded.repeat_y = texture.repeat
        return uploaded
