"""The layers that a move is made of. They hold plain samples, so a project does not depend on how they were made."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Clip, Expansion, Layer
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.deltas import without_columns
from creature_teacher.motion.clips.effects import DELTA_WIDTH, Cruise, Effect, Turn
from creature_teacher.motion.clips.transfer import Transfer
from creature_teacher.motion.floor.foot_paths import CARRIED, FOOT_PATH_WIDTH, OFFSET, FootPaths
from creature_teacher.motion.floor.squash import Squash

Tool = Literal["turn", "reach", "wave"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Generated(Layer):
    """A change of style makes it afresh. Once a hand has retaken it, it is the hand's."""

    can_retake = True

    samples: Floats  # evenly from phase 0 to 1 inclusive; a pose has one
    handles: tuple[int, ...]  # what a hand takes hold of to retake it
    tool: Tool = "turn"

    def __post_init__(self) -> None:
        if not (len(self.samples) and self.samples.shape[1:] == self.sample_shape and self.handles):
            raise InputError("a layer's samples do not match its parts")

    @property
    def parts(self) -> tuple[int, ...]:
        return self.handles

    @property
    def keeps_time(self) -> bool:
        return len(self.samples) > 1

    @property
    def retake_tool(self) -> str:
        return self.tool

    @property
    def take(self) -> Floats:
        return self.samples

    @property
    def sample_shape(self) -> tuple[int, ...]:
        raise NotImplementedError

    @property
    def is_generated(self) -> bool:
        return True

    def _handles_without(self, gone: frozenset[int], moved: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(part for part in self.handles if part not in gone) or moved[:1]

    def at(self, clip: Clip, beats: Floats) -> Floats:
        """Scaled by its strength."""
        phases, strengths = self.played(clip, beats)
        values = sample_evenly(self.samples, phases if self.once else phases % 1, closed=False)
        return values * strengths.reshape(-1, *[1] * (values.ndim - 1))


@dataclass(frozen=True, eq=False, kw_only=True)
class Bending(Generated):
    kind = "bending"

    moved: tuple[int, ...]

    @property
    def sample_shape(self) -> tuple[int, ...]:
        return len(set(self.moved)), DELTA_WIDTH

    @property
    def named_parts(self) -> tuple[int, ...]:
        return (*self.handles, *self.moved)

    def without_parts(self, gone: frozenset[int]) -> Layer | None:
        moved, samples = without_columns(self.moved, self.samples, gone)
        return (
            replace(self, moved=moved, samples=samples, handles=self._handles_without(gone, moved)) if moved else None
        )

    def transferred(self, transfer: Transfer) -> Layer | None:
        moved, samples = transfer.deltas(self.moved, self.samples)
        return replace(self, moved=moved, samples=samples, handles=transfer.parts(self.handles)) if moved else None

    def moved_parts(self, clip: Clip, anatomy: Anatomy) -> frozenset[int]:
        return frozenset(self.moved)

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        yield Turn(np.array(self.moved), lambda beats: self.at(expansion.clip, beats))


@dataclass(frozen=True, eq=False, kw_only=True)
class Footwork(Generated):
    """Steps, kicks and tucks of feet that are otherwise on the ground."""

    kind = "footwork"

    feet: tuple[int, ...]

    @property
    def sample_shape(self) -> tuple[int, ...]:
        return len(self.feet), FOOT_PATH_WIDTH

    def without_parts(self, gone: frozenset[int]) -> Layer | None:
        feet, samples = without_columns(self.feet, self.samples, gone)
        return replace(self, feet=feet, samples=samples, handles=self._handles_without(gone, feet)) if feet else None

    def with_feet_replaced(self, feet: Mapping[int, int]) -> Layer:
        return replace(self, feet=tuple(feet.get(foot, foot) for foot in self.feet))

    def transferred(self, transfer: Transfer) -> Layer | None:
        if not transfer.legs_alike:
            return None
        samples = self.samples.copy()
        samples[..., OFFSET] = samples[..., OFFSET] @ transfer.facing.T * transfer.ratio(self.feet)
        feet = tuple(transfer.parts((foot,))[-1] for foot in self.feet)
        return replace(self, feet=feet, samples=samples, handles=transfer.parts(self.handles))

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        def paths_at(beats: Floats) -> Floats:
            paths = self.at(expansion.clip, beats)
            paths[..., CARRIED] /= max(self.strength, 1e-6)  # However slight its tuck, a leap takes the feet along.
            return paths

        yield FootPaths(self.feet, paths_at)


@dataclass(frozen=True, eq=False, kw_only=True)
class Squashing(Generated):
    """Its samples are logarithms of the body's height."""

    kind = "squashing"

    @property
    def sample_shape(self) -> tuple[int, ...]:
        return (1,)

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        yield Squash(lambda beats: self.at(expansion.clip, beats)[:, 0])


@dataclass(frozen=True, eq=False, kw_only=True)
class Cruising(Layer):
    """The travel of a clip that has no feet to give it any. Its strength scales the speed."""

    kind = "cruising"

    distance: float  # forwards, in each beat

    @property
    def is_generated(self) -> bool:
        return True

    def transferred(self, transfer: Transfer) -> Layer:
        return replace(self, distance=self.distance * transfer.scale)

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        yield Cruise(self.distance * self.strength * np.array(expansion.anatomy.forward))
