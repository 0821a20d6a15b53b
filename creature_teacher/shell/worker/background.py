"""A thread for work that only waits: on a disk, or on the worker process."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from creature_teacher import progress
from creature_teacher.errors import InputError

Result = TypeVar("Result")


def _with_pauses(task: Callable[[], Result]) -> Result:
    """Wherever it reports progress, the frame loop gets its turn."""
    with progress.heard_by(lambda _: time.sleep(0)):
        return task()


class Background:
    """One thread, so tasks finish in the order given. Their outcomes are handed over on the frame loop.

    Python code in another thread slows the frame loop, so give it bytes to move, and no more.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[tuple[Future[Any], Callable[[Any], None], Callable[[InputError], None]]] = []

    @property
    def idle(self) -> bool:
        return not self._waiting

    def run(
        self, task: Callable[[], Result], done: Callable[[Result], None], failed: Callable[[InputError], None]
    ) -> None:
        self._waiting.append((self._thread.submit(_with_pauses, task), done, failed))

    def collect(self, wait: bool = False) -> None:
        while self._waiting and (wait or self._waiting[0][0].done()):
            future, done, failed = self._waiting.pop(0)
            try:
                result = future.result()
            except InputError as error:
                failed(error)
            else:
                done(result)

    def close(self) -> None:
        self.collect(wait=True)
        self._thread.shutdown()
