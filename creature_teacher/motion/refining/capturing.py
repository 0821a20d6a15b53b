"""Samples of a clip as it plays."""

import numpy as np

from creature_teacher.creature.posing import PartPose, posed_from_rest
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Bools, Floats, length
from creature_teacher.motion.baking import DEFAULT_FPS
from creature_teacher.motion.effects import LOG_SCALE, ROTVEC, SHIFT
from creature_teacher.motion.evaluate import Plan
from creature_teacher.motion.moves import moves_between, moves_of
from creature_teacher.motion.timing import times_at

_FRAME_LIMITS = (24, 600)
_SAME_POSE = 0.005  # radians, or a share of the creature's size


def frames_through(plan: Plan) -> Floats:
    """Even times from the start to just short of the end, where a file's clip that is no loop has yet to jump back."""
    frames = int(np.clip(round(plan.clip.duration_s * DEFAULT_FPS), *_FRAME_LIMITS))
    return np.linspace(0, plan.clip.duration_s * (1 - 1e-9), frames + 1)


def captured(plan: Plan, parts: tuple[int, ...]) -> Floats:
    """The parts' moves from rest at each of `frames_through`."""
    return moves_of(plan.parts_at(frames_through(plan)))[:, list(parts)]


def differ(moves: Floats, others: Floats, size: float) -> Bools:
    """For each pair of moves, whether a viewer could tell them apart."""
    change = moves_between(*np.broadcast_arrays(moves, others))
    seen = length(change[..., ROTVEC]) + length(change[..., SHIFT]) / size + np.abs(change[..., LOG_SCALE])
    return seen[..., 0] > _SAME_POSE


def tips_in(plan: Plan, poses: PartPose) -> Floats:
    """(T, parts, 3): every part's tip, model space."""
    tree, parts = plan.rig.parts, list(plan.rig.parts.nodes)
    return transforms.apply(posed_from_rest(tree, poses)[:, parts], tree.tips[parts])


def movement_at(plan: Plan, times_s: Floats) -> Floats:
    """(T, features): how far each tip is from its mean place, scaled so that a calm clip compares with a wild one.

    The rows have a mean square length of 1, or are zero if nothing moves.
    """
    tips = tips_in(plan, plan.parts_at(times_s)).reshape(len(times_s), -1)
    offsets = tips - tips.mean(0)
    spread = np.sqrt((offsets**2).sum(1).mean())
    return offsets / spread if spread > 1e-6 * plan.rig.size else np.zeros(offsets.shape)


def movement_over(plan: Plan, beats: float, count: int) -> Floats:
    """`movement_at` evenly spaced beats, whatever the clip's warp."""
    return movement_at(plan, times_at(plan.clip, np.arange(count) * (beats / count)))
