"""Puts a clip of one body on another."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from creature_teacher import progress
from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, length, unit
from creature_teacher.model.clips import SampledClip, rest_poses
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation.base import Base
from creature_teacher.motion.evaluation.nodes import node_pose
from creature_teacher.motion.floor.holding import floor_of
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.motion.ik.standing import Standing
from creature_teacher.motion.retarget.body import Body, BodyLimb
from creature_teacher.motion.retarget.facing import facing_turn
from creature_teacher.motion.retarget.keys import frame_times, in_runs, tracks_of
from creature_teacher.motion.retarget.matching import Match
from creature_teacher.motion.retarget.placed import Placed
from creature_teacher.motion.retarget.planting import Planting
from creature_teacher.motion.retarget.strides import Build, Strides, with_level_feet
from creature_teacher.motion.retarget.trunk import TrunkRetarget
from creature_teacher.motion.retarget.turning import TargetTurns
from creature_teacher.motion.stance.natural import natural_pose

_AS_THEY_STAND = ("spine", "leg", "jaw")  # Other limbs are compared as modelled: a folded wing has no shape to go by.
_SPLAYS_RAD = (0.15, 1.0)  # of a slim person's hanging arm, and the most
_CLOSED_RAD = 0.05  # the mean turn of the parts between a clip's first pose and its last


@dataclass(frozen=True, eq=False)
class Retargeting:
    """Both bodies are measured as they stand, so one that was modelled flat or in mid-stride makes no difference."""

    match: Match
    stance: PartPose | None = None  # (N, ...) of the target's limbs that follow nothing; else its natural one

    def __call__(self, clip: SampledClip) -> SampledClip:
        """A clip of the source as one of the target, of the same name and length. Limbs keep their lengths."""
        match = self.match
        if match.same is not None:
            clip = SampledClip(clip.name, clip.duration_s, match.same.carry(clip), loops=clip.loops)
            if match.exact:
                return clip
        (source, target), times_s = self._standing, frame_times(clip.duration_s)
        standing = replace(
            match, source=replace(match.source, rig=source.rig), target=replace(match.target, rig=target.rig)
        )
        placed = Placed.of_clip(source.rig, clip, times_s, posed_from_rest(match.source.rig.parts, source.stance))
        progress.report(0.2)
        pose = _posed(standing, placed, float(times_s[1]), self._splays)
        progress.report(0.75)
        poses = [_nodes(match.target.rig, target.to_rest(pose[run])) for run in in_runs(len(times_s))]
        return SampledClip(clip.name, clip.duration_s, tracks_of(match.target.rig, times_s, poses), loops=clip.loops)

    @cached_property
    def _natural(self) -> tuple[PartPose, PartPose]:
        return natural_pose(self.match.source.rig), natural_pose(self.match.target.rig)

    @cached_property
    def _splays(self) -> dict[BodyLimb, tuple[float, float]]:
        """For each arm that follows an arm: how far out from the body that one and this one hang."""
        match, (theirs, ours) = self.match, self._natural
        arms = [(limb, other) for limb, other in match.pairs.items() if limb.kind == other.kind == "arm"]
        return {limb: (_splay(match.source, other, theirs), _splay(match.target, limb, ours)) for limb, other in arms}

    @cached_property
    def _standing(self) -> tuple[Standing, Standing]:
        match = self.match
        rigs = match.source.rig, match.target.rig
        theirs, ours = (pose.copy() for pose in self._natural)
        for pose, limbs in ((theirs, match.pairs.values()), (ours, match.pairs)):
            _put(pose, PartPose.at_rest(len(pose.shift)), [limb for limb in limbs if limb.kind not in _AS_THEY_STAND])
        if self.stance is not None:
            _put(ours, self.stance, [limb for limb in match.unpaired if limb.kind != "leg"])
        return Standing.of(rigs[0], theirs), Standing.of(rigs[1], ours)


def _splay(body: Body, arm: BodyLimb, natural: PartPose) -> float:
    posed, joints = posed_from_rest(body.rig.parts, natural), body.joints(arm.parts)
    way = unit(transforms.apply(posed[arm.parts[-1]], joints[-1]) - transforms.apply(posed[arm.key], joints[0]))
    out_rad = float(np.arcsin(np.clip(arm.side * way @ body.rig.anatomy.leftward, -1, 1)))
    return _SPLAYS_RAD[0] if body.rig.model.is_sticks else float(np.clip(out_rad, *_SPLAYS_RAD))


def _put(pose: PartPose, other: PartPose, limbs: list[BodyLimb]) -> None:
    parts = [part for limb in limbs for part in (*limb.girdle, *limb.parts)]
    pose.rotation[parts], pose.shift[parts], pose.scale[parts] = (
        other.rotation[parts],
        other.shift[parts],
        other.scale[parts],
    )


def _posed(match: Match, placed: Placed, frame_s: float, splays: dict[BodyLimb, tuple[float, float]]) -> PartPose:
    source, target = match.source, match.target
    planting = _planting(match, placed, frame_s)
    if planting is None:
        turning = TargetTurns.of(source, target, placed.turns)
        turning.follow_spine()
        pose = _with_limbs(match, turning, splays)
        pose.shift[:, target.rig.parts.root] += _drift(source, target, placed, pose)
        return pose
    turns = placed.turns
    if source.rig.model.is_sticks:
        turns = with_level_feet(planting.source, turns, planting.strides.planted)
    turning, trunk = (
        TargetTurns.of(source, target, turns),
        TrunkRetarget.of(source, target, placed, planting.source.lengths.mean()),
    )
    turning.follow_spine()
    planting.pitch(turning, trunk)
    planting.turn_legs(turning, match.legs)
    pose = _with_limbs(match, turning, splays)
    planting.plant(pose, trunk)
    if planting.strides.planted.any():  # A flier on the spot beats its wings below where its floor would be.
        _drape(target.rig, pose)
    return pose


def _with_limbs(match: Match, turning: TargetTurns, splays: dict[BodyLimb, tuple[float, float]]) -> PartPose:
    """Each after the one that it hangs from. Legs that step are left to the planting."""
    order = {part: place for place, part in enumerate(match.target.rig.parts.nodes)}
    for limb, other in sorted(match.pairs.items(), key=lambda pair: order[pair[0].key]):
        if limb.kind != "spine" and (limb, other) not in match.legs:
            turning.follow(limb, other)
        if limb in splays:
            turning.splay(limb, *splays[limb])
    return turning.pose()


def _planting(match: Match, placed: Placed, frame_s: float) -> Planting | None:
    source, target = match.source.rig, match.target.rig
    theirs, ours = legs_of(source), legs_of(target)
    if theirs is None or ours is None or not match.legs:
        return None
    rows = np.array([(ours.index_of[limb.key], theirs.index_of[other.key]) for limb, other in match.legs])
    facing, build = quat.about_y(facing_turn(source, target)), Build.of(source, theirs)
    ends = placed.turns[[0, -1]][:, list(source.parts.nodes)]
    closes = bool(length(quat.to_rotvec(quat.mul(quat.inverse(ends[0]), ends[1]))).mean() < _CLOSED_RAD)
    strides = Strides.of(build, placed, facing, frame_s)
    return Planting(build, Build.of(target, ours), strides, rows[:, 0], rows[:, 1], facing, closes)


def _drape(rig: Rig, pose: PartPose) -> None:
    """A longer tail, neck or arm than the source's is laid along the floor."""
    levels = floor_of(rig).levels(posed_from_rest(rig.parts, PartPose.at_rest(1, len(rig.parts.carriers))))
    for run in in_runs(len(pose.shift)):
        floor_of(rig).settle(pose[run], levels, np.zeros(1), None)


def _drift(source: Body, target: Body, placed: Placed, pose: PartPose) -> Floats:
    """(T, 3) for a body that stands on no legs: the middle of its spine goes as the source's does, to scale."""
    moves = []
    for body, each in ((source, placed), (target, Placed.of_pose(target.rig, pose))):
        tree, parts = body.rig.parts, list(body.spine.parts)
        middles = (tree.anchors + tree.tips)[parts] / 2
        weights = length(tree.tips - tree.anchors)[parts, 0]
        moves.append(np.average(each.points(parts, middles) - middles, axis=1, weights=weights))
    facing = quat.about_y(facing_turn(source.rig, target.rig))
    return quat.rotate(facing, moves[0]) * (target.rig.size / source.rig.size) - moves[1]


def _nodes(rig: Rig, pose: PartPose) -> NodePose:
    frames, skeleton = len(pose.shift), rig.skeleton
    rest = PartPose.at_rest(frames, len(skeleton.parents))
    return node_pose(rig, Base(rest_poses(skeleton, frames), skeleton.model_from_rest_node, rest, at_rest=True), pose)
