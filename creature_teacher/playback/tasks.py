"""Long work that cannot be cut into steps. A window has its worker process do it; anything else does it at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Task:
    label: str  # what the person is told is going on; empty for work that they need not wait for
    function: Callable[..., Any]  # pure, and at the top level of its module
    arguments: tuple[Any, ...] = ()

    def is_like(self, other: "Task") -> bool:
        pairs = zip(self.arguments, other.arguments, strict=False)
        return self.function is other.function and all(a is b or (a == b) is True for a, b in pairs)


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: Exception | None = None

    def result(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.value


class Pending(Exception):
    """The action needs this task's outcome. Nothing has changed; send the action again once there is one."""

    def __init__(self, task: Task) -> None:
        super().__init__(task.label)
        self.task = task
