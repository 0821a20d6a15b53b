"""A creature as it stands, for working out motion without regard to the pose that it was modelled in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.posing import PartPose, of_carriers, posed_from_rest, rotations_of
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, length
from creature_teacher.motion.ik.legs import Legs, legs_of


@dataclass(frozen=True, eq=False)
class Standing:
    rig: Rig  # its parts, skin and anatomy are at rest in the stance; its model is still the file's
    stance: PartPose  # (N, ...) on the rig as modelled
    carrier_turns: Floats  # (N, 4) how the stance turns each node's carrier
    _scales: Floats  # (N, 1) and scales it

    @staticmethod
    def of(rig: Rig, stance: PartPose) -> "Standing":
        posed = posed_from_rest(rig.parts, stance)
        carriers = of_carriers(rig.parts, posed, np.arange(len(posed)))
        return Standing(rig.reposed(posed), stance, rotations_of(carriers), length(carriers[:, :3, 0]))

    @staticmethod
    def as_modelled(rig: Rig) -> "Standing":
        count = len(rig.parts.carriers)
        return Standing(rig, PartPose.at_rest(count), quat.identities(count), np.ones((count, 1)))

    @cached_property
    def legs(self) -> Legs | None:
        return legs_of(self.rig)

    def to_rest(self, pose: PartPose) -> PartPose:
        """A pose of `self.rig`, as the pose of the modelled rig that looks the same."""
        back = quat.inverse(self.carrier_turns)
        rotation = quat.mul(quat.mul(back, quat.mul(pose.rotation, self.carrier_turns)), self.stance.rotation)
        shift = self.stance.shift + quat.rotate(back, pose.shift) / self._scales
        return PartPose(rotation, shift, pose.scale * self.stance.scale)

    def change_to_rest(self, parts: list[int], change: PartPose) -> PartPose:
        """What is added to these parts (..., P) of `self.rig`, as what must be added to those of the modelled rig."""
        turns, back = self.carrier_turns[parts], quat.inverse(self.carrier_turns[parts])
        rotation = quat.mul(back, quat.mul(change.rotation, turns))
        return PartPose(rotation, quat.rotate(back, change.shift) / self._scales[parts], change.scale)

    def from_rest(self, pose: PartPose) -> PartPose:
        """The inverse of `to_rest`."""
        added = quat.mul(pose.rotation, quat.inverse(self.stance.rotation))
        rotation = quat.mul(self.carrier_turns, quat.mul(added, quat.inverse(self.carrier_turns)))
        shift = quat.rotate(self.carrier_turns, pose.shift - self.stance.shift) * self._scales
        return PartPose(rotation, shift, pose.scale / self.stance.scale)
