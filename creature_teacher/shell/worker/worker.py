"""The studio's end of the worker process."""

import contextlib
import multiprocessing
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Any

from creature_teacher.errors import InputError
from creature_teacher.playback.tasks import Outcome, Task
from creature_teacher.shell.worker.background import Background
from creature_teacher.shell.worker.messages import Exchange
from creature_teacher.shell.worker.serving import serve


class Worker:
    """Does tasks in the order given. The process starts when it is first needed, and again if it has died."""

    def __init__(self) -> None:
        self._courier = Background()  # waits on the pipe, so that the frame loop never does
        self._process: BaseProcess | None = None
        self._connection: Any = None
        self._waiting: list[tuple[Task, Callable[[Outcome], None]]] = []
        self._share: float | None = None

    @property
    def busy(self) -> tuple[str, float | None] | None:
        """What it is doing, and the share done if that is known."""
        return next(((task.label, self._share) for task, _ in self._waiting if task.label), None)

    def run(self, task: Task, then: Callable[[Outcome], None]) -> None:
        """`then` is called from `collect`, unless the task is stopped. One with no label then gets an empty outcome."""
        entry = (task, then)
        self._waiting.append(entry)

        def is_wanted() -> bool:
            return any(each is entry for each in tuple(self._waiting))

        def arrived(outcome: Outcome) -> None:
            if is_wanted():
                self._waiting.pop(0)
                then(outcome)

        self._courier.run(lambda: self._done(task, is_wanted), arrived, lambda error: arrived(Outcome(error=error)))

    def collect(self, wait: bool = False) -> None:
        self._courier.collect(wait)

    def stop(self) -> None:
        """Calls off every task."""
        stopped, self._waiting = self._waiting, []
        if stopped and (process := self._process) is not None:
            process.kill()
        for task, then in stopped:
            if not task.label:
                then(Outcome())

    def close(self) -> None:
        self.stop()
        self._courier.close()
        self._end_process()

    def _done(self, task: Task, is_wanted: Callable[[], bool]) -> Outcome:
        if not is_wanted():
            return Outcome()
        exchange, self._share = Exchange(), None
        try:
            if self._process is None or not self._process.is_alive():
                self._start_process()
            question = exchange.packed(task)
            if not is_wanted():  # It was stopped before there was a process to kill.
                return Outcome()
            self._connection.send_bytes(question)
            while isinstance(answer := exchange.unpacked(self._connection.recv_bytes()), float):
                self._share = answer
        except (EOFError, OSError):
            self._end_process()
            raise InputError(f"{task.label} failed, as the worker process stopped. Your work is as it was") from None
        outcome: Outcome = answer
        return outcome

    def _start_process(self) -> None:
        self._end_process()
        context = multiprocessing.get_context("spawn")  # Windows has no fork, and a GL context would not survive one.
        self._connection, theirs = context.Pipe()
        process = context.Process(target=serve, args=(theirs,), daemon=True)
        with contextlib.closing(theirs):
            process.start()
        self._process = process

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.join()
            self._connection.close()
