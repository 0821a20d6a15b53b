"""What a creature's parts are for. Model space, at rest."""

from dataclasses import dataclass
from typing import Literal

from creature_teacher.maths.arrays import Vec3

ChainKind = Literal["tail", "neck", "spine", "wing", "arm", "fin", "jaw", "prop", "other"]


@dataclass(frozen=True)
class Leg:
    parts: tuple[int, ...]  # hip to foot, each carried by the one before
    sole: Vec3  # the point of the last part that touches the ground
    side: Literal["left", "right"]
    row: int  # 0 for the front pair, counting backwards
    knee_towards: Vec3  # unit: the way its main joint juts out when it bends, even if it is straight at rest
    booted: bool = False  # its last part is a foot, though the ankle may be high


@dataclass(frozen=True)
class Chain:
    kind: ChainKind  # a neck ends with the head, and an arm with the hand; a prop is something held
    parts: tuple[int, ...]  # rootward end first, each carried by the one before
    marked: bool = False  # by the person, so other corrections leave it alone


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

    def side_of(self, part: int) -> int:
        """1 for the left one of a pair, -1 for the right one, and 0 for a part with no twin."""
        return next((1 if part == pair[0] else -1 for pair in self.pairs if part in pair), 0)

    def chains_of(self, kind: ChainKind) -> tuple[tuple[int, ...], ...]:
        return tuple(chain.parts for chain in self.chains if chain.kind == kind)

    @property
    def spine(self) -> tuple[int, ...]:
        """From the main body to the chest; empty if they are one part."""
        return next(iter(self.chains_of("spine")), ())

    @property
    def neck(self) -> tuple[int, ...]:
        """Without the head."""
        return next((parts[:-1] for parts in self.chains_of("neck")), ())

    @property
    def head(self) -> int | None:
        """None if the head is one with the main body."""
        return next((parts[-1] for parts in self.chains_of("neck")), None)

    @property
    def jaw(self) -> int | None:
        return next((parts[0] for parts in self.chains_of("jaw")), None)

    @property
    def tails(self) -> tuple[tuple[int, ...], ...]:
        return self.chains_of("tail")

    @property
    def wings(self) -> tuple[tuple[int, ...], ...]:
        return self.chains_of("wing")

    @property
    def arms(self) -> tuple[tuple[int, ...], ...]:
        return self.chains_of("arm")

    @property
    def fins(self) -> tuple[tuple[int, ...], ...]:
        return self.chains_of("fin")

    @property
    def props(self) -> tuple[int, ...]:
        """What the hands hold."""
        return tuple(parts[0] for parts in self.chains_of("prop"))
