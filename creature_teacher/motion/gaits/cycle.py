"""One cycle of a gait, as all that moves with it sees it: the feet, the trunk, the head, the tail and the arms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat
from creature_teacher.maths.arcs import velocities_at
from creature_teacher.maths.arrays import UP, Bools, Floats, Ints, length, unit
from creature_teacher.motion.gaits.settings import Gains
from creature_teacher.motion.gaits.stepping import Stride
from creature_teacher.motion.ik.legs import Legs

PHASES = np.arange(72) / 72
Turns = dict[int, Floats]  # for each part, (K, 4): how far it is turned from standing, in model space
_FULL_SWEEP = 0.7  # of a leg's length: the step that the sizes of all body movements are given for
_MOST_VIGOUR = 1.4


@dataclass(frozen=True, eq=False)
class Cycle:
    """The rig is as it stands. Arrays have a row for each of the K phases, a column for each of the G legs, or both."""

    rig: Rig
    legs: Legs
    stride: Stride
    springing: bool
    lifts: Floats  # (G,) how high each foot goes, model units
    gains: Gains

    @cached_property
    def forward(self) -> Floats:
        return np.array(self.legs.anatomy.forward)

    @cached_property
    def leftward(self) -> Floats:
        return np.array(self.legs.anatomy.leftward)

    @cached_property
    def leg_length(self) -> float:
        return float(self.legs.lengths.mean())

    @cached_property
    def front(self) -> Bools:
        return self.legs.rows == self.legs.rows.min()

    @cached_property
    def rear(self) -> Bools:
        return self.legs.rows == self.legs.rows.max()

    @cached_property
    def upright(self) -> float:
        """1 if the legs are under the body, and 0 if they sprawl as a spider's do."""
        return float(uprightness(self.legs).mean())

    @cached_property
    def since(self) -> Floats:
        """The share of the cycle since each foot landed."""
        return self.stride.since_landing(PHASES)

    @cached_property
    def aloft(self) -> Floats:
        """The share of its time in the air that each foot has had; 0 while it is down."""
        return np.maximum(self.since - self.stride.on_ground, 0) / (1 - self.stride.on_ground)

    @cached_property
    def velocities(self) -> Floats:
        """(G, 3) of the body above each foot, in units a cycle."""
        return velocities_at(self.legs.soles, self.stride.travel, self.stride.turn_rad)

    @cached_property
    def sweeps(self) -> Floats:
        """(G,) how far each foot goes under the body while it is down."""
        return self.stride.on_ground * length(self.velocities)[:, 0]

    @cached_property
    def vigour(self) -> float:
        """1 for a step of ordinary length."""
        return min(float(self.sweeps.mean()) / self.leg_length / _FULL_SWEEP, _MOST_VIGOUR)

    @cached_property
    def onward(self) -> float:
        """1 going forwards, -1 backwards, and 0 sideways or on the spot."""
        return float(unit(self.velocities).mean(0) @ self.forward)

    @cached_property
    def flight(self) -> float:
        return self.stride.flight

    @cached_property
    def together(self) -> float:
        """1 where left and right land together, as in a bound, and 0 where they take turns."""
        return float(abs(np.exp(2j * np.pi * self.stride.landings[self.rear]).mean()))

    def bearing(self, times: int = 1, delay: float = 0.0) -> Floats:
        """A wave that is 1 in the middle of each foot's time on the ground, and comes so many times a cycle."""
        return np.cos(2 * np.pi * times * (self.since - self.stride.on_ground / 2 - delay))

    def ahead(self, delay: float = 0.0) -> Floats:
        """A wave that is 1 when each foot is foremost."""
        return self.onward * self.bearing(delay=delay - 0.25)

    def left_minus_right(self, wave: Floats, girdle: Bools) -> Floats:
        """(K,) half the difference between the sides, among these legs. A galloper's back stays straight."""
        return (wave * self.legs.sides)[:, girdle].mean(1) * max(1 - 1.2 * self.together, 0)

    def turned(self, pitch: Floats | float, yaw: Floats | float = 0.0, roll: Floats | float = 0.0) -> Floats:
        """(..., 4) from angles in radians: nose down, to the left, and the left side up."""
        tilt = np.multiply.outer(pitch, self.leftward) + np.multiply.outer(roll, self.forward)
        return quat.mul(quat.from_rotvec(np.multiply.outer(yaw, UP)), quat.from_rotvec(tilt))


def uprightness(legs: Legs) -> Floats:
    """(G,) from 0 for a leg that goes out sideways to 1 for one that goes down."""
    return np.clip(((legs.hips - legs.soles)[:, 1] / legs.lengths - 0.35) / 0.45, 0, 1)


def on_carriers(tree: PartTree, turns: Turns) -> tuple[Ints, Floats]:
    """The parts, and (K, P, 4) how each must turn on its carrier. A part that is not listed rides on its own."""
    still = quat.identities(len(PHASES))
    above = [next((turns[each] for each in tree.lineage(part)[1:] if each in turns), still) for part in turns]
    return np.array(list(turns)), quat.mul(quat.inverse(np.stack(above, 1)), np.stack(list(turns.values()), 1))
