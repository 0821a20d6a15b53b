"""A ball that a part holds and lets go."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.errors import InputError
from creature_teacher.motion.clips.clip import Clip, Expansion, Layer
from creature_teacher.motion.clips.effects import Effect

Style = Literal["overarm", "underarm"]

EARTH_GRAVITY = 9.81
MOST_SCALE = 10.0
GRAVITY_LIMITS = (1e-9, 1e9)


@dataclass(frozen=True, eq=False, kw_only=True)
class Throw(Layer):
    """It moves no part. Its strength scales the ball's whole velocity."""

    kind = "throw"

    holder: int  # the ball is at this part's tip
    release_beats: float | None = None  # None is wherever the tip is fastest
    horizontal: float = 1.0  # scales that component of the ball's velocity
    vertical: float = 1.0
    gravity: float = EARTH_GRAVITY  # model units a second squared
    style: Style | None = None  # which of the study's throws to judge it by; None goes by its angle

    def __post_init__(self) -> None:
        if (self.release_beats or 0) < 0:
            raise InputError("a ball must be released within its clip")
        if not (0 <= self.horizontal <= MOST_SCALE and 0 <= self.vertical <= MOST_SCALE):
            raise InputError(f"a ball's velocity can be scaled by 0 to {MOST_SCALE:g}")
        if not GRAVITY_LIMITS[0] <= self.gravity <= GRAVITY_LIMITS[1]:
            raise InputError("a ball needs a gravity that brings it down")

    @property
    def parts(self) -> tuple[int, ...]:
        return (self.holder,)

    def moved_parts(self, clip: Clip, anatomy: Anatomy) -> frozenset[int]:
        return frozenset()

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        return ()
