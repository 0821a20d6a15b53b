"""Rigid bodies and their handle bars."""

from collections.abc import Iterable

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.posing import rotations_of
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, length, unit, vec3
from creature_teacher.motion.layers.performed import Grip
from creature_teacher.teaching.tools import Tools

SHORTEST_BAR_M = 0.1


def bar_ends(tree: PartTree, posed_body: Floats, body: tuple[int, ...]) -> tuple[Floats, Floats]:
    """The anchor, and the tip: towards the centre of the body's joints, and as far off as the farthest.

    `posed_body` holds each of its parts' matrices, as `posed_from_rest` gives them.
    """
    parts = list(body)
    anchor = transforms.apply(posed_body[0], tree.anchors[body[0]])
    to_joints = transforms.apply(posed_body, tree.tips[parts]) - anchor
    distances = length(to_joints)
    centre = to_joints.sum(0) / len(parts)
    if length(centre) < 0.01 * distances.max():  # They surround the anchor, so their centre gives no direction.
        centre = to_joints[distances.argmax()]
    return anchor, anchor + unit(centre) * distances.max()


def take_hold(
    tree: PartTree, posed_from_rest: Floats, selected: Iterable[int], tools: Tools, metres_per_unit: float
) -> tuple[Grip, ...]:
    """One grip for each connected group of the selection."""
    grips = []
    for body in tree.connected(selected):
        anchor, tip = bar_ends(tree, posed_from_rest[list(body)], body)
        bar = unit(tip - anchor) * np.maximum(length(tip - anchor), SHORTEST_BAR_M / metres_per_unit)
        carrier = tree.carriers[body[0]]
        x, y, z, w = (quat.IDENTITY if carrier < 0 else rotations_of(posed_from_rest[carrier])).tolist()
        free = bool(carrier < 0) and not tools.turn_body
        grips.append(Grip(body, vec3(bar), (x, y, z, w), free, tools.scaling))
    return tuple(grips)
