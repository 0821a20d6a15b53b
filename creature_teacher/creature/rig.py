"""A model with its body parts worked out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.creature.anatomy import Anatomy
from creature_teacher.creature.model import Model, Skeleton
from creature_teacher.creature.parts import PartTree
from creature_teacher.maths.arrays import Floats


@dataclass(frozen=True, eq=False)
class Rig:
    model: Model
    parts: PartTree
    anatomy: Anatomy  # as found; a project may hold a corrected one
    bounds: Floats  # (2, 3) lowest and highest corner of the mesh at rest, model space

    @property
    def skeleton(self) -> Skeleton:
        return self.model.skeleton

    @cached_property
    def size(self) -> float:
        """The diagonal of the bounds, in model units: what every tolerance is a share of."""
        return float(np.linalg.norm(self.bounds[1] - self.bounds[0]))
