"""A close look at one period: is this the same movement twice, and is it one movement and not several?"""

import math

import numpy as np
from numpy.fft import irfft, rfft  # `np.fft` would load them in the middle of the first gesture

from creature_teacher.maths.arrays import TINY, Floats, length
from creature_teacher.motion.loops.search import MATCHED, Dip

BINS = 40
MATCHED_BINS = round(MATCHED * BINS)
# How far, in bins, one cycle may run ahead of the other.
BAND = 4
LEAST_EXTENT_M = 0.0075
# The last cycle's size over that of the one before. Corrections that home in on a pose shrink faster than this.
LEAST_GROWTH = 0.75
# The share of the cycle's path that must lie in the part done twice. Out, back and out again has only half.
LEAST_RETRACED = 0.63
# A hand that covers less than this share of its former distance in the last third of a cycle is coming to rest.
LEAST_PACE = 0.75
# Parts of a cycle that are this alike are cycles themselves, unless the whole repeats `CLEARLY_BETTER` times as well.
PARTS_ALIKE = 0.6
CLEARLY_BETTER = 10.0
# Differences this small are the hand's ordinary scatter, however exact the rest may be.
SCATTER = 0.02
# Root-mean-square distance from a plane. The best trackers scatter several times as much.
FLAT_M = 0.00002

_CYCLES_AGO = np.arange(BINS + MATCHED_BINS + 1) / BINS
_NEWER, _OLDER = (np.clip(np.arange(BINS + MATCHED_BINS) + offset, 0, BINS + MATCHED_BINS - 1) for offset in (-2, 2))
_UNMATCHED = np.array([MATCHED, 1, 1 + MATCHED, 2])
_FINE = 256


def warped_mismatch(sums: Floats, dip: Dip) -> float:
    """How unlike the last cycle is to the one before, tempo and drift aside; infinite if it cannot be a repeat."""
    path = _binned(sums, dip.period_steps)
    if _retraced_share(path, _retraced_before(sums, dip.period_steps)) <= LEAST_RETRACED:
        return math.inf
    drift = (path[:MATCHED_BINS] - path[BINS:]).mean(axis=0)
    path += _CYCLES_AGO[:-1, None] * drift
    path -= path[:MATCHED_BINS].mean(axis=0)
    apart = _squared_distances(path)
    if (
        _power(path[:MATCHED_BINS]) <= LEAST_GROWTH**2 * _power(path[BINS:])
        or apart[:BINS, :BINS].max() <= LEAST_EXTENT_M**2
    ):
        return math.inf
    # Two unrelated trips out and back pass much the same places; it is how they move there that tells them apart.
    velocity = (path[_NEWER] - path[_OLDER]) / (_OLDER - _NEWER)[:, None]
    unlike = apart / _matched_power(path) + _squared_distances(velocity) / _matched_power(velocity)
    return _warped_cost(unlike) / 2


def is_slowing(sums: Floats, dip: Dip) -> bool:
    travel = length(np.diff(_binned(sums, dip.period_steps), axis=0))
    # A rest within the cycle has only noise to compare, so both sides are given a little of the cycle's distance.
    allowance = 0.05 * travel[:BINS].sum()
    now, before = (travel[first : first + BINS // 3].sum() + allowance for first in (0, BINS))
    return bool(now < LEAST_PACE * before)


def is_several_cycles(values: Floats, dip: Dip) -> bool:
    """Whether the stretch that repeats at this period also repeats at a half, a third or less of it."""
    span = min((1 + MATCHED) * dip.period_steps, values.shape[1] - 1)
    path = values[:, -1 - (np.arange(_FINE) * (span / _FINE)).astype(int)]
    ramp = np.arange(_FINE) - (_FINE - 1) / 2
    path = path - path.mean(axis=1, keepdims=True) - np.outer(path @ ramp / (ramp @ ramp), ramp)
    lags = int(0.6 * _FINE / (1 + MATCHED))
    products = irfft(np.square(np.abs(rfft(path, 2 * _FINE))).sum(axis=0))[1:lags]
    power = np.square(path).sum(axis=0).cumsum()
    mismatch = 1 - 2 * products / (power[-2 : -lags - 1 : -1] + power[-1] - power[: lags - 1] + TINY)
    # Any path is like itself a moment ago; only a likeness that comes back after being lost is a repeat.
    returned = mismatch[np.maximum.accumulate(mismatch) > 1]
    return bool(returned.size and returned.min() < min(PARTS_ALIKE, CLEARLY_BETTER * (dip.mismatch + SCATTER)))


def follows_other_movement(values: Floats, dip: Dip) -> bool:
    """Whether the hand did more before these two cycles than go from their middle to their edge."""
    lag = int(dip.period_steps)
    before, cycle = values[:, : -2 * lag], values[:, -lag:]
    return before.size > 0 and _power(np.ptp(before, axis=1)) > _power(np.ptp(cycle, axis=1) / 2)


def is_flat(values: Floats) -> bool:
    """Whether a (C, steps) path lies in a plane more exactly than any hand in the air could, as a mouse's does."""
    places = values[:3] - values[:3].mean(axis=1, keepdims=True)
    return bool(np.linalg.eigvalsh(places @ places.T)[0] < places.shape[1] * FLAT_M**2)


def _retraced_before(sums: Floats, period_steps: float) -> float:
    """The distance covered alike at the start of both cycles, before the part that is matched.

    A hand that darts and pauses can fit a whole stroke in there.
    """
    steps = np.maximum(sums.shape[1] - 1 - (_UNMATCHED * period_steps).astype(int), 1)
    ends = (sums[:, steps] - sums[:, steps - 1]).T
    last, earlier = (ends[::2] - ends[1::2]).tolist()
    return max((math.hypot(*last) + math.hypot(*earlier)) / 2 - math.dist(last, earlier), 0.0)


def _retraced_share(path: Floats, before: float) -> float:
    """The distance covered both times, over the most covered in any one cycle of the path."""
    travelled = np.append(0, length(np.diff(path, axis=0)).cumsum())
    twice = before + min(travelled[MATCHED_BINS - 1], travelled[-1] - travelled[BINS])
    return float(twice / ((travelled[BINS:] - travelled[:-BINS]).max() + TINY))


def _power(rows: Floats) -> float:
    return float(np.vdot(rows, rows))


def _matched_power(rows: Floats) -> float:
    return _power(rows[:MATCHED_BINS]) + _power(rows[BINS:]) + TINY


def _squared_distances(rows: Floats) -> Floats:
    squares = np.square(rows).sum(axis=1)
    return squares[:, None] + squares - 2 * rows @ rows.T


def _binned(sums: Floats, period_steps: float) -> Floats:
    """(bins, C) means, newest first. A mean, unlike a sample, has little noise and cannot miss a brief stamp."""
    edges = np.maximum(sums.shape[1] - 1 - _CYCLES_AGO * period_steps, 0)
    below = np.minimum(edges.astype(int), sums.shape[1] - 2)
    at_edges = sums[:, below] + (sums[:, below + 1] - sums[:, below]) * (edges - below)
    return (np.diff(at_edges) / np.minimum(np.diff(edges), -TINY)).T


def _warped_cost(apart: Floats) -> float:
    """Dynamic time warping: the least sum of squared distances from each of the last bins to one about a cycle ago.

    Each step moves on by none, one or two of the earlier bins. The alignment may start and end anywhere in the band.
    """
    rows = np.arange(MATCHED_BINS)[:, None]
    band = apart[rows, np.minimum(rows + BINS + np.arange(-BAND, BAND + 1), len(apart) - 1)].tolist()
    # Plain lists: rows of nine numbers are too short for numpy to pay.
    totals = band[0]
    for costs in band[1:]:
        nearest = map(min, [math.inf, *totals], totals, [*totals[1:], math.inf])
        totals = [cost + best for cost, best in zip(costs, nearest, strict=True)]
    return float(min(totals))
