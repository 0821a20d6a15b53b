"""Works out a creature's anatomy from its shape."""

from creature_teacher.creature.anatomy import Anatomy
from creature_teacher.creature.flesh import Flesh
from creature_teacher.creature.parts import PartTree
from creature_teacher.maths.arrays import Vec3, vec3


def find_anatomy(parts: PartTree, flesh: Flesh, forward: Vec3 | None = None) -> Anatomy:
    return Anatomy(forward or (0.0, 0.0, 1.0), float(flesh.bounds[0, 1]), vec3(flesh.bounds.mean(0)))
