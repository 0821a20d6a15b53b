"""A frame of input as one JSON object."""

from creature_teacher.checking import Within, any_object, chain, checked, flag, list_of, number, object_of
from creature_teacher.controls.frame import Frame, Hand, Head, Stick
from creature_teacher.formats.files.json_text import Json

_DECIMALS = 5  # a hundredth of a millimetre
_FARTHEST_M = 1e6

_COORDINATE = chain(number, Within(-_FARTHEST_M, _FARTHEST_M))
POSITION = list_of(_COORDINATE, 3, into=tuple)
_PUSH = chain(number, lambda push, _: min(max(push, -1.0), 1.0))
_HAND = chain(
    object_of("position", position=POSITION, pinch=flag, grip=flag, aim=POSITION, remote=flag, bare=flag),
    lambda fields, _: Hand(**fields),
)
_HEAD = chain(
    object_of(position=POSITION, rotation=list_of(_COORDINATE, 4, into=tuple)),
    lambda fields, _: Head(fields.get("position", (0.0, 0.0, 0.0)), fields.get("rotation", (0.0, 0.0, 0.0, 1.0))),
)
_STICK = chain(object_of(x=_PUSH, y=_PUSH, jump=flag), lambda fields, _: Stick(**fields))
_FRAME = object_of(
    "t", t=number, left=_HAND, right=_HAND, head=_HEAD, stick=_STICK, actions=list_of(any_object, into=tuple)
)


def frame_to_json(frame: Frame) -> Json:
    """It rounds, so live input is stepped as `frame_from_json` reads this back, and replays exactly."""
    fields: Json = {"t": round(frame.t_s, _DECIMALS)}
    for side, hand in (("left", frame.left), ("right", frame.right)):
        if hand is not None:
            optional = {
                "grip": hand.grip,
                "aim": hand.aim and _rounded(hand.aim),
                "remote": hand.remote,
                "bare": hand.bare,
            }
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
    sound = checked(_FRAME, fields | {"actions": fields.get("actions") or None})
    return Frame(sound.pop("t"), **sound)
