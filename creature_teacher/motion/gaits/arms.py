"""A biped's arms in a gait. Each swings against the leg on its side, clear of the body and the floor."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.limbs import held_by, past_collar_bone
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, UP, Floats, cross, length, unit
from creature_teacher.motion.gaits.cycle import Cycle, Turns
from creature_teacher.motion.gaits.trunk import Trunk

# The swings that are tried, the freest first: how far the arm is held out, in radians, and a gain on its movement.
_OUT_RAD, _FREEDOM = np.array([(out, free) for free in (1, 0.6, 0.3) for out in (0, 0.12, 0.26, 0.45)]).T
_COSTS = 0.2 * _OUT_RAD + 0.06 * (1 - _FREEDOM)  # in lengths of the arm: how deep a touch each is worth avoiding
_TRIED = slice(None, None, 12)  # the phases at which they are tried
_MOST_OBSTACLES = 5
_OUTWARDS = unit(np.array([*np.eye(3), *-np.eye(3), (1, 1, 1), (1, -1, 1), (-1, 1, 1), (-1, -1, 1)]))


def swinging_arms(cycle: Cycle, trunk: Trunk) -> Turns:
    turns: Turns = {}
    if cycle.legs.biped and cycle.gains.arms:
        for arm in _arms_of(cycle.rig):
            if trunk.turns.keys().isdisjoint(arm.parts):
                swing = _swing(cycle, arm, _freest_clear(cycle, trunk, arm), slice(None))[:, 0]
                turns |= zip(arm.parts, quat.mul(trunk.turn_of(arm.parts[0]), swing), strict=True)
    return turns


@dataclass(frozen=True, eq=False)
class _Arm:
    """As it stands."""

    parts: tuple[int, ...]  # its upper arm, forearm and hand, as far as it has them
    joints: Floats  # where each of those starts, and the last one ends
    side: float  # 1 for the left
    holds: bool
    points: Floats  # (n, 3) the outermost skin of its last part and all that carries, and points on the way out to it
    obstacles: Floats  # (B, 2, 3) the bounds of the largest parts of the body


@derived
def _arms_of(rig: Rig) -> list[_Arm]:
    tree, anatomy, arms = rig.parts, rig.anatomy, []
    limbs = [arm[0] for arm in anatomy.arms] + [part for leg in anatomy.legs for part in leg.parts[1:2]]
    boxes = rig.skin.boxes[sorted(tree.members.difference(*map(tree.carried_by, limbs)))]
    volumes = np.ptp(boxes, axis=1).prod(1)
    obstacles = boxes[np.argsort(-volumes)[: min(_MOST_OBSTACLES, int((volumes > 0).sum()))]]
    for chain in anatomy.arms:
        parts = past_collar_bone(tree, anatomy, chain)
        if len(parts) > 3:  # Twist bones divide it, so the elbow is the joint nearest halfway to the hand.
            anchors = tree.anchors[list(parts)]
            parts = (
                parts[0],
                parts[1 + int(length(anchors[1:-1] - (anchors[0] + anchors[-1]) / 2).argmin())],
                parts[-1],
            )
        joints = np.vstack([tree.anchors[list(parts)], tree.tips[parts[-1]]])
        skin = np.vstack([joints[-1], *map(rig.skin.held_by, tree.carried_by(parts[-1]))])
        ends = skin[np.unique((skin @ _OUTWARDS.T).argmax(0))]
        points = np.vstack([joints[-2] + share * (ends - joints[-2]) for share in (1, 0.6)])
        side = 1.0 if (joints[1] - anatomy.centre) @ anatomy.leftward > 0 else -1.0
        arms.append(_Arm(parts, joints, side, bool(held_by(rig, chain)), points, obstacles))
    return arms


def _swing(cycle: Cycle, arm: _Arm, tried: slice, phases: slice) -> Floats:
    """(parts, swings, K, 4) against the chest."""
    out_rad, freedom = _OUT_RAD[tried, None, None], _FREEDOM[tried, None] * (0.7 if arm.holds else 1)
    flight, raising = cycle.flight * min(cycle.vigour, 1), min(cycle.gains.arms, 1) * freedom
    size = cycle.gains.arms * min(cycle.vigour, 1.2) * freedom
    ahead, later = (_ahead(cycle, arm, delay)[phases] for delay in (0.02 - 0.04 * flight, 0.08 - 0.06 * flight))
    swing = size * (0.28 + 0.45 * flight) * ahead - (0.06 + 0.2 * flight) * raising
    bones = unit(np.diff(arm.joints, axis=0))
    out = quat.from_rotvec(arm.side * (0.08 * flight * (not arm.holds) + out_rad) * cycle.forward)
    upper = quat.mul(quat.from_rotvec(swing[..., None] * _forwards_about(cycle, bones[0])), out)
    if len(arm.parts) == 1:
        return upper[None]
    bent = float(np.arcsin(np.clip(bones[1] @ cycle.forward, 0, 1)))
    bend = max(0.2 + 1.25 * flight - bent, 0) * raising + size * (0.14 + 0.14 * flight) * (
        later + max(1 - flight - 2 * bent, 0)
    )
    # A hand trails its forearm a little. One that holds something keeps it steady instead.
    wrist = -0.3 * (bend + swing) if arm.holds else 0.35 * size * (later - ahead)
    inward = quat.from_rotvec(-0.2 * arm.side * flight * (not arm.holds) * (out_rad == 0) * UP)
    lower = quat.from_rotvec(np.array([bend, bend + wrist])[..., None] * _forwards_about(cycle, bones[1]))
    return np.array([upper, *quat.mul(upper, quat.mul(inward, lower))])[: len(arm.parts)]


def _forwards_about(cycle: Cycle, bone: Floats) -> Floats:
    """The axis about which a bone swings forwards: across the body if it hangs, and upright if it sticks out."""
    sticks_out = float(bone @ cycle.leftward) ** 6
    return unit(sticks_out * cross(bone, cycle.forward) - (1 - sticks_out) * cycle.leftward)


def _ahead(cycle: Cycle, arm: _Arm, delay: float) -> Floats:
    """(K,): with the other side's leg, or in a hop with both."""
    ahead = cycle.ahead(delay)
    return -arm.side * cycle.left_minus_right(ahead, cycle.rear) + 0.6 * ahead.mean(1)


def _freest_clear(cycle: Cycle, trunk: Trunk, arm: _Arm) -> slice:
    if not _depths(cycle, trunk, arm, slice(0, 1))[0]:
        return slice(0, 1)
    best = int((_depths(cycle, trunk, arm, slice(None)) + _COSTS).argmin())
    return slice(best, best + 1)


def _depths(cycle: Cycle, trunk: Trunk, arm: _Arm, tried: slice) -> Floats:
    """In lengths of the arm: how much deeper each swing goes into the body or the floor than the arm stands."""
    turns, bones = quat.to_matrix(_swing(cycle, arm, tried, _TRIED)), np.diff(arm.joints, axis=0)
    wrists = arm.joints[0] + (turns[:-1] @ bones[:-1, None, None, :, None])[..., 0].sum(0)
    points = wrists[..., None, :] + (arm.points - arm.joints[-2]) @ turns[-1].swapaxes(-1, -2)
    inside = _inside(points, arm.obstacles) - _inside(arm.points, arm.obstacles)
    upward = trunk.matrices_of(arm.parts[0])[_TRIED, 1]
    heights = (points @ upward[:, :3, None])[..., 0] + upward[:, 3:]
    floor_y = min(float(cycle.legs.soles[:, 1].min()), float(arm.points[:, 1].min()))
    return np.maximum(inside, 2 * (floor_y - heights)).max((1, 2)).clip(0) / max(float(length(bones).sum()), TINY)


def _inside(points: Floats, boxes: Floats) -> Floats:
    """How deep each point is in any of the boxes, taken with rounded corners as bodies have."""
    halves = np.ptp(boxes, axis=1) / 2
    shares = np.abs(points[..., None, :] - boxes.mean(1)) / halves
    return ((1 - np.cbrt((shares * shares * shares) @ np.ones(3))) * halves.min(1)).max(-1, initial=0)
