"""Joins stored poses into a clip."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats, length
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.deltas import deltas_between, deltas_of, pose_of
from creature_teacher.motion.evaluation.plan import Plan, plan_of
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.motion.layers.keyed import Key
from creature_teacher.motion.layers.pose_runs import PoseToPose
from creature_teacher.motion.refining.capturing import differ

_STAYS_PUT = 0.005  # of the creature's size


def pose_at(plan: Plan, time_s: float) -> Floats:
    """(N, DELTA_WIDTH): the whole creature, from rest."""
    return deltas_of(plan.parts_at(np.array([time_s])))[0]


def through_poses(rig: Rig, stance_clip: Clip, poses: Floats, empty: Clip, layer_id: int) -> Clip | None:
    """The empty clip with one layer that strikes the poses (K, N, DELTA_WIDTH) evenly; None if they are all alike."""
    if not differ(poses, poses[0], rig.size).any():
        return None
    stance = pose_at(plan_of(rig, stance_clip, stance_clip), 0.0)
    posed = {part for part in rig.parts.nodes if differ(poses[:, part], stance[part], rig.size).any()}
    planted = posed & _standing_legs(rig, np.concatenate([stance[None], poses]))
    planted = planted if planted != posed else set()
    moved = [part for part in rig.parts.nodes if part in posed - planted]
    if not moved:
        return None
    phases = np.linspace(0, 1, len(poses), endpoint=not empty.loops).tolist()
    layer = PoseToPose(
        id=layer_id,
        name="Pose cycle" if empty.loops else "Transition",
        moved=tuple(moved),
        deltas=deltas_between(*np.broadcast_arrays(stance[moved], poses[:, moved])),
        closed=empty.loops,
        keys=tuple(Key(sample, phase) for sample, phase in enumerate(phases)),
    )
    return replace(empty, layers=(layer,), grounded=bool(planted))


def _standing_legs(rig: Rig, poses: Floats) -> set[int]:
    """The parts of legs whose soles never move. Interpolating their joints would let those slide between the poses."""
    legs = legs_of(rig)
    if legs is None:
        return set()
    soles = legs.soles_in(posed_from_rest(rig.parts, pose_of(poses)))
    stays = length(soles - soles[0]).max((0, 2)) < _STAYS_PUT * rig.size
    return {part for leg, stayed in zip(legs.anatomy.legs, stays, strict=True) if stayed for part in leg.parts}
