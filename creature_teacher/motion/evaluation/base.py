"""Stage 2: the sampled motion that a clip's layers lie on."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.posing import PartPose, part_pose_of
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.clips import rest_poses, sample_clip
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.clips.clip import Clip


@dataclass(frozen=True, eq=False)
class Base:
    """The same poses three ways; nodes keep what the part tree cannot hold, such as morphs and helper bones."""

    nodes: NodePose
    model_from_node: Floats
    parts: PartPose
    at_rest: bool


def base_at(rig: Rig, clip: Clip, beats: Floats) -> Base:
    skeleton = rig.skeleton
    if (played := clip.played_base) is None:
        parts = PartPose.at_rest(len(beats), len(skeleton.parents))
        nodes = skeleton.rest[None] if len(beats) == 1 else rest_poses(skeleton, len(beats))
        return Base(nodes, skeleton.model_from_rest_node, parts, at_rest=True)
    shares = beats % 1 if clip.loops else np.clip(beats, 0, 1)
    return base_of(rig, sample_clip(skeleton, played, shares * played.duration_s))


def base_of(rig: Rig, nodes: NodePose) -> Base:
    model_from_node = rig.skeleton.model_from_node(nodes)
    parts = part_pose_of(rig.parts, model_from_node @ transforms.invert(rig.skeleton.model_from_rest_node))
    return Base(nodes, model_from_node, parts, at_rest=False)
