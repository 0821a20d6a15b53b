"""A chain that trails the body on springs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from creature_teacher.errors import InputError
from creature_teacher.motion.clips.clip import Expansion, Layer
from creature_teacher.motion.clips.deltas import halved
from creature_teacher.motion.clips.effects import Effect
from creature_teacher.motion.clips.transfer import Transfer
from creature_teacher.motion.layers.trailing import Trailing


@dataclass(frozen=True, eq=False, kw_only=True)
class FollowThrough(Layer):
    kind = "follow_through"
    can_mirror = True

    chain: tuple[int, ...]
    stiffness: float = 0.4
    damping: float = 0.4
    drag: float = 0.1  # how much the air holds it back while the creature travels
    collides: bool = False  # it stays out of the floor and the body

    def __post_init__(self) -> None:
        if not all(0 <= share <= 1 for share in (self.stiffness, self.damping, self.drag)):
            raise InputError("a spring's stiffness, damping and drag must be from 0 to 1")

    @property
    def parts(self) -> tuple[int, ...]:
        return self.chain

    def transferred(self, transfer: Transfer) -> Layer:
        return replace(self, chain=transfer.parts(self.chain))

    def without_parts(self, gone: frozenset[int]) -> "FollowThrough | None":
        chain = tuple(part for part in self.chain if part not in gone)
        return replace(self, chain=chain) if chain else None

    def with_halves(self, halves: Mapping[int, int]) -> "FollowThrough":
        return replace(self, chain=halved(self.chain, halves))

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        yield Trailing(self.chain, self.stiffness, self.damping, self.drag, self.strength, self.collides)
