"""Layers that hold what a hand did."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, Floats, Quat, Vec3, length, smoothstep, unit
from creature_teacher.maths.interpolation import ValueSpline
from creature_teacher.motion.clips.clip import Clip, Expansion
from creature_teacher.motion.clips.curve import GROWTH, OFFSET, ROLL, SPIN, Curve, sample_evenly
from creature_teacher.motion.clips.deltas import long_rotvecs
from creature_teacher.motion.clips.effects import DELTA_WIDTH, LOG_SCALE, ROTVEC, SHIFT, Effect, Turn
from creature_teacher.motion.layers.keyed import RETURN_SHARE, Keyed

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


@dataclass(frozen=True)
class Once:
    """When a gesture that is not a loop plays."""

    start_beats: float
    length_beats: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Performed(Keyed):
    grips: tuple[Grip, ...]
    curve: Curve  # as performed: smoothing and keys never change it
    performed_s: float = 0.0  # how long one run of the curve took, in the clip's time at normal speed
    once: Once | None = None
    smoothing: float = 0.0

    @property
    def parts(self) -> tuple[int, ...]:
        return tuple(part for grip in self.grips for part in grip.parts)

    @property
    def keeps_time(self) -> bool:
        return not self.curve.constant

    @property
    def end_beats(self) -> float:
        return self.once.start_beats + self.once.length_beats if self.once else 0.0

    @property
    def is_closed(self) -> bool:
        return self.curve.closed

    @property
    def sample_count(self) -> int:
        return len(self.curve.samples)

    def run_in(self, clip: Clip) -> tuple[float, float]:
        if self.once is None:
            return super().run_in(clip)
        return self.once.start_beats, min(self.once.length_beats, clip.span_beats)

    def retaken(self, take: "Performed") -> "Performed":
        """The new performance, under this layer's identity and settings. Keys belong to the old one."""
        return replace(
            take, id=self.id, name=self.name, solo=self.solo, smoothing=self.smoothing, interpolation=self.interpolation
        )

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

    def played(self, clip: Clip, beats: Floats) -> tuple[Floats, Floats]:
        """Its phase at each beat, and its strength there."""
        if self.once is None:
            return beats / self.period_beats - self.phase, np.full(beats.shape, self.strength)
        since, lasts = beats - self.once.start_beats, self.once.length_beats
        if not clip.loops:
            return since / lasts, np.full(beats.shape, self.strength)
        # To close the loop it must set out from nothing and be back there before it comes round again.
        lasts = min(lasts, clip.span_beats)
        since = since % clip.span_beats
        back_by = min(lasts * (1 + RETURN_SHARE), clip.span_beats)
        envelope = smoothstep(since / (0.05 * lasts)) * smoothstep((back_by - since) / (RETURN_SHARE * lasts))
        return since / lasts, self.strength * envelope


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
