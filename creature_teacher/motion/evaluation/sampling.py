"""Work that needs a clip at many times, described so that whoever does it chooses how much to do at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, TypeVar

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats

Result = TypeVar("Result")
Stages = tuple[Callable[[Any], Any], ...]  # each is given what the one before it gave
_NODE_POSES_AT_ONCE = 20_000  # Thousands of nodes at hundreds of times would take gigabytes.


def runs(count: int, at_once: int) -> list[slice]:
    return [slice(start, start + at_once) for start in range(0, count, at_once)]


def through(stages: Stages, given: Any) -> Any:
    return reduce(lambda value, stage: stage(value), stages, given)


def poses_at_once(rig: Rig) -> int:
    return max(_NODE_POSES_AT_ONCE // len(rig.skeleton.parents), 1)


@dataclass(frozen=True, eq=False)
class Sampling(Generic[Result]):
    times: Floats
    rows_at: Callable[[Any], Floats]  # some of the times -> a row for each
    finish: Callable[[Floats], Result]  # from all the rows
    before: Stages = ()  # If there are any, the times go through these, and `rows_at` is given the outcome.

    @property
    def stages(self) -> Stages:
        return (*self.before, self.rows_at)

    def result(self, rig: Rig) -> Result:
        pieces = [through(self.stages, self.times[run]) for run in runs(len(self.times), poses_at_once(rig))]
        return self.finish(np.concatenate(pieces))
