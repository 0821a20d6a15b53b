"""The moves there are, and what colours a whole set of them."""

from dataclasses import dataclass
from typing import Literal

from creature_teacher.errors import InputError

MoveName = Literal[
    "Idle", "Walk", "Run", "TurnLeft", "TurnRight", "Jump", "Fly", "Glide", "Swim", "Slither", "Hop", "Attack", "Hit",
    "Death",
]  # fmt: skip
GAITS: tuple[MoveName, ...] = ("Walk", "Run", "TurnLeft", "TurnRight")
Weapon = Literal["jaw", "horn", "arm", "claw", "tail", "body"]


@dataclass(frozen=True)
class MoveStyle:
    """Each slider runs from -1 to 1."""

    light: float = 0.0  # heavy to light
    lively: float = 0.0  # calm to lively
    sneaking: float = 0.0  # proud to sneaking
    weapon: Weapon | None = None  # None is whichever suits the creature best

    def __post_init__(self) -> None:
        if not all(abs(slider) <= 1 for slider in (self.light, self.lively, self.sneaking)):
            raise InputError("a move set's style must be from -1 to 1")

    @property
    def slowness(self) -> float:
        """What every duration is multiplied by."""
        return 2 ** (-0.35 * self.light - 0.2 * self.lively + 0.15 * max(self.sneaking, 0))

    @property
    def vigour(self) -> float:
        """What the size of a gesture is multiplied by."""
        return 1 + 0.3 * self.lively

    @property
    def heft(self) -> float:
        """What the depth of a crouch or a landing is multiplied by."""
        return (1 - 0.3 * self.light) * (1 - 0.4 * max(self.sneaking, 0))  # What sneaks is low already.


@dataclass(frozen=True)
class MadeMove:
    """Which clip a move became, and which of its layers were made for it, by id and by the name they were given."""

    name: MoveName
    clip: int
    layers: tuple[tuple[int, str], ...]


@dataclass(frozen=True)
class MoveSet:
    style: MoveStyle = MoveStyle()
    made: tuple[MadeMove, ...] = ()  # some of their clips may have been deleted since
