"""What the layers that can play through a few key poses share."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, cast

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats
from creature_teacher.maths.interpolation import Method, Spacing
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.clips.deltas import DeltaSpline


@dataclass(frozen=True)
class Key:
    sample: int  # which of the layer's own samples is the pose
    phase: float  # when it is struck; in a closed run the later keys may lie past 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Keyed(Layer):
    """Its samples are never changed, so the keys can be chosen afresh or dropped."""

    has_take: ClassVar[bool] = True  # to go back to, and to choose other keys from

    keys: tuple[Key, ...] = ()  # none, or at least two in the order they are played
    interpolation: Method = "squad"  # between keys
    tolerance: float = 0.0  # that the keys were chosen within, as a share of the movement's size

    def __post_init__(self) -> None:
        phases = [key.phase for key in self.keys]
        if not phases:
            return
        in_order = all(later - earlier > 1e-6 for earlier, later in pairwise(phases))
        fits = phases[0] >= 0 and (phases[-1] - phases[0] < 1 - 1e-6 if self.is_closed else phases[-1] <= 1)
        if len(phases) < 2 or not in_order or not fits:
            raise InputError("a layer's key poses must be two or more, in order, within its length")
        if not all(0 <= key.sample < self.sample_count for key in self.keys):
            raise InputError("a layer has a key pose that it does not hold")

    @property
    def can_key(self) -> bool:
        return self.sample_count > 1

    @property
    def is_closed(self) -> bool:
        """Whether it runs on from its last key to its first."""
        raise NotImplementedError

    @property
    def sample_count(self) -> int:
        raise NotImplementedError

    def run_in(self, clip: Clip) -> tuple[float, float]:
        """The beat at which its phase is 0, and how many beats it takes to reach 1."""
        if self.once is None:
            return self.phase * self.period_beats, self.period_beats
        whole = self.once.whole
        return whole.start_beats, min(whole.length_beats, clip.span_beats) if clip.loops else whole.length_beats

    @property
    def spacing(self) -> Spacing:
        return Spacing(np.array([key.phase for key in self.keys]), self.is_closed)

    def at_keys(self, samples: Floats) -> Floats:
        return samples[[key.sample for key in self.keys]]

    def through_keys(self, deltas: Floats) -> Callable[[Floats], Floats]:
        """From the moves at every sample, those at any phase."""
        return DeltaSpline(self.spacing, self.at_keys(deltas), self.interpolation).at


def keyable(layer: Layer | None) -> Keyed | None:
    return cast(Keyed, layer) if layer is not None and layer.can_key else None
