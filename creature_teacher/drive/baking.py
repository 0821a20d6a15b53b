"""From a clip to a motion. As in playback, an untouched clip of the file's plays from its own samplers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.posing import part_pose_of, posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.drive.motions import FPS, Motion, yaw_of
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Bools, Floats, Ints, length
from creature_teacher.model.clips import sample_clip
from creature_teacher.motion.clips.timing import marker_times
from creature_teacher.motion.evaluation.baking import bake, frames_in
from creature_teacher.motion.evaluation.nodes import with_travel
from creature_teacher.motion.evaluation.plan import Footfall, Plan
from creature_teacher.motion.ik.legs import Legs

_RESTING = 0.12  # of a leg's length: a foot that stays this near one place on the floor is standing on it


def motion_of(plan: Plan) -> Motion:
    rig, clip, frames = plan.rig, plan.clip, frames_in(plan.clip, FPS)
    shares, travel = np.arange(frames + 1) / frames, plan.travel_at(np.array([clip.duration_s]))[0]
    if clip.untouched and clip.played_base is not None:
        played = shares % 1 if clip.loops else shares
        poses = sample_clip(rig.skeleton, clip.played_base, played * clip.played_base.duration_s)
        poses = with_travel(rig, poses, -np.outer(played, travel * bool(plan.travel.keyed)))
    else:
        poses = bake(plan, FPS).poses
    model_from_node = rig.skeleton.model_from_node(poses)
    parts = part_pose_of(rig.parts, model_from_node @ transforms.invert(rig.skeleton.model_from_rest_node))
    rest_from_posed = transforms.invert(posed_from_rest(rig.parts, parts, skin_parts(rig)))
    rest_from_bound = rest_from_posed @ rig.model.skin_matrices(model_from_node)
    motion = Motion(rig, parts, rest_from_bound, poses.morph, np.zeros((frames + 1, 0)), np.zeros(frames + 1))
    if legs := motion.legs:
        resting = _resting(legs, motion.soles) & (not (travel.any() or plan.travel.turn_rad))
        down = _footfalls(legs, plan.footfalls(), shares * clip.duration_s) | resting
        motion = replace(motion, down=down.astype(float))
    markers = tuple((name, round(at_s / clip.duration_s * frames)) for name, at_s in marker_times(clip))
    speed = plan.ground_speed * clip.duration_s / motion.duration_s
    course_rad = yaw_of(plan.velocity) - yaw_of(plan.anatomy.forward)
    return replace(motion, speed=speed, course_rad=course_rad, markers=markers)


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
