"""The studio's detector: it searches all periods, confirms the likeliest, and decides when to replace what it holds."""

import math
from collections import deque
from functools import partial
from typing import NamedTuple

import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.loops import confirm, search
from creature_teacher.motion.loops.cycle import BLEND, close_cycle, sample_count
from creature_teacher.motion.loops.lapse import Lapse
from creature_teacher.motion.loops.loop import Loop
from creature_teacher.motion.loops.samples import RATE_HZ, SampleBuffer
from creature_teacher.motion.loops.search import Dip

LOOK_EVERY_S = 0.03
# A close repeat is a loop at once. A rough one may be chance, so it must last: the limit on the warped mismatch
# eases from the first to the second over `PROBATION` cycles.
CLOSE, ROUGH = 0.085, 0.18
PROBATION = 0.6
# A hand that is posing has many chances to repeat itself by accident, so after other movement this replaces `CLOSE`.
CLOSE_AMID_POSING = 0.04
# A mouse stays in a plane, where it always has those chances. Amid posing it has more still, and these limits hold.
FLAT_CLOSE, FLAT_ROUGH, FLAT_PROBATION = 0.01, 0.09, 1.8
# Drift is forgiven, which lets unrelated strokes look alike. A new repeat must be closer by this times drift squared.
DRIFT_DOUBT = 0.03
# Periods within this factor of each other are one loop at an uneven tempo.
SAME_TEMPO = 1.3
# In cycles: how often a loop that goes on is replaced by its newest cycle, and how far back the seam may be put.
REFRESH = 0.15
SEAM_REACH = 0.3
# A cycle that repeats this many times worse than the best of the last `MEMORY` cycles is a hand letting go.
FALTER = 4.0
FALTER_FLOOR = 0.004
MEMORY = 1.0
# The sign stays full through this much of a lapse, as most loops miss a renewal now and then.
_UNSHOWN_LAPSE = 0.4


class _Streak(NamedTuple):
    period_s: float
    first_s: float
    last_s: float


class AdaptiveDetector:
    """Independent of the movement's size and direction and of the sample rate, at a fixed cost a sample."""

    def __init__(self) -> None:
        self.loop: Loop | None = None
        self.lapsed_s: float | None = None
        self._lapse: Lapse | None = None
        self._held_since_s = 0.0
        self._progress = 0.0
        self._unread: tuple[Floats, int] | None = None  # the last look, until someone asks for the progress
        self._history = SampleBuffer(search.REACH_S)
        self._next_look_s = -math.inf
        self._streak: _Streak | None = None
        self._recent: deque[tuple[float, float]] = deque()  # (time, mismatch) of the held loop's confirmed cycles

    @property
    def progress(self) -> float:
        """It fills at once and drains gently, and is full only when there is a loop."""
        if self._lapse is not None:
            return min((1 - self._lapse.share) / (1 - _UNSHOWN_LAPSE), 1.0)
        if self._unread is not None:
            self._progress, self._unread = max(0.95 * search.repeated_share(*self._unread), self._progress), None
        return self._progress

    def feed(self, t_s: float, sample: Floats) -> Loop | None:
        if not self._history.add(t_s, sample) or t_s < self._next_look_s:
            return None
        self._next_look_s = t_s + LOOK_EVERY_S
        self._history.catch_up()
        steps = self._history.values.shape[1]
        means = search.bin_means(self._history.sums)
        dip = self._choose(search.find_dips(means, steps), t_s)
        if dip is not None and not self._falters(dip, t_s):
            self._held_since_s = self._held_since_s if self._is_held(dip) else t_s
            self.loop, self.lapsed_s = self._cut(dip), None
            self._watch_from(t_s, self.loop)
            self._next_look_s = t_s + max(REFRESH * dip.period_s, LOOK_EVERY_S)
            return self.loop
        if self.loop is None or self._lapse is None:
            self._progress, self._unread = 0.85 * self._progress, (means, steps)
        elif self._goes_on_roughly(t_s, self.loop) and not self._lapse.is_flat:
            self._watch_from(t_s, self.loop)
        else:
            self._lapse.follow(t_s, sample)
            if self._lapse.share >= 1:
                self.loop, self._lapse, self.lapsed_s, self._progress, self._unread = None, None, t_s, 0.0, None
        return None

    def _goes_on_roughly(self, t_s: float, loop: Loop) -> bool:
        """Whether this look found the loop's tempo, though not a cycle that is fit to keep."""
        streak = self._streak
        return streak is not None and streak.last_s == t_s and _same_tempo(streak.period_s, loop.period_s)

    def _watch_from(self, t_s: float, loop: Loop) -> None:
        cycle = self._history.values[:, -round(loop.period_s * RATE_HZ) :]
        self._lapse = Lapse(t_s, cycle, (t_s - self._held_since_s) / loop.period_s)

    def _choose(self, dips: list[Dip], t_s: float) -> Dip | None:
        """The shortest period that holds up, unless a longer one is clearly better: an eight, and not its lobe."""
        if not dips:
            return None
        shortest, best = dips[0], min(dips, key=lambda dip: dip.mismatch)
        settled = best is shortest or shortest.mismatch < confirm.SCATTER
        for dip in [shortest] if settled else [best, shortest]:
            mismatch = confirm.warped_mismatch(self._history.sums, dip)
            if mismatch < ROUGH and not confirm.is_several_cycles(self._history.values, dip):
                return dip if mismatch < self._limit(dip, self._cycles_lasted(dip, t_s)) else None
        return None

    def _limit(self, dip: Dip, cycles_lasted: float) -> float:
        """The most warped mismatch at which this repeat is believed."""
        posing = self.loop is None and confirm.follows_other_movement(self._history.values, dip)
        is_flat = self.loop is None and confirm.is_flat(self._history.values[:, -int(dip.period_steps) :])
        if posing and is_flat:
            return FLAT_CLOSE + min(cycles_lasted / FLAT_PROBATION, 1.0) ** 2 * (FLAT_ROUGH - FLAT_CLOSE)
        at_once = (CLOSE_AMID_POSING if posing or is_flat else CLOSE) - DRIFT_DOUBT * dip.drift**2
        return at_once + min(cycles_lasted / PROBATION, 1.0) * (ROUGH - at_once)

    def _cycles_lasted(self, dip: Dip, t_s: float) -> float:
        """Notes a repeat that is at least rough, and says for how many cycles there has been one at this tempo."""
        streak = self._streak
        goes_on = (
            streak and _same_tempo(streak.period_s, dip.period_s) and t_s - streak.last_s < PROBATION * dip.period_s
        )
        self._streak = _Streak(dip.period_s, streak.first_s if streak and goes_on else t_s, t_s)
        return (t_s - self._streak.first_s) / dip.period_s

    def _is_held(self, dip: Dip) -> bool:
        return self.loop is not None and _same_tempo(self.loop.period_s, dip.period_s)

    def _falters(self, dip: Dip, t_s: float) -> bool:
        """Notes a confirmed cycle, and says whether it ends in a twitch or a slowing down, as when letting go."""
        if not self._is_held(dip):
            self._recent.clear()
        while self._recent and t_s - self._recent[0][0] > MEMORY * dip.period_s:
            self._recent.popleft()
        self._recent.append((t_s, dip.mismatch))
        if dip.mismatch > FALTER * min(mismatch for _, mismatch in self._recent) + FALTER_FLOOR:
            return True
        return self.loop is not None and confirm.is_slowing(self._history.sums, dip)

    def _cut(self, dip: Dip) -> Loop:
        """The latest cycle, with its seam where the hand best retraced the cycle before."""
        values, lag = self._history.values, int(dip.period_steps)
        blend, reach = math.ceil(BLEND * lag), math.ceil(SEAM_REACH * lag)
        before = values[:, -reach - blend - lag - 1 : -lag]
        change = values[:, -reach - blend :] - before[:, 1:] + (dip.period_steps - lag) * np.diff(before)
        unlike = np.square(change).sum(axis=0)
        totals = unlike.cumsum()
        # The gap at the seam itself moves the whole cycle, so it counts for as much as all of the blend before it.
        back = int((totals[blend:] - totals[:-blend] + blend * unlike[blend:])[::-1].argmin())
        end = values.shape[1] - back
        path = values[:, max(end - lag - blend - 2, 0) : end].T.copy()
        period_s = dip.period_s
        start_s = self._history.newest_s - back / RATE_HZ - period_s
        return Loop(start_s, period_s, partial(close_cycle, path, dip.period_steps, sample_count(period_s)))


def _same_tempo(period_s: float, other_s: float) -> bool:
    return 1 / SAME_TEMPO < period_s / other_s < SAME_TEMPO
