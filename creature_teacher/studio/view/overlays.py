"""What is drawn around the creature while teaching: cursors, handle bars, trails and the beat."""

import bisect
from dataclasses import dataclass, field

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.controls.frame import Hand
from creature_teacher.maths.arrays import Floats, Vec3, vec3
from creature_teacher.motion.clips.ratios import nearest_ratio, ratio_label
from creature_teacher.motion.layers.morph import FULL_RISE_M
from creature_teacher.playback.poses import ShownPose
from creature_teacher.studio import counting_in, performing
from creature_teacher.studio.state import State
from creature_teacher.studio.view.scene import (
    LOOP_GREEN,
    MOVING_ORANGE,
    SELECTING_BLUE,
    Ball,
    Colour,
    Cursor,
    Label,
    Line,
)
from creature_teacher.teaching.gesture import Gesture
from creature_teacher.teaching.handle_bar import bar_ends
from creature_teacher.teaching.keeping import period_beats
from creature_teacher.teaching.selection import RESTING_RADIUS_M

_TRAIL_S = 1.5
_MOST_BARS = 12
_WHITE: Colour = (1.0, 1.0, 1.0, 1.0)
_PATH_YELLOW: Colour = (1.0, 0.8, 0.2, 0.9)


@dataclass
class Overlays:
    cursors: list[Cursor] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    balls: list[Ball] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)


def faded(colour: Colour, share: float) -> Colour:
    return (colour[0], colour[1], colour[2], colour[3] * share)


def _above(position_m: Vec3, height_m: float) -> Vec3:
    return (position_m[0], position_m[1] + height_m, position_m[2])


def handle_bars_m(state: State, shown: ShownPose) -> list[Floats]:
    """(2, 3) for each rigid body of the selection: its anchor and tip in the room."""
    tree = state.rig.parts
    bodies = state.playback.remembered(PartTree.connected, tree, state.selected)[:_MOST_BARS]
    return [state.placement.to_room(np.array(bar_ends(tree, shown.posed_at(list(body)), body))) for body in bodies]


def add_bars(overlays: Overlays, state: State, shown: ShownPose, colour: Colour) -> None:
    """The main body, which comes first, has no bar while the hand carries it."""
    carried = state.rig.parts.root in state.selected and not state.tools.turn_body
    for bar_m in handle_bars_m(state, shown)[carried:]:
        overlays.lines.append(Line(bar_m, faded(_WHITE, 0.7 * colour[3]), 2.0, on_top=True))
        overlays.balls.append(Ball(vec3(bar_m[1]), 0.006, colour))


def add_selecting_hand(overlays: Overlays, state: State, hand: Hand, pointed_m: Vec3 | None) -> None:
    if hand.remote:
        if pointed_m is not None:
            overlays.cursors.append(Cursor(pointed_m, 0.6 * RESTING_RADIUS_M, SELECTING_BLUE, hand.pinch))
        return
    selector = state.selector
    overlays.cursors.append(Cursor(hand.position, selector.radius_m, SELECTING_BLUE, hand.pinch))
    if pointed_m is not None:
        overlays.lines.append(Line(np.array([hand.position, pointed_m]), faded(SELECTING_BLUE, 0.8), fades=True))
    if not selector.near:
        role = "Select" if state.gesture is None else "Circle to roll, tap to cancel"
        overlays.labels.append(Label(_above(hand.position, 0.025), role, faded(_WHITE, 0.7)))


def add_moving_hand(overlays: Overlays, state: State, hand: Hand) -> None:
    gesture = state.gesture
    if gesture is None:
        if not hand.remote:
            overlays.cursors.append(Cursor(hand.position, RESTING_RADIUS_M, MOVING_ORANGE, hand.pinch))
            overlays.labels.append(Label(_above(hand.position, 0.025), "Move", faded(_WHITE, 0.7)))
        return
    loop = gesture.detector.loop
    colour = LOOP_GREEN if loop else MOVING_ORANGE
    progress = gesture.detector.progress
    if state.count_in_s is not None:
        progress = 1 - state.count_in_s / (counting_in.COUNTS * counting_in.COUNT_S)
    overlays.cursors.append(Cursor(hand.position, RESTING_RADIUS_M, colour, True, progress))
    trail_m = _trail_m(gesture, loop.period_s if loop else _TRAIL_S)
    if len(trail_m) > 1:
        overlays.lines.append(Line(trail_m, colour, 3.0, fades=True, on_top=True))
    if words := _loop_words(state, gesture):
        overlays.labels.append(Label(_above(hand.position, 0.035), words))
    if performing.clip_to_join(state).has_cycle and not performing.holds_time(state):
        # It swells on the beat and dies away, beside the hand that is trying to keep time.
        swell = (1 - state.beats % 1) ** 4
        overlays.balls.append(
            Ball(_above(hand.position, -0.04), 0.003 + 0.007 * swell, faded(_WHITE, 0.4 + 0.6 * swell))
        )


def add_second_moving_hand(overlays: Overlays, state: State, hand: Hand, moving: Hand, shown: ShownPose) -> None:
    """The selecting hand while it performs too. Until both take hold, a thread joins each to what it will move."""
    gesture, tree = state.gesture, state.rig.parts
    loop = gesture and gesture.detector.loop
    colour = LOOP_GREEN if loop else MOVING_ORANGE
    overlays.cursors.append(Cursor(hand.position, RESTING_RADIUS_M, colour, hand.pinch))
    if gesture is not None:
        trail_m = gesture.other_trail_m[-len(_trail_m(gesture, loop.period_s if loop else _TRAIL_S)) :]
        overlays.lines.append(Line(np.array(trail_m).reshape(-1, 3), colour, 3.0, fades=True, on_top=True))
        return
    overlays.labels.append(Label(_above(hand.position, 0.025), "Move", faded(_WHITE, 0.7)))
    others = performing.bodies_of_other_hand(state, moving, hand)
    for body, bar_m in zip(tree.connected(state.selected), handle_bars_m(state, shown), strict=False):
        holder = hand if body in others else moving
        overlays.lines.append(Line(np.array([holder.position, bar_m[1]]), faded(colour, 0.6), 1.5, on_top=True))


def _trail_m(gesture: Gesture, lasting_s: float) -> Floats:
    start = bisect.bisect_left(gesture.times_s, gesture.times_s[-1] - lasting_s)
    return np.array(gesture.trail_m[start:])


def _loop_words(state: State, gesture: Gesture) -> str:
    loop, clip = gesture.detector.loop, performing.clip_to_join(state)
    start = gesture.start
    if count := counting_in.count(state):
        return f"Get ready: {count}"
    if loop is None and gesture.has_just_lapsed:
        return "Loop let go: you moved on"
    if loop is None and start.correction:
        return "Corrects this moment"
    if loop is None and start.tools.morphs:
        return f"{start.tools.morphs[0]} {round(gesture.samples_m[-1][1] / FULL_RISE_M, 1) + 0.0:.0%}"
    if loop is None:
        return "Hold still for a count-in" if start.may_count_in else "Plays once" if start.tools.once else ""
    if not clip.has_cycle:
        return f"Loop {loop.period_s:.1f} s"
    return f"Loop {loop.period_s:.1f} s, {ratio_label(*nearest_ratio(clip, period_beats(gesture.start, loop, clip)))}"


def add_tip_paths(overlays: Overlays, state: State, tip_paths: Floats) -> None:
    """Of each selected part that carries no other selected one. `tip_paths` is (points, N, 3)."""
    selected, children = state.selected, state.rig.parts.children
    for part in [part for part in sorted(selected) if selected.isdisjoint(children[part])][:_MOST_BARS]:
        overlays.lines.append(Line(state.placement.to_room(tip_paths[:, part]), _PATH_YELLOW, 2.0, on_top=True))
