"""Makes a clip's time curve: for one stretch, or to follow another clip."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.motion.clips.timing import times_at
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.refining.capturing import movement_at

Warp = tuple[tuple[float, float], ...]

_MOMENTS = 36  # of the model
_FINER = 4  # this clip is sampled more finely, so that its speed has steps of a quarter
_STEPS = np.arange(1, 3 * _FINER + 1)
_STEP_COSTS = 0.02 * np.log(_STEPS / _FINER) ** 2  # where the poses say nothing, keep an even pace
_KNOT_EVERY = 3
_UNRELATED = 1.4  # clips with nothing in common cost 2, and a clip against itself 0
_OFFSET_COST = 0.02  # starting together is worth this much


@dataclass(frozen=True)
class Stretch:
    """Its ends are shares of the clip's beats, so they stay on their poses as its speed changes."""

    start: float
    end: float
    speed: float  # against the rest of the clip

    @staticmethod
    def of(warp: Warp) -> "Stretch | None":
        """The one that makes this warp, if one does."""
        if len(warp) != 2:
            return None
        (start_time, start), (end_time, end) = warp
        inside, inside_time = end - start, end_time - start_time
        if not (0 < inside < 1 and 0 < inside_time < 1):
            return None
        return Stretch(start, end, inside / inside_time * (1 - inside_time) / (1 - inside))

    @property
    def lasts(self) -> float:
        """How many times as long the clip would be if the rest kept its speed."""
        return 1 + (self.end - self.start) * (1 / self.speed - 1)

    @property
    def warp(self) -> Warp:
        if self.speed == 1 or self.end - self.start == 1:
            return ()
        end_time = self.start + (self.end - self.start) / self.speed
        return (self.start / self.lasts, self.start), (min(end_time / self.lasts, 1.0), self.end)


def aligned(plan: Plan, model: Plan, parts: tuple[int, ...] = ()) -> tuple[Warp, float] | None:
    """The warp that gives a clip the model's timing, and the share of the model at which it then starts.

    None if these parts, or all, have too little movement in common. A loop can start anywhere, so every start is tried.
    """
    beats = plan.clip.first_beat + np.linspace(0, plan.clip.span_beats * (1 - 1e-9), _MOMENTS * _FINER + 1)
    ours = movement_at(plan, times_at(plan.clip, beats), parts)
    theirs = movement_at(model, np.arange(_MOMENTS) * (model.clip.duration_s / _MOMENTS), parts)
    if not ours.any() or not theirs.any():
        return None
    costs = (theirs**2).sum(1)[:, None] + (ours**2).sum(1) - 2 * theirs @ ours.T
    starts = np.arange(_MOMENTS if plan.clip.loops and model.clip.loops else 1)
    totals, steps = _cheapest_paths(costs, starts)
    best = int((totals / _MOMENTS + _OFFSET_COST * (starts > 0)).argmin())
    if totals[best] / _MOMENTS > _UNRELATED:
        return None
    path = [len(ours) - 1]
    for taken in steps[::-1]:
        path.append(path[-1] - int(taken[best, path[-1]]))
    shares = np.convolve(path[::-1], [0.25, 0.5, 0.25], "same") / (len(ours) - 1)
    knots = range(_KNOT_EVERY, _MOMENTS, _KNOT_EVERY)
    return tuple((moment / _MOMENTS, float(shares[moment])) for moment in knots), best / _MOMENTS


def _cheapest_paths(costs: Floats, starts: Ints) -> tuple[Floats, list[Ints]]:
    """Dynamic time warping from each start at once: the cost of each best path, and the step that reached each cell."""
    reach = int(_STEPS[-1])
    totals = np.full((len(starts), reach + costs.shape[1]), np.inf)
    totals[:, reach] = 0
    sources = reach + np.arange(costs.shape[1])[:, None] - _STEPS
    steps: list[Ints] = []
    for moment in range(_MOMENTS):
        totals[:, reach:] += costs[(starts + moment) % _MOMENTS]
        options = totals[:, sources] + _STEP_COSTS
        totals[:, reach:] = options.min(-1)
        steps.append(_STEPS[options.argmin(-1)])
    return totals[:, -1], steps
