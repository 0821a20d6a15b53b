"""Poses a rig's vertices on the GPU, once a frame however many passes then draw them."""

import moderngl
import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats
from creature_teacher.render.bindings import SKIN, MatrixUniform
from creature_teacher.render.packing import BOUND_LAYOUT, bound_vertices
from creature_teacher.render.resources import Resources
from creature_teacher.render.tables import ShaderTable
from creature_teacher.studio.view.scene import Figure

POSED_LAYOUT = ("4f 4f 4f 4f", "posed_position", "posed_normal", "posed_tangent", "posed_tint")
_POSED_FLOATS = 16


class SkinningProgram:
    """Shared by every rig that a renderer shows."""

    def __init__(self, resources: Resources) -> None:
        self.program = resources.program("skin.vert", captured=POSED_LAYOUT[1:])
        self.room_from_model = MatrixUniform(self.program["room_from_model"])


class GpuSkinning:
    def __init__(self, resources: Resources, shared: SkinningProgram, rig: Rig) -> None:
        ctx, keep = resources.ctx, resources.keep
        vertices, influences, deltas = bound_vertices(rig.model)
        self._bindings, self._room_from_model = resources.bindings, shared.room_from_model
        parts, self._rows_of_bindings = np.unique(rig.binding_parts, return_inverse=True)
        self._rows_of_parts = {part: row for row, part in enumerate(parts.tolist())}
        self._matrices, self._looks, self._influences, self._deltas, self._morph = (
            keep(ShaderTable(ctx, components)) for components in (4, 4, 2, 4, 1)
        )
        self._influences.write(influences)
        self._deltas.write(deltas)
        self._written_looks: object = None
        self._written_morph = b""
        content = [(keep(ctx.buffer(vertices.view(np.uint8))), *BOUND_LAYOUT)]
        self._bound = keep(ctx.vertex_array(shared.program, content))
        self.posed = keep(ctx.buffer(reserve=4 * _POSED_FLOATS * len(vertices), dynamic=True))

    def pose(self, figure: Figure) -> None:
        """Some framebuffer must be bound, though nothing is drawn to it."""
        self._matrices.write(figure.skin_matrices)
        if (morph := figure.morph.tobytes()) != self._written_morph:
            self._written_morph = morph
            self._morph.write(figure.morph)
        if (looks := (figure.tints, figure.hidden)) != self._written_looks:
            self._written_looks = looks
            self._looks.write(self._binding_looks(figure))
        self._room_from_model.set(figure.room_from_model)
        tables = self._matrices, self._looks, self._influences, self._deltas, self._morph
        self._bindings.textures(SKIN, tuple([table.texture for table in tables]))
        self._bound.transform(self.posed, moderngl.POINTS)

    def read_positions_m(self) -> Floats:
        return np.frombuffer(self.posed.read(), np.float32).reshape(-1, _POSED_FLOATS)[:, :3]

    def _binding_looks(self, figure: Figure) -> Floats:
        rows = self._rows_of_parts
        looks = np.zeros((len(rows), 8), np.float32)
        for part, (red, green, blue, share) in (figure.tints or {}).items():
            if part in rows:
                looks[rows[part], :4] = red * share, green * share, blue * share, share
        for part in rows.keys() & figure.hidden:
            looks[rows[part], 4] = 1
        return looks.take(self._rows_of_bindings, axis=0)
