"""What a gait is asked to do, and the tables that do it."""

from collections.abc import Sequence
from dataclasses import dataclass

from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.motion.gaits.stepping import Stride
from creature_teacher.motion.gaits.steps import Step

ON_GROUND_LIMITS = (0.1, 0.9)


@dataclass(frozen=True)
class Gains:
    foot_roll: float
    bob: float
    pitch: float
    sway: float
    flex: float
    nod: float
    tail: float
    arms: float


@dataclass(frozen=True, eq=False)
class GaitSettings:
    """Arrays have a row for each leg; times are shares of the cycle."""

    steps: Sequence[Step]
    landings: Floats
    on_ground: Floats
    usual_on_ground: float  # the pattern's own
    springing: bool
    sweeps: Floats  # the length of each step, model units
    strides: Floats  # each leg's own gain on that
    lifts: Floats  # gains on the steps' heights
    lifted: float  # how much of those gains is the pattern's, for a step that was drawn for another
    heading_rad: float
    turn_rad: float
    on_spot: bool
    gains: Gains


@dataclass(frozen=True, eq=False)
class Tables:
    """One cycle, at evenly spaced phases."""

    stride: Stride
    feet: Floats  # for a `Stepping`
    parts: Ints
    deltas: Floats  # (phases, parts, DELTA_WIDTH)
