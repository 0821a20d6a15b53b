"""Decides when a hand has moved on from its loop, as against resting, slowing down or twitching as it lets go."""

import math
from functools import cached_property

import numpy as np

from creature_teacher.maths.arrays import Floats, length
from creature_teacher.motion.loops import confirm

# Whatever the hand does for less than this long may be the twitch of letting go. A mouse rests on the desk.
TWITCH_S, FLAT_TWITCH_S = 0.5, 0.3
# The hand has left once it is this far outside the loop's bounds: in the loop's own extents, and at least.
AWAY_EXTENTS, LEAST_AWAY_M = 0.75, 0.02
# How far the hand may go within the loop's bounds without repeating it, in lengths of its cycle. A loop that has only
# just shown itself may be chance, and earns more for each cycle that it holds.
LEAST_CYCLES, CYCLES_EARNED, MOST_CYCLES = 1.5, 3.0, 8.0
# A mouse repeats itself by chance far more often than a hand, and retraces a true loop more closely. So its travel
# counts this many times over where it is off the loop's path by this share of the extent. Slowing down stays on it.
OFF_PATH_WEIGHT, OFF_PATH_EXTENTS = 6.0, 0.15
# Travel is counted in steps of this share of the extent, so that the tremor of a resting hand adds up to nothing.
_STEP_EXTENTS, _LEAST_STEP_M = 0.1, 0.003
_LONGEST_STEP_S = 0.1  # the rest of the time before a step was a rest
_CYCLE_POINTS = 24


class Lapse:
    """Watches the hand from the last moment at which it was seen to repeat."""

    def __init__(self, t_s: float, cycle: Floats, cycles_held: float) -> None:
        """`cycle` is (C, steps), and ends where the hand is."""
        self.share = 0.0  # of the way to lapsing
        self._cycle = cycle[:, :: -max(cycle.shape[1] // _CYCLE_POINTS, 1)].T.copy()
        self._cycles_allowed = min(LEAST_CYCLES + CYCLES_EARNED * cycles_held, MOST_CYCLES)
        self._stepped_s = self._near_s = t_s
        self._stepped_to: list[float] = self._cycle[0].tolist()
        self._travelled_m = self._moved_s = 0.0

    def follow(self, t_s: float, sample: Floats) -> None:
        lowest, highest, extent_m, cycle_m = self._measures
        place = sample.tolist()
        step_m = math.dist(place, self._stepped_to)
        if step_m > max(_STEP_EXTENTS * extent_m, _LEAST_STEP_M):
            is_off = self.is_flat and length(self._cycle - sample).min() > OFF_PATH_EXTENTS * extent_m
            self._moved_s += min(t_s - self._stepped_s, _LONGEST_STEP_S)
            self._stepped_to, self._stepped_s = place, t_s
            self._travelled_m += step_m * (OFF_PATH_WEIGHT if is_off else 1.0)
        outside = (max(low - at, at - high, 0.0) for low, at, high in zip(lowest, place, highest, strict=True))
        if math.hypot(*outside) < max(AWAY_EXTENTS * extent_m, LEAST_AWAY_M):
            self._near_s = t_s
        twitch_s = FLAT_TWITCH_S if self.is_flat else TWITCH_S
        strayed = min(self._travelled_m / (self._cycles_allowed * cycle_m), self._moved_s / twitch_s)
        self.share = max(strayed, (t_s - self._near_s) / TWITCH_S)

    @cached_property
    def is_flat(self) -> bool:
        return confirm.is_flat(self._cycle.T)

    @cached_property
    def _measures(self) -> tuple[list[float], list[float], float, float]:
        """The loop's bounds, their diagonal, and the length of its path."""
        lowest, highest = self._cycle.min(axis=0).tolist(), self._cycle.max(axis=0).tolist()
        cycle_m = max(float(length(np.diff(self._cycle, axis=0)).sum()), _LEAST_STEP_M)
        return lowest, highest, math.dist(lowest, highest), cycle_m
