"""Layers that hold what a hand did."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, Floats, Quat, Vec3, length, smoothstep, unit
from creature_teacher.motion.curve import GROWTH, OFFSET, ROLL, SPIN, Curve, sample_evenly
from creature_teacher.motion.effects import LOG_SCALE, MOVE_WIDTH, ROTVEC, SHIFT, Effect, Turn
from creature_teacher.motion.layers.layer import Layer

if TYPE_CHECKING:
    from creature_teacher.motion.clips import Clip
    from creature_teacher.motion.expansion import Expansion

RETURN_SHARE = 0.3  # of its own length: the time a gesture played once takes to go back, in a looping clip
_SCALE_LIMITS = (0.05, 20.0)


@dataclass(frozen=True)
class Grip:
    """One rigid body as it was taken hold of, frozen from the clip's mean pose at the pinch."""

    parts: tuple[int, ...]  # connected, the rootward one first
    bar: Vec3  # anchor to tip, model space
    frame: Quat  # how the first part's carrier was turned, model space
    free: bool = False  # it has no anchor, so the hand carries it
    stretches: bool = False  # the bar's length scales it

    def moves(self, samples: Floats) -> Floats:
        """What curve samples (K, CHANNELS) do to the first part, in its carrier's frame: (K, MOVE_WIDTH)."""
        moves = np.zeros((len(samples), MOVE_WIDTH))
        to_carrier = quat.to_matrix(np.array(self.frame))
        if self.free:
            moves[:, ROTVEC] = samples[:, SPIN] @ to_carrier
            moves[:, SHIFT] = samples[:, OFFSET] @ to_carrier
            moves[:, LOG_SCALE] = samples[:, GROWTH]
            return moves
        bar = np.array(self.bar)
        pointing = bar + samples[:, OFFSET]
        rolled = quat.mul(quat.between(bar, pointing), quat.from_rotvec(unit(bar) * samples[:, ROLL]))
        moves[:, ROTVEC] = _unwrapped_rotvecs(rolled) @ to_carrier
        if self.stretches:
            moves[:, LOG_SCALE] = np.log(np.clip(length(pointing) / (length(bar) + TINY), *_SCALE_LIMITS))
        return moves


def _unwrapped_rotvecs(rotations: Floats) -> Floats:
    """Rotation vectors that grow on past a half turn, so that scaling them by a strength makes no jump."""
    q = quat.continuous(rotations)
    return unit(q[:, :3]) * 2 * np.arctan2(length(q[:, :3]), q[:, 3:])


@dataclass(frozen=True)
class Once:
    """When a gesture that is not a loop plays."""

    start_beats: float
    length_beats: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Performed(Layer):
    grips: tuple[Grip, ...]
    curve: Curve  # as performed: smoothing never changes it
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

    def retaken(self, take: "Performed") -> "Performed":
        """The new performance, under this layer's identity and settings."""
        return replace(take, id=self.id, name=self.name, solo=self.solo, smoothing=self.smoothing)

    def shaped(self) -> Curve:
        """The curve as it is played."""
        return self.curve.smoothed(self.smoothing)

    def played(self, clip: "Clip", beats: Floats) -> tuple[Floats, Floats]:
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

    def expand(self, expansion: "Expansion") -> Iterable[Effect]:
        curve, clip = self.shaped(), expansion.clip
        moves = np.stack([grip.moves(curve.samples) for grip in self.grips], axis=1)

        def moves_at(beats: Floats) -> Floats:
            phases, strengths = self.played(clip, beats)
            return sample_evenly(moves, phases, curve.closed) * strengths[:, None, None]

        yield Turn(np.array([grip.parts[0] for grip in self.grips]), moves_at)
