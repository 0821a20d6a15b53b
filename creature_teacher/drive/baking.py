"""From a clip to a motion. As in playback, an untouched clip of the file's plays from its own samplers."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from creature_teacher.creature.ik_legs import Legs
from creature_teacher.creature.model import NodePose
from creature_teacher.creature.posing import part_pose_of
from creature_teacher.creature.rig import Rig
from creature_teacher.creature.sampling import sample_clip
from creature_teacher.drive.motions import FPS, Motion, parents_among, yaw_of
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Bools, Floats, Ints, length
from creature_teacher.motion.baking import Bake
from creature_teacher.motion.evaluate import Footfall, Plan

_RESTING = 0.12  # of a leg's length: a foot that stays this near one place on the floor is standing on it


def motion_of(plan: Plan) -> Motion:
    rig, clip, bake = plan.rig, plan.clip, Bake(plan, FPS)
    shares, travel = np.arange(bake.frames + 1) / bake.frames, plan.travel_at(np.array([clip.duration_s]))[0]
    if clip.untouched and clip.base is not None:
        source, played = rig.model.clips[clip.base], shares % 1 if clip.loops else shares
        poses = sample_clip(rig.skeleton, source, played * source.duration_s)
        model_from_node = _model_from_node(rig, poses, np.outer(played, travel * plan.travel.keyed))
    else:
        poses = bake.table().poses
        model_from_node = _model_from_node(rig, poses, np.zeros((len(shares), 3)))
    parts, posed = list(rig.parts.nodes), np.zeros(model_from_node.shape)
    posed[:, parts] = model_from_node[:, parts] @ transforms.invert(rig.skeleton.model_from_rest_node[parts])
    skin, lift = rig.model.skin_matrices(model_from_node), np.zeros(len(shares))
    motion = Motion(
        rig, plan.anatomy, part_pose_of(rig.parts, posed), skin, poses.morph, np.zeros((len(lift), 0)), lift
    )
    motion = replace(motion, rest_from_bound=transforms.invert(motion.posed[:, skin_parts(rig)]) @ skin)
    if legs := motion.legs:
        soles = legs.soles_in(motion.posed)
        down = _footfalls(legs, plan.footfalls(), shares * clip.duration_s) | (_resting(legs, soles) & ~travel.any())
        motion = replace(motion, down=down.astype(float))
    course_rad = yaw_of(travel) - yaw_of(plan.anatomy.forward)
    return replace(motion, speed=math.hypot(*travel[::2]) / motion.duration_s, course_rad=course_rad)


def skin_parts(rig: Rig) -> Ints:
    """(B,) the part that moves each of the skin's bindings."""
    owners = rig.parts.owners[rig.model.binding_nodes]
    return np.where(owners < 0, rig.parts.root, owners)


def _model_from_node(rig: Rig, poses: NodePose, keyed_travel: Floats) -> Floats:
    """In place, and only for the nodes that bear on what is seen."""
    skeleton, seen = rig.skeleton, {*rig.parts.nodes, *rig.model.binding_nodes.tolist()}
    nodes = sorted({above for node in seen for above in skeleton.lineage(node)})
    local = transforms.compose(poses.translation[:, nodes], poses.rotation[:, nodes], poses.scale[:, nodes])
    few = transforms.accumulate(transforms.ancestor_jumps(parents_among(skeleton.parents, nodes)), local)
    few[..., :3, 3] -= keyed_travel[:, None]
    model_from_node = np.zeros((len(few), len(skeleton.parents), 4, 4))
    model_from_node[:, nodes] = few
    return model_from_node


def _footfalls(legs: Legs, falls: Sequence[Footfall], times_s: Floats) -> Bools:
    down, duration_s = np.zeros((len(times_s), len(legs.lengths)), bool), times_s[-1]
    for fall in falls:
        lasts_s = (fall.up_s - fall.down_s) % duration_s
        down[:, legs.index_of[fall.foot]] |= (times_s - fall.down_s) % duration_s <= lasts_s
    return down


def _resting(legs: Legs, soles: Floats) -> Bools:
    strays = np.maximum(length(np.ptp(soles, axis=0))[:, 0], soles[0, :, 1] - legs.soles[:, 1])
    return strays < _RESTING * legs.lengths
