"""Poses as rows of moves (..., DELTA_WIDTH), which can be stored, scaled and interpolated."""

from collections.abc import Mapping

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, length, unit
from creature_teacher.maths.interpolation import Method, RotationSpline, Spacing, ValueSpline
from creature_teacher.motion.clips.effects import LOG_SCALE, ROTVEC, SHIFT

_NOT_ROTATION = slice(ROTVEC.stop, None)


def long_rotvecs(q: Floats) -> Floats:
    """Rotation vectors that grow on past a half turn, so that scaling them by a strength makes no jump."""
    return unit(q[..., :3]) * 2 * np.arctan2(length(q[..., :3]), q[..., 3:])


def deltas_of(poses: PartPose) -> Floats:
    """From rest to each of a run of poses: (T, N, DELTA_WIDTH)."""
    first = quat.nearest(poses.rotation[:1], quat.IDENTITY)
    rotations = quat.continuous(np.concatenate([first, poses.rotation[1:]]))
    return np.concatenate([long_rotvecs(rotations), poses.shift, np.log(poses.scale)], axis=-1)


def without_columns(parts: tuple[int, ...], deltas: Floats, gone: frozenset[int]) -> tuple[tuple[int, ...], Floats]:
    """The other parts, and their share of deltas (..., len(parts), DELTA_WIDTH)."""
    left = [column for column, part in enumerate(parts) if part not in gone]
    return tuple(parts[column] for column in left), deltas[..., left, :]


def halved(parts: tuple[int, ...], halves: Mapping[int, int]) -> tuple[int, ...]:
    """With each split bone's far half after it."""
    return tuple(each for part in parts for each in ((part, halves[part]) if part in halves else (part,)))


def with_halves_at_rest(
    parts: tuple[int, ...], deltas: Floats, halves: Mapping[int, int]
) -> tuple[tuple[int, ...], Floats]:
    """The `halved` parts, and deltas (..., len(parts), DELTA_WIDTH) that keep each split bone straight."""
    after = [column + 1 for column, part in enumerate(parts) if part in halves]
    return halved(parts, halves), np.insert(deltas, after, 0.0, axis=-2) if after else deltas


def pose_of(deltas: Floats) -> PartPose:
    return PartPose(quat.from_rotvec(deltas[..., ROTVEC]), deltas[..., SHIFT], np.exp(deltas[..., LOG_SCALE]))


def deltas_between(starts: Floats, stops: Floats) -> Floats:
    """What a turn must add to the one to reach the other, the short way."""
    deltas = stops - starts
    turns = quat.mul(quat.from_rotvec(stops[..., ROTVEC]), quat.from_rotvec(-starts[..., ROTVEC]))
    deltas[..., ROTVEC] = quat.to_rotvec(turns)
    return deltas


def turned(deltas: Floats, changes: Floats) -> Floats:
    """With the changes added as a turn adds them."""
    total = deltas + changes
    total[..., ROTVEC] = long_rotvecs(quat.mul(*(quat.from_rotvec(each[..., ROTVEC]) for each in (changes, deltas))))
    return total


class DeltaSpline:
    """Through key moves (K, P, DELTA_WIDTH)."""

    def __init__(self, spacing: Spacing, deltas: Floats, method: Method) -> None:
        self._rotations = RotationSpline(spacing, quat.from_rotvec(deltas[..., ROTVEC]), method)
        self._others = ValueSpline(spacing, deltas[..., _NOT_ROTATION], method)

    def at(self, phases: Floats) -> Floats:
        return np.concatenate([long_rotvecs(self._rotations.at(phases)), self._others.at(phases)], axis=-1)
