"""A hand as Valve's driver documentation describes its skeleton: 31 bones against a root that lies well ahead of the
wrist, the fingers along -Z and the palm facing inward. The proportions and angles are this file's own."""

from functools import cache

import numpy as np

WRIST_M = np.array([0.034, 0.0365, 0.165])  # of the right hand
FOREFINGER_TIP = 10
_KNUCKLES_M = np.array([(0, 0.025, -0.088), (0, 0.003, -0.092), (-0.003, -0.017, -0.086), (-0.008, -0.035, -0.077)])
_PHALANGES_M = np.array([(0.043, 0.027, 0.022), (0.047, 0.03, 0.023), (0.044, 0.028, 0.022), (0.034, 0.021, 0.02)])
_SPREAD = (0.1, 0.0, -0.1, -0.22)
_STRAIGHT, _PINCHING, _CURLED = np.radians([(8, 8, 5), (35, 35, 20), (85, 100, 60)])
_THUMB_ROOT_M, _THUMB_OUT_M, _THUMB_ON_FIST_M = np.array(
    [(-0.015, 0.02, -0.02), (-0.045, 0.085, -0.095), (-0.04, 0.02, -0.085)]
)
_PADS_M = np.array([0, 0.004, 0.009])  # between the bones' tips when the skin touches


def _finger(index, bends):
    angles = np.cumsum(bends)
    steps = np.column_stack([-np.sin(angles), _SPREAD[index] * np.cos(angles), -np.cos(angles)])
    knuckle = _KNUCKLES_M[index]
    return np.vstack([0.2 * knuckle, knuckle, knuckle + (steps * _PHALANGES_M[index][:, None]).cumsum(axis=0)])


@cache
def bones_m(side, pinch=0.0, fist=0.0, others=0.0):
    """(31, 3) in model space. `others` curls all fingers but the first, as for pointing."""
    first = _STRAIGHT + pinch * (_PINCHING - _STRAIGHT) + fist * (_CURLED - _STRAIGHT)
    rest = _STRAIGHT + max(fist, others) * (_CURLED - _STRAIGHT)
    fingers = [_finger(index, rest if index else first) for index in range(4)]
    tip = (
        _THUMB_OUT_M
        + pinch * (_finger(0, _PINCHING)[-1] + _PADS_M - _THUMB_OUT_M)
        + fist * (_THUMB_ON_FIST_M - _THUMB_OUT_M)
    )
    thumb = _THUMB_ROOT_M + np.outer([0, 0.42, 0.74, 1], tip - _THUMB_ROOT_M) + np.outer([0, 1, 1, 0], (0, 0.01, 0.004))
    helpers = [digit[-2] for digit in (thumb, *fingers)]
    bones = np.vstack([np.zeros(3), np.vstack([np.zeros(3), thumb, *fingers, helpers]) + WRIST_M])
    return bones * (1 if side == "right" else -1, 1, 1)


def pinch_point_m(side):
    """Where thumb and forefinger meet."""
    return bones_m(side, pinch=1.0)[[5, FOREFINGER_TIP]].mean(axis=0)


def turned(side, fingers, palm):
    """(3, 3): the root's rotation that sends the fingers one way and the palm as nearly as may be another."""
    back = -np.asarray(fingers, float) / np.linalg.norm(fingers)
    across = np.asarray(palm, float) * (-1 if side == "right" else 1)
    across -= back * (across @ back)
    across /= np.linalg.norm(across)
    return np.column_stack([across, np.cross(back, across), back])
