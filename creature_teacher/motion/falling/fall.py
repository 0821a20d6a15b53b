"""Lets a body, or some of its limbs, go limp, and follows it until it has come to rest."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from creature_teacher import progress
from creature_teacher.anatomy.posing import PartPose, part_pose_of, posed_from_rest, rotations_of
from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import UP, Floats, cross, length, smoothstep
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.falling.ragdoll import Ragdoll
from creature_teacher.motion.falling.solver import STEP_S, Solver, World

FPS = 30
# A file's units say little, so every creature falls as one would whose bounds have this diagonal.
USUAL_SIZE_M = 2.2
_STEPS_A_FRAME = round(1 / FPS / STEP_S)
_LIMP_RAD_S, _TENSE_RAD_S, _SLACKENS_S = 2.6, 16.0, 0.14
_DAMPING_PER_S, _WATER_DRAG_PER_S = 2.0, 2.5
_CALMED_FROM_S, _CALMED_BY_S, _CALMING_PER_S = 0.9, 2.4, 25.0  # Nothing that is limp swings or rocks for ever.
_LONGEST_SETTLING_S, _EASES_OUT_S = 4.0, 0.2
_AT_REST = 0.04  # sizes a second, of the fastest link; the longer it has lain, the more is put down to jitter
_STILL_FRAMES = 4
_PRESSES_IN, _DEEPEST_START = 0.012, 0.1  # of the size
_STEERS_FOR_S, _STEERING_RAD_S, _MOST_STEERING_RAD_S2 = 0.9, 7.0, 70.0


@dataclass(frozen=True, eq=False)
class Fall:
    """How it goes limp. Model space."""

    parts: frozenset[int]  # each with all that rides on it
    push: Floats = field(default_factory=lambda: np.zeros(3))  # units a second, given to its upper side
    size_m: float = USUAL_SIZE_M
    in_water: bool = False
    # A fall can be directed: the trunk is steered to turn by this rotation vector, and the joints are sprung towards
    # this pose (N, ...), no less firmly than `slump_rad_s`.
    turn: Floats | None = None
    steering: float = 1.0  # how firmly
    slump: PartPose | None = None
    slump_rad_s: float = 0.0


def limp_parts(rig: Rig, chosen: frozenset[int]) -> tuple[int, ...]:
    riding = {part for top, *_ in rig.parts.connected(chosen) for part in rig.parts.carried_by(top)}
    return tuple(part for part in rig.parts.nodes if part in riding)


def fallen(rig: Rig, fall: Fall, poses_at: Callable[[Floats], PartPose], moves_for_s: float = 0.0) -> PartPose:
    """Poses at `FPS`, from the moment it goes limp until it is still. `poses_at` gives the motion that it leaves, in
    seconds from that moment: its speed is kept, and what is not limp follows it for `moves_for_s` more."""
    tree, parts = rig.parts, limp_parts(rig, fall.parts)
    whole = tree.root in parts
    moving_frames = 0 if whole else round(moves_for_s * FPS)
    led = posed_from_rest(tree, poses_at(np.arange(-1, moving_frames + 2) / FPS))
    before, start = led[:2]
    ragdoll = Ragdoll.of(rig, start, frozenset(group[0] for group in tree.connected(parts)))
    link_parts = np.array([link.part for link in ragdoll.links])
    # The solver would fire a body that starts deep in the floor out of it.
    highest_floor_y = float(rig.outer_skin.heights(start).min()) + _DEEPEST_START * rig.size
    floor_y = None if fall.in_water else min(rig.floor_y, highest_floor_y)
    solver = Solver(ragdoll, np.isin(link_parts, parts), World(fall.size_m / rig.size, floor_y))
    solver.launch(*_velocities(rig, ragdoll, fall, (start @ transforms.invert(before))[link_parts]))
    if fall.slump is not None:
        solver.draw_towards(_joint_turns(ragdoll, posed_from_rest(tree, fall.slump) @ transforms.invert(start)))
    guides = None if whole else (led[1:] @ transforms.invert(start))[:, link_parts]
    moved = _simulated(rig, ragdoll, fall, solver, guides)
    poses = _eased_out(part_pose_of(tree, moved[:, ragdoll.link_of] @ start))
    if whole and floor_y is not None:  # The solver's contacts give a little, and its links do not bend the skin.
        lowest = rig.outer_skin.heights(posed_from_rest(tree, poses)).min(1)
        poses.shift[:, tree.root, 1] += np.maximum(min(floor_y - _PRESSES_IN * rig.size, lowest[0]) - lowest, 0)
    return poses


def _velocities(rig: Rig, ragdoll: Ragdoll, fall: Fall, last_frame: Floats) -> tuple[Floats, Floats]:
    """Of each link's anchor, and its spin: what it had, and the push."""
    anchors = np.array([link.anchor for link in ragdoll.links])
    velocities = (anchors - transforms.apply(transforms.invert(last_frame), anchors)) * FPS
    spins = quat.to_rotvec(rotations_of(last_frame)) * FPS
    tree, link_parts = rig.parts, [link.part for link in ragdoll.links]
    for top, *_ in tree.connected(limp_parts(rig, fall.parts)):
        rows = np.flatnonzero(np.isin(link_parts, tree.carried_by(top)))
        ends = np.concatenate([ragdoll.links[row].ends for row in rows])
        if top == tree.root:  # It topples about its feet, and slides a little.
            pivot = np.array([ends[:, 0].mean(), ends[:, 1].min(), ends[:, 2].mean()])
            lever, sliding = UP * max(np.ptp(ends[:, 1]), 0.25 * rig.size), fall.push * (0.3, 1.0, 0.3)
        else:
            pivot, sliding = anchors[rows[0]], np.zeros(3)
            lever = (ends - pivot)[length(ends - pivot).argmax()]
        spin = cross(lever, fall.push - sliding) / (lever @ lever)
        velocities[rows] += sliding + cross(spin, anchors[rows] - pivot)
        spins[rows] += spin
    return velocities, spins


def _joint_turns(ragdoll: Ragdoll, moved: Floats) -> Floats:
    turns = rotations_of(moved[[link.part for link in ragdoll.links]])
    return quat.mul(quat.inverse(turns[[link.parent for link in ragdoll.links]]), turns)


def _simulated(rig: Rig, ragdoll: Ragdoll, fall: Fall, solver: Solver, guides: Floats | None) -> Floats:
    """(frames, L, 4, 4)"""
    ends = np.array([link.ends for link in ragdoll.links])
    trunk = [row for row, link in enumerate(ragdoll.links) if row == 0 or link.part in rig.anatomy.spine]
    steered = max(trunk, key=lambda row: ragdoll.links[row].radius)
    led_s = 0.0 if guides is None else (len(guides) - 2) / FPS
    frames, still = [solver.moved()], 0
    while (time_s := (len(frames) - 1) / FPS) < led_s + _LONGEST_SETTLING_S and still < _STILL_FRAMES:
        calming = _CALMING_PER_S * float(
            smoothstep((time_s - led_s - _CALMED_FROM_S) / np.array(_CALMED_BY_S - _CALMED_FROM_S))
        )
        least_rad_s = max(_TENSE_RAD_S * np.exp(-time_s / _SLACKENS_S), fall.slump_rad_s)
        solver.tense(_LIMP_RAD_S, least_rad_s, _DAMPING_PER_S + calming)
        for step in range(_STEPS_A_FRAME):
            if guides is not None:
                share = (len(frames) - 1 + (step + 1) / _STEPS_A_FRAME) / (len(guides) - 1)
                solver.guide(sample_evenly(guides, np.array(share), closed=False))
            if step % 2 == 0:
                steering = _steering(fall, *solver.rotation_and_spin(steered), time_s)
                solver.urge(steering, _WATER_DRAG_PER_S * fall.in_water + 0.3 * calming)
            solver.step()
        if solver.failed:
            raise InputError("its fall could not be worked out. Try a gentler push, or another moment")
        frames.append(solver.moved())
        if led_s > _LONGEST_SETTLING_S:
            progress.report(min(time_s / led_s, 1.0))
        speed = length(transforms.apply((frames[-1] - frames[-2])[:, None], ends)).max() * FPS
        still = (
            still + 1
            if speed < _AT_REST * rig.size * (1 + (max(time_s - led_s, 0) / _CALMED_FROM_S) ** 2) / 2
            and time_s > max(led_s, 3 * _SLACKENS_S)
            else 0
        )
    return np.array(frames)


def _steering(fall: Fall, rotation: Floats, spin: Floats, time_s: float) -> Floats:
    if fall.turn is None or (time_s > _STEERS_FOR_S and not fall.in_water):
        return np.zeros(3)
    rate_rad_s = _STEERING_RAD_S * fall.steering * (0.45 if fall.in_water else 1.0)
    miss = quat.to_rotvec(quat.mul(quat.from_rotvec(fall.turn), quat.inverse(rotation)))
    urge = rate_rad_s**2 * miss - 0.9 * rate_rad_s * spin
    return urge * min(1.0, fall.steering * _MOST_STEERING_RAD_S2 / max(float(np.linalg.norm(urge)), 1e-9))


def _eased_out(poses: PartPose) -> PartPose:
    """With its last frames drawn out until they stop altogether."""
    last, slowed = len(poses.rotation) - 1, round(_EASES_OUT_S * FPS)
    tail = last - slowed / 2 * (1 - np.arange(1, slowed + 1) / slowed) ** 2
    shares: Floats = np.concatenate([np.arange(last - slowed // 2 + 1.0), tail]) / last
    rotation, shift, scale = (
        sample_evenly(channel, shares, closed=False)
        for channel in (quat.continuous(poses.rotation), poses.shift, poses.scale)
    )
    return PartPose(rotation / length(rotation), shift, scale)
