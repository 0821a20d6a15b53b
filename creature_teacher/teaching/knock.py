"""A gesture that knocks a creature over."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.clips.curve import OFFSET
from creature_teacher.teaching.gesture import Gesture

_RELEASE_S = 0.1  # the hand's speed is its mean over this long, which evens out tracking noise


@dataclass(frozen=True, eq=False)
class Knock:
    """Let go of, and waiting for its fall to be worked out."""

    layer: int  # the fall that it replaces
    shove: Layer | None  # what the hand did until it let go
    push: Floats  # (3,) model units a second


def release_velocity(gesture: Gesture) -> Floats:
    """In model units a second."""
    times_s, offsets_m = np.array(gesture.times_s), np.array(gesture.samples_m)[:, OFFSET]
    before_m = np.array([np.interp(times_s[-1] - _RELEASE_S, times_s, axis) for axis in offsets_m.T])
    return (offsets_m[-1] - before_m) / _RELEASE_S / gesture.start.placement.scale
