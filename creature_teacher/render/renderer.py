"""Draws a scene: the same code serves the window, each eye of a headset, and pictures."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import moderngl
import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.render import body
from creature_teacher.render.bindings import MatrixUniform
from creature_teacher.render.body import CreaturePass
from creature_teacher.render.eyes import Eyes, Optics
from creature_teacher.render.markers import Markers
from creature_teacher.render.resources import Quad, Resources, blend_premultiplied
from creature_teacher.render.skinning import SkinningProgram
from creature_teacher.render.surroundings import Surroundings
from creature_teacher.render.target import Target
from creature_teacher.studio.view.scene import Eye, Figure, Ground, Scene

_STAGE = struct.Struct("12f")  # as in view.glsl
_NOTHING_HIDDEN = np.zeros((0, 2))
_NO_GROUND = Ground((0.0, 0.0, 0.0), 1.0, 1.0)


@dataclass(frozen=True, eq=False)
class Sheet:
    """An unlit picture in the room, seen from both sides."""

    texture: moderngl.Texture  # RGBA8, sRGB-encoded, premultiplied alpha, its bottom row first
    room_from_sheet: Floats  # (4, 4); the picture runs from (0, 0, 0) at its lower left to (1, 1, 0)


class _Camera(NamedTuple):
    clip_from_eye: Floats
    hidden_area: Floats
    head_from_eye: Floats = np.eye(4)


class Renderer:
    """Call `prepare` once a frame, then `draw` or `draw_stereo`. All change the bound framebuffer."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._resources = resources = Resources(ctx)
        self._stage, self._written_stage = resources.keep(ctx.buffer(reserve=_STAGE.size, dynamic=True)), b""
        self._camera = Eyes(resources, 1)
        self._fitted: object = None
        self._skinning = SkinningProgram(resources)
        self._surroundings = Surroundings(resources)
        self._markers = Markers(resources)
        self._sheet = Quad(resources, "sheet.vert", "sheet.frag")
        self._bodies: list[CreaturePass] = []  # the creature, and any beside it
        self._scene: Scene | None = None
        self._is_warm = False

    def prepare(self, scene: Scene, lamps_yaw: float = 0.0) -> None:
        """All the work that the eyes share. A room's lamps suit a person who faces -Z turned by `lamps_yaw`."""
        if scene.room and not self._is_warm:
            self._warm_up()
        self._set_stage(scene, lamps_yaw)
        self._pose((scene.figure,) if scene.beside is None else (scene.figure, scene.beside))
        self._surroundings.make_shadow([each.cast_shadow for each in self._bodies])
        self._markers.prepare(scene)
        self._scene = scene

    def draw(
        self, eye: Eye, target: Target, hidden_area: Floats = _NOTHING_HIDDEN, sheets: Sequence[Sheet] = ()
    ) -> None:
        self._aim(eye, target, hidden_area)
        self._draw(self._camera, 0, target, sheets)

    def draw_stereo(
        self, room_from_head: Floats, lenses: Sequence[Optics], targets: Sequence[Target], sheets: Sequence[Sheet] = ()
    ) -> None:
        eyes = self._pair
        if (lenses, targets) != self._fitted:
            self._fitted = lenses, targets
            eyes.fit(lenses, targets)
        eyes.place(room_from_head)
        for eye, target in enumerate(targets):
            self._draw(eyes, eye, target, sheets)

    def prepare_alone(self, figure: Figure) -> None:
        """For `draw_alone`."""
        self._scene = None
        self._set_stage(Scene(figure, _NO_GROUND), 0.0)
        self._pose((figure,))

    def draw_alone(self, eye: Eye, target: Target) -> None:
        """The creature and nothing else, on a transparent ground."""
        self._aim(eye, target, _NOTHING_HIDDEN)
        blend_premultiplied(self._ctx)
        self._begin(self._camera, 0, target, alpha=0.0)
        self._bodies[0].draw(target.canvas, 0.0, self._camera.room_from_eyes[0])
        target.resolve()

    def skinned_positions_m(self, figure: Figure) -> Floats:
        """(V, 3) in the room, mesh after mesh, read back from the buffer that is drawn. It stalls the GPU."""
        self.prepare_alone(figure)
        return self._bodies[0].skin.read_positions_m()

    def release(self) -> None:
        self._keep_bodies(0)
        self._resources.release()
        self._scene = None

    @cached_property
    def _pair(self) -> Eyes:
        return Eyes(self._resources, 2)

    @cached_property
    def _room_from_sheet(self) -> MatrixUniform:
        return MatrixUniform(self._sheet.program["room_from_sheet"])

    def _warm_up(self) -> None:
        """A shader is otherwise compiled when it is first needed, which in a headset would drop a frame."""
        self._is_warm = True
        body.warm_up(self._resources)
        self._markers.warm_up()

    def _set_stage(self, scene: Scene, lamps_yaw: float) -> None:
        ground = scene.ground
        stage = (*ground.centre_m, ground.radius_m, *ground.scroll_m, ground.cell_m, scene.figure.ghost, scene.room)
        if (packed := _STAGE.pack(*stage, lamps_yaw, ground.heading_rad, ground.sunk_below_m)) != self._written_stage:
            self._written_stage = packed
            self._stage.write(packed)
        self._resources.bindings.stage(self._stage)

    def _pose(self, figures: tuple[Figure, ...]) -> None:
        bodies = self._bodies
        self._keep_bodies(len(figures))
        for index, figure in enumerate(figures):
            rig = figure.rig
            if index == len(bodies) or (bodies[index].rig.model, bodies[index].rig.layout) != (rig.model, rig.layout):
                self._keep_bodies(index)
                bodies.append(CreaturePass(self._resources, self._skinning, rig))
        self._surroundings.shadow_framebuffer.use()
        for each, figure in zip(bodies, figures, strict=True):
            each.pose(figure)

    def _keep_bodies(self, count: int) -> None:
        while len(self._bodies) > count:
            self._bodies.pop().release()

    def _aim(self, eye: Eye, target: Target, hidden_area: Floats) -> None:
        room_from_eye = np.eye(4)
        room_from_eye[:3, :3] = turn = eye.eye_from_room[:3, :3].T
        room_from_eye[:3, 3] = -turn @ eye.eye_from_room[:3, 3]
        self._camera.fit([_Camera(eye.clip_from_eye, hidden_area)], [target])
        self._camera.place(room_from_eye)

    def _begin(self, eyes: Eyes, eye: int, target: Target, alpha: float) -> None:
        canvas = target.canvas
        canvas.use()
        canvas.depth_mask = True
        canvas.clear(0.0, 0.0, 0.0, alpha)
        self._ctx.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
        self._ctx.depth_func = "<="
        self._resources.bindings.stage(self._stage)
        eyes.use(eye)

    def _draw(self, eyes: Eyes, eye: int, target: Target, sheets: Sequence[Sheet]) -> None:
        if self._scene is None:
            raise RuntimeError("prepare a scene before drawing it")
        canvas, ghost = target.canvas, self._scene.figure.ghost
        self._begin(eyes, eye, target, alpha=1.0)
        canvas.depth_mask = False
        self._surroundings.draw(self._scene.room)
        for sheet in sheets:
            canvas.depth_mask = True
            sheet.texture.use(0)
            self._room_from_sheet.set(sheet.room_from_sheet)
            self._sheet.draw()
        for each in self._bodies[::-1]:
            each.draw(canvas, ghost, eyes.room_from_eyes[eye])
        self._markers.draw(ghost)
        target.resolve()
