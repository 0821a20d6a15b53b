"""Frozen dataclasses to JSON text and back, led by their type hints, so a new field or kind of layer needs no code."""

import base64
import dataclasses
import json
import math
import types
import typing
from functools import cache
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from creature_teacher.derived import derived
from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import quoted
from creature_teacher.formats.files.limits import MAX_MAGNITUDE
from creature_teacher.model.clips import SampledClip
from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.kinds import layer_kinds

Value = TypeVar("Value")

_ARRAY_TYPES = {np.dtype(code).name: np.dtype(code) for code in ("<f8", "<f4", "<i8", "<i4", "<u4", "u1")}
_MOST_AXES = 4
_PLAIN = {bool: "true or false", int: "a whole number", float: "a number", str: "text", types.NoneType: "null"}
_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def encoded(value: Any) -> str:
    """JSON text from which every float comes back exactly. An array is held as the base64 of its bytes."""
    if isinstance(value, Layer | SampledClip):
        return _kept_text(value)
    if dataclasses.is_dataclass(value):
        return record_text(value)
    if isinstance(value, tuple | list | frozenset):
        return f"[{','.join(map(encoded, sorted(value) if isinstance(value, frozenset) else value))}]"
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.astype(_ARRAY_TYPES[value.dtype.name]).tobytes()).decode()
        return f'{{"type":"{value.dtype.name}","shape":{list(value.shape)},"base64":"{data}"}}'
    return _json(value.item() if isinstance(value, np.generic) else value)


def record_text(record: Any, **texts: str | None) -> str:
    """`texts` stand in for fields, or add some; None leaves a field out."""
    names = {_stored_name(field): field.name for field in dataclasses.fields(record) if field.init}
    names = {"kind": "kind", **names} if isinstance(record, Layer) else names
    texts = {key: texts[key] if key in texts else encoded(getattr(record, name)) for key, name in names.items()} | texts
    return "{" + ",".join(f'"{key}":{text}' for key, text in texts.items() if text is not None) + "}"


_kept_text = derived(record_text)  # An edit makes one new layer, so autosave finds all the rest done.


def _stored_name(field: dataclasses.Field[Any]) -> str:
    return str(field.metadata.get("stored_as", field.name))


def decoded(kind: type[Value], stored: Any, place: str) -> Value:
    """From parsed JSON, with every type checked. `place` names the value in errors."""
    return _value(kind, stored, place)


def _damaged(place: str, fault: str) -> InputError:
    return InputError(f"it is damaged: {place} {fault}")


def _value(hint: Any, stored: Any, place: str) -> Any:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hasattr(hint, "__value__") and not origin:  # an alias made by a `type` statement
        return _value(hint.__value__, stored, place)
    if origin in (typing.Union, types.UnionType):
        return _one_of(arguments, stored, place)
    if origin is Literal:
        if not any(type(stored) is type(choice) and stored == choice for choice in arguments):
            raise _damaged(place, f"is not one of {', '.join(map(str, arguments))}")
        return stored
    if origin in (tuple, frozenset):
        return origin(_items(arguments if origin is tuple else (*arguments, ...), stored, place))
    if origin in (np.ndarray, NDArray):
        return _array("floating" in str(hint) or "float64" in str(hint), stored, place)
    if dataclasses.is_dataclass(hint):
        return _record(hint, stored, place)
    return _plain(hint, stored, place)


def _one_of(choices: tuple[Any, ...], stored: Any, place: str) -> Any:
    if stored is None and types.NoneType in choices:
        return None
    *others, last = (choice for choice in choices if choice is not types.NoneType)
    for choice in others:
        try:
            return _value(choice, stored, place)
        except InputError:
            continue
    return _value(last, stored, place)


def _plain(hint: Any, stored: Any, place: str) -> Any:
    description = _PLAIN[hint]
    if hint is float and type(stored) is int:
        stored = float(stored)
    if type(stored) is not hint:
        raise _damaged(place, f"is not {description}")
    if hint in (int, float) and abs(stored) > MAX_MAGNITUDE:
        raise _damaged(place, "is too large")
    # JSON can spell half of a surrogate pair, which no file or terminal can then take.
    return stored.encode("utf-8", "replace").decode() if hint is str else stored


def _items(hints: tuple[Any, ...], stored: Any, place: str) -> list[Any]:
    if not isinstance(stored, list):
        raise _damaged(place, "is not a list")
    if hints[-1] is ...:
        hints = hints[:1] * len(stored)
    if len(hints) != len(stored):
        raise _damaged(place, f"does not hold {len(hints)} values")
    return [_value(hints[index], item, f"{place}[{index}]") for index, item in enumerate(stored)]


def _array(floating: bool, stored: Any, place: str) -> NDArray[Any]:
    fields = stored if isinstance(stored, dict) else {}
    dtype = _ARRAY_TYPES.get(_plain(str, fields.get("type"), f"{place}.type"))
    shape = _items((int, ...), fields.get("shape"), f"{place}.shape")
    if dtype is None or floating != (dtype.kind == "f") or not 0 < len(shape) <= _MOST_AXES or min(shape) < 0:
        raise _damaged(place, "is not an array of the right kind")
    try:
        data = base64.b64decode(_plain(str, fields.get("base64"), f"{place}.base64"), validate=True)
        values = np.frombuffer(data, dtype, -1).reshape(shape).copy()
    except ValueError:
        raise _damaged(place, f"does not hold its {math.prod(shape):,} numbers") from None
    with np.errstate(invalid="ignore"):
        if not (np.abs(values, dtype=float) <= MAX_MAGNITUDE).all():
            raise _damaged(place, "holds numbers that are not finite, or are too large")
    return values


def _record(kind: Any, stored: Any, place: str) -> Any:
    if isinstance(stored, kind):  # The caller has put it in place of a reference.
        return stored
    if not isinstance(stored, dict):
        raise _damaged(place, "is not an object")
    if issubclass(kind, Layer):
        stored = dict(stored)
        name = _plain(str, stored.pop("kind", None), f"{place}.kind")
        if not issubclass(layer_kinds().get(name, object), kind):
            raise InputError(f"it has a {quoted(name)} layer, which this version of Creature Teacher does not know")
        kind = layer_kinds()[name]
    hints, required = _fields(kind)
    if unknown := sorted(stored.keys() - hints.keys()):
        raise InputError(f"{place} has {quoted(unknown[0])}, which this version of Creature Teacher does not know")
    if missing := sorted(required - stored.keys()):
        raise _damaged(place, f"has no {missing[0]}")
    return kind(**{hints[key][0]: _value(hints[key][1], value, f"{place}.{key}") for key, value in stored.items()})


@cache
def _fields(kind: Any) -> tuple[dict[str, Any], set[str]]:
    """The attribute and hint of each stored field, and the names of those that have no default."""
    hints = typing.get_type_hints(kind)
    fields = [field for field in dataclasses.fields(kind) if field.init]
    required = {
        _stored_name(f) for f in fields if f.default is dataclasses.MISSING and f.default_factory is dataclasses.MISSING
    }
    return {_stored_name(field): (field.name, hints[field.name]) for field in fields}, required
