"""The creature as the selecting hand meets it."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.controls.frame import Frame, Hand
from creature_teacher.motion.evaluation.plan import Plan, plan_of
from creature_teacher.studio import performing
from creature_teacher.studio.state import Met, State
from creature_teacher.teaching.picking import Picker
from creature_teacher.teaching.selection import Selectable

_REACH_SIZES = 1.5  # a posed creature stays within this many of its own sizes of its middle at rest
_REACH_MARGIN_M = 0.15
_SETTLING_S = 0.5


def followed(state: State, frame: Frame) -> State:
    """A hand that only hovers meets an edit once it has rested, by when the display has planned it in spare time.
    Planning it here would take a whole frame, and every frame of a slider's drag. A pinch meets it at once."""
    met, newest = state.met, performing.playing_document(state)
    if met is not None and met.document is met.newest is newest:
        return state
    edited_s = met.edited_s if met and met.newest is newest else frame.t_s
    hand = frame.hands(state.dominant)[0]
    waits = frame.t_s - edited_s < _SETTLING_S and not (hand and hand.pinch)
    return replace(state, met=Met(met.document if met and waits else newest, newest, edited_s))


def target(state: State) -> Selectable:
    def within_reach(hand: Hand) -> bool:
        reach_m = _REACH_SIZES * state.rig.size * state.placement.scale + _REACH_MARGIN_M
        return math.dist(hand.position, state.placement.to_room(state.rig.middle)) < reach_m

    def picker(time_s: float | None) -> Picker:
        assert state.met is not None
        return _picker(plan_of(state.rig, state.met.document), time_s, state.document.hidden | state.document.locked)

    return Selectable(state.placement, within_reach, lambda: picker(None), lambda: picker(state.playhead.time_s))


@lru_cache(maxsize=4)
def _picker(plan: Plan, time_s: float | None, excluded: frozenset[int]) -> Picker:
    """At a time in the clip, or in its mean pose."""
    if time_s is None:
        posed = plan.mean_posed_from_rest
    else:
        posed = posed_from_rest(plan.rig.parts, plan.parts_at(np.array([time_s]))[0])
    return Picker(plan.rig, posed, excluded)
