"""Works out a gait's cycle: its speed over the ground, then the feet, the trunk and all that the trunk carries."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths import quat
from creature_teacher.maths.arcs import velocities_at, yawed
from creature_teacher.maths.arrays import TINY, Floats, length
from creature_teacher.motion.clips.effects import DELTA_WIDTH, ROTVEC, SHIFT
from creature_teacher.motion.gaits.arms import swinging_arms
from creature_teacher.motion.gaits.cycle import Cycle, Turns, on_carriers, uprightness
from creature_teacher.motion.gaits.feet import FootSwings, longest_sweeps
from creature_teacher.motion.gaits.head_and_tail import head_and_tail
from creature_teacher.motion.gaits.heights import carried
from creature_teacher.motion.gaits.settings import ON_GROUND_LIMITS, GaitSettings, Tables
from creature_teacher.motion.gaits.stepping import Stride
from creature_teacher.motion.gaits.steps import Step, plain_step
from creature_teacher.motion.gaits.trunk import Trunk
from creature_teacher.motion.ik.legs import Legs
from creature_teacher.motion.ik.standing import Standing

_WALKING_SWEEPS = (0.42, 0.74)  # of a straightened leg's length, sprawling and upright
_BIPED_SWEEP = 0.88
_RUNNING_LIFT = 0.5  # of its step's length: the least that artists lift a runner's foot
_PEG_SWEEP, _PEG_ON_GROUND = 0.6, 0.56  # Two legs that cannot bend cannot both stay down for long.
_WALKING_LIFT = 0.15
_USUAL_SIZE = 4.0  # in leg lengths: a larger creature lifts its short legs higher, or its steps would not show
_BRIEFEST_FOOTFALL = 0.68  # of its usual time: how far a runner shortens it when its legs can cover no more ground


@derived
def standing_in(stance: PartPose | Rig, rig: Rig) -> Standing:
    """In a stance of one pose, or as it was modelled if given the rig itself. It is kept as long as that is."""
    return Standing.of(rig, stance[0] if isinstance(stance, PartPose) else PartPose.at_rest(len(rig.parts.carriers)))


def default_step(standing: Standing, modelled: Legs) -> Step:
    """A walk's."""
    legs = standing.legs or modelled
    straightened = legs.chains.full_lengths + (legs.ankles - legs.soles)[:, 1]
    shares = _BIPED_SWEEP if legs.biped else np.interp(uprightness(legs), (0, 1), _WALKING_SWEEPS)
    sweeps = np.minimum(np.where(legs.kneeless, _PEG_SWEEP, shares) * straightened, longest_sweeps(legs, 0))
    stumpy = float(np.clip(standing.rig.size / straightened.mean() / _USUAL_SIZE, 1, 2)) ** 0.6
    return plain_step(float(sweeps.min()), _WALKING_LIFT * stumpy * float(straightened.min() / modelled.lengths.mean()))


@dataclass(frozen=True, eq=False)
class Workings:
    """Each step is kept once it is made, and takes about a millisecond, so that playback can spread them out."""

    standing: Standing
    modelled: Legs
    settings: GaitSettings
    swings_arms: bool

    STEPS: ClassVar = ("feet", "bent", "trunk", "head_and_tail", "arms", "foot_table")

    @cached_property
    def cycle(self) -> Cycle:
        legs, settings = self.standing.legs or self.modelled, self.settings
        stride = _stride(legs, settings, self.modelled.soles.mean(0))
        drawn = np.array([step.heights.max() for step in settings.steps]) * self.modelled.lengths
        # A walker's low step would make a runner shuffle.
        least = _RUNNING_LIFT * stride.flight * uprightness(legs) * [step.sweep for step in settings.steps]
        lifts = settings.lifts * np.maximum(drawn, least / settings.lifted)
        return Cycle(self.standing.rig, legs, stride, settings.springing, lifts, settings.gains)

    @cached_property
    def feet(self) -> FootSwings:
        cycle, sweeps = self.cycle, self.settings.sweeps
        spare = np.clip(sweeps * np.maximum(self.settings.strides, 1) - sweeps.min(), 0, cycle.legs.lengths)
        # What a runner's legs cannot cover on the ground, they make up in the air.
        spare += 1.5 * cycle.flight * np.clip(sweeps.min() - cycle.sweeps.max(), 0, cycle.legs.lengths)
        return FootSwings(cycle, self.settings.steps, spare * max(cycle.onward, 0))

    @cached_property
    def bent(self) -> Trunk:
        return Trunk.bent(self.cycle)

    @cached_property
    def trunk(self) -> Trunk:
        return carried(self.cycle, self.bent, self.cycle.legs.ankles + self.feet.on_floor)

    @cached_property
    def head_and_tail(self) -> Turns:
        return head_and_tail(self.cycle, self.trunk)

    @cached_property
    def arms(self) -> Turns:
        return swinging_arms(self.cycle, self.trunk) if self.swings_arms else {}

    @cached_property
    def foot_table(self) -> Floats:
        return self.feet.table(self.trunk.hips)

    def tables(self) -> Tables:
        """Its deltas are what a `Turn` must add to the stance, which has turned each part's carrier."""
        tree = self.modelled.tree
        parts, rotations = on_carriers(tree, self.trunk.turns | self.head_and_tail | self.arms)
        carriers = quat.to_matrix(self.standing.carrier_turns[parts])
        deltas = np.zeros((*rotations.shape[:2], DELTA_WIDTH))
        deltas[..., ROTVEC] = (quat.to_rotvec(rotations)[..., None, :] @ carriers)[..., 0, :]
        deltas[:, parts == tree.root, SHIFT] = self.trunk.shift[:, None]
        return Tables(self.cycle.stride, self.foot_table, parts, deltas)


def _stride(legs: Legs, settings: GaitSettings, pivot: Floats) -> Stride:
    """All feet share one ground, whose speed the shortest step sets. So a longer stride reaches farther in the air,
    and a shorter one leaves the ground sooner."""
    on_ground = np.minimum(
        settings.on_ground * np.minimum(settings.strides, 1), np.where(legs.kneeless, _PEG_ON_GROUND, 1)
    )
    speed = 0.0 if settings.on_spot else float(settings.sweeps.min()) / settings.usual_on_ground
    onward = speed * yawed(np.array(legs.anatomy.forward), settings.heading_rad)
    travel = velocities_at(-pivot, onward, settings.turn_rad)
    sweeps = settings.on_ground * length(velocities_at(legs.soles, travel, settings.turn_rad))[:, 0]
    flight = Stride(settings.landings, settings.on_ground, travel).flight
    feasible = min(float((longest_sweeps(legs, flight) / np.maximum(sweeps, TINY)).min()), 1)
    briefer = max(feasible, 1 - (1 - _BRIEFEST_FOOTFALL) * flight * (not legs.kneeless.any()))
    on_ground, slower = np.maximum(on_ground * briefer, ON_GROUND_LIMITS[0]), feasible / briefer
    return Stride(settings.landings, on_ground, slower * travel, slower * settings.turn_rad)
