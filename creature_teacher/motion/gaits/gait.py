"""One taught step, spread over all legs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.errors import InputError
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Clip, Expansion, Layer
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.effects import Effect, Turn
from creature_teacher.motion.gaits.patterns import SPRINGING, Pattern, footfall_pattern
from creature_teacher.motion.gaits.squaring import Squaring
from creature_teacher.motion.gaits.stepping import Stepping, Stride, foot_table, longest_sweep
from creature_teacher.motion.gaits.steps import Step, read_step, sole_path, stepping_legs
from creature_teacher.motion.gaits.trunk import Style, TrunkMotion
from creature_teacher.motion.ik.legs import Legs, legs_of

MOST_GAIN = 3.0
ON_GROUND_LIMITS = (0.1, 0.9)


@dataclass(frozen=True)
class LegTuning:
    """One leg's departures from the pattern. Times are shares of the cycle."""

    foot: int  # the leg's last part
    landing: float | None = None
    on_ground: float | None = None
    stride: float = 1.0
    lift: float = 1.0

    def __post_init__(self) -> None:
        _require_gains(self.stride, self.lift)
        least, most = ON_GROUND_LIMITS
        if not (self.on_ground is None or least <= self.on_ground <= most) or not 0 <= (self.landing or 0) <= 1:
            raise InputError("a leg's footfall lies outside its cycle")


@dataclass(frozen=True, eq=False, kw_only=True)
class Gait(Layer):
    """Follows every edit of its source. Any other loop on a leg becomes the step of that leg and those nearest it."""

    kind = "gait"

    source: int
    pattern: Pattern = "walk"
    tunings: tuple[LegTuning, ...] = ()
    heading_rad: float = 0.0  # which way it goes, turning left from forward
    stride: float = 1.0  # this and all that follow are gains
    lift: float = 1.0
    foot_roll: float = 1.0
    bob: float = 1.0
    pitch: float = 1.0
    sway: float = 1.0
    flex: float = 1.0
    arms: float = 1.0

    def __post_init__(self) -> None:
        _require_gains(self.stride, self.lift, self.foot_roll, self.bob, self.pitch, self.sway, self.flex, self.arms)
        if not abs(self.heading_rad) <= math.tau:
            raise InputError("a gait's heading must be within a whole turn")

    @property
    def sources(self) -> tuple[int, ...]:
        return (self.source,)

    def tuning(self, foot: int) -> LegTuning:
        return next((tuning for tuning in self.tunings if tuning.foot == foot), None) or LegTuning(foot)

    def timing(self, anatomy: Anatomy) -> tuple[Floats, Floats]:
        """Each leg's landing and its time on the ground, before its own stride shortens that."""
        landings, on_ground = footfall_pattern(self.pattern, anatomy)
        tunings = [self.tuning(leg.parts[-1]) for leg in anatomy.legs]
        tuned = [usual if own.landing is None else own.landing for own, usual in zip(tunings, landings, strict=True)]
        return np.array(tuned), np.array([own.on_ground or on_ground for own in tunings])

    def takes_over(self, legs: Legs, clip: Clip, layer: Layer) -> bool:
        """Whether the layer is a step, or the mirror of one, and so plays only through the gait."""
        return bool(stepping_legs(legs, layer.original(clip)))

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        """Nothing, if no leg has a step any more."""
        legs = legs_of(expansion.rig)
        taught = {} if legs is None else self.taught_steps(legs, expansion)
        if legs is None or not taught:
            return ()
        source = expansion.clip.layer(self.source)
        # The taught foot lands when the hand put it down, so that a bob performed to that beat still fits.
        leader = next((leg for leg in stepping_legs(legs, source) if leg in taught), min(taught))
        start = taught[leader].landing - footfall_pattern(self.pattern, legs.anatomy)[0][leader] + self.phase
        steps = [taught[_nearest(legs, leg, taught)] for leg in range(len(legs.soles))]
        stride, table = self._feet(legs, steps, _squaring(legs, expansion))
        stepping = Stepping(stride, source.period_beats, float(start % 1), table)
        return stepping, self._body(expansion, legs, stepping)

    def _body(self, expansion: Expansion, legs: Legs, stepping: Stepping) -> Turn:
        style = Style(self.pattern in SPRINGING, self.bob, self.pitch, self.sway, self.flex, self.arms)
        trunk = TrunkMotion(expansion.rig, legs, stepping.stride, style)
        older = [*expansion.stance.layers, *(layer for layer in expansion.clip.layers if layer.id < self.id)]
        limbs = [layer.parts for layer in older if not layer.muted and legs.tree.root not in layer.parts]
        posed = frozenset(each for parts in limbs for part in parts for each in (part, legs.anatomy.opposite(part)))
        deltas = trunk.trunk() | (trunk.arms(posed) if expansion.clip.base is None else {})
        samples = np.stack(list(deltas.values()), axis=1)
        return Turn(np.array(list(deltas)), lambda beats: sample_evenly(samples, stepping.phases(beats), closed=True))

    def taught_steps(self, legs: Legs, expansion: Expansion) -> dict[int, Step]:
        layers: dict[int, list[Layer]] = {}
        for layer in expansion.clip.layers:
            if layer.id == self.source or not layer.muted:
                for leg in stepping_legs(legs, layer):
                    layers.setdefault(leg, []).append(layer)
        steps = {}
        for leg, own in layers.items():
            effects = [effect for layer in own for effect in expansion.effects_of(layer)]
            period_beats = max(layer.period_beats for layer in own)
            if step := read_step(legs, leg, sole_path(legs, leg, effects, period_beats)):
                steps[leg] = step
        return steps

    def _feet(self, legs: Legs, steps: list[Step], squaring: Squaring) -> tuple[Stride, Floats]:
        """All feet share one ground speed, which the shortest step sets. So a longer stride reaches farther in the
        air, and a shorter one leaves the ground sooner."""
        tunings = [self.tuning(foot) for foot in legs.last_parts.tolist()]
        strides = np.array([tuning.stride for tuning in tunings])
        sweeps = np.array([step.sweep for step in steps]) * self.stride * self.strength
        landings, on_ground = self.timing(legs.anatomy)
        distance = min(
            sweeps.min() / footfall_pattern(self.pattern, legs.anatomy)[1], longest_sweep(legs) / on_ground.max()
        )
        on_ground = np.maximum(on_ground * np.minimum(strides, 1), ON_GROUND_LIMITS[0])
        heading = quat.rotate(quat.about_y(self.heading_rad), np.array(legs.anatomy.forward))
        stride = Stride(landings, on_ground, distance * heading)
        overreach = np.minimum(sweeps * np.maximum(strides, 1) - sweeps.min(), legs.lengths) * math.cos(
            self.heading_rad
        )
        lifts = np.array([tuning.lift for tuning in tunings]) * self.lift * self.strength
        return stride, foot_table(
            legs, stride, steps, lifts, overreach, self.foot_roll * min(self.strength, 1), squaring
        )


def _squaring(legs: Legs, expansion: Expansion) -> Squaring:
    """Feet that the stance or a base clip places are left where they were put."""
    in_stance = {part for layer in expansion.stance.layers if not layer.muted for part in layer.parts}
    placed = expansion.clip.base is not None or not in_stance.isdisjoint(legs.index_of)
    return Squaring.nothing(legs) if placed else Squaring.of(legs)


def _nearest(legs: Legs, leg: int, taught: Iterable[int]) -> int:
    """The taught leg whose step this one takes: itself, else its twin, else one in the nearest row."""
    return min(taught, key=lambda other: (abs(int(legs.rows[other] - legs.rows[leg])), other != leg, other))


def _require_gains(*gains: float) -> None:
    if not all(0 <= gain <= MOST_GAIN for gain in gains):
        raise InputError(f"a gait's settings must be from 0 to {MOST_GAIN:g}")
