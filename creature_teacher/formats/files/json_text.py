"""The one JSON parser for every file we read."""

import json
import math
import re
from typing import Any

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.files.limits import MAX_JSON_DEPTH
from creature_teacher.formats.files.text import decode_text

Json = dict[str, Any]

_MAX_DIGITS = 40
# The closing quote is optional and nothing backtracks, so an unclosed string costs one pass.
_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_DEPTH_STEP = np.zeros(256, np.int8)
_DEPTH_STEP[list(b"[{")] = 1
_DEPTH_STEP[list(b"]}")] = -1


def parse_json(source: bytes | str) -> Any:
    """Any JSON value, in which every number converts to a finite float. The error names no file."""
    text = source.removeprefix("\ufeff") if isinstance(source, str) else decode_text(source)
    _require_shallow(text)
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if "\n" in text.strip() else f"column {error.colno}"
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise InputError(f"its JSON is damaged at {place} ({cause})") from None


def parse_json_object(source: bytes | str) -> Json:
    value = parse_json(source)
    if not isinstance(value, dict):
        raise InputError("its JSON is not an object ({...})")
    return value


def _require_shallow(text: str) -> None:
    if text.count("[") + text.count("{") <= MAX_JSON_DEPTH:
        return
    structure = np.frombuffer(_STRING.sub("", text).encode("ascii", "ignore"), np.uint8)
    steps = _DEPTH_STEP[structure]
    if np.cumsum(steps[steps != 0], dtype=np.int32).max(initial=0) > MAX_JSON_DEPTH:
        raise InputError(f"its JSON is nested deeper than the limit of {MAX_JSON_DEPTH} levels")


def _finite(text: str) -> float:
    value = float(text)
    if not math.isfinite(value):
        raise InputError(f"its JSON holds {text[:_MAX_DIGITS]}, which is not a finite number")
    return value


def _whole(text: str) -> int | float:
    # Some exporters write the largest float out in full.
    return int(text) if len(text) <= _MAX_DIGITS else _finite(text)


_DECODER = json.JSONDecoder(parse_float=_finite, parse_int=_whole, parse_constant=_finite)
