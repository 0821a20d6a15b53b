"""Euler angles for the formats that store rotations so."""

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats

_LOCKED = 1e-5  # the cosine of the middle angle, below which the first angle is noise


def unwrapped_angles(rotations: Floats, order: str) -> Floats:
    """From keys (T, ..., 4) to (T, ..., 3) radians. For the order "zxy" they are the angles of Rz Rx Ry, in that order.

    Of all angles that give the same rotations, each key has those nearest the key before, so in-betweens do not spin.
    """
    angles = _angles(quat.to_matrix(rotations), order)
    twins = np.pi + angles * [1, -1, 1]
    swaps = _distance(twins[1:], angles[:-1]) < _distance(angles[1:], angles[:-1])
    angles[1:] = np.where(swaps.cumsum(0) % 2, twins[1:], angles[1:])
    return np.unwrap(angles, axis=0)


def _angles(m: Floats, order: str) -> Floats:
    """The last is found from the first, so the rotation is right in gimbal lock, where the first stays as it was."""
    i, j, k = map("xyz".index, order)
    sign = 1 if (j - i) % 3 == 1 else -1
    cosine = np.hypot(m[..., j, k], m[..., k, k])
    free = cosine > _LOCKED
    keys = np.arange(len(m)).reshape(-1, *[1] * (free.ndim - 1))
    first = np.where(free, np.arctan2(-sign * m[..., j, k], m[..., k, k]), 0.0)
    first = np.take_along_axis(first, np.maximum.accumulate(keys * free, axis=0), 0)
    row = np.cos(first)[..., None] * m[..., j, :] + sign * np.sin(first)[..., None] * m[..., k, :]
    return np.stack([first, np.arctan2(sign * m[..., i, k], cosine), np.arctan2(sign * row[..., i], row[..., j])], -1)


def _distance(a: Floats, b: Floats) -> Floats:
    return np.abs((a - b + np.pi) % (2 * np.pi) - np.pi).sum(-1, keepdims=True)
