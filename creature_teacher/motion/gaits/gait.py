"""The layer that makes a creature walk or run: one step, drawn or default, spread over all legs."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Literal

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.derived import derived
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Clip, Expansion, Layer
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.effects import Effect, Turn
from creature_teacher.motion.clips.transfer import Transfer
from creature_teacher.motion.gaits import version1
from creature_teacher.motion.gaits.cycle import uprightness
from creature_teacher.motion.gaits.patterns import (
    SPRINGING,
    Pace,
    Pattern,
    Timing,
    footfall_pattern,
    pace_of,
    timing_of,
)
from creature_teacher.motion.gaits.settings import ON_GROUND_LIMITS, Gains, GaitSettings
from creature_teacher.motion.gaits.stepping import Stepping
from creature_teacher.motion.gaits.steps import Step, read_step, sole_path, stepping_legs
from creature_teacher.motion.gaits.tables import Workings, default_step, standing_in
from creature_teacher.motion.ik.legs import Legs, legs_judged_by, legs_of

MOST_GAIN = 3.0
MOST_TURN_RAD = math.pi / 2
_MOST_LIFT = 1.5  # of a leg's length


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
    """Follows every edit of its source. Any other loop on a leg becomes the step of that leg and those nearest it.
    With no source and no such loop, it takes a default step."""

    kind = "gait"

    version: Literal[1, 2] = 1  # 1 plays as the first release did; `pace.new_gait` makes the other
    source: int | None = None
    pattern: Pattern = "walk"
    step_pattern: Pattern | None = None  # the one that its step was drawn for, if that is another
    tunings: tuple[LegTuning, ...] = ()
    heading_rad: float = 0.0  # which way it goes, turning left from forward
    turn_rad: float = 0.0  # how far it turns to its left in one cycle
    on_spot: bool = False
    stride: float = 1.0  # this and all that follow are gains
    lift: float = 1.0
    foot_roll: float = 1.0
    bob: float = 1.0
    pitch: float = 1.0
    sway: float = 1.0
    flex: float = 1.0
    nod: float = 1.0
    tail: float = 1.0
    arms: float = 1.0

    def __post_init__(self) -> None:
        _require_gains(self.stride, self.lift, *(getattr(self, gain.name) for gain in fields(Gains)))
        if not abs(self.heading_rad) <= math.tau:
            raise InputError("a gait's heading must be within a whole turn")
        if not abs(self.turn_rad) <= MOST_TURN_RAD:
            raise InputError("a gait can turn by a quarter turn in a cycle at most")

    @property
    def sources(self) -> tuple[int, ...]:
        return () if self.source is None else (self.source,)

    @property
    def keeps_time(self) -> bool:
        return self.source is None

    def faster(self, ratio: float) -> "Gait":
        """With its share of this change of speed: animals go faster half by longer steps, and half by quicker ones."""
        return replace(
            self, stride=min(self.stride * ratio**0.5, MOST_GAIN), lift=min(self.lift * ratio**0.25, MOST_GAIN)
        )

    def transferred(self, transfer: Transfer) -> Layer:
        feet = [(tuning, transfer.parts((tuning.foot,))) for tuning in self.tunings]
        return replace(self, tunings=tuple(replace(tuning, foot=foot[-1]) for tuning, foot in feet if foot))

    def with_feet_replaced(self, feet: Mapping[int, int]) -> Layer:
        return replace(self, tunings=tuple(replace(each, foot=feet.get(each.foot, each.foot)) for each in self.tunings))

    def tuning(self, foot: int) -> LegTuning:
        return next((tuning for tuning in self.tunings if tuning.foot == foot), None) or LegTuning(foot)

    def timing(self, anatomy: Anatomy) -> tuple[Floats, Floats]:
        """Each leg's landing and its time on the ground, before the length of its step shortens that."""
        usual = self._usual_timing(anatomy)
        tunings, landings = [self.tuning(leg.parts[-1]) for leg in anatomy.legs], footfall_pattern(usual, anatomy)
        tuned = [
            landing if own.landing is None else own.landing for own, landing in zip(tunings, landings, strict=True)
        ]
        return np.array(tuned), np.array([own.on_ground or usual.on_ground for own in tunings])

    def takes_over(self, legs: Legs, clip: Clip, layer: Layer) -> bool:
        """Whether the layer is a step, or the mirror of one, and so plays only through the gait."""
        return bool(stepping_legs(legs, layer.original(clip)))

    def stages(self, expansion: Expansion) -> Iterator[Callable[[], object]]:
        yield partial(_taught, expansion, self)
        yield partial(_workings, expansion, self)
        if workings := _workings(expansion, self):
            yield from (partial(getattr, workings, step) for step in Workings.STEPS)

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        """Nothing, if its source is no longer a step."""
        legs, taught, workings = legs_of(expansion.rig), _taught(expansion, self), _workings(expansion, self)
        if legs is None or not (taught or workings):
            return ()
        if workings is None:
            tables = version1.gait_tables(expansion, legs, self.settings(legs, taught, self.pattern), self.id)
        else:
            tables, legs = workings.tables(), legs_judged_by(workings.cycle.legs, expansion.rig)
        beat = self._beat(legs, expansion.clip, taught)
        stepping = Stepping(legs, tables.stride, *beat, tables.feet, keeps_sockets=workings is not None)
        return stepping, Turn(tables.parts, lambda beats: sample_evenly(tables.deltas, stepping.phases(beats), True))

    def drawn_for(self, taught: bool) -> Pattern:
        """The pattern in which the step keeps its size. The default step is a walk's."""
        return (self.step_pattern or self.pattern) if taught else "walk"

    def step_layers(self, legs: Legs, clip: Clip) -> dict[int, list[Layer]]:
        layers: dict[int, list[Layer]] = {}
        for layer in clip.layers:
            if layer.id == self.source or not layer.muted:
                for leg in stepping_legs(legs, layer):
                    layers.setdefault(leg, []).append(layer)
        return layers

    def taught_steps(self, legs: Legs, expansion: Expansion) -> dict[int, Step]:
        steps, most_lift = {}, version1.MOST_LIFT if self.version == 1 else _MOST_LIFT
        for leg, own in self.step_layers(legs, expansion.clip).items():
            effects = [effect for layer in own for effect in expansion.effects_of(layer)]
            period_beats = max(layer.period_beats for layer in own)
            if step := read_step(legs, leg, sole_path(legs, leg, effects, period_beats), most_lift):
                steps[leg] = step
        return steps

    def _usual_timing(self, anatomy: Anatomy) -> Timing:
        return (version1.timing_of if self.version == 1 else timing_of)(self.pattern, anatomy)

    def _beat(self, legs: Legs, clip: Clip, taught: dict[int, Step]) -> tuple[float, float]:
        """Its period in beats, and the share of that by which it is late. The taught foot lands when the hand put it
        down, so that a bob performed to that beat still fits."""
        if not taught:
            return self.period_beats, self.phase % 1
        source = self.step_layers(legs, clip)[min(taught)][0] if self.source is None else clip.layer(self.source)
        leader = next((leg for leg in stepping_legs(legs, source) if leg in taught), min(taught))
        usual = footfall_pattern(self._usual_timing(legs.anatomy), legs.anatomy)
        return source.period_beats, float((taught[leader].landing - usual[leader] + self.phase) % 1)

    def settings(self, legs: Legs, taught: dict[int, Step], drawn_for: Pattern) -> GaitSettings:
        tunings = [self.tuning(foot) for foot in legs.last_parts.tolist()]
        steps = [taught[_nearest(legs, leg, taught)] for leg in range(len(tunings))]
        now, drawn = (pace_of(pattern, legs.anatomy) for pattern in (self.pattern, drawn_for))
        change = Pace(*np.divide(now, drawn))
        lifting = 0.45 + 0.55 * float(uprightness(legs).mean())  # A sprawling leg has little room to lift higher.
        gains = Gains(**{gain.name: getattr(self, gain.name) for gain in fields(Gains)})
        return GaitSettings(
            steps,
            *self.timing(legs.anatomy),
            usual_on_ground=self._usual_timing(legs.anatomy).on_ground,
            springing=self.pattern in SPRINGING,
            sweeps=np.array([step.sweep for step in steps]) * self.stride * self.strength * change.sweep,
            strides=np.array([tuning.stride for tuning in tunings]),
            lifts=np.array([tuning.lift for tuning in tunings]) * self.lift * self.strength * change.lift**lifting,
            lifted=change.lift**lifting,
            heading_rad=self.heading_rad,
            turn_rad=self.turn_rad * min(self.strength, 1),
            on_spot=self.on_spot,
            gains=replace(gains, foot_roll=self.foot_roll * min(self.strength, 1)),
        )


@derived
def _taught(expansion: Expansion, gait: Gait) -> dict[int, Step]:
    legs = legs_of(expansion.rig)
    return {} if legs is None else gait.taught_steps(legs, expansion)


@derived
def _workings(expansion: Expansion, gait: Gait) -> Workings | None:
    """None for a gait of version 1, or one that has nothing to walk with."""
    legs, taught = legs_of(expansion.rig), _taught(expansion, gait)
    if legs is None or (gait.version == 1 if taught else gait.source is not None):
        return None
    standing = standing_in(expansion.stance_pose or expansion.rig, expansion.rig)
    settings = gait.settings(legs, taught or {0: default_step(standing, legs)}, gait.drawn_for(bool(taught)))
    return Workings(standing, legs, settings, swings_arms=expansion.clip.base is None)


def _nearest(legs: Legs, leg: int, taught: Iterable[int]) -> int:
    """The taught leg whose step this one takes: itself, else its twin, else one in the nearest row."""
    return min(taught, key=lambda other: (abs(int(legs.rows[other] - legs.rows[leg])), other != leg, other))


def _require_gains(*gains: float) -> None:
    if not all(0 <= gain <= MOST_GAIN for gain in gains):
        raise InputError(f"a gait's settings must be from 0 to {MOST_GAIN:g}")
