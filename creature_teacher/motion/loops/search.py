"""A quick, coarse look at every period at once: how unlike is the hand now to the hand one period ago?

Each period is cut into the same number of bins, so the cost does not depend on the period or on the sample rate, and
differences are divided by the movement's own variance, so its size and direction do not matter.
"""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import TINY, Floats
from creature_teacher.motion.loops.loop import LONGEST_PERIOD_S, SHORTEST_PERIOD_S
from creature_teacher.motion.loops.samples import RATE_HZ

BINS = 20
MATCHED_BINS = 17
# The share of a cycle that must be done again. Less than all, so that the loop is there before the second cycle ends.
MATCHED = MATCHED_BINS / BINS
# Root-mean-square distance from the centre. A 1 cm stroke has 3.5 mm, and a brief 1 cm stamp 2.5 mm.
LEAST_SPREAD_M = 0.002
# Drift a cycle, in spreads. A hand that travels further than this is on its way somewhere.
MOST_DRIFT = 2.0
MOST_MISMATCH = 0.4
# For the progress sign: the hand is retracing its path while it stays within this many spreads of it.
RETRACING = 0.5

# Periods in grid steps, 3% apart, with room beyond both limits for a dip to have two sides.
_LAGS = np.unique(
    np.geomspace(0.88 * SHORTEST_PERIOD_S * RATE_HZ, 1.1 * LONGEST_PERIOD_S * RATE_HZ, 116).round().astype(int)
)
_LAST_CYCLE = np.rint(np.arange(BINS + 1)[:, None] / BINS * _LAGS).astype(int)
# (bin edges, lags), in steps before now. The earlier cycle's bins are those of the last one, one lag back.
_EDGES = np.vstack([_LAST_CYCLE, _LAST_CYCLE[1 : MATCHED_BINS + 1] + _LAGS])
_PER_WIDTH = 1 / np.diff(_EDGES, axis=0)
_CYCLES_AGO = (np.arange(MATCHED_BINS) - (MATCHED_BINS - 1) / 2) / BINS

REACH_S = float(_EDGES.max() + 1) / RATE_HZ


@dataclass(frozen=True)
class Dip:
    """A period at which the hand is more like its past than at those on either side."""

    period_steps: float
    mismatch: float  # 0 for an exact repeat, about 1 for unrelated movements
    drift: float  # how far the movement shifted in a cycle, in spreads

    @property
    def period_s(self) -> float:
        return self.period_steps / RATE_HZ


def bin_means(sums: Floats) -> Floats:
    """(C, bins, lags), newest bin first, for each lag of which the history holds a whole cycle.

    Channels that have not moved are left out. Bins from before the gesture began are meaningless.
    """
    steps = sums.shape[1] - 1
    lags = int(_LAGS.searchsorted(steps, side="right"))
    moving = [channel for channel, total in enumerate(sums[:, -1].tolist()) if channel == 0 or total != 0]
    at_edges = sums[moving].take(steps - _EDGES[:, :lags], axis=1, mode="clip")
    return (at_edges[:, :-1] - at_edges[:, 1:]) * _PER_WIDTH[:, :lags]


def find_dips(means: Floats, steps: int) -> list[Dip]:
    """The periods worth a closer look, shortest first."""
    lags = int(_EDGES[-1].searchsorted(steps, side="right"))
    if lags < 3:
        return []
    last, earlier = means[:, :MATCHED_BINS, :lags], means[:, BINS:, :lags]
    change, middle = last - earlier, (last + earlier) / 2
    drift = change.sum(axis=1, keepdims=True) / MATCHED_BINS
    change -= drift
    middle += drift * _CYCLES_AGO[:, None] - middle.sum(axis=1, keepdims=True) / MATCHED_BINS
    difference = _power(change) / MATCHED_BINS
    variance = _power(middle) / MATCHED_BINS + difference / 4
    mismatch = difference / (2 * variance + TINY)
    spreads = np.sqrt(_power(drift) / (variance + TINY))
    plausible = (mismatch < MOST_MISMATCH) & (variance > LEAST_SPREAD_M**2) & (spreads < MOST_DRIFT)
    lowest = (mismatch[1:-1] <= mismatch[:-2]) & (mismatch[1:-1] < mismatch[2:])
    found = (np.flatnonzero(lowest & plausible[1:-1]) + 1).tolist()
    return [Dip(*_between_lags(mismatch, index), float(spreads[index])) for index in found]


def repeated_share(means: Floats, steps: int) -> float:
    """How much of the path needed for a loop the hand has just retraced, at the period where that is most."""
    lags = means.shape[2]
    if lags == 0:
        return 0.0
    cycle = means[:, :BINS]
    variance = _power(cycle - cycle.mean(axis=1, keepdims=True)) / BINS
    change, stride = means[:, :MATCHED_BINS] - means[:, BINS:], np.diff(cycle, axis=1)
    close = (np.square(change).sum(axis=0) < RETRACING**2 * variance) & (_EDGES[BINS + 1 :, :lags] <= steps)
    # Counted in distance and not in time, or a hand at rest would seem to be repeating its rest.
    travel = np.sqrt(np.square(stride).sum(axis=0))
    retraced = (travel[:MATCHED_BINS] * np.logical_and.accumulate(close)).sum(axis=0) / (travel.sum(axis=0) + TINY)
    return min(float((retraced * (variance > LEAST_SPREAD_M**2)).max()) / MATCHED, 1.0)


def _power(values: Floats) -> Floats:
    return np.einsum("cbl,cbl->l", values, values)


def _between_lags(mismatch: Floats, index: int) -> tuple[float, float]:
    """The bottom of the parabola through a dip and its neighbours."""
    (x0, x1, x2), (y0, y1, y2) = _LAGS[index - 1 : index + 2].tolist(), mismatch[index - 1 : index + 2].tolist()
    falling, rising = (y1 - y0) / (x1 - x0), (y2 - y1) / (x2 - x1)
    curvature = (rising - falling) / (x2 - x0)
    lag = (x0 + x1) / 2 - falling / (2 * curvature)
    return lag, max(y1 - curvature * (x1 - lag) ** 2, 0.0)
