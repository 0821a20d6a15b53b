"""Lists of numbers that shaders read by index. They live in textures, so no limit on uniforms applies."""

import moderngl
import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats

_WIDTH = 4096  # as in table.glsl


class ShaderTable:
    def __init__(self, ctx: moderngl.Context, components: int = 4) -> None:
        self._ctx, self._components = ctx, components
        self.texture = self._allocate(1)

    def write(self, numbers: Floats) -> None:
        """Of any shape: every `components` of them in turn make one entry."""
        self.write_packed(numbers.astype(np.float32, copy=False).tobytes())

    def write_packed(self, floats: bytes) -> None:
        row_bytes = 4 * self._components * _WIDTH
        rows, rest = divmod(len(floats) // (4 * self._components), _WIDTH)
        if rows:
            if len(floats) > row_bytes * self.texture.height:
                larger = self._allocate(rows + 1)
                self.texture.release()
                self.texture = larger
            self.texture.write(memoryview(floats)[: rows * row_bytes], (0, 0, _WIDTH, rows))
        if rest:
            self.texture.write(floats[rows * row_bytes :], (0, rows, rest, 1))

    def release(self) -> None:
        self.texture.release()

    def _allocate(self, rows: int) -> moderngl.Texture:
        if rows > self._ctx.info["GL_MAX_TEXTURE_SIZE"]:
            raise InputError("the model has more skin weights or morph targets than this graphics card can hold")
        texture = self._ctx.texture((_WIDTH, rows), self._components, dtype="f4")
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return texture
