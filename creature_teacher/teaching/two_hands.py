"""Shares a selection out between two hands that perform at once."""

import numpy as np

from creature_teacher.maths.arrays import Floats, Vec3


def towards_other_hand(tips_m: Floats, moving_m: Vec3, other_m: Vec3) -> list[int]:
    """Which of two or more tips lie on that hand's side of the widest gap between them. Each hand gets at least one."""
    along = tips_m @ np.subtract(other_m, moving_m)
    order = along.argsort(kind="stable")
    return sorted(order[int(np.diff(along[order]).argmax()) + 1 :].tolist())
