"""Long work that can be done a little at a time, without a thread."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Slices = Generator[None, None, Result]  # yields wherever it can be put aside: about every millisecond


class Job(Generic[Result]):
    """However it is sliced, the result is the same."""

    def __init__(
        self, work: Callable[Arguments, Slices[Result]], *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> None:
        self._begin = partial(work, *arguments, **named)
        self._slices = self._begin()
        self._results: list[Result] = []

    @property
    def done(self) -> bool:
        return bool(self._results)

    def advance(self) -> bool:
        """False if there was nothing left to do."""
        if self._results:
            return False
        try:
            next(self._slices)
        except StopIteration as stop:
            self._results.append(stop.value)
        except BaseException:
            # Jobs are cached, and a generator that has raised is spent. After Ctrl+C the next asker starts afresh.
            self._slices = self._begin()
            raise
        return True

    def slices(self) -> Slices[Result]:
        """What is left of it, as a part of other sliced work."""
        while self.advance():
            yield
        return self._results[0]

    def finish(self) -> Result:
        while self.advance():
            pass
        return self._results[0]
