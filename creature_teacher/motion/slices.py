"""Long work that can be done a little at a time, without a thread."""

from collections.abc import Generator
from typing import Generic, TypeVar

Result = TypeVar("Result")
Slices = Generator[None, None, Result]  # yields wherever it can be put aside: about every millisecond


class Job(Generic[Result]):
    """However it is sliced, the result is the same."""

    def __init__(self, slices: Slices[Result]) -> None:
        self._slices = slices
        self._results: list[Result] = []

    @property
    def done(self) -> bool:
        return bool(self._results)

    def advance(self) -> None:
        if not self.done:
            try:
                next(self._slices)
            except StopIteration as stop:
                self._results.append(stop.value)

    def finish(self) -> Result:
        while not self.done:
            self.advance()
        return self._results[0]
