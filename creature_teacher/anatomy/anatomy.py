"""What a creature's parts are for. Model space, at rest."""

from dataclasses import dataclass
from typing import Literal

from creature_teacher.maths.arrays import Vec3


@dataclass(frozen=True)
class Leg:
    parts: tuple[int, ...]  # hip to foot, each carried by the one before
    sole: Vec3  # the point of the last part that touches the ground
    side: Literal["left", "right"]
    row: int  # 0 for the front pair, counting backwards
    knee_towards: Vec3  # unit: the way its main joint juts out when it bends, even if it is straight at rest


@dataclass(frozen=True)
class Chain:
    kind: Literal["tail", "neck", "spine", "wing", "arm", "other"]
    parts: tuple[int, ...]  # rootward end first, each carried by the one before


@dataclass(frozen=True)
class Anatomy:
    forward: Vec3  # unit and level
    ground_y: float
    centre: Vec3  # a point on the plane between left and right
    pairs: tuple[tuple[int, int], ...] = ()  # left part, right part; a part is in one pair at most
    legs: tuple[Leg, ...] = ()  # front row first, left before right
    chains: tuple[Chain, ...] = ()

    @property
    def leftward(self) -> Vec3:
        """The unit normal of the plane between left and right."""
        return (self.forward[2], 0.0, -self.forward[0])

    def opposite(self, part: int) -> int:
        """The same part on the other side; a part with no twin is its own."""
        for left, right in self.pairs:
            if part in (left, right):
                return left + right - part
        return part
