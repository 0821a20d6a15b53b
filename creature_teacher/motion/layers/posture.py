"""A pose of some parts that was worked out rather than performed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Expansion, Layer
from creature_teacher.motion.clips.deltas import pose_of, with_halves_at_rest, without_columns
from creature_teacher.motion.clips.effects import DELTA_WIDTH, Effect, Replacement, Turn


@dataclass(frozen=True, eq=False, kw_only=True)
class Posture(Layer):
    """Its numbers are stored, so that it stays as it is when a later release would work it out otherwise."""

    kind = "posture"
    can_retake = True

    posed: tuple[int, ...]
    deltas: Floats  # (len(posed), DELTA_WIDTH)
    absolute: bool = False  # from the rest pose, in place of the stance; otherwise it adds to what is there

    def __post_init__(self) -> None:
        if self.deltas.shape != (len(set(self.posed)), DELTA_WIDTH) or len(self.deltas) != len(self.posed):
            raise InputError("a posture needs one delta for each of its parts")

    @property
    def parts(self) -> tuple[int, ...]:
        return self.posed

    def without_parts(self, gone: frozenset[int]) -> "Posture | None":
        parts, deltas = without_columns(self.posed, self.deltas, gone)
        return replace(self, posed=parts, deltas=deltas) if parts else None

    def with_halves(self, halves: Mapping[int, int]) -> "Posture":
        parts, deltas = with_halves_at_rest(self.posed, self.deltas, halves)
        return replace(self, posed=parts, deltas=deltas)

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        parts = np.array(self.posed, int)
        if self.absolute:
            pose = pose_of(self.deltas[None])
            yield Replacement(parts, lambda beats: pose[np.zeros(len(beats), int)], self.strength)
        else:
            deltas = self.deltas * self.strength
            yield Turn(parts, lambda beats: np.broadcast_to(deltas, (len(beats), *deltas.shape)))
