"""From the state to the scene that is drawn, with the fades that make changes easy to follow."""

import math

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.controls.frame import Frame, Hand
from creature_teacher.controls.placement import Placement
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, Vec3, unit, vec3
from creature_teacher.motion.evaluation.sinking import noticed_below
from creature_teacher.playback.baked import BakedClip
from creature_teacher.playback.poses import ShownPose
from creature_teacher.studio import performing
from creature_teacher.studio.selecting import REACH_SIZES, room_middle_m
from creature_teacher.studio.state import State
from creature_teacher.studio.view import overlays as drawing
from creature_teacher.studio.view.ball import add_balls
from creature_teacher.studio.view.borrow_presenter import borrowing_scene
from creature_teacher.studio.view.drive_presenter import DrivePresenter
from creature_teacher.studio.view.scene import (
    LOOP_GREEN,
    NOTHING_SINKS_M,
    SELECTING_BLUE,
    Colour,
    Figure,
    Ground,
    Scene,
)
from creature_teacher.studio.view.skeleton_scene import skeleton_scene
from creature_teacher.teaching.face import face_part
from creature_teacher.teaching.picking import Picker
from creature_teacher.teaching.selection import pointed_part

_FADE_S = 0.15
_LEFT_ALONE_S = 3.0
_STIRRING_M_S = 0.2
_HOVER: Colour = (0.45, 0.75, 1.0, 0.55)
_SELECTED_SHOWS = 0.7


def ground_under(state: State, x: float, z: float, heading_rad: float) -> Ground:
    """For a creature that has travelled so far over it, in model units."""
    placement, size_m = state.placement, state.rig.size * state.placement.scale
    centre_m, (middle_x, middle_z) = state.playback.remembered(_floor_middle, state.rig, placement)
    turned_x, turned_z = _yawed(middle_x, middle_z, heading_rad)
    x_m, z_m = _yawed(x + turned_x - middle_x, z + turned_z - middle_z, placement.yaw)
    level = noticed_below(state.rig, state.clip)
    sunk_m = NOTHING_SINKS_M if level is None else placement.position[1] + placement.scale * level
    scroll_m = (-placement.scale * x_m, -placement.scale * z_m)
    return Ground(centre_m, 1.1 * size_m, size_m / 8, scroll_m, heading_rad, sunk_m)


def _floor_middle(rig: Rig, placement: Placement) -> tuple[Vec3, tuple[float, float]]:
    """In the room, and as x and z in model space."""
    x, _, z = rig.middle.tolist()
    return vec3(placement.to_room(np.array([x, rig.floor_y, z]))), (x, z)


def _yawed(x: float, z: float, angle_rad: float) -> tuple[float, float]:
    """`arcs.yawed` for one point: numpy would take ten times as long, in every frame."""
    cos, sin = math.cos(angle_rad), math.sin(angle_rad)
    return cos * x + sin * z, cos * z - sin * x


def work(state: State) -> bool:
    """Has playback do one step towards showing the state; false if there is none to do."""
    return state.playback.work(performing.playing_document(state), _share(state), state.playhead.trails)


def shown_pose(state: State, elapsed_s: float) -> ShownPose:
    document = performing.playing_document(state)
    if state.gesture is None:
        return state.playback.pose_at(document, _share(state), elapsed_s)
    return state.playback.pose_under(document, performing.live_layers(state, state.gesture), state.playhead.time_s)


def _share(state: State) -> float:
    return min(state.playhead.time_s / state.clip.duration_s, 1.0)


class Presenter:
    """One for each open creature."""

    def __init__(self, state: State) -> None:
        self._driven = DrivePresenter()
        self._shown = state.playback.show(performing.playing_document(state)).baked.pose_at(_share(state))
        self._travelled = (0.0, 0.0, 0.0)  # since it was opened: x and z over the ground in model units, and heading
        self._share = _share(state)
        self._ghost = 0.0
        self._alone_s = 0.0
        self._before = state

    def scene(self, state: State, elapsed_s: float, room: bool = False) -> Scene:
        if state.drive is not None:
            return self._driven.scene(state, state.drive, room)
        if state.borrowing is not None:
            return borrowing_scene(state, state.borrowing, room)
        if state.skeleton_mode is not None:
            return skeleton_scene(state, state.skeleton_mode, ground_under(state, 0.0, 0.0, 0.0), room)
        self._shown = shown = shown_pose(state, elapsed_s)
        baked = state.playback.player(state.document).baked
        self._follow_travel(baked, _share(state))
        selecting, moving = (state.last_frame or Frame(0.0)).hands(state.dominant)
        pointed, pointed_m = self.pointed_by(state, selecting) or (None, None)
        attention = self._attention(state, elapsed_s)
        towards = elapsed_s / _FADE_S * (1 if state.selector.pauses else -1)
        self._ghost = min(max(self._ghost + towards, 0.0), 1.0)

        colour = LOOP_GREEN if state.gesture and state.gesture.detector.loop else SELECTING_BLUE
        overlays = drawing.Overlays()
        if state.selected and attention > 0:
            drawing.add_bars(overlays, state, shown, drawing.faded(colour, attention))
        if selecting is not None and moving is not None and state.tools.both_hands:
            drawing.add_second_moving_hand(overlays, state, selecting, moving, shown)
        elif selecting is not None and not (moving and moving.position == selecting.position):  # one hand as both
            drawing.add_selecting_hand(overlays, state, selecting, pointed_m)
        if moving is not None:
            drawing.add_moving_hand(overlays, state, moving)
        if state.playhead.trails and baked.tip_paths.done:
            drawing.add_tip_paths(overlays, state, baked.tip_paths.finish())
        add_balls(overlays, state, baked.plan, shown)

        tints = self._tints(state, pointed, colour, attention)
        return Scene(
            Figure(
                state.rig,
                state.placement.room_from_model,
                shown.skin_matrices,
                shown.morph,
                self._ghost,
                tints,
                state.document.hidden,
                state.document.hidden_meshes,
            ),
            ground_under(state, *self._travelled),
            tuple(overlays.cursors),
            tuple(overlays.lines),
            tuple(overlays.balls),
            tuple(overlays.labels),
            room,
        )

    def pointed_by(self, state: State, hand: Hand | None) -> tuple[int, Vec3] | None:
        """The part that a hand points at from a distance, in the pose last shown, and where in the room."""
        if state.borrowing is not None or state.tools.both_hands:
            return None
        if hand is None or hand.aim is None or state.gesture or state.selector.near or not _aims_near(state, hand):
            return None
        picker = Picker(state.rig, self._pose(state).posed, state.document.hidden | state.document.locked)
        hit = pointed_part(picker, state.placement, hand)
        return hit and (hit[0], vec3(hand.position + unit(np.array(hand.aim)) * hit[1]))

    def handle_m(self, state: State) -> Floats:
        """The middle of the selection's tips in the room, in the pose last shown; with no selection, the face."""
        if not state.selected:
            part = face_part(state.rig)
            return state.placement.to_room(transforms.apply(self._pose(state).posed[part], state.rig.parts.tips[part]))
        return np.mean([bar_m[1] for bar_m in drawing.handle_bars_m(state, self._pose(state))], axis=0)

    def _pose(self, state: State) -> ShownPose:
        """As last shown, unless an edit has changed the parts since."""
        if self._shown.rig.layout is not state.rig.layout:
            self._shown = shown_pose(state, 0.0)
        return self._shown

    def _follow_travel(self, baked: BakedClip, share: float) -> None:
        before, self._share = self._share, share
        # Across the seam it goes to one end of the clip, and on from the other.
        stretches = {0: [(before, share)], 1: [(before, 1), (0, share)], -1: [(before, 0), (1, share)]}
        for start, stop in stretches[round(before - share)] if share != before else ():
            (x0, z0, rad0), (x1, z1, rad1), (x, z, rad) = baked.travel_at(start), baked.travel_at(stop), self._travelled
            step_x, step_z = _yawed(x1 - x0, z1 - z0, rad - rad0)
            self._travelled = (x + step_x, z + step_z, rad + rad1 - rad0)

    def _attention(self, state: State, elapsed_s: float) -> float:
        """Falls from 1 to 0 once the creature is left alone, so that it plays in its own colours."""
        before, self._before = self._before, state
        busy = state.gesture or state.tools.both_hands or state.selector.pauses or state.selected != before.selected
        busy = busy or _stirred(before.last_frame, state.last_frame)
        self._alone_s = 0.0 if busy else self._alone_s + elapsed_s
        return min(max(1 + _LEFT_ALONE_S - self._alone_s, 0.0), 1.0)

    def _tints(self, state: State, pointed: int | None, colour: Colour, attention: float) -> dict[int, Colour]:
        tints = dict.fromkeys(state.selected, drawing.faded(colour, _SELECTED_SHOWS * attention))
        hovered = pointed if state.selector.hovered is None else state.selector.hovered
        if hovered is not None and attention > 0 and not state.tools.morphs:
            lit = drawing.faded(_HOVER, attention)
            red, green, blue, share = (0.35 * a + 0.65 * b for a, b in zip(lit, tints.get(hovered, lit), strict=True))
            tints[hovered] = red, green, blue, share
        return tints


def _aims_near(state: State, hand: Hand) -> bool:
    """Spares the picker whenever a hand points well away from the creature."""
    placement, aim = state.placement, hand.aim or (0, 0, 0)
    middle_m = state.playback.remembered(room_middle_m, state.rig, placement)
    ahead_m = sum((middle - at) * way for middle, at, way in zip(middle_m, hand.position, aim, strict=True))
    ahead_m = max(ahead_m / (math.hypot(*aim) or 1), 0.0)
    return math.dist(middle_m, hand.position) ** 2 - ahead_m**2 < (REACH_SIZES * state.rig.size * placement.scale) ** 2


def _stirred(before: Frame | None, after: Frame | None) -> bool:
    if before is None or after is None:
        return True
    most_m = _STIRRING_M_S * (after.t_s - before.t_s)
    for old, new in ((before.left, after.left), (before.right, after.right)):
        if old and new and (old != new if new.remote else math.dist(old.position, new.position) > most_m):
            return True
    return bool(after.actions)
