"""From a clip to a motion. As in playback, an untouched clip of the file's plays from its own samplers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from creature_teacher.anatomy.posing import PartPose, part_pose_of
from creature_teacher.anatomy.rig import Rig
from creature_teacher.drive.motions import FPS, Motion, parents_among, part_rows, posed_parts, yaw_of
from creature_teacher.drive.runs import fill, key_runs, unfilled_poses
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Bools, Floats, Ints, length
from creature_teacher.model.clips import sample_clip
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation.baking import Bake
from creature_teacher.motion.evaluation.plan import Footfall, Plan
from creature_teacher.motion.ik.legs import Legs
from creature_teacher.motion.slices import Slices

_RESTING = 0.12  # of a leg's length: a foot that stays this near one place on the floor is standing on it


def baking_motion(plan: Plan) -> Slices[Motion]:
    rig, clip, bake = plan.rig, plan.clip, Bake(plan, FPS)
    shares, travel = np.arange(bake.frames + 1) / bake.frames, plan.travel_at(np.array([clip.duration_s]))[0]
    keys = yield from _keys(rig, *(yield from _playing(bake, shares, travel)))
    lift = np.zeros(len(shares))
    motion = Motion(rig, plan.anatomy, keys.parts, keys.rest_from_bound, keys.morph, np.zeros((len(lift), 0)), lift)
    if legs := motion.legs:
        yield
        resting = _resting(legs, motion.soles) & ~travel.any()
        down = _footfalls(legs, plan.footfalls(), shares * clip.duration_s) | resting
        motion = replace(motion, down=down.astype(float))
    course_rad = yaw_of(travel) - yaw_of(plan.anatomy.forward)
    return replace(motion, speed=math.hypot(*travel[::2]) / motion.duration_s, course_rad=course_rad)


class _Keys(NamedTuple):
    parts: PartPose
    rest_from_bound: Floats
    morph: Floats


def _placer(rig: Rig) -> Callable[[NodePose, Floats], Floats]:
    """From poses, and the travel keyed into them, to matrices in place: only of the nodes that bear on what is seen."""
    skeleton, seen = rig.skeleton, {*rig.parts.nodes, *rig.model.binding_nodes.tolist()}
    nodes = np.array(sorted({above for node in seen for above in skeleton.lineage(node)}))
    jumps = transforms.ancestor_jumps(parents_among(skeleton.parents, nodes))

    def model_from_node(poses: NodePose, keyed_travel: Floats) -> Floats:
        local = transforms.compose(poses.translation[:, nodes], poses.rotation[:, nodes], poses.scale[:, nodes])
        matrices = np.zeros((len(local), len(skeleton.parents), 4, 4))
        matrices[:, nodes] = transforms.accumulate(jumps, local)
        matrices[..., :3, 3] -= keyed_travel[:, None]
        return matrices

    return model_from_node


def _playing(bake: Bake, shares: Floats, travel: Floats) -> Slices[tuple[Callable[[slice], NodePose], Floats]]:
    """What gives the poses at a run of keys, and the travel that is keyed into each."""
    plan, clip = bake.plan, bake.plan.clip
    if not clip.untouched or clip.base is None:
        while bake.advance(0.0):
            yield
        return bake.table().poses.__getitem__, np.zeros((len(shares), 3))
    source, played = plan.rig.model.clips[clip.base], shares % 1 if clip.loops else shares
    times_s, keyed_travel = played * source.duration_s, np.outer(played, travel * plan.travel.keyed)
    return lambda run: sample_clip(plan.rig.skeleton, source, times_s[run]), keyed_travel


def _keys(rig: Rig, poses_in: Callable[[slice], NodePose], keyed_travel: Floats) -> Slices[_Keys]:
    count, tree, placed = len(keyed_travel), rig.parts, _placer(rig)
    parts, skin_rows = list(tree.nodes), part_rows(tree, skin_parts(rig))
    rest_from_model = transforms.invert(rig.skeleton.model_from_rest_node[parts])
    keys = _Keys(
        unfilled_poses(rig, count),
        np.empty((count, len(skin_rows), 4, 4)),
        np.empty((count, len(rig.skeleton.rest.morph))),
    )
    for run in key_runs(rig, count):
        yield
        poses = poses_in(run)
        model_from_node = placed(poses, keyed_travel[run])
        yield
        posed = np.zeros(model_from_node.shape)
        posed[:, parts] = model_from_node[:, parts] @ rest_from_model
        fill(keys.parts, run, part_pose_of(tree, posed))
        yield
        rest_from_posed = transforms.invert(posed_parts(tree, keys.parts[run]))[:, skin_rows]
        keys.rest_from_bound[run] = rest_from_posed @ rig.model.skin_matrices(model_from_node)
        keys.morph[run] = poses.morph
    return keys


def skin_parts(rig: Rig) -> Ints:
    """(B,) the part that moves each of the skin's bindings."""
    owners = rig.parts.owners[rig.model.binding_nodes]
    return np.where(owners < 0, rig.parts.root, owners)


def _footfalls(legs: Legs, falls: Sequence[Footfall], times_s: Floats) -> Bools:
    down, duration_s = np.zeros((len(times_s), len(legs.lengths)), bool), times_s[-1]
    for fall in falls:
        lasts_s = (fall.up_s - fall.down_s) % duration_s
        down[:, legs.index_of[fall.foot]] |= (times_s - fall.down_s) % duration_s <= lasts_s
    return down


def _resting(legs: Legs, soles: Floats) -> Bools:
    strays = np.maximum(length(np.ptp(soles, axis=0))[:, 0], soles[0, :, 1] - legs.soles[:, 1])
    return strays < _RESTING * legs.lengths
