"""Layers that hold whole poses of their parts: stored by the person, or taken from a clip."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats, smoothstep
from creature_teacher.motion.clips.clip import Clip, Expansion
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.deltas import pose_of, with_halves_at_rest, without_columns
from creature_teacher.motion.clips.effects import DELTA_WIDTH, Effect, Replacement, Restyling, Turn
from creature_teacher.motion.clips.once import RETURN_SHARE, Once
from creature_teacher.motion.clips.transfer import Transfer
from creature_teacher.motion.ik.footprints import Footprints, FootTracks
from creature_teacher.motion.layers.keyed import Keyed


@dataclass(frozen=True, eq=False, kw_only=True)
class PoseRun(Keyed):
    moved: tuple[int, ...]
    # (K, len(moved), DELTA_WIDTH); with no keys they are evenly spaced from phase 0 to 1 inclusive
    deltas: Floats = field(metadata={"stored_as": "moves"})
    closed: bool

    def __post_init__(self) -> None:
        if self.deltas.shape[1:] != (len(set(self.moved)), DELTA_WIDTH) or len(self.deltas) < 2 or not self.moved:
            raise InputError("a layer's poses do not match its parts")
        super().__post_init__()

    @property
    def parts(self) -> tuple[int, ...]:
        return self.moved

    def without_parts(self, gone: frozenset[int]) -> "PoseRun | None":
        parts, deltas = without_columns(self.moved, self.deltas, gone)
        return replace(self, moved=parts, deltas=deltas) if parts else None

    def with_halves(self, halves: Mapping[int, int]) -> "PoseRun":
        parts, deltas = with_halves_at_rest(self.moved, self.deltas, halves)
        return replace(self, moved=parts, deltas=deltas)

    @property
    def keeps_time(self) -> bool:
        return True

    @property
    def take(self) -> Floats:
        return self.deltas

    @property
    def is_closed(self) -> bool:
        return self.closed

    @property
    def sample_count(self) -> int:
        return len(self.deltas)

    @cached_property
    def at_phases(self) -> Callable[[Floats], Floats]:
        if self.keys:
            return self.through_keys(self.deltas)
        deltas, closed = self.deltas, self.closed
        return lambda phases: sample_evenly(deltas, phases % 1 if closed else phases, closed=False)

    def run_in(self, clip: Clip) -> tuple[float, float]:
        start, lasts = super().run_in(clip)
        if self.closed or self.once:
            return start, lasts
        return (
            (start, lasts / (1 + RETURN_SHARE))
            if clip.loops
            else (clip.first_beat + start, clip.span_beats / self.repeats)
        )

    def once_in(self, clip: Clip) -> Once | None:
        """An open run fills its clip until it is given a time of its own."""
        fills = self.keeps_time and not (self.closed or self.once) and (self.repeats == 1 or not clip.loops)
        return Once(*self.run_in(clip)) if fills else self.once

    def deltas_at(self, clip: Clip, beats: Floats) -> Floats:
        if self.once:
            phases, gains = self.once.played(beats, clip.span_beats if clip.loops else None)
            deltas = self.at_phases(np.append(phases, 0.0))
            return deltas[-1] + (deltas[:-1] - deltas[-1]) * gains[:, None, None]
        start, lasts = self.run_in(clip)
        phases = (beats - start) / lasts
        if self.closed or not clip.loops:
            return self.at_phases(phases)
        # It ends elsewhere than it began, and the loop must close.
        phases = phases % (1 + RETURN_SHARE)
        deltas = self.at_phases(np.append(phases, 0.0))
        return deltas[:-1] + (deltas[-1] - deltas[:-1]) * smoothstep((phases - 1) / RETURN_SHARE)[:, None, None]


@dataclass(frozen=True, eq=False, kw_only=True)
class PoseToPose(PoseRun):
    """A cycle or a transition through stored poses, each a move from the stance."""

    kind = "poses"

    def transferred(self, transfer: Transfer) -> "PoseToPose":
        moved, deltas = transfer.deltas(self.moved, self.deltas)
        return replace(self, moved=moved, deltas=deltas)

    can_mirror = True
    has_take = False

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        yield Turn(np.array(self.moved), lambda beats: self.deltas_at(expansion.clip, beats) * self.strength)


@dataclass(frozen=True, eq=False, kw_only=True)
class Splice(PoseRun):
    """A copy of another clip's motion, so the donor may change, go, or take a splice from this clip in turn."""

    kind = "splice"

    donor: int  # the clip's id, which may name none by now
    footprints: Footprints | None = None  # of the legs among its parts

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        clip, in_legs = expansion.clip, {part for leg in expansion.anatomy.legs for part in leg.parts}
        effect = Restyling if in_legs.isdisjoint(self.moved) else Replacement  # Spliced legs bring their own feet.
        yield effect(np.array(self.moved), lambda beats: pose_of(self.deltas_at(clip, beats)), self.strength)
        if self.footprints and not (self.keys or self.once) and (self.closed or not clip.loops):
            yield FootTracks(self.footprints, *self.run_in(clip), self.closed, self.strength)


@dataclass(frozen=True, eq=False, kw_only=True)
class BaseKeys(PoseRun):
    """Key poses of the file's clip that lies under the layers, played in its place and in step with it."""

    kind = "key_poses"

    @property
    def keeps_time(self) -> bool:
        return False

    def run_in(self, clip: Clip) -> tuple[float, float]:
        return 0.0, 1.0

    def moved_parts(self, clip: Clip, anatomy: Anatomy) -> frozenset[int]:
        return frozenset()

    def deltas_at(self, clip: Clip, beats: Floats) -> Floats:
        return self.at_phases(beats % 1 if clip.loops else np.clip(beats, 0, 1))

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        clip = expansion.clip
        yield Restyling(np.array(self.moved), lambda beats: pose_of(self.deltas_at(clip, beats)), self.strength)
