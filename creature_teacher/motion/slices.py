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

    def advance(self) -> bool:
        """False if there was nothing left to do."""
        if self._results:
            return False
        try:
            next(self._slices)
        except StopIteration as stop:
            self._results.append(stop.value)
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
