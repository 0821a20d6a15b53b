"""What is bound where. Each group of textures has units of its own, so that most frames bind almost nothing."""

from typing import Any
from weakref import WeakKeyDictionary

import moderngl

from creature_teacher.maths.arrays import Floats

STAGE_BLOCK, VIEW_BLOCK = 0, 1
BLOCKS = {"Stage": STAGE_BLOCK, "View": VIEW_BLOCK}
# The samplers' names in the shaders. Any other reads unit 0, which whoever draws binds each time, the panel included.
# moderngl takes the last unit, which is at least 15, for its own.
SKIN = ("skin_matrices", "binding_looks", "influences", "morph_deltas", "morph_weights")
MAPS = ("colour_map", "emission_map", "normal_map", "metal_roughness_map", "occlusion_map")
SHADOW = ("shadow_map",)
MARKERS = ("markers",)
UNITS = {name: unit for unit, name in enumerate(SKIN + MAPS + SHADOW + MARKERS, 1)}


class TextureUnits:
    """One for each context, as all of its renderers share the units."""

    def __init__(self) -> None:
        self._textures: dict[str, tuple[moderngl.Texture, ...]] = {}
        self._stage: moderngl.Buffer | None = None

    def textures(self, group: tuple[str, ...], textures: tuple[moderngl.Texture, ...]) -> None:
        """To the first samplers of the group."""
        if self._textures.get(group[0]) != textures:
            self._textures[group[0]] = textures
            for unit, texture in enumerate(textures, UNITS[group[0]]):
                texture.use(unit)

    def stage(self, buffer: moderngl.Buffer) -> None:
        if buffer is not self._stage:
            self._stage = buffer
            buffer.bind_to_uniform_block(STAGE_BLOCK)

    def release(self) -> None:
        """Forgets what is bound, which would otherwise keep its context alive."""
        self._textures, self._stage = {}, None


_of_context: WeakKeyDictionary[moderngl.Context, TextureUnits] = WeakKeyDictionary()


def bindings_of(ctx: moderngl.Context) -> TextureUnits:
    return _of_context.setdefault(ctx, TextureUnits())


class MatrixUniform:
    """Written only when it changes."""

    def __init__(self, uniform: Any) -> None:
        self._uniform, self._written = uniform, b""

    def set(self, matrix: Floats) -> None:
        if (entries := matrix.tobytes()) != self._written:
            self._written = entries
            self._uniform.write(matrix.T.astype("f4").tobytes())
