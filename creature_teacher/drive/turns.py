"""The turning versions of a straight cycle: the creature's own clip, its gait on a curve, or the cycle bent."""

import math
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.anatomy.rig import Rig
from creature_teacher.drive.motions import BlendInput, Motion, best_match_s
from creature_teacher.maths import quat
from creature_teacher.maths.arcs import along_arc, velocities_at
from creature_teacher.maths.arrays import TINY, UP, Floats, length, unit
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.gaits.gait import MOST_TURN_RAD, Gait
from creature_teacher.motion.gaits.pace import easy_turn_rad, with_default_gait

TURNING_RAD_S = math.radians(150)  # with all the weight on the turn
_MOST_HURRY = 2.0  # how much faster than it was made a turn on the spot may play
_MOST_SIDESTEP = 0.35  # of the length of a step
_LEAN_RAD = 0.2
_BENDS_RAD = {"spine": 0.4, "neck": 0.5, "tail": -0.8}  # a tail points backwards, so it curls the other way


@dataclass(frozen=True, eq=False)
class Turning:
    motion: Motion
    rate: float = 1.0  # with the offset, what keeps it in step with the straight cycle
    offset_s: float = 0.0

    def time_s(self, straight_time_s: float) -> float:
        return straight_time_s * self.rate + self.offset_s


def on_curve(clip: Clip, side: float) -> Clip | None:
    """The clip with its gait on the curve that the controller steers, or None if it has no gait that goes ahead."""
    gait = clip.newest(Gait, playing=True)
    if gait is None or gait.version == 1 or gait.heading_rad or gait.on_spot:
        return None
    turn_rad = min(TURNING_RAD_S * gait.period_beats * clip.beat_s, MOST_TURN_RAD)
    return clip.with_layer(replace(gait, turn_rad=side * turn_rad))


def on_the_spot(rig: Rig, stand: Clip, side: float) -> Clip | None:
    """A default turn, for a creature that stands in its stance; None for one that stands as a file's clip has it."""
    if not rig.anatomy.legs or stand.base is not None:
        return None
    return with_default_gait(rig, Clip(id=-1, name="Turn"), 0, turn_rad=side * easy_turn_rad(rig), on_spot=True)


def own_turn(straight: Motion, clip: Motion, turn_rad_s: float = 0.0) -> Turning:
    """The controller turns the creature, so any turn that is keyed into the clip is taken out. `turn_rad_s` is how
    fast a gait that turns on the spot was made to go round."""
    facing = clip.posed([clip.rig.parts.root])[:, 0, :3, :3] @ clip.anatomy.forward
    yaws = np.unwrap(np.arctan2(facing[:-1, 0], facing[:-1, 2]))
    if abs(yaws[-1] - yaws[0]) > 0.5:
        clip = clip.turned(np.append(yaws[0] - yaws, 0.0))
    clip = replace(clip, lift=np.full(clip.frames + 1, straight.lift[0]), afloat=straight.afloat)
    if not straight.speed:
        return Turning(clip, min(TURNING_RAD_S / abs(turn_rad_s), _MOST_HURRY) if turn_rad_s else 1.0)
    offset_s = best_match_s([BlendInput(straight, 0.0, 1.0, 0.0)], clip)
    return Turning(replace(clip, speed=straight.speed), clip.duration_s / straight.duration_s, offset_s)


def bent_turn(straight: Motion, side: float) -> Turning:
    """`side` is 1 for left and -1 for right. The paths of the feet are bent round the curve."""
    bent, legs = _bent(straight, straight.parts.copy(), side), None if straight.afloat else straight.legs
    return Turning(replace(straight, parts=bent if legs is None else legs.planted(bent, _curved(straight, side))))


def _curved(straight: Motion, side: float) -> Floats:
    """(K, G, 3): the soles, as they must pass under a body that is turning."""
    soles, forward = straight.soles, np.array(straight.anatomy.forward)
    if not straight.speed:
        return soles
    homes, turn_rad_s = soles.mean(0), side * min(TURNING_RAD_S, MOST_TURN_RAD / straight.duration_s)
    ahead_s = (soles - homes) @ forward / straight.speed
    velocities = velocities_at(homes - straight.anatomy.centre, straight.speed * forward, turn_rad_s)
    bend = along_arc(velocities, turn_rad_s, ahead_s) - ahead_s[..., None] * straight.speed * forward
    most = _MOST_SIDESTEP * float(length(np.ptp(soles, axis=0)).mean())
    return soles + unit(bend) * most * np.tanh(length(bend) / max(most, TINY))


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
