"""Checks an action's fields against its function's annotations."""

import math
import types
import typing
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError

_LONGEST_TEXT = 4096


@dataclass(frozen=True)
class Within:
    least: float
    most: float


Part = Annotated[int, "part"]
Parts = tuple[Part, ...]
Share = Annotated[float, Within(0, 1)]
Metres = Annotated[float, Within(-1e6, 1e6)]
Point = tuple[Metres, Metres, Metres]


def checked(value: Any, kind: Any, rig: Rig) -> Any:
    """The value as the annotation describes it; lists become tuples."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):  # Only ever `something | None`.
        return None if value is None else checked(value, arguments[0], rig)
    if origin is Annotated:
        return _constrained(checked(value, arguments[0], rig), arguments[1], rig)
    if origin is tuple and isinstance(value, list | tuple):
        kinds = [arguments[0]] * len(value) if arguments[-1] is ... else arguments
        if len(kinds) == len(value):
            return tuple(checked(item, item_kind, rig) for item, item_kind in zip(value, kinds, strict=True))
    if origin is Literal and isinstance(value, str) and value in arguments:
        return value
    if _is_plain(value, kind):
        return kind(value)
    raise InputError(f"must be {described(kind)}, not {_shown(value)}")


def _is_plain(value: Any, kind: Any) -> bool:
    if kind is bool or isinstance(value, bool):
        return kind is bool and isinstance(value, bool)
    if kind is str:
        return (
            isinstance(value, str) and len(value) <= _LONGEST_TEXT and not any(0xD800 <= ord(c) < 0xE000 for c in value)
        )
    if kind is int:
        return isinstance(value, int)
    return kind is float and isinstance(value, int | float) and abs(value) < 1e300 and math.isfinite(value)


def _constrained(value: Any, constraint: Any, rig: Rig) -> Any:
    if constraint == "part" and value not in rig.parts.members:
        raise InputError(f"names node {value}, which is not a part of this creature")
    if isinstance(constraint, Within) and not constraint.least <= value <= constraint.most:
        raise InputError(f"must be from {constraint.least:g} to {constraint.most:g}, not {_shown(value)}")
    return value


def _shown(value: Any) -> str:
    return ascii(value)[:40]


def described(kind: Any) -> str:
    """An annotation in words, for messages and the manual."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):
        return described(arguments[0])
    if kind == Point:
        return "three numbers"
    if origin is Annotated:
        limits = arguments[1]
        return f"{limits.least:g} to {limits.most:g}" if isinstance(limits, Within) else f"a {limits}"
    if origin is tuple:
        return f"a list, each {described(arguments[0])}"
    if origin is Literal:
        return " or ".join(f'"{choice}"' for choice in arguments)
    return {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[kind]
