"""Tells pelvis, collar and shoulder-blade bones from thighs: swinging a leg from one would tear the body."""

import numpy as np

from creature_teacher.anatomy.detect.symmetry import Plane
from creature_teacher.maths.arrays import Floats, length

# Lengths are shares of the whole limb's. A bone's drop is the share of its own length that it descends.
_ON_SPINE = 0.02  # no hip socket is this near the midline
_ON_SPINE_OF_SOLE = 0.2  # of the foot's distance from it, for legs that stand close together
_LONGEST_FROM_SPINE = 0.25  # a longer bone from the midline is the thigh of a rig with no pelvis
_CROSSBAR_DROP = 0.5  # a bone that drops less runs across the body
_THIGH_DROP = 0.8  # one that drops more heads for the floor, as only a thigh does
_SHORTEST_THIGH = 0.13  # a shorter bone that does not head down only sets the hip off from the body
_SPIDER_THIGH, _SPIDER_CLIMB = 0.22, 0.35  # a bone this long that climbs this steeply leads to a high knee
_SPIDER_SPRAWL = 1.2  # times the knee's distance from the midline: a spider's foot is farther out still
_INNER_START = 0.7  # of its end's distance from the midline: a girdle starts nearer than this
_WIDEST_GIRDLE = 0.3  # and goes no farther sideways
_BESIDE_SPINE = 0.12  # it starts this near the midline,
_SIDEWAYS = 0.9  # or else runs sideways for this share of its own length
_UPRIGHT_SPRAWL = 1.8  # times the hip's distance from the midline: the foot of a leg that hangs from a girdle is within
_HANGING_DROP = 0.4  # and the bone after the girdle drops this much,
_SHORT_LINK = 0.25  # unless it is so short that it may be a second girdle bone
_LONG_THIRD = 0.25  # a third bone this long is a shin, so the first need not be the thigh
# The fewer bones follow it, the likelier a long bone is the thigh.
_LONGEST_BEFORE_THREE, _LONGEST_BEFORE_SHIN, _LONGEST_BEFORE_FOOT = 0.38, 0.3, 0.22


def girdle_count(joints: Floats, plane: Plane) -> int:
    """How many of a limb's first bones belong to the trunk. `joints` ends with the sole."""
    count = 0
    while len(joints) - count > 2 and _starts_with_girdle(joints[count:], plane):
        count += 1
    return count


def _starts_with_girdle(joints: Floats, plane: Plane) -> bool:
    bones = length(np.diff(joints, axis=0))[:, 0]
    span = bones.sum()
    if span == 0:
        return False
    first, second, third = np.append(bones, 0)[:3] / span
    start, end, sole = np.abs(plane.sideways(joints[[0, 1, -1]])) / span
    first_drop, second_drop = (joints[:2, 1] - joints[1:3, 1]) / span
    on_spine = start < min(_ON_SPINE, _ON_SPINE_OF_SOLE * sole) and first < _LONGEST_FROM_SPINE
    if len(bones) == 2:  # what is left will have no knee, so only a plain crossbar goes
        return bool(on_spine and first_drop < _CROSSBAR_DROP * first)
    if on_spine:
        return True
    if first_drop > _THIGH_DROP * first:
        return False
    if first < _SHORTEST_THIGH:
        return True
    if first > _SPIDER_THIGH and -first_drop > _SPIDER_CLIMB * first and sole > _SPIDER_SPRAWL * end:
        return False
    # A sprawling thigh also heads outwards, but it is long, and a shin is all that follows it.
    leaves_spine = start < _BESIDE_SPINE or end - start > _SIDEWAYS * first
    near_spine = start < _INNER_START * end and end - start < _WIDEST_GIRDLE and leaves_spine
    upright_below = sole < _UPRIGHT_SPRAWL * end and (second_drop > _HANGING_DROP * second or second < _SHORT_LINK)
    if len(bones) > 3:
        longest = _LONGEST_BEFORE_THREE
    else:
        longest = _LONGEST_BEFORE_SHIN if third > _LONG_THIRD else _LONGEST_BEFORE_FOOT
    return bool(near_spine and upright_below and first < longest)
