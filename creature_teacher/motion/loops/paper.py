"""The rule of the Creature Teacher paper (section 4.5.1), as a baseline.

Find the closest earlier point that the hand has left and come back to; the stretch since then is a loop if the stretch
of the same duration before it matches it point for point. "Left", "come back" and "matches" all mean 3.5 inches.
"""

import math
from functools import partial

import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.loops.cycle import BLEND, close_cycle, sample_count
from creature_teacher.motion.loops.loop import LONGEST_PERIOD_S, Loop
from creature_teacher.motion.loops.samples import RATE_HZ, SampleBuffer

RADIUS_M = 3.5 * 0.0254
# The paper gives no sampling interval. This is every fourth step of the history: 60 Hz.
_STRIDE = 4


class PaperDetector:
    def __init__(self) -> None:
        self.loop: Loop | None = None
        self.lapsed_s: float | None = None  # The paper never lets go of a loop.
        self.progress = 0.0
        self._history = SampleBuffer(2 * LONGEST_PERIOD_S + 1)
        self._looked_s = -math.inf

    def feed(self, t_s: float, sample: Floats) -> Loop | None:
        if not self._history.add(t_s, sample) or t_s - self._looked_s < (_STRIDE - 0.5) / RATE_HZ:
            return None
        self._looked_s = t_s
        self._history.catch_up()
        points = self._history.values[:, ::-_STRIDE]
        lag = _closest_return(points[:, : round(LONGEST_PERIOD_S * RATE_HZ / _STRIDE) + 1])
        matched = _matched_points(points, lag) if lag else 0
        if self.loop is None:
            self.progress = matched / lag if lag else 0.0
        if not lag or matched < lag:
            return None
        steps = lag * _STRIDE
        path = self._history.values[:, -math.ceil((1 + BLEND) * steps) - 1 :].T.copy()
        period_s = steps / RATE_HZ
        shape = partial(close_cycle, path, steps, sample_count(period_s))
        self.loop = Loop(self._history.newest_s - period_s, period_s, shape)
        return self.loop


def _closest_return(points: Floats) -> int:
    """How many points ago the hand was closest to here, having been away since; 0 if it never was."""
    distances = np.linalg.norm(points - points[:, :1], axis=0)
    away = distances > RADIUS_M
    returns = np.logical_or.accumulate(away) & ~away
    return int(np.where(returns, distances, np.inf).argmin())


def _matched_points(points: Floats, lag: int) -> int:
    """How many of the newest points in a row, up to `lag`, are near their counterparts `lag` points earlier."""
    earlier = points[:, lag : 2 * lag]
    near = np.linalg.norm(points[:, : earlier.shape[1]] - earlier, axis=0) <= RADIUS_M
    return int(np.logical_and.accumulate(near).sum())
