"""A frame of input as one JSON object."""

from typing import Any

from creature_teacher.controls.frame import Frame, Hand, Head, Stick
from creature_teacher.errors import InputError
from creature_teacher.formats.files.json_text import Json

_DECIMALS = 5  # a hundredth of a millimetre
_LARGEST = 1e12
_FARTHEST_M = 1e6


def frame_to_json(frame: Frame) -> Json:
    """It rounds, so live input is stepped as `frame_from_json` reads this back, and replays exactly."""
    fields: Json = {"t": round(frame.t_s, _DECIMALS)}
    for side, hand in (("left", frame.left), ("right", frame.right)):
        if hand is not None:
            optional = {"grip": hand.grip, "aim": hand.aim and _rounded(hand.aim), "remote": hand.remote}
            fields[side] = {"position": _rounded(hand.position), "pinch": bool(hand.pinch)}
            fields[side] |= {name: value for name, value in optional.items() if value}
    if frame.head is not None:
        fields["head"] = {"position": _rounded(frame.head.position), "rotation": _rounded(frame.head.rotation)}
    if frame.stick is not None:
        x, y = _rounded((frame.stick.x, frame.stick.y))
        fields["stick"] = {"x": x, "y": y, "jump": bool(frame.stick.jump)}
    if frame.actions:
        fields["actions"] = [dict(action) for action in frame.actions]
    return fields


def _rounded(values: tuple[float, ...]) -> list[float]:
    return [round(float(value), _DECIMALS) for value in values]


def frame_from_json(fields: Json) -> Frame:
    """Fields that it does not know are ignored."""
    actions = fields.get("actions") or []
    if not isinstance(actions, list) or not all(isinstance(action, dict) for action in actions):
        raise InputError("'actions' must be a list of objects")
    return Frame(
        number(fields.get("t"), "'t'"),
        _hand(_object(fields, "left"), "left"),
        _hand(_object(fields, "right"), "right"),
        _head(_object(fields, "head")),
        _stick(_object(fields, "stick")),
        tuple(actions),
    )


def _hand(fields: Json | None, side: str) -> Hand | None:
    if fields is None:
        return None
    aim = fields.get("aim")
    return Hand(
        numbers(fields.get("position"), 3, f"the {side} hand's position"),
        _flag(fields, "pinch"),
        _flag(fields, "grip"),
        None if aim is None else numbers(aim, 3, f"the {side} hand's aim"),
        _flag(fields, "remote"),
    )


def _head(fields: Json | None) -> Head | None:
    if fields is None:
        return None
    position = numbers(fields.get("position", [0, 0, 0]), 3, "the head's position")
    return Head(position, numbers(fields.get("rotation", [0, 0, 0, 1]), 4, "the head's rotation"))


def _stick(fields: Json | None) -> Stick | None:
    if fields is None:
        return None
    x, y = (min(max(number(fields.get(axis, 0), f"the stick's {axis}"), -1.0), 1.0) for axis in "xy")
    return Stick(x, y, _flag(fields, "jump"))


def _object(fields: Json, name: str) -> Json | None:
    value = fields.get(name)
    if value is not None and not isinstance(value, dict):
        raise InputError(f"'{name}' must be an object")
    return value


def _flag(fields: Json, name: str) -> bool:
    value = fields.get(name, False)
    if value not in (True, False, None):
        raise InputError(f"'{name}' must be true or false")
    return bool(value)


def number(value: Any, what: str) -> float:
    if type(value) not in (float, int) or not abs(value) <= _LARGEST:
        raise InputError(f"{what} must be a number")
    return float(value)


def numbers(values: Any, count: int, what: str) -> Any:
    """A tuple of `count` floats."""
    sound = type(values) is list and len(values) == count
    if not sound or not all(type(value) in (float, int) and abs(value) <= _FARTHEST_M for value in values):
        raise InputError(f"{what} must be {count} numbers, each within a million")
    return tuple(map(float, values))
