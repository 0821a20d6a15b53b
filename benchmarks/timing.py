"""Times short pieces of work side by side."""

import time
from collections.abc import Callable

_ROUNDS = 40


def least_s(*works: Callable[[], object]) -> list[float]:
    """Each one's quickest run by the wall clock, which other programs can only lengthen. They take turns."""
    times_s: list[list[float]] = [[] for _ in works]
    for _ in range(_ROUNDS):
        for work, own_s in zip(works, times_s, strict=True):
            start_s = time.perf_counter()
            work()
            own_s.append(time.perf_counter() - start_s)
    return [min(own_s) for own_s in times_s]
