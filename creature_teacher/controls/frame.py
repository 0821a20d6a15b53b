"""One frame of input. A headset, a mouse and a recording all yield this, and nothing past them asks which."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from creature_teacher.maths.arrays import Quat, Vec3

Side = Literal["left", "right"]
Action = Mapping[str, Any]  # {"do": name, field: value, ...}: a meaning, never a pixel

_DEAD_ZONE = 0.2


@dataclass(frozen=True)
class Hand:
    """Room space, metres."""

    position: Vec3
    pinch: bool = False
    grip: bool = False  # holds the whole creature, to move, turn and resize it in the room
    aim: Vec3 | None = None  # the way it points, if it can select from a distance
    remote: bool = False  # it only points and is never near the creature, as a mouse pointer is not
    bare: bool = False  # followed by cameras, which lose it more often and for longer than a controller


@dataclass(frozen=True)
class Head:
    position: Vec3
    rotation: Quat  # it looks along its own -Z


@dataclass(frozen=True)
class Stick:
    """For the test drive: x is to the viewer's right and y away from them, together at most 1 long."""

    x: float = 0.0
    y: float = 0.0
    jump: bool = False

    @staticmethod
    def pushed(x: float, y: float, jump: bool = False) -> "Stick":
        """From a real stick, which never rests quite in the middle."""
        push = math.hypot(x, y)
        gain = (min(push, 1.0) - _DEAD_ZONE) / (1 - _DEAD_ZONE) / push if push > _DEAD_ZONE else 0.0
        return Stick(x * gain, y * gain, jump)


@dataclass(frozen=True)
class Frame:
    t_s: float
    left: Hand | None = None  # None while it is not tracked
    right: Hand | None = None
    head: Head | None = None
    stick: Stick | None = None
    actions: tuple[Action, ...] = ()

    def hands(self, dominant: Side) -> tuple[Hand | None, Hand | None]:
        """The hand that selects, and the hand that moves."""
        return (self.left, self.right) if dominant == "right" else (self.right, self.left)


def other_side(side: Side) -> Side:
    return "left" if side == "right" else "right"
