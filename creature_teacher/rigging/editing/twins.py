"""An edit on one side of a creature, on the other side too."""

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats, Vec3

_ON_PLANE = 1e-3  # of the creature's size


def with_twins(rig: Rig, parts: tuple[int, ...], mirror: bool) -> tuple[int, ...]:
    """Each once, the rootward ones first."""
    chosen = {*parts, *(map(rig.anatomy.opposite, parts) if mirror else ())}
    return tuple(part for part in rig.parts.nodes if part in chosen)


def joint_offsets(rig: Rig, part: int, to: Vec3, mirror: bool) -> dict[int, Floats]:
    """When it is mirrored, its twin moves the other way, and a joint on the mirror plane stays on it."""
    anatomy, anchor = rig.anatomy, rig.parts.anchors[part]
    offset = np.array(to) - anchor
    across = reflected(anatomy, np.array(to)) - reflected(anatomy, anchor)
    if mirror and anatomy.opposite(part) != part:
        return {part: offset, anatomy.opposite(part): across}
    is_central = abs((anchor - anatomy.centre) @ anatomy.leftward) < _ON_PLANE * rig.size
    return {part: (offset + across) / 2 if mirror and is_central else offset}


def reflected(anatomy: Anatomy, points: Floats) -> Floats:
    leftward = np.array(anatomy.leftward)
    return points - 2 * ((points - anatomy.centre) @ leftward)[..., None] * leftward
