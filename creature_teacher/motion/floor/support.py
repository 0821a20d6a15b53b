"""What the ground does to a clip before its legs are solved, and after."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Bools, Floats
from creature_teacher.motion.floor.foot_paths import CARRIED, FootPaths, summed, with_feet_moved
from creature_teacher.motion.floor.holding import floor_of
from creature_teacher.motion.ik.legs import legs_of


@dataclass(frozen=True, eq=False)
class Support:
    """At some times. Matrices are as `posed_from_rest` gives them."""

    rig: Rig
    standing: Floats  # the pose before any turn
    footholds: Floats  # the same, with the feet where they should now be pinned
    tipped: Floats | None  # (T,) how far it has gone over; None unless the floor holds the whole body

    @staticmethod
    def under(
        rig: Rig, pose: PartPose, standing: Floats, paths: list[FootPaths], beats: Floats, holds: bool
    ) -> "Support":
        """If the floor `holds` it, this lifts or lowers the body in `pose`."""
        legs, tipped = legs_of(rig), None
        if not (paths or holds):
            return Support(rig, standing, standing, None)
        posed = posed_from_rest(rig.parts, pose)
        if holds:
            tipped = floor_of(rig).tipped(posed, standing)
            floor_of(rig).bear(pose, posed, standing, tipped)
        if legs is None or not (paths or (tipped is not None and tipped.any())):
            return Support(rig, standing, standing, tipped)
        feet = summed(legs, paths, beats)
        feet[..., CARRIED] = np.maximum(feet[..., CARRIED], 0 if tipped is None else tipped[:, None])
        return Support(rig, standing, with_feet_moved(legs, standing, posed, feet, rig.floor_y), tipped)

    def drape(self, pose: PartPose, pinned: Bools | None) -> None:
        """`pinned` has a row for each leg, if there are any."""
        if self.tipped is not None:
            if pinned is not None and pinned.any():
                floor_of(self.rig).clear_legs(pose, self.standing, pinned)
            floor_of(self.rig).drape(pose, self.standing, self.tipped)
