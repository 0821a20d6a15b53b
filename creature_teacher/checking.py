"""Checks parsed JSON against what it should hold: in models, projects, recordings and actions alike.

A rule takes a value and whatever it is judged against, such as the rig. It returns the value as the program uses it, or
raises a Misfit that says where the fault lies.
"""

import types
import typing
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

from creature_teacher.errors import InputError

# The square of a product of a few such numbers still fits a float64.
MAX_MAGNITUDE = 1e12

Rule = Callable[[Any, Any], Any]


class Misfit(Exception):
    def __init__(self, fault: str) -> None:
        self.fault = fault
        self.path = ""


def inside(step: str | int, rule: Rule, value: Any, context: Any) -> Any:
    """Checks the value that lies under this key or at this index."""
    try:
        return rule(value, context)
    except Misfit as misfit:
        misfit.path = (f"[{step}]" if isinstance(step, int) else f".{step}") + misfit.path
        raise


def checked(rule: Rule, value: Any, name: str = "", context: Any = None, *, preface: str = "") -> Any:
    """Raises InputError, which names the faulty field by its path from `name`."""
    try:
        return rule(value, context)
    except Misfit as misfit:
        raise InputError(f"{preface}{(name + misfit.path).removeprefix('.') or 'it'} {misfit.fault}") from None


def typed(description: str, *kinds: type) -> Rule:
    """True and false are not taken for numbers."""

    def rule(value: Any, _: Any) -> Any:
        if not isinstance(value, kinds) or (isinstance(value, bool) and bool not in kinds):
            raise Misfit(f"is not {description}")
        return value

    return rule


def chain(*rules: Rule) -> Rule:
    def rule(value: Any, context: Any) -> Any:
        for step in rules:
            value = step(value, context)
        return value

    return rule


@dataclass(frozen=True)
class Within:
    least: float
    most: float

    def __call__(self, value: float, _: Any) -> float:
        if not self.least <= value <= self.most:
            raise Misfit(f"must be from {self.least:g} to {self.most:g}, not {ascii(value)[:40]}")
        return value


any_list, any_object = typed("a list", list, tuple), typed("an object", dict)
any_text = typed("text", str)
flag = chain(typed("true or false", bool, int), lambda value, _: bool(value))


def text(value: Any, context: Any) -> str:
    """JSON can spell half of a surrogate pair, which no file or terminal can then take."""
    return any_text(value, context).encode("utf-8", "replace").decode()


def number(value: Any, _: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= MAX_MAGNITUDE:
        raise Misfit("is not a number of a usable size")
    return float(value)


def one_of(*choices: object) -> Rule:
    def rule(value: Any, _: Any) -> Any:
        if not isinstance(value, str | int | float) or value not in choices:
            raise Misfit(f"is not one of {', '.join(map(str, choices))}")
        return choices[choices.index(value)]

    return rule


def list_of(item: Rule, *lengths: int, into: Callable[[Any], Any] = list) -> Rule:
    """Of any length, unless `lengths` names those allowed."""

    def rule(value: Any, context: Any) -> Any:
        if len(any_list(value, context)) not in lengths and lengths:
            raise Misfit(f"does not hold {lengths[0]} values")
        return into([inside(index, item, entry, context) for index, entry in enumerate(value)])

    return rule


def object_of(*required: str, **fields: Rule) -> Rule:
    """A field that is null or not listed is left out."""

    def rule(value: Any, context: Any) -> dict[str, Any]:
        kept = {}
        for key, entry in any_object(value, context).items():
            if key in fields and entry is not None and (entry := inside(key, fields[key], entry, context)) is not None:
                kept[key] = entry
        for key in required:
            if key not in kept:
                raise Misfit(f"has no {key}")
        return kept

    return rule


@cache
def rule_for(hint: Any, special: Callable[[Any], Rule | None]) -> Rule:
    """The rule that a type hint stands for. `special` is asked first. `Annotated` adds rules of its own."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hasattr(hint, "__value__") and not origin:  # an alias made by a `type` statement
        return rule_for(hint.__value__, special)
    if rule := special(hint):
        return rule
    if origin is Annotated:
        return chain(rule_for(arguments[0], special), *filter(callable, arguments[1:]))
    if origin is Literal:
        return one_of(*arguments)
    rules = [rule_for(argument, special) for argument in arguments if argument not in (..., types.NoneType)]
    if origin in (typing.Union, types.UnionType):
        return _any_of(rules, types.NoneType in arguments)
    if origin is tuple and arguments[-1] is not ...:
        return chain(list_of(lambda item, _: item, len(rules)), _each_by_its_own(rules))
    return list_of(rules[0], into=origin) if origin in (tuple, frozenset) else _PLAIN[hint]


def _any_of(rules: list[Rule], or_none: bool) -> Rule:
    def rule(value: Any, context: Any) -> Any:
        if value is None and or_none:
            return None
        for choice in rules[:-1]:
            with suppress(Misfit):
                return choice(value, context)
        return rules[-1](value, context)

    return rule


def _each_by_its_own(rules: list[Rule]) -> Rule:
    return lambda items, context: tuple(inside(index, rules[index], item, context) for index, item in enumerate(items))


_PLAIN = {
    bool: typed("true or false", bool),
    int: chain(typed("a whole number", int), Within(-MAX_MAGNITUDE, MAX_MAGNITUDE)),
    float: number,
    str: text,
}
