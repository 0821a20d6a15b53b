"""What a person can choose about a sprite sheet."""

import math
from dataclasses import dataclass

from creature_teacher.errors import InputError

SHEET_SUFFIX, ATLAS_SUFFIX = ".png", ".json"
# The way the creature faces in the picture, and the degrees that the camera is round from its front to its right.
_COMPASS = {"E": 90, "SE": 45, "S": 0, "SW": 315, "W": 270, "NW": 225, "N": 180, "NE": 135}
DIRECTION_COUNTS = (1, 4, 8)
LEAST_CELL_PX, MOST_CELL_PX = 16, 1024
MOST_FPS = 60
_USUAL_ELEVATION_DEG = 30.0  # at which a square of ground is twice as wide as it is high


@dataclass(frozen=True)
class SpriteOptions:
    directions: int = 1
    size_px: int = 128  # of a cell's longer side
    fps: int = 12
    clips: tuple[str, ...] | None = None  # the names of those to draw; None draws all
    elevation_deg: float | None = None  # of the camera; None is level for one direction, and from above for more
    pixels_per_unit: float | None = None  # in place of `size_px`

    def __post_init__(self) -> None:
        if self.directions not in DIRECTION_COUNTS:
            raise InputError(f"a sprite sheet has 1, 4 or 8 directions, not {self.directions}")
        for what, value, least, most in (
            ("size", self.size_px, LEAST_CELL_PX, MOST_CELL_PX),
            ("frame rate", self.fps, 1, MOST_FPS),
            ("elevation", self.elevation_deg or 0, 0, 90),
        ):
            if not least <= value <= most:
                raise InputError(f"a sprite's {what} must be from {least} to {most}, not {value:g}")
        if self.pixels_per_unit is not None and not 0 < self.pixels_per_unit < math.inf:
            raise InputError(f"a sprite's pixels for one unit must be above 0, not {self.pixels_per_unit:g}")

    @property
    def around_rad(self) -> dict[str, float]:
        """By the name of each direction, clockwise from the picture's right."""
        return {name: math.radians(_COMPASS[name]) for name in list(_COMPASS)[:: len(_COMPASS) // self.directions]}

    @property
    def above_deg(self) -> float:
        usual_deg = _USUAL_ELEVATION_DEG if self.directions > 1 else 0.0
        return usual_deg if self.elevation_deg is None else self.elevation_deg
