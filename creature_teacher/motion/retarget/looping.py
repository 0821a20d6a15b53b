"""Finds the best cycle in a long take, closes it, and takes out its drift and its heading."""

from dataclasses import dataclass

import numpy as np

from creature_teacher import progress
from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, length, smoothstep
from creature_teacher.model.clips import SampledClip, sample_clip
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation.base import base_of
from creature_teacher.motion.evaluation.nodes import node_pose, with_travel
from creature_teacher.motion.ik.legs import Legs, legs_of
from creature_teacher.motion.retarget.keys import FRAME_RATE_HZ, frame_times, tracks_of
from creature_teacher.motion.retarget.placed import Placed

_SHORTEST_CYCLE_S, _LONGEST_CYCLE_S = 0.3, 5.0
_LOOK_AHEAD_S = 0.15  # speeds count for as much as the distance that they cover in this time
_STILL = 1e-4  # of the creature's size
# What counts against a cycle, beside the gap between its ends as a share of how much it moves.
_EACH_SECOND, _EACH_TURN_RAD, _QUIETNESS = 0.04, 0.3, 0.6
_LEAST_STRIDE = 0.08  # of the creature's size: a cycle that goes less far stays on the spot, and only drifts
_LIFTED = 0.08  # of a leg's length
_LEVEL = np.array([1.0, 0.0, 1.0])


@dataclass(frozen=True)
class LoopSpan:
    start_s: float
    length_s: float


def best_cycle(rig: Rig, clip: SampledClip, around_s: float | None = None) -> LoopSpan | None:
    """The stretch that ends most nearly as it began, among those that move most. None if nothing moves."""
    times_s = frame_times(clip.duration_s)
    placed = Placed.of_clip(rig, clip, times_s)
    headings, poses = _headings(placed.turns[:, rig.parts.root]), _described(rig, placed)
    sums = np.vstack([np.zeros_like(poses[:1]), poses.cumsum(0)])
    squares = np.append(0, (poses**2).sum(1).cumsum())
    found = []  # for each length in frames: the start of each stretch, its gap, how much it moves, and its turn
    longest = min(round(_LONGEST_CYCLE_S * FRAME_RATE_HZ), len(poses) - 1)
    for frames in progress.over(range(round(_SHORTEST_CYCLE_S * FRAME_RATE_HZ), longest + 1)):
        starts = np.arange(len(poses) - frames)
        if around_s is not None:
            starts = starts[(times_s[starts] <= around_s) & (around_s <= times_s[starts + frames])]
        ends = starts + frames
        means = (sums[ends] - sums[starts]) / frames
        spreads = np.sqrt(np.maximum((squares[ends] - squares[starts]) / frames - (means**2).sum(1), 0))
        gaps, turns = length(poses[ends] - poses[starts])[:, 0], np.abs(headings[ends] - headings[starts])
        found.append(np.array([times_s[starts], times_s[ends] - times_s[starts], gaps, spreads, turns]))
    starts_s, lengths_s, gaps, spreads, turns = np.hstack([np.zeros((5, 0)), *found])
    if not spreads.max(initial=0.0) > _STILL:
        return None
    quietness = np.maximum(1 - spreads / np.quantile(spreads[spreads > _STILL], 0.75), 0)
    costs = (
        (gaps + _STILL) / (spreads + 1e-12) + _EACH_SECOND * lengths_s + _EACH_TURN_RAD * turns + _QUIETNESS * quietness
    )
    return LoopSpan(float(starts_s[costs.argmin()]), float(lengths_s[costs.argmin()]))


def closed_cycle(rig: Rig, clip: SampledClip, cycle: LoopSpan) -> SampledClip:
    """It faces forward, and goes straight or stays on the spot. Feet make up the gap while they are in the air."""
    times_s = frame_times(cycle.length_s)
    shares, root = np.linspace(0, 1, len(times_s))[:, None], rig.parts.root
    base = base_of(rig, sample_clip(rig.skeleton, clip, cycle.start_s + times_s))
    pose = base.parts.copy()
    turns, path, travel = _straightened(rig, pose.rotation[:, root], pose.shift[:, root] * _LEVEL)
    pose.rotation[:, root] = quat.mul(turns, pose.rotation[:, root])
    pose.shift[:, root, ::2] = path[:, ::2]
    nodes = _closed(node_pose(rig, base, pose), shares[..., None])
    if (legs := legs_of(rig)) is not None:
        base = base_of(rig, nodes)
        soles = _closed_in_the_air(legs, legs.soles_in(posed_from_rest(rig.parts, pose)))
        nodes = node_pose(rig, base, legs.planted(base.parts, soles))
    tracks = tracks_of(rig, times_s, [with_travel(rig, nodes, shares * travel)])
    return SampledClip(clip.name, cycle.length_s, tracks, loops=True)


def _headings(turns: Floats) -> Floats:
    """(T,) the angle of each turn about +Y, growing on past a whole turn."""
    return np.unwrap(2 * np.arctan2(turns[:, 1], turns[:, 3]))


def _described(rig: Rig, placed: Placed) -> Floats:
    """(T, 6 P): where the parts are and how fast they go, as seen from the creature's place and heading."""
    tree, parts = rig.parts, list(rig.parts.nodes)
    tips = placed.points(parts, tree.tips[parts]) / rig.size
    back = quat.about_y(-_headings(placed.turns[:, tree.root]))[:, None]
    places = tips - placed.points(tree.root, tree.anchors[tree.root]) * _LEVEL / rig.size
    speeds = np.gradient(tips, axis=0) * FRAME_RATE_HZ * _LOOK_AHEAD_S
    weights = length(tree.tips - tree.anchors)[parts]  # or thirty finger bones would outvote two legs
    rows = np.concatenate([quat.rotate(back, places), quat.rotate(back, speeds)], axis=-1)
    return (rows * np.sqrt(weights / weights.sum())).reshape(len(tips), -1)


def _straightened(rig: Rig, turns: Floats, path: Floats) -> tuple[Floats, Floats, Floats]:
    """From the main body's turns and its path over the ground: the turns about +Y (T, 4) that take out its heading,
    its path (T, 3) about the spot, and how far it goes in the cycle."""
    headings, shares = _headings(turns), np.linspace(0, 1, len(turns))
    steady = (headings[-1] - headings[0]) * shares
    back = quat.about_y(-steady - (headings - steady).mean())
    steps = quat.rotate(quat.nlerp(back[:-1], back[1:], 0.5), np.diff(path, axis=0))
    path = np.vstack([np.zeros(3), steps.cumsum(0)])
    travel, path = path[-1], path - shares[:, None] * path[-1]
    if np.linalg.norm(travel) < _LEAST_STRIDE * rig.size:
        return back, path - path.mean(0), np.zeros(3)
    # A walker's hips need not point quite the way it goes. It goes forwards, backwards or sideways.
    off_rad = np.arctan2(travel @ rig.anatomy.leftward, travel @ rig.anatomy.forward)
    square = quat.about_y(np.round(off_rad / (np.pi / 2)) * np.pi / 2 - off_rad)
    return quat.mul(square, back), quat.rotate(square, path - path.mean(0)), quat.rotate(square, travel)


def _closed(poses: NodePose, shares: Floats) -> NodePose:
    """With the gap between the last pose and the first spread over all."""
    gap = quat.to_rotvec(quat.mul(quat.inverse(poses.rotation[-1]), poses.rotation[0]))
    return NodePose(
        poses.translation + shares * (poses.translation[0] - poses.translation[-1]),
        quat.mul(poses.rotation, quat.from_rotvec(shares * gap)),
        poses.scale + shares * (poses.scale[0] - poses.scale[-1]),
        poses.morph + shares[:, 0] * (poses.morph[0] - poses.morph[-1]),
    )


def _closed_in_the_air(legs: Legs, soles: Floats) -> Floats:
    """(T, G, 3). A foot that never lifts makes up its gap evenly."""
    heights = soles[..., 1] - soles[..., 1].min(0)
    lifted = smoothstep((heights[1:] + heights[:-1]) / (2 * _LIFTED * legs.lengths)) + 1e-3
    shares = np.vstack([np.zeros(len(legs.lengths)), lifted.cumsum(0)]) / lifted.sum(0)
    closed = soles + shares[..., None] * (soles[0] - soles[-1])
    closed[..., 1] = np.maximum(closed[..., 1], soles[..., 1].min(0))
    return closed
