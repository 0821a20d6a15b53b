"""Masks the corners that a headset's lens never shows, so that nothing is shaded there."""

import moderngl
import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.render.resources import Resources


class HiddenArea:
    def __init__(self, resources: Resources) -> None:
        ctx = resources.ctx
        self._buffer = resources.keep(ctx.buffer(reserve=8, dynamic=True))
        program = resources.program("mask.vert", "mask.frag")
        self._triangles = resources.keep(ctx.vertex_array(program, [(self._buffer, "2f", "place")]))

    def draw(self, corners: Floats) -> None:
        corners = np.ascontiguousarray(corners, np.float32)
        self._buffer.orphan(corners.nbytes)
        self._buffer.write(corners)
        self._triangles.render(moderngl.TRIANGLES, len(corners))
