"""Draws a scene: the same code serves the window, each eye of a headset, and pictures."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

import moderngl
import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats
from creature_teacher.render.body import BodyPrograms, CreaturePass
from creature_teacher.render.hidden_area import HiddenArea
from creature_teacher.render.labels import Labels
from creature_teacher.render.markers import Markers
from creature_teacher.render.resources import STAGE_BLOCK, VIEW_BLOCK, Resources, blend_premultiplied
from creature_teacher.render.surroundings import Surroundings
from creature_teacher.render.target import Target
from creature_teacher.studio.view.scene import Eye, Figure, Scene

# The two blocks of view.glsl.
_STAGE = struct.Struct("12f")
_VIEW_FLOATS = 40


@dataclass(frozen=True, eq=False)
class Sheet:
    """An unlit picture in the room, seen from both sides."""

    texture: moderngl.Texture  # RGBA8, sRGB-encoded, premultiplied alpha, its bottom row first
    room_from_sheet: Floats  # (4, 4); the picture runs from (0, 0, 0) at its lower left to (1, 1, 0)


class Renderer:
    """Call `prepare` once a frame, then `draw` once for each eye. Both change the bound framebuffer."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._resources = resources = Resources(ctx)
        self._rig_resources = resources.keep(Resources(ctx))
        self._stage = resources.keep(ctx.buffer(reserve=_STAGE.size, dynamic=True))
        self._view = resources.keep(ctx.buffer(reserve=4 * _VIEW_FLOATS, dynamic=True))
        self._view_floats = np.zeros((_VIEW_FLOATS // 4, 4), np.float32)
        self._programs = BodyPrograms(resources)
        self._surroundings = Surroundings(resources)
        self._hidden_area = HiddenArea(resources)
        self._markers = Markers(resources)
        self._labels = resources.keep(Labels(resources))
        self._sheet = resources.quad("sheet.vert", "sheet.frag")
        self._body: CreaturePass | None = None
        self._beside_resources = resources.keep(Resources(ctx))
        self._beside: CreaturePass | None = None
        self._scene: Scene | None = None

    def prepare(self, scene: Scene, lamps_yaw: float = 0.0) -> None:
        """All the work that the eyes share. A room's lamps suit a person who faces -Z turned by `lamps_yaw`."""
        ground = scene.ground
        stage = (*ground.centre_m, ground.radius_m, *ground.scroll_m, ground.cell_m, scene.figure.ghost, scene.room)
        self._stage.write(_STAGE.pack(*stage, lamps_yaw, ground.heading_rad, ground.sunk_below_m))
        self._bind_blocks()
        bodies = [self._posed(scene.figure), *self._posed_beside(scene.beside)]
        self._surroundings.make_shadow(*(body.cast_shadow for body in bodies))
        self._markers.prepare(scene)
        self._labels.prepare(scene.labels)
        self._scene = scene

    def draw(self, eye: Eye, target: Target, hidden_area: Floats | None = None, sheets: Sequence[Sheet] = ()) -> None:
        """`hidden_area` is (n, 2): corners of triangles to leave black, from (0, 0) at the lower left to (1, 1)."""
        if self._scene is None or self._body is None:
            raise RuntimeError("prepare a scene before drawing it")
        canvas, ghost = target.canvas, self._scene.figure.ghost
        self._begin(eye, target)
        if hidden_area is not None and len(hidden_area):
            self._hidden_area.draw(hidden_area)
        canvas.depth_mask = False
        self._surroundings.draw(self._scene.room)
        canvas.depth_mask = True
        for sheet in sheets:
            sheet.texture.use(0)
            self._sheet.program["room_from_sheet"].write(sheet.room_from_sheet.T.astype(np.float32).tobytes())
            self._sheet.render()
        if self._beside is not None:
            self._beside.draw(canvas, ghost)
        self._body.draw(canvas, ghost)
        self._markers.draw(ghost)
        self._labels.draw()
        target.resolve()

    def skinned_positions_m(self, figure: Figure) -> Floats:
        """(V, 3) in the room, mesh after mesh, read back from the buffer that is drawn. It stalls the GPU."""
        self._scene = None
        return self._posed(figure).skin.read_positions_m()

    def release(self) -> None:
        self._resources.release()
        self._body = self._beside = self._scene = None

    def _posed(self, figure: Figure) -> CreaturePass:
        body = self._body_of(figure.rig)
        self._surroundings.shadow_framebuffer.use()
        body.hide_meshes(figure.hidden_meshes)
        body.skin.pose(figure)
        return body

    def _posed_beside(self, figure: Figure | None) -> list[CreaturePass]:
        if self._beside is not None and (figure is None or figure.rig is not self._beside.rig):
            self._beside = None
            self._beside_resources.release()
        if figure is None:
            return []
        self._beside = self._beside or CreaturePass(self._beside_resources, self._programs, figure.rig)
        self._beside.skin.pose(figure)
        return [self._beside]

    def _body_of(self, rig: Rig) -> CreaturePass:
        if self._body is None or (self._body.rig.model, self._body.rig.layout) != (rig.model, rig.layout):
            self._body = None
            self._rig_resources.release()
            self._body = CreaturePass(self._rig_resources, self._programs, rig)
        return self._body

    def _bind_blocks(self) -> None:
        self._stage.bind_to_uniform_block(STAGE_BLOCK)
        self._view.bind_to_uniform_block(VIEW_BLOCK)

    def _begin(self, eye: Eye, target: Target) -> None:
        rows = self._view_floats
        rows[:4], rows[4:8] = eye.eye_from_room, eye.clip_from_eye
        rows[8, :3] = -rows[:3, 3] @ rows[:3, :3]
        rows[9, :2] = target.size_px
        self._view.write(rows)
        self._bind_blocks()
        target.canvas.use()
        target.canvas.depth_mask = True
        target.canvas.clear(0.0, 0.0, 0.0, 1.0)
        self._ctx.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
        self._ctx.depth_func = "<="
        blend_premultiplied(self._ctx)
