"""Samples of a clip as it plays."""

import math

import numpy as np

from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import TINY, Bools, Floats, length
from creature_teacher.motion.clips.deltas import deltas_between, deltas_of, turned
from creature_teacher.motion.clips.effects import LOG_SCALE, ROTVEC, SHIFT
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.motion.evaluation.plan import Plan

_FEWEST_FRAMES = 24
_LONGEST_LEAD_IN_S = 0.07
_ROUGHEST_SEAM = 1.5  # against the largest step between frames
_SAME_POSE = 0.005  # radians, or a share of the creature's size


def frames_through(plan: Plan) -> Floats:
    """Even times from the start to just short of the end, where a file's clip that is no loop has yet to jump back."""
    frames = max(round(plan.clip.duration_s * DEFAULT_FPS), 1)
    frames *= math.ceil(_FEWEST_FRAMES / frames)
    return np.linspace(0, plan.clip.duration_s * (1 - 1e-9), frames + 1)


def captured(plan: Plan, parts: tuple[int, ...]) -> Floats:
    """The parts' moves from rest at each of `frames_through`."""
    sampling = plan.sampling(frames_through(plan), lambda pose: pose.rows()[:, parts], PartPose.of_rows)
    return deltas_of(sampling.result(plan.rig))


def as_loop(plan: Plan, deltas: Floats) -> Floats | None:
    """Captured moves that end where they begin, or None if the clip is no loop.

    A file's loop is often keyed from frame 1, leaving the frame before that to go from its last pose to its first.
    """
    size = plan.rig.size
    if not differ(deltas[0], deltas[-1], size).any():
        return deltas
    steps = _apart(deltas[:-1], deltas[1:], size).max(1)
    held = int((steps > _SAME_POSE / 100).argmax())
    is_brief = held * plan.clip.duration_s / len(steps) <= _LONGEST_LEAD_IN_S
    if not is_brief or _apart(deltas[0], deltas[-1], size).max() > _ROUGHEST_SEAM * held * steps.max():
        return None
    back = np.maximum(1 - np.arange(len(deltas)) / held, 0)[:, None, None] * deltas_between(deltas[0], deltas[-1])
    return turned(deltas, back)


def differ(deltas: Floats, others: Floats, size: float) -> Bools:
    """For each pair of moves, whether a viewer could tell them apart."""
    return _apart(deltas, others, size) > _SAME_POSE


def _apart(deltas: Floats, others: Floats, size: float) -> Floats:
    change = deltas_between(*np.broadcast_arrays(deltas, others))
    return (length(change[..., ROTVEC]) + length(change[..., SHIFT]) / size + np.abs(change[..., LOG_SCALE]))[..., 0]


def tips_at(plan: Plan, times_s: Floats, parts: tuple[int, ...] = ()) -> Floats:
    """(T, parts, 3): these parts' tips, or every part's, model space."""
    tree, chosen = plan.rig.parts, np.array(parts or plan.rig.parts.nodes)
    return plan.sampling(
        times_s,
        lambda pose: transforms.apply(posed_from_rest(tree, pose, chosen), tree.tips[chosen]),
        lambda tips: tips,
    ).result(plan.rig)


def movement_at(plan: Plan, times_s: Floats, parts: tuple[int, ...] = ()) -> Floats:
    """(T, features): how far each tip is from its mean place, scaled so that a calm clip compares with a wild one.

    The rows have a mean square length of 1, or are zero if nothing moves. Both means are taken along the path, not over
    time, so that timing does not change them.
    """
    tips = tips_at(plan, times_s, parts).reshape(len(times_s), -1)
    weights = length(np.array(np.gradient(tips, axis=0)))[:, 0] + TINY
    offsets = tips - np.average(tips, 0, weights)
    spread = np.sqrt(np.average((offsets**2).sum(1), 0, weights))
    return offsets / spread if spread > 1e-6 * plan.rig.size else np.zeros(offsets.shape)
