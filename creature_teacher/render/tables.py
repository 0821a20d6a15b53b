"""Lists of numbers that shaders read by index. They live in textures, so no limit on uniforms applies."""

import moderngl
import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats

_WIDTH = 4096  # as in table.glsl


class ShaderTable:
    def __init__(self, ctx: moderngl.Context, components: int = 4) -> None:
        self._ctx, self._components = ctx, components
        self._texture = self._allocate(1)

    def write(self, numbers: Floats) -> None:
        """Of any shape: every `components` of them in turn make one entry."""
        entries = np.ascontiguousarray(numbers, np.float32).reshape(-1, self._components)
        rows, rest = divmod(len(entries), _WIDTH)
        if len(entries) > _WIDTH * self._texture.height:
            larger = self._allocate(rows + 1)
            self._texture.release()
            self._texture = larger
        if rows:
            self._texture.write(entries[: rows * _WIDTH], (0, 0, _WIDTH, rows))
        if rest:
            self._texture.write(entries[rows * _WIDTH :], (0, rows, rest, 1))

    def use(self, unit: int) -> None:
        self._texture.use(unit)

    def release(self) -> None:
        self._texture.release()

    def _allocate(self, rows: int) -> moderngl.Texture:
        if rows > self._ctx.info["GL_MAX_TEXTURE_SIZE"]:
            raise InputError("the model has more skin weights or morph targets than this graphics card can hold")
        texture = self._ctx.texture((_WIDTH, rows), self._components, dtype="f4")
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return texture
