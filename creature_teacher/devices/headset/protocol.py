"""What the studio needs of a headset. Room space has its floor at y = 0; poses look along their own -Z."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

import numpy as np

from creature_teacher.controls.frame import Side
from creature_teacher.maths.arrays import Floats, Vec3

Button = Literal["undo", "redo", "accept", "cancel", "precise", "recentre"]
SIDES: tuple[Side, Side] = ("left", "right")
NEAR_M, FAR_M = 0.03, 200.0


class HeadsetLost(Exception):
    """The runtime has quit or failed. The message is a sentence for the person."""


@dataclass(frozen=True, eq=False)
class Lens:
    head_from_eye: Floats  # (4, 4)
    tangents: tuple[float, float, float, float]  # of the view's left, right, lower and upper edges, signed
    hidden_area: Floats  # (n, 2) corners of triangles that the lens never shows, from (0, 0) to (1, 1)

    @cached_property
    def clip_from_eye(self) -> Floats:
        left, right, lower, upper = self.tangents
        width, height, depth = right - left, upper - lower, NEAR_M - FAR_M
        return np.array(
            [
                [2 / width, 0, (right + left) / width, 0],
                [0, 2 / height, (upper + lower) / height, 0],
                [0, 0, (FAR_M + NEAR_M) / depth, 2 * FAR_M * NEAR_M / depth],
                [0, 0, -1, 0],
            ]
        )


class Ray(NamedTuple):
    origin_m: Vec3
    aim: Vec3  # unit length

    def at(self, distance_m: float) -> Vec3:
        (x, y, z), (dx, dy, dz) = self.origin_m, self.aim
        return (x + distance_m * dx, y + distance_m * dy, z + distance_m * dz)


class Controller(NamedTuple):
    tip: Ray | None  # None while it is out of sight, though its buttons still work
    trigger: float  # 0 to 1
    grip: bool
    stick: tuple[float, float]  # rightward and forward, -1 to 1


class Reading(NamedTuple):
    """A hand is left out whenever its input cannot be trusted: asleep, swapped, or taken by the system."""

    room_from_head: Floats | None  # (4, 4); None while it is not tracked
    controllers: Mapping[Side, Controller]
    bare_hands: Mapping[Side, Floats | None]  # joints as `hand_shape` orders them; None while it is out of sight
    buttons: frozenset[Button] = frozenset()  # those held
    focused: bool = True  # false while the system's own menu, or another program, has the person's attention
    recentred: bool = False  # the person asked the system to recentre, which may have moved the room


class Headset(Protocol):
    """A frame is `wait`, `read`, `submit`, in that order. `wait` and `submit` may raise HeadsetLost."""

    eye_size_px: tuple[int, int]
    lenses: tuple[Lens, Lens]  # left and right; replaced when the eye distance changes
    button_names: Mapping[Button, str]  # where the default bindings put each, on the controllers in use

    def wait(self) -> None:
        """Until it is time to draw the next frame."""

    def read(self) -> Reading: ...

    def submit(self, textures: Sequence[int]) -> None:
        """OpenGL's names for the left and right eye's: RGBA8, sRGB-encoded, the bottom row first."""

    def vibrate(self, side: Side, duration_s: float, frequency_hz: float, amplitude: float) -> None: ...

    def take_warnings(self) -> list[str]:
        """What has gone wrong since the last call, short of losing the headset."""

    def close(self) -> None:
        """While the OpenGL context is still current. Closing twice does no harm."""
