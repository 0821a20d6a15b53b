"""A hand's height as the weight of morph targets."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Expansion
from creature_teacher.motion.clips.curve import CHANNELS, Curve, sample_evenly
from creature_teacher.motion.clips.effects import Effect
from creature_teacher.motion.layers.performed import Performed

FULL_RISE_M = 0.2  # in the room: raising the hand this far takes a weight from 0 to 1
_RISE = 1  # the curve's channel


@dataclass(frozen=True, eq=False)
class Morphing(Effect):
    """Stage 7: added to the nodes' morph weights."""

    added_at: Callable[[Floats], Floats]  # beats (T,) -> (T, M), laid out as NodePose.morph


def morphed(weights: Floats, effects: Iterable[Morphing], beats: Floats) -> Floats:
    """Kept from 0 to 1, unless the file's own weights (T, M) go beyond."""
    total = sum((effect.added_at(beats) for effect in effects), weights)
    return np.clip(total, np.minimum(weights, 0), np.maximum(weights, 1))


@dataclass(frozen=True, eq=False, kw_only=True)
class Morph(Performed):
    """It has no grips. Lowering the hand takes away from what other layers, or the file's clip, have put there."""

    kind = "morph"
    can_mirror = False

    targets: tuple[str, ...] = ()  # the names of the model's expressions
    full_rise: float = 1.0  # in the curve's units

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.full_rise > 0:
            raise InputError("a morph layer's full rise must be above 0")

    @property
    def can_be_step(self) -> bool:
        return False

    @property
    def expressions(self) -> tuple[str, ...]:
        return self.targets

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        model, curve = expansion.rig.model, self.shaped()
        fullest = np.zeros(len(model.skeleton.rest.morph))
        for expression in model.expressions:
            if expression.name in self.targets:
                fullest[list(expression.slots)] += expression.weights
        weights = curve.samples[:, _RISE] / self.full_rise

        def added_at(beats: Floats) -> Floats:
            phases, strengths = self.played(expansion.clip, beats)
            return (sample_evenly(weights, phases, curve.closed) * strengths)[:, None] * fullest

        yield Morphing(added_at)


def curve_of_weights(weights: Floats) -> Curve:
    """As if a hand had performed these once, for a layer whose full rise is 1."""
    samples = np.zeros((len(weights), CHANNELS))
    samples[:, _RISE] = weights
    return Curve(samples, closed=False)
