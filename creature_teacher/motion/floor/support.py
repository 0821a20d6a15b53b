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
    posed: Floats  # the pose as the floor has left it
    footholds: Floats  # the pose before any turn, with the feet where they should now be pinned
    # Both are None unless the floor holds the whole body.
    tipped: Floats | None = None  # (T,) how far it has gone over
    levels: Floats | None = None  # (T, H) how low each point of the outer skin may go

    @staticmethod
    def under(
        rig: Rig, pose: PartPose, standing: Floats, paths: list[FootPaths], beats: Floats, holds: bool
    ) -> "Support":
        """If the floor `holds` it, this lifts or lowers the body in `pose`."""
        legs, posed, tipped, levels = legs_of(rig), posed_from_rest(rig.parts, pose), None, None
        if holds:
            floor = floor_of(rig)
            tipped, levels = floor.tipped(posed, standing), floor.levels(standing)
            floor.bear(pose, posed, standing, levels, tipped)
        if legs is None or not (paths or (tipped is not None and tipped.any())):
            return Support(rig, posed, standing, tipped, levels)
        feet = summed(legs, paths, beats)
        feet[..., CARRIED] = np.maximum(feet[..., CARRIED], 0 if tipped is None else tipped[:, None])
        return Support(rig, posed, with_feet_moved(legs, standing, posed, feet, rig.floor_y), tipped, levels)

    def drape(self, pose: PartPose, pinned: Bools | None) -> None:
        """`pinned` has a row for each leg, if there are any."""
        if self.tipped is not None and self.levels is not None:
            floor_of(self.rig).settle(pose, self.levels, self.tipped, pinned)
