"""Trees of nodes, given as each node's parent or -1."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.maths.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """The one forward kinematics, for a file's nodes and for the part tree alike."""

    parents: Ints

    @cached_property
    def jumps(self) -> tuple[Ints, ...]:
        """Each node's ancestor 1, 2, 4... levels up, or N where there is none. Entry N is the space above the roots."""
        count = len(self.parents)
        jump = np.append(np.where(self.parents < 0, count, self.parents), count).astype(np.intp)
        jumps: list[Ints] = []
        while (jump != count).any():
            if len(jumps) > count.bit_length():
                raise ValueError("a node is its own ancestor")
            jumps.append(jump)
            jump = jump[jump]
        return tuple(jumps)

    @cached_property
    def _rounds(self) -> tuple[tuple[Ints, Ints], ...]:
        """Sklansky's prefix product, by depth. Before round k, a node's matrix goes up to the start of its block of
        2**k levels. Each round lists the nodes in the lower block of a pair, and their ancestors just above it."""
        depths = np.append(self.parents >= 0, False).astype(np.intp)
        for jump in self.jumps:
            depths = depths + depths[jump]
        rounds, above = [], np.append(self.parents, -1).astype(np.intp)
        for bit in range(int(depths.max()).bit_length()):
            nodes = np.flatnonzero(depths >> bit & 1)
            rounds.append((nodes, above[nodes]))
            above[nodes] = above[above[nodes]]
        return tuple(rounds)

    def root_from_node(self, parent_from_node: Floats) -> Floats:
        """Matrices (..., N, 4, 4), in log(depth) array products."""
        world = parent_from_node.copy()
        for nodes, ancestors in self._rounds:
            world[..., nodes, :, :] = world.take(ancestors, -3) @ world.take(nodes, -3)
        return world

    def pruned(self, wanted: Sequence[int] | Ints) -> tuple["Hierarchy", Ints]:
        """Of the wanted nodes and their ancestors alone, and those nodes in order: a file may hold thousands more."""
        kept = np.zeros(len(self.parents) + 1, bool)
        kept[list(wanted)] = True
        for jump in self.jumps:
            kept[jump[kept]] = True
        nodes = np.flatnonzero(kept[:-1])
        return Hierarchy(np.where(self.parents[nodes] < 0, -1, nodes.searchsorted(self.parents[nodes]))), nodes


def top_down(parents: Ints) -> list[int]:
    """Every node of a forest, depth first, so each comes after its parent."""
    children: dict[int, list[int]] = defaultdict(list)
    for node, parent in enumerate(parents.tolist()):
        children[parent].append(node)
    order, waiting = [], children[-1][::-1]
    while waiting:
        order.append(waiting.pop())
        waiting.extend(reversed(children[order[-1]]))
    return order


def nearest_above(parents: Ints, marked: Bools) -> Ints:
    """(N,) each node's nearest marked ancestor, or -1."""
    above = np.array(parents, np.intp)
    while (passing := (above >= 0) & ~marked[above]).any():
        above[passing] = above[above[passing]]
    return above


def total_below(parents: Ints, amounts: Floats | Ints | Bools) -> Floats:
    """(N,) the sum over each node and all its descendants."""
    totals = [*amounts.astype(float).tolist(), 0.0]  # the last entry takes what the roots hand up
    parent_of = parents.tolist()
    for node in reversed(top_down(parents)):
        totals[parent_of[node]] += totals[node]
    return np.array(totals[:-1])
