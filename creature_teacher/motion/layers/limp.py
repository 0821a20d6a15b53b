"""A fall, kept as the poses that it went through."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, Ints, smoothstep, unit
from creature_teacher.motion.clips.clip import Expansion, Layer
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.deltas import pose_of, with_halves_at_rest, without_columns
from creature_teacher.motion.clips.effects import DELTA_WIDTH, Effect, Replacement, Turn
from creature_teacher.motion.ik.reaching import TipPath, follow_paths

MOST_PUSH = 4.0  # sizes a second: any harder, and limbs are through the floor between two steps
_TAKES_OVER_S = 0.07  # so that there is no jump if what comes before it has been changed since


@dataclass(frozen=True, eq=False)
class Limpness(Effect):
    """After the springs: these parts leave all that older layers, the feet and the floor have done."""

    parts: Ints
    pose_at: Callable[[Floats], PartPose]  # beats (T,) -> rows for these parts alone
    share_at: Callable[[Floats], Floats]  # beats (T,) -> (T,) from 0 to 1

    def apply(self, rig: Rig, pose: PartPose, beats: Floats, newer: Sequence[Effect]) -> None:
        """What newer layers do is added on top."""
        shares = self.share_at(beats)[:, None, None]
        if shares.any():
            limp = pose.copy()
            Replacement(self.parts, self.pose_at).apply(limp, beats)
            for turn in (effect for effect in newer if isinstance(effect, Turn)):
                turn.apply(limp, beats)
            follow_paths(rig.parts, rig.anatomy, [each for each in newer if isinstance(each, TipPath)], limp, beats)
            rows = (limp.rotation[:, self.parts], limp.shift[:, self.parts], limp.scale[:, self.parts])
            Replacement(self.parts, lambda _: PartPose(*rows), shares).apply(pose, beats)


@dataclass(frozen=True, eq=False, kw_only=True)
class Limp(Layer):
    """It plays once. A retake does not perform it, but pushes it over."""

    kind = "limp"
    can_retake = True

    moved: tuple[int, ...]
    deltas: Floats  # (K, len(moved), DELTA_WIDTH) from rest, evenly over its length
    by_hand: bool = False  # whether a person chose its push

    def __post_init__(self) -> None:
        fits = self.moved and len(self.deltas) and self.deltas.shape[1:] == (len(set(self.moved)), DELTA_WIDTH)
        if not (fits and self.once):
            raise InputError("a fall's poses do not match its parts")

    @property
    def parts(self) -> tuple[int, ...]:
        return self.moved

    def without_parts(self, gone: frozenset[int]) -> Layer | None:
        parts, deltas = without_columns(self.moved, self.deltas, gone)
        return replace(self, moved=parts, deltas=deltas) if parts else None

    def with_halves(self, halves: Mapping[int, int]) -> Layer:
        parts, deltas = with_halves_at_rest(self.moved, self.deltas, halves)
        return replace(self, moved=parts, deltas=deltas)

    @property
    def keeps_time(self) -> bool:
        return True

    @property
    def take(self) -> Floats:
        return self.deltas

    @property
    def is_generated(self) -> bool:
        return not self.by_hand

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        clip, once, poses = expansion.clip, self.once, pose_of(self.deltas)
        assert once is not None
        channels = (quat.continuous(poses.rotation), poses.shift, poses.scale)

        def pose_at(beats: Floats) -> PartPose:
            phases = self.played(clip, beats)[0]
            rotation, shift, scale = (sample_evenly(channel, phases, closed=False) for channel in channels)
            return PartPose(unit(rotation), shift, scale)

        def share_at(beats: Floats) -> Floats:
            since = (beats - once.start_beats) % clip.span_beats if clip.loops else beats - once.start_beats
            return np.minimum(self.played(clip, beats)[1], 1) * smoothstep(since * clip.cycle_s / _TAKES_OVER_S)

        yield Limpness(np.array(self.moved), pose_at, share_at)
