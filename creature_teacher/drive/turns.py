"""The turning versions of a straight cycle: the creature's own clip, or the cycle bent and leant."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.drive.motions import BlendInput, Motion, best_match_s
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Floats

_LEAN_RAD = 0.2
_BENDS_RAD = {"spine": 0.4, "neck": 0.5, "tail": -0.8}  # a tail points backwards, so it curls the other way


@dataclass(frozen=True, eq=False)
class Turning:
    motion: Motion
    rate: float = 1.0  # with the offset, what keeps it in step with the straight cycle
    offset_s: float = 0.0

    def time_s(self, straight_time_s: float) -> float:
        return straight_time_s * self.rate + self.offset_s


def own_turn(straight: Motion, clip: Motion) -> Turning:
    """The controller turns the creature, so any turn that is keyed into the clip is taken out."""
    facing = clip.posed([clip.rig.parts.root])[:, 0, :3, :3] @ clip.anatomy.forward
    yaws = np.unwrap(np.arctan2(facing[:-1, 0], facing[:-1, 2]))
    if abs(yaws[-1] - yaws[0]) > 0.5:
        clip = clip.turned(np.append(yaws[0] - yaws, 0.0))
    clip = replace(clip, lift=np.full(clip.frames + 1, straight.lift[0]), afloat=straight.afloat)
    if not straight.speed:
        return Turning(clip)
    offset_s = best_match_s([BlendInput(straight, 0.0, 1.0, 0.0)], clip)
    return Turning(replace(clip, speed=straight.speed), clip.duration_s / straight.duration_s, offset_s)


def bent_turn(straight: Motion, side: float) -> Turning:
    """`side` is 1 for left and -1 for right. The feet stay on their paths."""
    bent, legs = _bent(straight, straight.parts.copy(), side), None if straight.afloat else straight.legs
    return Turning(replace(straight, parts=bent if legs is None else legs.planted(bent, straight.soles)))


def _bent(straight: Motion, parts: PartPose, side: float) -> PartPose:
    anatomy, tree = straight.anatomy, straight.rig.parts
    for chain in anatomy.chains:
        bent = [part for part in chain.parts if part != tree.root]
        if chain.kind in _BENDS_RAD and bent:
            _turn(parts, bent, UP * side * _BENDS_RAD[chain.kind] / len(bent))
    if straight.speed and not straight.afloat:
        lean = -side * _LEAN_RAD * np.array(anatomy.forward)
        _turn(parts, [tree.root], lean)
        above_ground = UP * (tree.anchors[tree.root, 1] - anatomy.ground_y)
        parts.shift[:, tree.root] += quat.rotate(quat.from_rotvec(lean), above_ground) - above_ground
    return parts


def _turn(pose: PartPose, parts: list[int], rotvec: Floats) -> None:
    pose.rotation[:, parts] = quat.mul(quat.from_rotvec(rotvec), pose.rotation[:, parts])
