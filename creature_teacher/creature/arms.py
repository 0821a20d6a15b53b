"""Where an arm swings from."""

import numpy as np

from creature_teacher.creature.anatomy import Anatomy
from creature_teacher.creature.parts import PartTree
from creature_teacher.maths.arrays import length


def past_collar_bone(tree: PartTree, anatomy: Anatomy, arm: tuple[int, ...]) -> tuple[int, ...]:
    """Swinging an arm from its collar bone caves the shoulder in. One starts near the midline, or is short."""
    if len(arm) < 4:
        return arm
    joints = tree.anchors[list(arm[:3])]
    out, spans = np.abs((joints - anatomy.centre) @ np.array(anatomy.leftward)), length(np.diff(joints, axis=0))
    return arm[1:] if out[0] < 0.35 * out[1] or spans[0, 0] < 0.65 * spans[1, 0] else arm
