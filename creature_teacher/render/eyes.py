"""The eyes of one head: their View blocks, which share a buffer, and the corners that their lenses never show."""

from collections.abc import Sequence
from typing import Any, Protocol

import moderngl
import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.render.bindings import VIEW_BLOCK
from creature_teacher.render.resources import Resources
from creature_teacher.render.target import Target

_BLOCK_BYTES = 256  # the coarsest alignment that OpenGL lets a driver ask for


class Optics(Protocol):
    @property
    def head_from_eye(self) -> Floats: ...

    @property
    def clip_from_eye(self) -> Floats: ...

    @property
    def hidden_area(self) -> Floats:
        """(n, 2) corners of triangles to leave black, from (0, 0) at the lower left to (1, 1)."""


class Eyes:
    def __init__(self, resources: Resources, count: int) -> None:
        self._resources = resources
        self._rows = np.zeros((count, _BLOCK_BYTES // 16, 4), np.float32)
        self._buffer = resources.keep(resources.ctx.buffer(reserve=count * _BLOCK_BYTES, dynamic=True))
        self._placed = self._rows[:, :4]
        self.room_from_eyes = list(self._placed)  # views, which follow `place`
        self._head_from_eyes = np.zeros((count, 4, 4))
        self._masks: dict[int, tuple[moderngl.Buffer, Any]] = {}
        self._corner_counts = [0] * count

    def fit(self, lenses: Sequence[Optics], targets: Sequence[Target]) -> None:
        """What stays the same while the head moves."""
        for eye, (lens, target) in enumerate(zip(lenses, targets, strict=True)):
            self._head_from_eyes[eye] = lens.head_from_eye
            self._rows[eye, 4:8], self._rows[eye, 8, :2] = lens.clip_from_eye, target.size_px
            self._corner_counts[eye] = len(lens.hidden_area)
            if len(lens.hidden_area):
                corners, buffer = np.ascontiguousarray(lens.hidden_area, np.float32), self._mask(eye)[0]
                buffer.orphan(corners.nbytes)
                buffer.write(corners)

    def place(self, room_from_head: Floats) -> None:
        self._placed[:] = room_from_head @ self._head_from_eyes
        self._buffer.write(self._rows)

    def use(self, eye: int) -> None:
        """Once its canvas is cleared. It masks the hidden area, so that nothing is shaded there."""
        self._buffer.bind_to_uniform_block(VIEW_BLOCK, eye * _BLOCK_BYTES, _BLOCK_BYTES)
        if count := self._corner_counts[eye]:
            self._masks[eye][1].render(moderngl.TRIANGLES, count)

    def _mask(self, eye: int) -> tuple[moderngl.Buffer, Any]:
        if eye not in self._masks:
            ctx, keep = self._resources.ctx, self._resources.keep
            buffer, program = keep(ctx.buffer(reserve=8)), self._resources.program("mask.vert", "mask.frag")
            self._masks[eye] = buffer, keep(ctx.vertex_array(program, [(buffer, "2f", "place")]))
        return self._masks[eye]
