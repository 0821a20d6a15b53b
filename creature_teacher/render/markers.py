"""Cursors, balls and lines. Each kind takes one draw call, however many there are."""

import moderngl
import numpy as np

from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.render.resources import Resources
from creature_teacher.render.tables import ShaderTable
from creature_teacher.studio.view.scene import Line, Scene

_CORE_RADIUS_M = 0.004
_PINCHED_CORE_RADIUS_M = 0.007
_PINCHED_SOLIDITY = 0.3
_MERIDIANS, _PARALLELS = 32, 16
# How much shows of what is inside or behind the creature. The step at its skin tells how deep a cursor is.
_THROUGH_SOLID, _THROUGH_GHOST = 0.3, 0.5


class Markers:
    def __init__(self, resources: Resources) -> None:
        self._ctx = ctx = resources.ctx
        keep = resources.keep
        directions, triangles = _unit_sphere()
        self._sphere = keep(
            ctx.vertex_array(
                resources.program("sphere.vert", "sphere.frag"),
                [(keep(ctx.buffer(directions)), "3f", "direction")],
                keep(ctx.buffer(triangles)),
            )
        )
        self._ring = resources.quad("ring.vert", "ring.frag")
        self._segment = resources.quad("line.vert", "line.frag")
        self._spheres, self._points = keep(ShaderTable(ctx)), keep(ShaderTable(ctx))
        self._sphere_count = self._point_count = 0
        self._any_ring = False

    def prepare(self, scene: Scene) -> None:
        spheres, points = _sphere_rows(scene), _point_rows(scene.lines)
        self._sphere_count, self._point_count = len(spheres), len(points)
        self._any_ring = any(cursor.progress > 0 for cursor in scene.cursors)
        self._spheres.write(spheres)
        self._points.write(points)

    def draw(self, ghost: float) -> None:
        """After the creature. Leaves the depth test off."""
        self._ctx.depth_func = ">"
        self._draw_lines(_THROUGH_GHOST * ghost)
        self._draw_spheres(_THROUGH_SOLID + (_THROUGH_GHOST - _THROUGH_SOLID) * ghost)
        self._ctx.depth_func = "<="
        self._draw_lines(1.0)
        self._draw_spheres(1.0)
        self._ctx.enable_only(moderngl.BLEND)
        if self._any_ring:
            self._spheres.use(0)
            self._ring.render(instances=self._sphere_count)

    def _draw_lines(self, opacity: float) -> None:
        if self._point_count and opacity > 0:
            self._points.use(0)
            self._segment.program["opacity"] = opacity
            self._segment.render(instances=self._point_count)

    def _draw_spheres(self, opacity: float) -> None:
        if self._sphere_count:
            self._spheres.use(0)
            self._sphere.program["opacity"] = opacity
            self._ctx.enable(moderngl.CULL_FACE)
            self._sphere.render(instances=self._sphere_count)
            self._ctx.disable(moderngl.CULL_FACE)


def _sphere_rows(scene: Scene) -> Floats:
    """As sphere.vert reads them. A cursor is a bubble with a solid core."""
    rows = [(*ball.position_m, ball.radius_m, *ball.colour, 1.0, 0.0, int(ball.on_top), 0) for ball in scene.balls]
    for cursor in scene.cursors:
        core_m = min(_PINCHED_CORE_RADIUS_M if cursor.pinching else _CORE_RADIUS_M, 0.6 * cursor.radius_m)
        solidity = _PINCHED_SOLIDITY * cursor.pinching
        rows.append((*cursor.position_m, cursor.radius_m, *cursor.colour, solidity, cursor.progress, 0, 0))
        rows.append((*cursor.position_m, core_m, *cursor.colour, 1, 0, 0, 0))
    return np.array(rows, np.float32)


def _point_rows(lines: tuple[Line, ...]) -> Floats:
    """As line.vert reads them."""
    rows = np.empty((sum(len(line.points_m) for line in lines), 12), np.float32)
    first = 0
    for line in lines:
        stop = first + len(line.points_m)
        if stop > first:
            rows[first:stop, :3] = line.points_m
            rows[first:stop, 3:] = (line.width_px, *line.colour, first, stop - 1, line.fades, line.on_top)
        first = stop
    return rows


def _unit_sphere() -> tuple[Floats, Ints]:
    down, around = np.meshgrid(np.linspace(0, np.pi, _PARALLELS + 1), np.linspace(0, 2 * np.pi, _MERIDIANS + 1))
    directions = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], -1)
    index = np.arange(down.size).reshape(down.shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return directions.astype(np.float32), np.stack([a, b, c, a, c, d], -1).astype(np.uint32)
