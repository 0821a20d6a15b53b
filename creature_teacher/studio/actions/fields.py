"""Checks an action's fields against its function's annotations."""

import types
import typing
from typing import Annotated, Any, Literal, NewType

from creature_teacher.anatomy.rig import Rig
from creature_teacher.checking import Misfit, Rule, Within, any_text, checked, rule_for, text

_LONGEST_TEXT = 4096


def _part(node: int, rig: Rig) -> int:
    if node not in rig.parts.members:
        raise Misfit(f"names node {node}, which is not a part of this creature")
    return node


Part = Annotated[int, "part", _part]
Parts = tuple[Part, ...]
FilePath = NewType("FilePath", str)  # On Linux it may hold bytes that are no text.
Moment = Annotated[float, Within(0, 1e6)]  # seconds into a clip
Share = Annotated[float, Within(0, 1)]
Metres = Annotated[float, Within(-1e6, 1e6)]
Point = tuple[Metres, Metres, Metres]


def checked_field(value: Any, kind: Any, name: str, action: str, rig: Rig) -> Any:
    """The value as the annotation describes it; lists become tuples."""
    return checked(rule_for(kind, _own_rule), value, name, rig, preface=f"in the action '{action}', ")


def _own_rule(kind: Any) -> Rule | None:
    return {str: _short_text, FilePath: any_text}.get(kind)


def _short_text(value: Any, rig: Rig) -> str:
    if text(value, rig) != value or len(value) > _LONGEST_TEXT:
        raise Misfit(f"is not plain text of at most {_LONGEST_TEXT:,} characters")
    return str(value)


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
    return {bool: "true or false", int: "a whole number", float: "a number", str: "text", FilePath: "text"}[kind]
