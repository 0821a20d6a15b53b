"""What a layer needs to know in order to go from one creature to another."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.effects import LOG_SCALE, ROTVEC, SHIFT


@dataclass(frozen=True, eq=False)
class Transfer:
    tree: PartTree  # the other creature's
    counterparts: Mapping[int, tuple[int, ...]]  # for each of the source's parts: those that take its place, in order
    ratios: Mapping[int, float]  # and how many times longer their limb is than its own
    facing: Floats  # (3, 3) turns a direction of the source's into the same one of the other's
    legs_alike: bool  # whether each leg of either has one of the other's to itself

    def parts(self, parts: tuple[int, ...]) -> tuple[int, ...]:
        """Empty if the other creature has nothing like them."""
        return tuple(dict.fromkeys(other for part in parts for other in self.counterparts.get(part, ())))

    def connected(self, parts: tuple[int, ...]) -> tuple[int, ...]:
        """The same for parts that are held as one body: the rootward one first."""
        return next(iter(self.tree.connected(self.parts(parts))), ())

    @property
    def scale(self) -> float:
        """How many times farther the other creature goes."""
        return self.ratio(tuple(part for part, others in self.counterparts.items() if self.tree.root in others))

    def ratio(self, parts: tuple[int, ...]) -> float:
        return next((self.ratios[part] for part in parts if part in self.ratios), 1.0)

    def deltas(self, parts: tuple[int, ...], deltas: Floats) -> tuple[tuple[int, ...], Floats]:
        """Deltas (K, parts, DELTA_WIDTH) for the other's parts. Several that stand for one share its turn."""
        others = self.parts(parts)
        moved = np.zeros((len(deltas), len(others), deltas.shape[2]))
        for column, part in enumerate(parts):
            columns = [others.index(other) for other in self.counterparts.get(part, ())]
            for place in columns:
                moved[:, place, ROTVEC] += deltas[:, column, ROTVEC] @ self.facing.T / len(columns)
            for place in columns[:1]:
                moved[:, place, SHIFT] += deltas[:, column, SHIFT] @ self.facing.T * self.ratio((part,))
                moved[:, place, LOG_SCALE] += deltas[:, column, LOG_SCALE]
        return others, moved
