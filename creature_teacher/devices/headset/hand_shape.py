"""What a bare hand is doing, from the places of its joints."""

import math

import numpy as np

from creature_teacher.controls.frame import Side
from creature_teacher.maths.arrays import Floats, Vec3

# A hand's 25 joints: the wrist, four along the thumb, then five along each finger from its root in the palm to its tip.
JOINTS = 25
WRIST = 0
DIGITS = (range(1, 5), range(5, 10), range(10, 15), range(15, 20), range(20, 25))
KNUCKLES = tuple(finger[1] for finger in DIGITS[1:])
TIPS = tuple(digit[-1] for digit in DIGITS)

# Where thumb and forefinger meet, from the forefinger's knuckle, in lengths of the palm: along it, towards the thumb's
# side, and out of it. No finger moves this point, so closing and opening a pinch move nothing.
_PINCH_IN_PALMS = (0.42, 0.05, 0.72)
_LEAST_PALM_M = 0.02


class HandShape:
    def __init__(self, joints_m: Floats, side: Side) -> None:
        """Raises ValueError for joints that make no palm, as a driver's are before it has seen a hand."""
        self.joints_m = joints_m
        joints = joints_m.tolist()
        wrist, (index, middle, _, little) = joints[WRIST], (joints[knuckle] for knuckle in KNUCKLES)
        palm_m = math.dist(middle, wrist)
        if not _LEAST_PALM_M < palm_m < math.inf:
            raise ValueError("no palm")
        along = direction(wrist, middle)
        out = direction((0, 0, 0), _cross(direction(little, index), along))
        thumbward = _cross(along, out)
        self.palm_normal: Vec3 = out if side == "right" else (-out[0], -out[1], -out[2])
        self.palm_m = moved(wrist, along, 0.6 * palm_m)
        x, y, z = index + palm_m * np.dot(_PINCH_IN_PALMS, (along, thumbward, self.palm_normal))
        self.pinch_m: Vec3 = (float(x), float(y), float(z))
        self.fingertip_m: Vec3 = tuple(joints[TIPS[1]])
        self.gap_m = math.dist(joints[TIPS[0]], self.fingertip_m)
        # For each finger, how far its tip is from the wrist, in palms: about 1.9 when straight and 0.9 in a fist.
        self.reaches = [math.dist(joints[tip], wrist) / palm_m for tip in TIPS[1:]]


def direction(start: Vec3, end: Vec3) -> Vec3:
    distance = math.dist(start, end) or 1.0
    return ((end[0] - start[0]) / distance, (end[1] - start[1]) / distance, (end[2] - start[2]) / distance)


def moved(point: Vec3, towards: Vec3, by: float) -> Vec3:
    return (point[0] + by * towards[0], point[1] + by * towards[1], point[2] + by * towards[2])


def _cross(a: Vec3, b: Vec3) -> Vec3:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])
