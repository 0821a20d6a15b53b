"""Poses as rows of moves (..., MOVE_WIDTH), which can be stored, scaled and interpolated."""

import numpy as np

from creature_teacher.creature.posing import PartPose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, length, unit
from creature_teacher.maths.interpolation import Method, RotationSpline, Spacing, ValueSpline
from creature_teacher.motion.effects import LOG_SCALE, ROTVEC, SHIFT

_NOT_ROTATION = slice(ROTVEC.stop, None)


def long_rotvecs(q: Floats) -> Floats:
    """Rotation vectors that grow on past a half turn, so that scaling them by a strength makes no jump."""
    return unit(q[..., :3]) * 2 * np.arctan2(length(q[..., :3]), q[..., 3:])


def moves_of(poses: PartPose) -> Floats:
    """From rest to each of a run of poses: (T, N, MOVE_WIDTH)."""
    first = quat.nearest(poses.rotation[:1], quat.IDENTITY)
    rotations = quat.continuous(np.concatenate([first, poses.rotation[1:]]))
    return np.concatenate([long_rotvecs(rotations), poses.shift, np.log(poses.scale)], axis=-1)


def pose_of(moves: Floats) -> PartPose:
    return PartPose(quat.from_rotvec(moves[..., ROTVEC]), moves[..., SHIFT], np.exp(moves[..., LOG_SCALE]))


def moves_between(starts: Floats, stops: Floats) -> Floats:
    """What a turn must add to the one to reach the other, the short way."""
    moves = stops - starts
    turns = quat.mul(quat.from_rotvec(stops[..., ROTVEC]), quat.from_rotvec(-starts[..., ROTVEC]))
    moves[..., ROTVEC] = quat.to_rotvec(turns)
    return moves


def turned(moves: Floats, changes: Floats) -> Floats:
    """With the changes added as a turn adds them."""
    total = moves + changes
    total[..., ROTVEC] = long_rotvecs(quat.mul(*(quat.from_rotvec(each[..., ROTVEC]) for each in (changes, moves))))
    return total


class MoveSpline:
    """Through key moves (K, P, MOVE_WIDTH)."""

    def __init__(self, spacing: Spacing, moves: Floats, method: Method) -> None:
        self._rotations = RotationSpline(spacing, quat.from_rotvec(moves[..., ROTVEC]), method)
        self._others = ValueSpline(spacing, moves[..., _NOT_ROTATION], method)

    def at(self, phases: Floats) -> Floats:
        return np.concatenate([long_rotvecs(self._rotations.at(phases)), self._others.at(phases)], axis=-1)
