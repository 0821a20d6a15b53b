"""The creature as the selecting hand finds it."""

import math
from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.controls.frame import Hand
from creature_teacher.controls.placement import Placement
from creature_teacher.document.document import Document
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Vec3, vec3
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.playback.playback import Playback
from creature_teacher.studio import performing
from creature_teacher.studio.state import State
from creature_teacher.teaching import selection
from creature_teacher.teaching.picking import Picker
from creature_teacher.teaching.selection import Selectable, Selector

REACH_SIZES = 1.5  # a posed creature stays within this many of its own sizes of its middle at rest
_REACH_MARGIN_M = 0.15
_SETTLING_S = 0.5


def follow(state: State, hand: Hand | None, t_s: float, elapsed_s: float) -> Selector:
    """A hand that only hovers finds an edit once it has rested, by when playback has planned it in spare time.

    Planning it here would take a whole frame, and every frame of a slider's drag. A pinch finds it at once.
    """
    settling = (
        hand is not None and not hand.pinch and state.selector.sweep is None and t_s - state.edited_s < _SETTLING_S
    )
    if settling and state.selector.near:
        return replace(state.selector, hand=hand)
    playback, document = state.playback, performing.playing_document(state)
    excluded = document.hidden | document.locked

    def within_reach(hand: Hand) -> bool:
        reach_m = REACH_SIZES * state.rig.size * state.placement.scale + _REACH_MARGIN_M
        return math.dist(hand.position, playback.remembered(room_middle_m, state.rig, state.placement)) < reach_m

    def usual() -> Picker:
        if settling:
            return playback.remembered(_at_rest, state.rig, excluded)
        return playback.remembered(_in_mean_pose, playback, document)

    def present() -> Picker:
        return picker_at_playhead(state)

    creature = Selectable(state.placement, within_reach, usual, usual if settling else present)
    return selection.follow(state.selector, hand, t_s, elapsed_s, creature)


def picker_at_playhead(state: State) -> Picker:
    plan, excluded = (
        state.playback.plan(performing.playing_document(state)),
        state.document.hidden | state.document.locked,
    )
    return state.playback.remembered(_at_time, plan, state.playhead.time_s, excluded)


def room_middle_m(rig: Rig, placement: Placement) -> Vec3:
    return vec3(placement.to_room(rig.middle))


def _at_rest(rig: Rig, excluded: frozenset[int]) -> Picker:
    return Picker(rig, np.tile(transforms.IDENTITY, (len(rig.parts.carriers), 1, 1)), excluded)


def _in_mean_pose(playback: Playback, document: Document) -> Picker:
    return Picker(document.rig, playback.mean_pose(document), document.hidden | document.locked)


def _at_time(plan: Plan, time_s: float, excluded: frozenset[int]) -> Picker:
    return Picker(plan.rig, posed_from_rest(plan.rig.parts, plan.parts_at(np.array([time_s]))[0]), excluded)
