"""Corrections that a person makes to the anatomy that was found, and the limbs and paths that selections mean."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from creature_teacher.creature.anatomy import Anatomy
from creature_teacher.creature.chains import with_chains
from creature_teacher.creature.legs import limb_through, with_legs
from creature_teacher.creature.parts import PartTree
from creature_teacher.creature.rig import Rig
from creature_teacher.creature.survey import find_anatomy
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Vec3


def with_forward(rig: Rig, forward: Vec3) -> Anatomy:
    """The anatomy found afresh for a creature that faces this way. Earlier corrections are not kept."""
    return find_anatomy(rig.figure, forward)


def with_leg(rig: Rig, anatomy: Anatomy, selection: Iterable[int]) -> Anatomy:
    """Makes a leg of each connected group of parts, from its top down, in place of any leg that it overlaps."""
    tree = rig.parts
    chosen = _known(rig, selection)
    if not chosen or tree.root in chosen:
        raise InputError("select a leg's parts from hip to foot, without the main body")
    legs = [leg.parts for leg in anatomy.legs]
    for group in tree.connected(chosen):
        way = tuple(rig.figure.longest_way(group[0], tree.members - chosen))
        legs = [leg for leg in legs if leg[0] not in tree.lineage(way[0]) and way[0] not in tree.lineage(leg[0])]
        legs.append(way)
    changed = _standing_on(rig, anatomy, legs)
    return changed if anatomy.legs else replace(changed, ground_y=min(leg.sole[1] for leg in changed.legs))


def without_leg(rig: Rig, anatomy: Anatomy, part: int) -> Anatomy:
    """Drops the leg that the part is in or rides on, if there is one."""
    lineage = rig.parts.lineage(*_known(rig, [part]))
    return _standing_on(rig, anatomy, [leg.parts for leg in anatomy.legs if leg.parts[0] not in lineage])


def with_pair(rig: Rig, anatomy: Anatomy, one: int, other: int) -> Anatomy:
    """Makes twins of two parts, in place of any twins they had."""
    tree = rig.parts
    _known(rig, [one, other])
    if one in tree.lineage(other) or other in tree.lineage(one):
        raise InputError("select two parts on opposite sides, neither of which carries the other")
    left, right = sorted((one, other), key=lambda part: -float(rig.figure.branch_centres[part] @ anatomy.leftward))
    kept = [pair for pair in anatomy.pairs if one not in pair and other not in pair]
    return with_chains(rig.figure, replace(anatomy, pairs=(*kept, (left, right))))


def without_pair(rig: Rig, anatomy: Anatomy, part: int) -> Anatomy:
    """Parts the part from its twin, if it has one."""
    _known(rig, [part])
    return with_chains(rig.figure, replace(anatomy, pairs=tuple(pair for pair in anatomy.pairs if part not in pair)))


def with_ground(anatomy: Anatomy, ground_y: float) -> Anatomy:
    if not math.isfinite(ground_y):
        raise InputError("the ground's height must be a number")
    return replace(anatomy, ground_y=float(ground_y))


def _known(rig: Rig, parts: Iterable[int]) -> frozenset[int]:
    chosen = frozenset(parts)
    if unknown := chosen - rig.parts.members:
        raise InputError(f"the creature has no part {min(unknown)}")
    return chosen


def _standing_on(rig: Rig, anatomy: Anatomy, legs: list[tuple[int, ...]]) -> Anatomy:
    return with_chains(rig.figure, with_legs(anatomy, [limb_through(rig.figure, leg) for leg in legs]))


def limb_of(rig: Rig, anatomy: Anatomy, part: int) -> tuple[int, ...]:
    """The whole leg, tail, wing or other limb that the part is in, rootward end first."""
    for limb in [leg.parts for leg in anatomy.legs] + [chain.parts for chain in anatomy.chains]:
        if part in limb:
            return limb
    tree = rig.parts
    for leg in anatomy.legs:
        if part in tree.carried_by(leg.parts[0]):
            return leg.parts
    if part == tree.root:
        return (part,)
    while (carrier := int(tree.carriers[part])) != tree.root and len(tree.children[carrier]) == 1:
        part = carrier
    run = [part]
    while len(tree.children[run[-1]]) == 1:
        run.append(tree.children[run[-1]][0])
    return tuple(run)


def main_path(tree: PartTree, selection: Iterable[int]) -> tuple[int, ...]:
    """The longest path through a connected selection, end to end; it may go up to the top part and down again.

    It starts at the end with the shorter way to the top part. Of several connected groups, the largest is used.
    """
    group = max(tree.connected(selection), key=len, default=())
    if not group:
        return ()
    bars = np.linalg.norm(tree.tips - tree.anchors, axis=1)
    depth: dict[int, float] = {}  # the length of the longest way down from each part's anchor
    ways: dict[int, list[tuple[float, int]]] = {}  # that length through each selected child, longest first
    for part in reversed(group):
        below = [child for child in tree.children[part] if child in depth]
        steps = np.linalg.norm(tree.anchors[below] - tree.anchors[part], axis=1).tolist()
        ways[part] = sorted(((step + depth[c], c) for step, c in zip(steps, below, strict=True)), reverse=True)
        depth[part] = ways[part][0][0] if below else float(bars[part])

    def descent(part: int) -> list[int]:
        path = [part]
        while ways[path[-1]]:
            path.append(ways[path[-1]][0][1])
        return path

    top = group[0]
    return (*(descent(ways[top][1][1])[::-1] if len(ways[top]) > 1 else ()), *descent(top))
