"""What a layer needs to know in order to go from one creature to another."""

from collections.abc import Mapping
from dataclasses import dataclass

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.maths.arrays import Floats


@dataclass(frozen=True, eq=False)
class Transfer:
    tree: PartTree  # the other creature's
    counterparts: Mapping[int, tuple[int, ...]]  # for each of the source's parts: those that take its place, in order
    ratios: Mapping[int, float]  # and how many times longer their limb is than its own
    facing: Floats  # (3, 3) turns a direction of the source's into the same one of the other's

    def parts(self, parts: tuple[int, ...]) -> tuple[int, ...]:
        """Empty if the other creature has nothing like them."""
        return tuple(dict.fromkeys(other for part in parts for other in self.counterparts.get(part, ())))

    def connected(self, parts: tuple[int, ...]) -> tuple[int, ...]:
        """The same for parts that are held as one body: the rootward one first."""
        return next(iter(self.tree.connected(self.parts(parts))), ())

    def ratio(self, parts: tuple[int, ...]) -> float:
        return next((self.ratios[part] for part in parts if part in self.ratios), 1.0)
