"""The last few seconds of a gesture, evenly resampled, in memory of a fixed size."""

import math

import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.loops.cycle import resample

# Well above any headset's rate, so that resampling takes next to nothing off a sharp corner.
RATE_HZ = 240
# Nothing can be said about where the hand went in a longer gap, so what came before it is forgotten.
LONGEST_GAP_S = 1.0
_CLOSEST_SAMPLES_S = 0.001
# A gap of this length is lost tracking, and is bridged by a curve: a chord would flatten every cycle that is kept.
# Over a longer one, the speeds at its ends say too little.
CURVED_GAP_S = (0.055, 0.25)
# The speed at each end of a gap is measured over this many steps.
_RUN_UP = 5


class SampleBuffer:
    """Samples wait in a list until `catch_up` puts them on the grid, which keeps `add` almost free."""

    def __init__(self, seconds: float) -> None:
        self._kept = math.ceil(seconds * RATE_HZ)
        self._times_s: list[float] = []
        self._waiting: list[list[float]] = []
        self._origin_s = 0.0
        self._steps = 0  # since the origin, those forgotten included
        self._filled = 0
        self._gaps: list[tuple[int, int]] = []  # the steps on either side of each gap that is still a chord
        self._values = np.zeros((0, 0))
        self._sums = np.zeros((0, 0))

    def add(self, t_s: float, sample: Floats) -> bool:
        """False if the sample was of no use: not finite, or no later than the one before."""
        row = sample.tolist()
        if not math.isfinite(t_s + sum(row)):
            return False
        if not self._times_s or t_s - self._times_s[-1] > LONGEST_GAP_S:
            self._restart(t_s, len(row))
        elif t_s - self._times_s[-1] < _CLOSEST_SAMPLES_S:
            return False
        elif CURVED_GAP_S[0] < t_s - self._times_s[-1] < CURVED_GAP_S[1]:
            self._gaps.append((self._step_at(self._times_s[-1]), self._step_at(t_s) + 1))
        self._times_s.append(t_s)
        self._waiting.append(row)
        return True

    def catch_up(self) -> None:
        steps = self._step_at(self._times_s[-1]) + 1
        grid_s = self._origin_s + np.arange(self._steps, steps) / RATE_HZ
        fresh = resample(np.array(self._times_s), np.array(self._waiting), grid_s).T
        del self._times_s[:-1], self._waiting[:-1]
        if self._filled + len(grid_s) > self._values.shape[1]:
            self._forget_oldest()
        start, self._filled, self._steps = self._filled, self._filled + len(grid_s), steps
        self._values[:, start : self._filled] = fresh
        self._sums[:, start + 1 : self._filled + 1] = self._sums[:, start, None] + fresh.cumsum(axis=1)
        while self._gaps and self._gaps[0][1] + _RUN_UP < steps:
            self._curve(*(step - steps + self._filled for step in self._gaps.pop(0)))

    @property
    def newest_s(self) -> float:
        return self._origin_s + (self._steps - 1) / RATE_HZ

    @property
    def values(self) -> Floats:
        """(C, steps), oldest first. A view, good until the next `catch_up`."""
        return self._values[:, : self._filled]

    @property
    def sums(self) -> Floats:
        """(C, steps + 1) running sums of `values`: the mean over any stretch is one subtraction."""
        return self._sums[:, : self._filled + 1]

    def _step_at(self, t_s: float) -> int:
        return int((t_s - self._origin_s) * RATE_HZ + 1e-6)

    def _curve(self, first: int, last: int) -> None:
        """Bends the chord between two columns into the cubic that leaves and arrives at the hand's own velocity."""
        if first < _RUN_UP:
            return
        values, share = self.values, np.linspace(0, 1, last - first + 1)
        chord = values[:, last] - values[:, first]
        leaving, arriving = (
            (values[:, step + _RUN_UP] - values[:, step]) * (last - first) / _RUN_UP - chord
            for step in (first - _RUN_UP, last)
        )
        values[:, first : last + 1] += share * (1 - share) * (np.outer(leaving, 1 - share) - np.outer(arriving, share))
        self.sums[:, first + 1 :] = self.sums[:, first, None] + values[:, first:].cumsum(axis=1)

    def _restart(self, t_s: float, channels: int) -> None:
        self._times_s, self._waiting, self._gaps = [], [], []
        self._origin_s, self._steps, self._filled = t_s, 0, 0
        if len(self._values) != channels:
            self._values = np.zeros((channels, 2 * self._kept))
            self._sums = np.zeros((channels, 2 * self._kept + 1))

    def _forget_oldest(self) -> None:
        first = self._filled - self._kept
        self._values[:, : self._kept] = self._values[:, first : self._filled]
        self._sums[:, : self._kept + 1] = self._sums[:, first : self._filled + 1] - self._sums[:, first, None]
        self._filled = self._kept
