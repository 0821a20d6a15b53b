"""Uploads a model's images."""

import moderngl

from creature_teacher.formats.files.images import decode_rgba
from creature_teacher.model.meshes import Texture
from creature_teacher.render.resources import Resources

_SRGB8_ALPHA8 = 0x8C43
# Finer than any screen shows a whole creature, and a sixteenth of the memory of the largest image allowed.
_MOST_PX = 4096


class Textures:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._uploaded: dict[tuple[Texture | None, int], moderngl.Texture] = {}

    def colour_map(self, texture: Texture | None) -> moderngl.Texture:
        """White where there is none or it cannot be decoded, which leaves the material's plain colour."""
        return self._map(texture, 255)

    def glow_map(self, texture: Texture | None) -> moderngl.Texture:
        """Black where it cannot be decoded, or else the whole surface would glow."""
        return self._map(texture, 255 if texture is None else 0)

    def _map(self, texture: Texture | None, fallback: int) -> moderngl.Texture:
        if (texture, fallback) not in self._uploaded:
            self._uploaded[texture, fallback] = self._upload(texture, fallback)
        return self._uploaded[texture, fallback]

    def _upload(self, texture: Texture | None, fallback: int) -> moderngl.Texture:
        ctx, keep = self._resources.ctx, self._resources.keep
        image = decode_rgba(texture.encoded, min(_MOST_PX, ctx.info["GL_MAX_TEXTURE_SIZE"])) if texture else None
        if texture is None or image is None:
            plain = keep(ctx.texture((1, 1), 4, bytes([fallback] * 4)))
            plain.filter = moderngl.NEAREST, moderngl.NEAREST
            return plain
        uploaded = keep(ctx.texture(image.size, 4, image.tobytes(), internal_format=_SRGB8_ALPHA8))
        uploaded.build_mipmaps()
        uploaded.filter = moderngl.LINEAR_MIPMAP_LINEAR, moderngl.NEAREST if texture.nearest else moderngl.LINEAR
        uploaded.repeat_x, uploaded.repeat_y = texture.repeat
        return uploaded
