"""Arms that hang beside the body, and hands that are relaxed or closed on what they hold."""

import numpy as np

from creature_teacher.anatomy.limbs import held_by, past_collar_bone
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Floats, cross, length, unit
from creature_teacher.motion.stance.figure import PosedBody, first_clear
from creature_teacher.motion.stance.hull import Hull

_HELD_OUT = 0.5  # sine: an upper arm that points more sideways than this was laid out for rigging
_SWUNG = 0.5  # sines, added: one this far ahead of its twin was saved in mid-stride
_UPRIGHT = 0.4  # of an arm's length: shoulders this far above the hips are on an upright trunk
_SPLAYS_RAD = np.radians(np.arange(9, 70, 4))
_ELBOW_BACK_RAD, _FOREARM_AHEAD_RAD, _CARRYING_AHEAD_RAD = np.radians([5, 15, 20])
_SHOULDER_DROP_RAD = np.radians(7)
_ARMPIT = 0.4  # of the arm's length: skin nearer the shoulder always meets the body
_GAP = 0.01  # of the arm's length, between it and the body
_TOUCHING_SHARE = 0.9  # of its skin must be outside: a thumb may brush the thigh
_FLOOR_GAP = 0.15
_BODY_VERTICES = 3000

_FINGER_CURL_RAD, _GRIP_CURL_RAD, _THUMB_CURL_RAD = np.radians([18, 50, 7])  # at each joint
_STRAIGHT_FINGER = 0.95  # chord over length
_THUMB_ASTRAY = 0.87  # cosine with the other fingers
_THUMB_IN = 0.35  # of the way to lying beside them
_PALM_BONE = 0.4  # of a finger's length: a first bone that starts this near the wrist is in the palm


def with_arms_down(figure: PosedBody) -> PosedBody:
    rig, anatomy = figure.rig, figure.rig.anatomy
    limbs = {part for limb in (*anatomy.arms, *anatomy.wings, *anatomy.tails) for part in rig.parts.carried_by(limb[0])}
    points = figure.points(figure.vertices(rig.parts.members - limbs, _BODY_VERTICES))
    if not anatomy.arms or len(points) < 2:
        return figure
    hull = Hull.around(points, UP, figure.leftward)
    splays_rad: dict[int, float] = {}
    arms = {chain: past_collar_bone(rig.parts, anatomy, chain) for chain in anatomy.arms}
    arms = {chain: arm for chain, arm in arms.items() if _is_held_out(figure, arm)}
    for chain, arm in arms.items():
        if arm != chain:
            figure = figure.bent(chain[:1], cross(UP, figure.outward(arm[0])) * _SHOULDER_DROP_RAD)
        splays_rad[chain[0]] = _least_splay_rad(figure, arm, hull)
    for chain, arm in arms.items():
        twin_rad = splays_rad.get(anatomy.opposite(chain[0]), 0.0)
        figure = _hanging(figure, arm, max(splays_rad[chain[0]], twin_rad))
    return figure


def _joints(figure: PosedBody, arm: tuple[int, ...]) -> Floats:
    """Shoulder, elbow and wrist; for an arm of one piece, its two ends."""
    joints = figure.joints(arm)
    if len(arm) == 1:
        points = figure.skin_on(arm[0])
        if len(points) < 3:
            return joints
        # Its pivot may be at a corner, so its line is from the middle of its inner end to that of its outer.
        out = points @ figure.outward(arm[0])
        points = points - np.outer(points @ figure.forward, figure.forward)
        ends = [(half.min(0) + half.max(0)) / 2 for half in (points[out <= out.mean()], points[out >= out.mean()])]
        return np.array([joints[0], joints[0] + unit(ends[1] - ends[0]) * np.ptp(out)])
    # Twist bones may divide the upper arm, so the elbow is the joint nearest halfway to the hand.
    wrist = max(len(arm) - 1, 2)
    elbow = 1 + int(length(joints[1:wrist] - (joints[0] + joints[wrist]) / 2).argmin())
    return joints[[0, elbow, wrist]]


def _is_held_out(figure: PosedBody, arm: tuple[int, ...]) -> bool:
    """A crab's claws are held out too, but from a level body."""
    joints, legs = _joints(figure, arm), figure.rig.anatomy.legs
    rise = joints[0, 1] - max((figure.anchors[leg.parts[0], 1] for leg in legs), default=-np.inf)
    is_upright = len(legs) <= 2 or rise > _UPRIGHT * length(joints[-1] - joints[0])[0]
    run, twin = unit(joints[1] - joints[0]), tuple(map(figure.rig.anatomy.opposite, arm))
    twin_run = unit(np.diff(_joints(figure, twin)[:2], axis=0)[0])
    is_swung = abs((run - twin_run) @ figure.forward) > _SWUNG
    return bool(is_upright and (is_swung or run @ figure.outward(arm[0]) > _HELD_OUT))


def _hanging(figure: PosedBody, arm: tuple[int, ...], splay_rad: float) -> PosedBody:
    outward, joints = figure.outward(arm[0]), _joints(figure, arm)
    down = np.sin(splay_rad) * outward - np.cos(splay_rad) * UP
    if len(arm) == 1:
        return figure.turned(arm[0], quat.between(joints[1] - joints[0], down))
    carries = bool(held_by(figure.rig, arm))
    forearm = arm[int(length(figure.anchors[list(arm)] - joints[1]).argmin())]
    lowered = figure.aimed(arm[0], joints[1], down - np.tan(_ELBOW_BACK_RAD) * figure.forward)
    ahead = unit(down + np.tan(_CARRYING_AHEAD_RAD if carries else _FOREARM_AHEAD_RAD) * figure.forward)
    lowered = lowered.aimed(forearm, _joints(lowered, arm)[2], ahead)
    if not carries:
        return lowered
    # The forearm rolls until its back faces out, so that a sword points ahead and not across the face.
    back = lowered.posed[forearm, :3, :3] @ (UP + outward)
    return lowered.turned(forearm, quat.between(back - (back @ ahead) * ahead, outward - (outward @ ahead) * ahead))


def _least_splay_rad(figure: PosedBody, arm: tuple[int, ...], hull: Hull) -> float:
    """How near the body the arm goes without touching it or the floor."""
    rig, joints = figure.rig, _joints(figure, arm)
    span = float(length(np.diff(joints, axis=0)).sum())
    props = {part for prop in held_by(rig, arm) for part in rig.parts.carried_by(prop)}
    vertices = figure.vertices(set(rig.parts.carried_by(arm[0])) - props)
    vertices = vertices[length(figure.points(vertices) - joints[0])[:, 0] > _ARMPIT * span]
    all_vertices = figure.vertices(rig.parts.carried_by(arm[0]))

    def overlap(splay_rad: float) -> float:
        tried = _hanging(figure, arm, splay_rad)
        depths = hull.depths(tried.points(vertices))
        in_body = np.quantile(depths, _TOUCHING_SHARE) + _GAP * span if len(depths) else 0.0
        lowest = tried.points(all_vertices)[:, 1].min(initial=np.inf)
        return float(max(in_body, rig.floor_y + _FLOOR_GAP * span - lowest))

    now_rad = max(np.arccos(-unit(joints[1] - joints[0])[1]), _SPLAYS_RAD[1])
    return first_clear(_SPLAYS_RAD[now_rad > _SPLAYS_RAD].tolist(), overlap)


def with_hands_relaxed(figure: PosedBody) -> PosedBody:
    """Worked out at rest, where flat hands have their palms down or in."""
    rig, pose = figure.rig, figure.pose.copy()
    rest = PosedBody.at_rest(rig)
    for arm in rig.anatomy.arms:
        props, hand = held_by(rig, arm), arm[-1]
        fingers = [rig.measures.longest_way(child) for child in rig.parts.children[hand] if child not in props]
        if not fingers:
            continue
        runs = np.array([rest.tips[finger[-1]] - rest.anchors[finger[0]] for finger in fingers])
        along = unit(runs.sum(0))
        palm = np.linalg.eigh(np.cov(np.vstack([rest.skin_on(hand), rest.joints(fingers[0])]).T))[1][:, 0]
        palm *= 1 if palm @ (UP + rest.outward(arm[0]) + rest.forward / 4) < 0 else -1
        for finger, run in zip(fingers, runs, strict=True):
            if length(run)[0] < _STRAIGHT_FINGER * length(np.diff(rest.joints(finger), axis=0)).sum():
                continue
            is_thumb = len(fingers) > 1 and unit(run) @ along < _THUMB_ASTRAY
            curl_rad = _THUMB_CURL_RAD if is_thumb else _GRIP_CURL_RAD if props else _FINGER_CURL_RAD
            in_palm = len(finger) > 3 and rig.measures.steps[finger[0]] < _PALM_BONE * length(run)[0]
            joints, curl = finger[1:] if in_palm else finger, quat.from_rotvec(unit(cross(run, palm)) * curl_rad)
            pose.rotation[joints] = quat.mul(curl, pose.rotation[joints])
            if is_thumb:
                pose.rotation[finger[0]] = quat.slerp(pose.rotation[finger[0]], quat.between(run, along), _THUMB_IN)
    return PosedBody(rig, pose)
