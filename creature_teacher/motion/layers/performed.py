"""Layers that hold what a hand did."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, Floats, Quat, Vec3, length, unit, vec3
from creature_teacher.maths.interpolation import ValueSpline
from creature_teacher.motion.clips.clip import Expansion
from creature_teacher.motion.clips.curve import CHANNELS, GROWTH, OFFSET, ROLL, SPIN, Curve, sample_evenly
from creature_teacher.motion.clips.deltas import halved, long_rotvecs
from creature_teacher.motion.clips.effects import DELTA_WIDTH, LOG_SCALE, ROTVEC, SHIFT, Effect, Turn
from creature_teacher.motion.clips.transfer import Transfer
from creature_teacher.motion.layers.keyed import Keyed

_KEYED_SAMPLES = 240
_SCALE_LIMITS = (0.05, 20.0)


@dataclass(frozen=True)
class Grip:
    """One rigid body as it was taken hold of, frozen from the clip's mean pose at the pinch."""

    parts: tuple[int, ...]  # connected, the rootward one first
    bar: Vec3  # anchor to tip, model space
    frame: Quat  # how the first part's carrier was turned, model space
    free: bool = False  # it has no anchor, so the hand carries it
    stretches: bool = False  # the bar's length scales it

    def deltas(self, samples: Floats) -> Floats:
        """What curve samples (K, CHANNELS) do to the first part, in its carrier's frame: (K, DELTA_WIDTH)."""
        deltas = np.zeros((len(samples), DELTA_WIDTH))
        to_carrier = quat.to_matrix(np.array(self.frame))
        if self.free:
            deltas[:, ROTVEC] = samples[:, SPIN] @ to_carrier
            deltas[:, SHIFT] = samples[:, OFFSET] @ to_carrier
            deltas[:, LOG_SCALE] = samples[:, GROWTH]
            return deltas
        bar = np.array(self.bar)
        pointing = bar + samples[:, OFFSET]
        rolled = quat.mul(quat.between(bar, pointing), quat.from_rotvec(unit(bar) * samples[:, ROLL]))
        deltas[:, ROTVEC] = long_rotvecs(quat.continuous(rolled)) @ to_carrier
        if self.stretches:
            deltas[:, LOG_SCALE] = np.log(np.clip(length(pointing) / (length(bar) + TINY), *_SCALE_LIMITS))
        return deltas


@dataclass(frozen=True, eq=False, kw_only=True)
class Performed(Keyed):
    can_mirror = True
    can_retake = True
    kept_in_retake = (*Keyed.kept_in_retake, "smoothing", "interpolation")  # The keys belong to the old take.

    grips: tuple[Grip, ...]
    curve: Curve  # as performed: smoothing and keys never change it
    performed_s: float = 0.0  # how long one run of the curve took, in the clip's time at normal speed
    smoothing: float = 0.0

    def __post_init__(self) -> None:
        if self.curve.samples.shape[1:] != (CHANNELS,) or not len(self.curve.samples):
            raise InputError("a layer has a curve of the wrong shape")
        if not ((self.grips or self.expressions) and all(grip.parts for grip in self.grips)):
            raise InputError("a layer holds no part")
        if not (0 <= self.smoothing <= 1 and self.performed_s >= 0):
            raise InputError("a layer has a smoothing outside 0 to 1, or a negative length")
        super().__post_init__()

    @property
    def parts(self) -> tuple[int, ...]:
        return tuple(part for grip in self.grips for part in grip.parts)

    def without_parts(self, gone: frozenset[int]) -> "Performed | None":
        grips = [replace(grip, parts=tuple(part for part in grip.parts if part not in gone)) for grip in self.grips]
        left = tuple(grip for grip in grips if grip.parts)
        return replace(self, grips=left) if left or self.expressions else None

    def with_halves(self, halves: Mapping[int, int]) -> "Performed":
        return replace(self, grips=tuple(replace(grip, parts=halved(grip.parts, halves)) for grip in self.grips))

    @property
    def keeps_time(self) -> bool:
        return not self.curve.constant

    @property
    def can_be_step(self) -> bool:
        return self.is_loop

    @property
    def retake_tool(self) -> str:
        return self.kind

    @property
    def take(self) -> Floats:
        return self.shaped().samples

    @property
    def is_closed(self) -> bool:
        return self.curve.closed

    @property
    def sample_count(self) -> int:
        return len(self.curve.samples)

    def transferred(self, transfer: Transfer) -> "Performed":
        """Bars and the hand's path grow alike, so every angle stays."""
        grips = [(grip, parts) for grip in self.grips if (parts := transfer.connected(grip.parts))]
        grown, samples = transfer.ratio(self.parts) * transfer.facing.T, self.curve.samples.copy()
        samples[:, OFFSET], samples[:, SPIN] = samples[:, OFFSET] @ grown, samples[:, SPIN] @ transfer.facing.T
        moved = (
            replace(
                grip,
                parts=parts,
                bar=vec3(grip.bar @ grown),
                frame=(*vec3(transfer.facing @ grip.frame[:3]), grip.frame[3]),
            )
            for grip, parts in grips
        )
        return replace(self, grips=tuple(moved), curve=Curve(samples, self.curve.closed))

    def shaped(self) -> Curve:
        """The curve as it is played. Between keys the hand goes straight, or on a cubic for Squad."""
        curve = self.curve.smoothed(self.smoothing)
        if not self.keys:
            return curve
        phases = np.linspace(0, 1, max(_KEYED_SAMPLES, self.sample_count), endpoint=not curve.closed)
        return Curve(
            ValueSpline(self.spacing, self.at_keys(curve.samples), self.interpolation).at(phases), curve.closed
        )

    def swings(self) -> Callable[[Floats], Floats]:
        """From phases (T,) to each grip's move (T, grips, DELTA_WIDTH). Between keys its rotation is interpolated."""
        curve = self.curve.smoothed(self.smoothing)
        deltas = np.stack([grip.deltas(curve.samples) for grip in self.grips], axis=1)
        return self.through_keys(deltas) if self.keys else lambda phases: sample_evenly(deltas, phases, curve.closed)


@dataclass(frozen=True, eq=False, kw_only=True)
class Swing(Performed):
    """Each grip's handle bar follows the hand."""

    kind = "turn"

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        swings, clip = self.swings(), expansion.clip

        def deltas_at(beats: Floats) -> Floats:
            phases, strengths = self.played(clip, beats)
            return swings(phases) * strengths[:, None, None]

        yield Turn(np.array([grip.parts[0] for grip in self.grips]), deltas_at)
