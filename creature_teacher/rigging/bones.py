"""A skeleton as lines in model space."""

from dataclasses import dataclass

from creature_teacher.maths.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Bones:
    """Each comes after its parent. The first is the root, which stands on the floor and holds no skin."""

    names: tuple[str, ...]
    parents: Ints  # (J,), -1 for the root
    heads: Floats  # (J, 3) the joints
    tails: Floats  # (J, 3)
    radii: Floats  # (J,) how thick the flesh around each is
    reaches: Floats  # (J,) how far from each its skin may lie, or infinity
    forward: Floats
    up: Floats
