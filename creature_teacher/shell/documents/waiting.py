"""Actions that wait for the worker process."""

from collections.abc import Sequence

from creature_teacher.controls.frame import Action
from creature_teacher.document.document import Document
from creature_teacher.playback.tasks import Outcome, Task
from creature_teacher.shell.worker.worker import Worker


class WaitingActions:
    """An action is stepped, and recorded, only once its long work is done. A replay does that work on the spot."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._queue: list[tuple[Action, ...]] = []  # each holds one frame's actions
        self._document: Document | None = None  # that the outcomes are for
        self._outcomes: list[tuple[Task, Outcome]] = []
        self._running = False

    def hold(self, actions: tuple[Action, ...]) -> None:
        """Of a slider's drag only the newest waits, and a second click on the same button counts for nothing."""
        last = self._queue[-1] if self._queue else None
        if last and len(self._queue) > 1 and _drags(last) == _drags(actions) != []:
            self._queue[-1] = actions
        elif actions != last:
            self._queue.append(actions)

    def due(self, document: Document) -> tuple[tuple[Action, ...], list[tuple[Task, Outcome]]] | None:
        """The actions to try now, and the outcomes that there are for them."""
        if self._running or not self._queue:
            return None
        if document is not self._document:
            self._document, self._outcomes = document, []
        return self._queue[0], self._outcomes

    def begin(self, task: Task) -> None:
        """For the actions that were due."""

        def arrived(outcome: Outcome) -> None:
            self._running = False
            self._outcomes.append((task, outcome))

        self._running = True
        self._worker.run(task, arrived)

    def passed(self) -> None:
        self._queue.pop(0)
        self._document, self._outcomes = None, []

    def drop(self) -> None:
        self._queue, self._document, self._outcomes, self._running = [], None, [], False

    def __bool__(self) -> bool:
        return bool(self._queue)


def _drags(actions: Sequence[Action]) -> list[int]:
    return [action["drag"] for action in actions if action.get("drag") is not None]
