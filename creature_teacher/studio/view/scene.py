"""What is drawn, as plain data. Room space and metres; colours are linear RGBA with straight alpha."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats, Vec3

Colour = tuple[float, float, float, float]

SELECTING_BLUE: Colour = (0.04, 0.27, 1.0, 1.0)
MOVING_ORANGE: Colour = (1.0, 0.33, 0.03, 1.0)
MARKER_PINK: Colour = (1.0, 0.25, 0.55, 1.0)
LOOP_GREEN: Colour = (0.04, 0.75, 0.16, 1.0)


@dataclass(frozen=True, eq=False)
class Eye:
    eye_from_room: Floats  # (4, 4); the eye looks along its -Z
    clip_from_eye: Floats  # (4, 4), OpenGL's conventions


def perspective(vertical_fov_rad: float, aspect: float, near_m: float, far_m: float) -> Floats:
    focal, depth = 1 / np.tan(vertical_fov_rad / 2), near_m - far_m
    return np.array(
        [
            [focal / aspect, 0, 0, 0],
            [0, focal, 0, 0],
            [0, 0, (far_m + near_m) / depth, 2 * far_m * near_m / depth],
            [0, 0, -1, 0],
        ]
    )


@dataclass(frozen=True, eq=False)
class Figure:
    """The creature in one pose."""

    rig: Rig
    room_from_model: Floats  # (4, 4)
    skin_matrices: Floats  # (B, 4, 4), to model space
    morph: Floats  # (M,) laid out by Skeleton.morph_spans
    ghost: float = 0.0  # 0 in its own colours, 1 translucent and untextured
    tints: dict[int, Colour] | None = None  # by part: a colour, and how much of it shows
    hidden: frozenset[int] = frozenset()  # parts
    hidden_meshes: frozenset[int] = frozenset()  # by their nodes


NOTHING_SINKS_M = -1e6


@dataclass(frozen=True)
class Ground:
    """What the creature stands on and casts its shadow upon: a disc with a grid, fading at its rim."""

    centre_m: Vec3
    radius_m: float
    cell_m: float  # of the grid
    scroll_m: tuple[float, float] = (0.0, 0.0)  # how far the grid has slid along x and z
    heading_rad: float = 0.0  # how far the creature has turned to its left on the grid, about the centre
    sunk_below_m: float = NOTHING_SINKS_M  # skin under this height is marked


@dataclass(frozen=True)
class Cursor:
    """A hand: a translucent ball with a solid core."""

    position_m: Vec3
    radius_m: float
    colour: Colour
    pinching: bool = False
    progress: float = 0.0  # a ring around it, facing the eye, filled this far


@dataclass(frozen=True, eq=False)
class Line:
    points_m: Floats  # (K, 3), joined in order
    colour: Colour
    width_px: float = 2.0  # on a screen 720 pixels high
    fades: bool = False  # from nothing at its first point, as a trail does
    on_top: bool = False  # seen through the creature


@dataclass(frozen=True)
class Ball:
    position_m: Vec3
    radius_m: float
    colour: Colour
    on_top: bool = False


@dataclass(frozen=True)
class Label:
    """A few words that face the eye, centred just above a point, of a constant apparent size."""

    position_m: Vec3
    text: str
    colour: Colour = (1.0, 1.0, 1.0, 1.0)


@dataclass(frozen=True, eq=False)
class Scene:
    figure: Figure
    ground: Ground
    cursors: tuple[Cursor, ...] = ()
    lines: tuple[Line, ...] = ()
    balls: tuple[Ball, ...] = ()
    labels: tuple[Label, ...] = ()
    room: bool = False  # a floor at y = 0 and surroundings, for a person who stands in it
    beside: Figure | None = None  # a second body, for comparison
