"""One pose of a creature, with the few operations that posing it limb by limb takes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.posing import PartPose, posed_from_rest, rotations_of
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, Ints, unit

_MOST_VERTICES = 400  # of one limb: enough to find where it touches something


@dataclass(frozen=True, eq=False)
class PosedBody:
    """Points, directions and turns are in model space, as posed."""

    rig: Rig
    pose: PartPose  # (N, ...)

    @staticmethod
    def at_rest(rig: Rig) -> "PosedBody":
        return PosedBody(rig, PartPose.at_rest(len(rig.parts.carriers)))

    @cached_property
    def posed(self) -> Floats:
        return posed_from_rest(self.rig.parts, self.pose)

    @cached_property
    def anchors(self) -> Floats:
        return transforms.apply(self.posed, self.rig.parts.anchors)

    @cached_property
    def tips(self) -> Floats:
        return transforms.apply(self.posed, self.rig.parts.tips)

    @property
    def forward(self) -> Floats:
        return np.array(self.rig.anatomy.forward)

    @property
    def leftward(self) -> Floats:
        return np.array(self.rig.anatomy.leftward)

    def outward(self, part: int) -> Floats:
        """Away from the midline, on the side where the part's branch is."""
        side = (self.rig.measures.branch_centres[part] - self.rig.anatomy.centre) @ self.leftward
        return self.leftward * (self.rig.anatomy.side_of(part) or (1 if side >= 0 else -1))

    def joints(self, chain: Iterable[int]) -> Floats:
        """Each part's anchor, and then the last one's tip."""
        parts = list(chain)
        return np.vstack([self.anchors[parts], self.tips[parts[-1]]])

    def vertices(self, parts: Iterable[int], most: int = _MOST_VERTICES) -> Ints:
        """An even sample of the vertices that these parts move the most."""
        found = np.flatnonzero(np.isin(self.rig.skin.parts[:, 0], list(parts)))
        return found[:: len(found) // most + 1]

    def points(self, vertices: Ints) -> Floats:
        return self.rig.skin.posed_positions(self.posed, vertices)

    def skin_on(self, part: int) -> Floats:
        """Points on the part and all that it carries."""
        return self.points(self.vertices(self.rig.parts.carried_by(part)))

    def turned(self, part: int, turn: Floats) -> "PosedBody":
        """With the part, and all it carries, turned about its anchor."""
        carrier = self.rig.parts.carriers[part]
        frame = quat.IDENTITY if carrier < 0 else rotations_of(self.posed[carrier])
        pose = self.pose.copy()
        pose.rotation[part] = quat.mul(quat.mul(quat.inverse(frame), quat.mul(turn, frame)), pose.rotation[part])
        return PosedBody(self.rig, pose)

    def bent(self, parts: Iterable[int], rotvec: Floats) -> "PosedBody":
        """With each of the parts turned alike, so that a chain curves."""
        figure = self
        for part in parts:
            figure = figure.turned(part, quat.from_rotvec(rotvec))
        return figure

    def aimed(self, part: int, end: Floats, direction: Floats) -> "PosedBody":
        """With the part turned by the shortest arc, until a point that it carries lies this way from its anchor."""
        return self.turned(part, quat.between(end - self.anchors[part], unit(direction)))

    def shifted(self, offset: Floats) -> "PosedBody":
        pose = self.pose.copy()
        pose.shift[self.rig.parts.root] += offset
        return PosedBody(self.rig, pose)


def first_clear(angles_rad: Iterable[float], overlap: Callable[[float], float]) -> float:
    """The first that gives no overlap, or else the one that gives the least."""
    tried = []
    for angle_rad in angles_rad:
        tried.append((overlap(angle_rad), angle_rad))
        if tried[-1][0] <= 0:
            break
    return min(tried)[1]
