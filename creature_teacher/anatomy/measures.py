"""Measurements of the parts and of the branches that hang from them, which anatomy is judged by."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.names import Role, named_role
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.skin import RestSkin
from creature_teacher.maths.arrays import TINY, Bools, Floats, cross, length, perpendicular, unit
from creature_teacher.model.hierarchy import total_below

BLADE_FLATNESS = 2.6  # from here up, a limb is a fin or a wing


@dataclass(frozen=True, eq=False)
class Measures:
    """Model space, at rest; arrays have a row for every node. A branch is a part with all that rides on it."""

    tree: PartTree
    skin: RestSkin

    @property
    def size(self) -> float:
        return self.skin.size

    @cached_property
    def centres(self) -> Floats:
        """The middle of each part's skin, or of its bar if it has none."""
        return np.where(self.skin.areas[:, None] > 0, self.skin.centres, (self.tree.anchors + self.tree.tips) / 2)

    @cached_property
    def branch_areas(self) -> Floats:
        return total_below(self.tree.carriers, self.skin.areas)

    @cached_property
    def branch_centres(self) -> Floats:
        moments = [total_below(self.tree.carriers, self.skin.areas * axis) for axis in self.skin.centres.T]
        return np.column_stack(moments) / np.maximum(self.branch_areas, TINY)[:, None]

    @cached_property
    def branch_counts(self) -> Floats:
        return total_below(self.tree.carriers, self.tree.owners == np.arange(self.skin.node_count))

    @cached_property
    def branch_lows(self) -> Floats:
        """The height of each branch's lowest skin."""
        lows = np.where(self.skin.areas > 0, self.skin.boxes[:, 0, 1], np.inf)
        for part in self.tree.nodes[:0:-1]:
            carrier = self.tree.carriers[part]
            lows[carrier] = min(lows[carrier], lows[part])
        return lows

    @cached_property
    def steps(self) -> Floats:
        """From each part's carrier's anchor to its own."""
        return length(self.tree.anchors - self.tree.anchors[self.tree.carriers])[:, 0]

    @cached_property
    def reaches(self) -> Floats:
        """The length of the longest way from each part's anchor, joint by joint, to a tip."""
        reaches = length(self.tree.tips - self.tree.anchors)[:, 0]
        for part in self.tree.nodes[:0:-1]:
            carrier = self.tree.carriers[part]
            reaches[carrier] = max(reaches[carrier], reaches[part] + self.steps[part])
        return reaches

    def carries(self, these: list[int], those: list[int]) -> Bools:
        """(these, those) whether each of those rides on each of these, however many parts lie between."""
        places = np.zeros(self.skin.node_count, np.int32)
        places[list(self.tree.nodes)] = np.arange(len(self.tree.nodes))  # depth first, so a branch is one stretch
        after = places[those] - places[these][:, None]
        return (after > 0) & (after < self.branch_counts[these][:, None])

    def longest_way(self, part: int, avoided: frozenset[int] = frozenset()) -> list[int]:
        """From the part outwards, at each fork into the branch that reaches farthest."""
        path = [part]
        while children := [child for child in self.tree.children[path[-1]] if child not in avoided]:
            path.append(max(children, key=lambda child: self.steps[child] + self.reaches[child]))
        return path

    def flatness(self, parts: Iterable[int]) -> float:
        """How many times wider than thick the parts are across their bars: about 1 for a leg, 3 or more for a fin."""
        total = weight = 0.0
        for part in parts:
            points = self.skin.held_by(part)
            if len(points) >= 3:
                axis = unit(self.tree.tips[part] - self.tree.anchors[part])
                across = perpendicular(axis)
                section = (points - points.mean(0)) @ np.array([across, cross(axis, across)]).T
                thin, wide = np.linalg.eigvalsh(section.T @ section).clip(TINY)
                total += self.skin.areas[part] * min(np.log(wide / thin) / 2, np.log(10))
                weight += self.skin.areas[part]
        return float(np.exp(total / max(weight, TINY)))

    def is_sheet(self, part: int) -> bool:
        """Whether the branch as a whole is broad and thin, as a wing of many narrow feathers is."""
        points = np.concatenate([self.skin.held_by(rider) for rider in self.tree.carried_by(part)])
        if len(points) < 3:
            return False
        thin, broad, long = np.sqrt(np.linalg.eigvalsh(np.cov(points.T)).clip(0))
        return bool(broad > max(3.5 * thin, 0.25 * long))

    def roles(self, parts: Iterable[int]) -> set[Role]:
        """What the parts' names suggest."""
        return {role for part in parts if (role := named_role(self.tree.names[part]))}
