"""Work on all of a motion's keys, a few at a time."""

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.anatomy.rig import Rig
from creature_teacher.motion.key_slices import key_slices


def key_runs(rig: Rig, count: int) -> list[slice]:
    return key_slices(rig, count, fewest=2)  # Each run has a fixed cost, which one key does not repay.


def unfilled_poses(rig: Rig, count: int) -> PartPose:
    return PartPose(*(np.empty((count, len(rig.skeleton.parents), width)) for width in (4, 3, 1)))


def fill(poses: PartPose, run: slice, given: PartPose) -> None:
    poses.rotation[run], poses.shift[run], poses.scale[run] = given.rotation, given.shift, given.scale
