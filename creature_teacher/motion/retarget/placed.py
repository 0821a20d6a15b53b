"""Where a body's parts are in every frame of a clip, without a matrix for each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.outer_skin import outermost
from creature_teacher.anatomy.posing import PartPose, posed_from_rest, rotations_of
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.model.clips import SampledClip, sample_clip
from creature_teacher.motion.retarget.keys import in_runs


@dataclass(frozen=True, eq=False)
class Placed:
    """In model space. A point p of a part at rest is at `turn * p + shift`."""

    turns: Floats  # (T, N, 4)
    shifts: Floats  # (T, N, 3)

    @staticmethod
    def of_clip(rig: Rig, clip: SampledClip, times_s: Floats, stance: Floats = transforms.IDENTITY) -> "Placed":
        """If the rig's parts rest in a stance, `stance` has its matrices (N, 4, 4), as `posed_from_rest` gave them."""
        skeleton = rig.skeleton
        node_from_rest = transforms.invert(stance @ skeleton.model_from_rest_node)
        poses = (sample_clip(skeleton, clip, times_s[run]) for run in in_runs(len(times_s)))
        return Placed._of(rig, (skeleton.model_from_node(pose) @ node_from_rest for pose in poses))

    @staticmethod
    def of_pose(rig: Rig, pose: PartPose) -> "Placed":
        return Placed._of(rig, (posed_from_rest(rig.parts, pose[run]) for run in in_runs(len(pose.shift))))

    @staticmethod
    def _of(rig: Rig, runs: Iterable[Floats]) -> "Placed":
        """Scale is left out: each anchor is where it should be, and its part is its own size."""
        anchors = rig.parts.anchors
        pieces = [(rotations_of(posed), transforms.apply(posed, anchors)) for posed in runs]
        turns, places = (np.concatenate(each) for each in zip(*pieces, strict=True))
        return Placed(turns, places - quat.rotate(turns, anchors))

    def points(self, parts: Ints | Sequence[int] | int, at_rest: Floats) -> Floats:
        """(T, P, 3) for a point on each part, or for many on one."""
        parts = np.atleast_1d(parts)
        return quat.rotate(self.turns[:, parts], at_rest) + self.shifts[:, parts]

    def lowest(self, rig: Rig, parts: Iterable[int]) -> Floats:
        """(T,) the height of the lowest skin on these parts."""
        lows = []
        for part in parts:
            skin = np.vstack([rig.skin.held_by(part), rig.parts.anchors[part]])
            outer = skin[outermost(skin)]
            lows.append((quat.to_matrix(self.turns[:, part])[:, 1] @ outer.T).min(1) + self.shifts[:, part, 1])
        return np.min(lows, axis=0)
