"""Cursors, balls, lines and labels. A kind of shape takes as many draw calls however many there are of it."""

import struct
from functools import cached_property
from typing import Any

import moderngl
import numpy as np

from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.render.bindings import MARKERS
from creature_teacher.render.labels import Labels
from creature_teacher.render.resources import Quad, Resources
from creature_teacher.render.tables import ShaderTable
from creature_teacher.studio.view.scene import Label, Line, Scene

_CORE_RADIUS_M = 0.004
_PINCHED_CORE_RADIUS_M = 0.007
_PINCHED_SOLIDITY = 0.3
_MERIDIANS, _PARALLELS = 32, 16
_SPHERE_INDICES = 6 * _MERIDIANS * _PARALLELS
_BEHIND, _IN_FRONT = 1, 0  # of the creature's surface, as markers.glsl numbers them
_POINT_STYLE = struct.Struct("9f")


class Markers:
    def __init__(self, resources: Resources) -> None:
        self._resources, self._ctx = resources, resources.ctx
        self._ring = Quad(resources, "ring.vert", "ring.frag")
        self._segment = Quad(resources, "line.vert", "line.frag")
        self._labels = resources.keep(Labels(resources))
        self._table, self._written = resources.keep(ShaderTable(self._ctx, 1)), b""
        self._sphere_count = self._point_count = 0
        self._any_ring = False

    def warm_up(self) -> None:
        _ = self._ring.program, self._segment.program, self._labels.quad.program, self._sphere
        self._labels.prepare((Label((0.0, 0.0, 0.0), " "),))

    def prepare(self, scene: Scene) -> None:
        """One table holds them all, as markers.glsl lays it out."""
        spheres, labels = self._sphere_rows(scene), self._labels.prepare(scene.labels)
        styles, positions = self._line_rows(scene.lines)
        labels_at = 3 + len(spheres)
        styles_at = labels_at + len(labels)
        starts = (labels_at, styles_at, styles_at + len(styles) // 4)
        packed = struct.pack(f"{styles_at}f", *starts, *spheres, *labels) + styles + positions
        if packed != self._written:
            self._written = packed
            self._table.write_packed(packed)

    def draw(self, ghost: float) -> None:
        """After the creature. Leaves the depth test off."""
        ctx, points, spheres = self._ctx, self._point_count, self._sphere_count
        self._resources.bindings.textures(MARKERS, (self._table.texture,))
        ctx.enable(moderngl.CULL_FACE)
        for side, depth_func in ((_BEHIND, ">"), (_IN_FRONT, "<=")):
            ctx.depth_func = depth_func
            if points and (ghost or side == _IN_FRONT):
                self._segment.draw(side, points)
            if spheres:
                self._sphere.render(moderngl.TRIANGLES, _SPHERE_INDICES, side * _SPHERE_INDICES, spheres)
        ctx.enable_only(moderngl.BLEND)
        if self._any_ring:
            self._ring.draw(0, spheres)
        self._labels.draw()

    @cached_property
    def _sphere(self) -> Any:
        """A copy for each side, which its vertices name."""
        ctx, keep = self._ctx, self._resources.keep
        directions, triangles = _unit_sphere()
        vertices = np.stack([np.insert(directions.reshape(-1, 3), 3, side, 1) for side in (_IN_FRONT, _BEHIND)])
        indices = keep(ctx.buffer(np.stack([triangles, triangles + vertices.shape[1]])))
        content = [(keep(ctx.buffer(vertices)), "3f 1f", "direction", "behind")]
        return keep(ctx.vertex_array(self._resources.program("sphere.vert", "sphere.frag"), content, indices))

    def _sphere_rows(self, scene: Scene) -> list[float]:
        """A cursor is a bubble with a solid core."""
        rows: list[float] = []
        self._sphere_count, self._any_ring = len(scene.balls) + 2 * len(scene.cursors), False
        for ball in scene.balls:
            rows += (*ball.position_m, ball.radius_m, *ball.colour, 1.0, 0.0, float(ball.on_top))
        for cursor in scene.cursors:
            core_m = min(_PINCHED_CORE_RADIUS_M if cursor.pinching else _CORE_RADIUS_M, 0.6 * cursor.radius_m)
            solidity = _PINCHED_SOLIDITY * cursor.pinching
            rows += (*cursor.position_m, cursor.radius_m, *cursor.colour, solidity, cursor.progress, 0.0)
            rows += (*cursor.position_m, core_m, *cursor.colour, 1.0, 0.0, 0.0)
            self._any_ring = self._any_ring or cursor.progress > 0
        return rows

    def _line_rows(self, lines: tuple[Line, ...]) -> tuple[bytes, bytes]:
        """Each point's style, and each point's position."""
        styles, positions, first = [], [], 0
        for line in lines:
            count = len(line.points_m)
            style = _POINT_STYLE.pack(*line.colour, first, first + count - 1, line.fades, line.on_top, line.width_px)
            styles.append(style * count)
            positions.append(line.points_m.astype(np.float32).tobytes())
            first += count
        self._point_count = first
        return b"".join(styles), b"".join(positions)


def _unit_sphere() -> tuple[Floats, Ints]:
    down, around = np.meshgrid(np.linspace(0, np.pi, _PARALLELS + 1), np.linspace(0, 2 * np.pi, _MERIDIANS + 1))
    directions = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], -1)
    index = np.arange(down.size).reshape(down.shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return directions.astype(np.float32), np.stack([a, b, c, a, c, d], -1).astype(np.uint32)
