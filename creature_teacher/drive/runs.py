"""Work on all of a motion's keys, a few at a time."""

import numpy as np

from creature_teacher.creature.posing import PartPose
from creature_teacher.creature.rig import Rig

_NODE_POSES_A_RUN = 1000


def key_runs(rig: Rig, count: int) -> list[slice]:
    step = max(_NODE_POSES_A_RUN // len(rig.skeleton.parents), 2)
    return [slice(start, start + step) for start in range(0, count, step)]


def unfilled_poses(rig: Rig, count: int) -> PartPose:
    return PartPose(*(np.empty((count, len(rig.skeleton.parents), width)) for width in (4, 3, 1)))


def fill(poses: PartPose, run: slice, given: PartPose) -> None:
    poses.rotation[run], poses.shift[run], poses.scale[run] = given.rotation, given.shift, given.scale
