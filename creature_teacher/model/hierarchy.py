"""Trees of nodes, given as each node's parent or -1."""

from collections import defaultdict

import numpy as np

from creature_teacher.maths.arrays import Bools, Floats, Ints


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
