"""The part tree: the pieces a person can select, and what carries what."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.maths.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class PartTree:
    """A part is known by its node's index, so each array has a row for every node. Model space, at rest.

    A node that is not a part rides on its carrier, which is its nearest ancestor among the parts.
    """

    nodes: tuple[int, ...]  # the parts, depth first; the first is the main body and the only root
    names: tuple[str, ...]  # (N,) for display: never empty, and unique among the parts
    carriers: Ints  # (N,) the part that carries each node, or -1
    anchors: Floats  # (N, 3) what the part turns about
    tips: Floats  # (N, 3) the far end of its handle bar; for a part, never at the anchor
    radii: Floats  # (N,) how thick its skin is around the bar

    @property
    def root(self) -> int:
        return self.nodes[0]

    @cached_property
    def members(self) -> frozenset[int]:
        return frozenset(self.nodes)

    @cached_property
    def children(self) -> dict[int, tuple[int, ...]]:
        children: dict[int, list[int]] = {part: [] for part in self.nodes}
        for part in self.nodes[1:]:
            children[int(self.carriers[part])].append(part)
        return {part: tuple(found) for part, found in children.items()}

    @cached_property
    def owners(self) -> Ints:
        """(N,) the part that each node is or rides on, or -1."""
        owners = np.array(self.carriers)
        owners[list(self.nodes)] = self.nodes
        return owners

    def lineage(self, part: int) -> list[int]:
        """The part, its carrier, and so on to the root."""
        parts = []
        while part >= 0:
            parts.append(part)
            part = int(self.carriers[part])
        return parts

    def carried_by(self, part: int) -> list[int]:
        """The part and all that ride on it, each after its carrier."""
        parts = [part]
        for carrier in parts:
            parts.extend(self.children[carrier])
        return parts

    def connected(self, parts: Iterable[int]) -> list[tuple[int, ...]]:
        """The parts in connected groups, each starting with its rootward part."""
        chosen = set(parts)
        groups: list[list[int]] = []
        group_of: dict[int, list[int]] = {}
        for part in (part for part in self.nodes if part in chosen):
            group = group_of.get(int(self.carriers[part]))
            if group is None:
                groups.append(group := [])
            group.append(part)
            group_of[part] = group
        return [tuple(group) for group in groups]
