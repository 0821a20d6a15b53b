"""How long work says how far it has come. Unless something listens, that does nothing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
_listener: ContextVar[Callable[[float], None]] = ContextVar("listener", default=lambda _: None)


def report(share: float) -> None:
    """From 0 to 1, of the work or of the `part` that it is in."""
    _listener.get()(share)


@contextmanager
def heard_by(listener: Callable[[float], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def part(start: float, stop: float) -> Iterator[None]:
    """What is reported inside counts as this stretch of the whole."""
    whole = _listener.get()
    with heard_by(lambda share: whole(start + share * (stop - start))):
        report(0.0)
        yield


def over(items: Sequence[Item]) -> Iterator[Item]:
    """The items, as equal shares of the work."""
    for index, item in enumerate(items):
        report(index / len(items))
        yield item
