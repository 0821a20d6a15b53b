"""Poses a rig's vertices on the GPU, once a frame however many passes then draw them."""

from typing import Any

import moderngl
import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.render.packing import BOUND_LAYOUT, bound_vertices
from creature_teacher.render.resources import Resources
from creature_teacher.render.tables import ShaderTable
from creature_teacher.studio.view.scene import Figure

POSED_LAYOUT = ("4f 4f 4f", "posed_position", "posed_normal", "posed_tint")
_POSED_FLOATS = 12


def skinning_program(resources: Resources) -> Any:
    samplers = ("skin_matrices", "binding_looks", "influences", "morph_deltas", "morph_weights")
    return resources.program("skin.vert", samplers=samplers, captured=POSED_LAYOUT[1:])


class GpuSkinning:
    def __init__(self, resources: Resources, program: Any, rig: Rig) -> None:
        ctx, keep = resources.ctx, resources.keep
        vertices, influences, deltas = bound_vertices(rig.model)
        self._rig = rig
        self._room_from_model = program["room_from_model"]
        self._tables = [keep(ShaderTable(ctx, components)) for components in (4, 4, 2, 4, 1)]
        self._matrices, self._looks, influence_table, delta_table, self._morph = self._tables
        influence_table.write(influences)
        delta_table.write(deltas)
        self.any_reflected = False
        self._plain = False  # whether the table of looks is known to be all zeros
        self._bound = keep(ctx.vertex_array(program, [(keep(ctx.buffer(vertices.view(np.uint8))), *BOUND_LAYOUT)]))
        self.posed = keep(ctx.buffer(reserve=4 * _POSED_FLOATS * len(vertices), dynamic=True))

    def pose(self, figure: Figure) -> None:
        """Some framebuffer must be bound, though nothing is drawn to it."""
        rows = figure.skin_matrices.astype(np.float32)
        reflected = transforms.determinant(figure.skin_matrices) < 0
        rows[:, 3, 0] = np.where(reflected, -1, 1)
        self.any_reflected = bool(reflected.any())
        self._matrices.write(rows)
        if len(figure.morph):
            self._morph.write(figure.morph)
        plain = figure.tints is None and not figure.hidden
        if not (plain and self._plain):
            self._looks.write(self._binding_looks(figure))
        self._plain = plain
        self._room_from_model.write(figure.room_from_model.T.astype(np.float32).tobytes())
        for unit, table in enumerate(self._tables):
            table.use(unit)
        self._bound.transform(self.posed, moderngl.POINTS)

    def read_positions_m(self) -> Floats:
        return np.frombuffer(self.posed.read(), np.float32).reshape(-1, _POSED_FLOATS)[:, :3]

    def _binding_looks(self, figure: Figure) -> Floats:
        looks = np.zeros((len(self._rig.skeleton.parents), 8), np.float32)
        if figure.tints is not None:
            looks[:, :4] = figure.tints
            looks[:, :3] *= looks[:, 3:4]
        if figure.hidden:
            looks[list(figure.hidden), 4] = 1
        return looks.take(self._rig.binding_parts, axis=0)
