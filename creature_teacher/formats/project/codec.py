"""Frozen dataclasses to JSON text and back, led by their type hints, so a new field or kind of layer needs no code."""

import base64
import dataclasses
import json
import math
import typing
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from creature_teacher.checking import (
    Misfit,
    Rule,
    any_object,
    any_text,
    chain,
    checked,
    inside,
    list_of,
    object_of,
    one_of,
    rule_for,
    text,
    typed,
)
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
_ARRAY_FIELDS = object_of(
    "type", "shape", "base64", type=one_of(*_ARRAY_TYPES), shape=list_of(typed("a whole number", int)), base64=any_text
)
_UNKNOWN = "which this version of Creature Teacher does not know"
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
    return checked(rule_for(typing.cast(Any, kind), _stored_rule), stored, place, preface="it is damaged: ")


def _stored_rule(hint: Any) -> Rule | None:
    if typing.get_origin(hint) in (np.ndarray, NDArray):
        return chain(_ARRAY_FIELDS, partial(_array, "floating" in str(hint) or "float64" in str(hint)))
    return partial(_record, hint) if dataclasses.is_dataclass(hint) else None


def _array(floating: bool, fields: dict[str, Any], _: Any) -> NDArray[Any]:
    dtype, shape = _ARRAY_TYPES[fields["type"]], fields["shape"]
    if floating != (dtype.kind == "f") or not 0 < len(shape) <= _MOST_AXES or min(shape) < 0:
        raise Misfit("is not an array of the right kind")
    try:
        values = np.frombuffer(base64.b64decode(fields["base64"], validate=True), dtype, -1).reshape(shape).copy()
    except ValueError:
        raise Misfit(f"does not hold its {math.prod(shape):,} numbers") from None
    with np.errstate(invalid="ignore"):
        if not (np.abs(values, dtype=float) <= MAX_MAGNITUDE).all():
            raise Misfit("holds numbers that are not finite, or are too large")
    return values


def _record(kind: Any, stored: Any, context: Any) -> Any:
    if isinstance(stored, kind):  # The caller has put it in place of a reference.
        return stored
    stored = dict(any_object(stored, context))
    if issubclass(kind, Layer):
        name = inside("kind", text, stored.pop("kind", None), context)
        if not issubclass(layer_kinds().get(name, object), kind):
            raise InputError(f"it has a {quoted(name)} layer, {_UNKNOWN}")
        kind = layer_kinds()[name]
    rules, required = _fields(kind)
    if unknown := sorted(stored.keys() - rules.keys()):
        raise InputError(f"it has a field {quoted(unknown[0])}, {_UNKNOWN}")
    if missing := sorted(required - stored.keys()):
        raise Misfit(f"has no {missing[0]}")
    return kind(**{rules[key][0]: inside(key, rules[key][1], value, context) for key, value in stored.items()})


@cache
def _fields(kind: Any) -> tuple[dict[str, Any], set[str]]:
    """The attribute and rule of each stored field, and the names of those that have no default."""
    hints = typing.get_type_hints(kind)
    fields = [field for field in dataclasses.fields(kind) if field.init]
    required = {
        _stored_name(f) for f in fields if f.default is dataclasses.MISSING and f.default_factory is dataclasses.MISSING
    }
    return {_stored_name(field): (field.name, rule_for(hints[field.name], _stored_rule)) for field in fields}, required
