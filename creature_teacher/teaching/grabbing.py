"""Grips move the whole creature about the room: one carries it, two also turn and resize it."""

import math

import numpy as np

from creature_teacher.controls.frame import Frame, Hand
from creature_teacher.controls.placement import Placement
from creature_teacher.teaching.tracking import jumped

SIZE_LIMITS_M = (0.05, 30.0)
_LEAST_APART_M = 0.05


def gripping(frame: Frame) -> bool:
    return any(hand is not None and hand.grip for hand in (frame.left, frame.right))


def limited_scale(scale: float, model_size: float) -> float:
    return min(max(scale, SIZE_LIMITS_M[0] / model_size), SIZE_LIMITS_M[1] / model_size)


def grabbed(placement: Placement, before: Frame, frame: Frame, model_size: float) -> Placement:
    held: list[tuple[Hand, Hand]] = [
        (old, new)
        for old, new in ((before.left, frame.left), (before.right, frame.right))
        if old and new and old.grip and new.grip and not jumped(old, new, frame.t_s - before.t_s)
    ]
    if not held:
        return placement
    old_m, new_m = (np.array([hand.position for hand in hands]) for hands in zip(*held, strict=True))
    yaw, scale = placement.yaw, placement.scale
    (x0, _, z0), (x1, _, z1) = old_m[-1] - old_m[0], new_m[-1] - new_m[0]
    if min(math.hypot(x0, z0), math.hypot(x1, z1)) > _LEAST_APART_M:
        yaw += math.remainder(math.atan2(x1, z1) - math.atan2(x0, z0), math.tau)
        scale = limited_scale(scale * math.dist(*new_m) / math.dist(*old_m), model_size)
    return Placement.about(placement.to_model(old_m.mean(0)), new_m.mean(0), yaw, scale)
