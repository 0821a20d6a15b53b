"""Work that is done a little at a time, in a frame's spare time. However it is cut, the result is the same."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.motion.evaluation.sampling import Sampling, Stages, runs

Result = TypeVar("Result")
Steps = Generator[None, None, Result]  # yields wherever it can be put aside
_NODE_POSES_A_STEP, _MOST_POSES_A_STEP = 1024, 8


def poses_a_step(rig: Rig) -> int:
    """So few that a stage takes about a millisecond, and enough to repay numpy's fixed cost."""
    return min(max(_NODE_POSES_A_STEP // len(rig.parts.nodes), 2), _MOST_POSES_A_STEP)


def in_stages(stages: Stages, given: Any) -> Steps[Any]:
    for stage in stages:
        yield
        given = stage(given)
    return given


def in_steps(rig: Rig, sampling: Sampling[Result]) -> Steps[Result]:
    pieces = []
    for run in runs(len(sampling.times), poses_a_step(rig)):
        pieces.append((yield from in_stages(sampling.stages, sampling.times[run])))
    yield
    return sampling.finish(np.concatenate(pieces))


class Job(Generic[Result]):
    def __init__(self, work: Callable[..., Steps[Result]], *arguments: Any) -> None:
        self._begin = partial(work, *arguments)
        self._steps = self._begin()
        self._results: list[Result] = []

    @property
    def done(self) -> bool:
        return bool(self._results)

    def advance(self) -> bool:
        """False if there was nothing left to do."""
        if self._results:
            return False
        try:
            next(self._steps)
        except StopIteration as stop:
            self._results.append(stop.value)
        except BaseException:
            # Jobs are cached, and a generator that has raised is spent. After Ctrl+C the next asker starts afresh.
            self._steps = self._begin()
            raise
        return True

    def steps(self) -> Steps[Result]:
        """What is left of it, as a part of another job."""
        while self.advance():
            yield
        return self._results[0]

    def finish(self) -> Result:
        while self.advance():
            pass
        return self._results[0]
