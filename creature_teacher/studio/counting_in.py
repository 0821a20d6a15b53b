"""The count-in. A hand that takes hold in a one-shot and waits is given three counts, and then the clip's start.

One that sets out at once has chosen its own moment, and the clip plays on under it.
"""

import math
from dataclasses import replace

import numpy as np

from creature_teacher.controls.frame import Hand
from creature_teacher.motion.layers.limp import Limp
from creature_teacher.studio import correcting
from creature_teacher.studio.state import State
from creature_teacher.teaching.gesture import Gesture

COUNTS, COUNT_S = 3, 0.5
_WAIT_S = 0.3
_STILL_M, _SETS_OUT_M = 0.012, 0.03


def is_offered(state: State) -> bool:
    """Whether a gesture that began now could have one. The retake of a fall is a push, and needs no timing."""
    clip = state.clip
    if clip.loops or not clip.has_cycle or any(fall.id == state.retake for fall in clip.layers_of(Limp)):
        return False
    return not correcting.is_ready(state)


def count(state: State) -> int | None:
    """The number on show."""
    return None if state.gesture is None or state.count_in_s is None else math.ceil(state.count_in_s / COUNT_S)


def followed(state: State, gesture: Gesture, t_s: float, elapsed_s: float, hand: Hand) -> State:
    start = gesture.start
    if state.count_in_s is None:
        is_due = start.may_count_in and t_s - start.start_s >= _WAIT_S
        if is_due:
            gesture.start = replace(start, may_count_in=False)
        if not is_due or np.abs(np.array(gesture.samples_m)).max() > _STILL_M:
            return state
        from_s = 0.0 if state.playhead.playing else state.playhead.time_s
        return replace(state, count_in_s=COUNTS * COUNT_S, playhead=replace(state.playhead, time_s=from_s))
    start = replace(start, start_s=t_s, start_beats=state.beats)
    if np.abs(gesture.samples_m[-1]).max() > _SETS_OUT_M:
        gesture.start = start
        return replace(state, count_in_s=None)
    if state.count_in_s > elapsed_s:
        return replace(state, count_in_s=state.count_in_s - elapsed_s)
    # Afresh, so that a drift while waiting is no part of the take.
    return replace(state, count_in_s=None, gesture=Gesture(start, hand, state.anatomy))
