"""How a hand or a pointer takes hold of a skeleton at rest, and where it takes what it holds. Model space."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.controls.frame import Hand
from creature_teacher.controls.placement import Placement
from creature_teacher.maths.arrays import Floats, length, unit

_TOUCH_M = 0.03
_POINTING_RAD = 0.016
_JOINT_FIRST = 0.4  # a joint wins over a bone until it is this much further off, as a share of the reach
_ALONG_BONE = np.linspace(0, 1, 13)[:, None, None]


def bone_under(tree: PartTree, parts: list[int], placement: Placement, hand: Hand) -> int | None:
    """The part whose joint or bone the hand touches, or failing that, points at."""
    if not parts:
        return None
    offsets_m = placement.to_room(tree.anchors[parts] + _ALONG_BONE * (tree.tips - tree.anchors)[parts]) - hand.position
    misses = [] if hand.remote else [length(offsets_m)[..., 0] / _TOUCH_M]
    if hand.aim is not None:
        misses.append(length(unit(offsets_m) - unit(np.array(hand.aim)))[..., 0] / _POINTING_RAD)
    for miss in misses:
        miss[0] -= _JOINT_FIRST
        if miss.min() < 1:
            return parts[int(miss.min(0).argmin())]
    return None


@dataclass(frozen=True, eq=False)
class BoneGrip:
    """From the pinch to the release."""

    part: int | None  # None while it draws
    depth_at: Floats  # a pointer moves on the plane through this point
    sight: Floats | None  # which is square to this; None for a hand
    path: tuple[Floats, ...]

    @staticmethod
    def taken(part: int | None, depth_at: Floats, placement: Placement, hand: Hand) -> "BoneGrip":
        sight = unit(placement.vector_to_model(hand.aim)) if hand.remote and hand.aim else None
        return BoneGrip(part, depth_at, sight, ()).followed(placement, hand)

    def followed(self, placement: Placement, hand: Hand) -> "BoneGrip":
        point = placement.to_model(hand.position)
        if self.sight is not None and hand.aim is not None:
            ray = unit(placement.vector_to_model(hand.aim))
            point = point + ray * ((self.depth_at - point) @ self.sight) / max(float(ray @ self.sight), 0.1)
        if self.path and np.array_equal(point, self.path[-1]):
            return self
        return replace(self, path=(*(self.path if self.part is None else self.path[:1]), point))

    @property
    def offset(self) -> Floats:
        return self.path[-1] - self.path[0]
