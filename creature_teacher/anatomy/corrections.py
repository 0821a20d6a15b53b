"""Corrections that a person makes to the anatomy that was found."""

import math
from collections.abc import Iterable
from dataclasses import replace

from creature_teacher.anatomy.anatomy import Anatomy, Chain, ChainKind
from creature_teacher.anatomy.detect.chains import with_chains
from creature_teacher.anatomy.detect.legs import limb_through, with_legs
from creature_teacher.anatomy.detect.survey import find_anatomy
from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Vec3


def with_forward(rig: Rig, forward: Vec3) -> Anatomy:
    """The anatomy found afresh for a creature that faces this way. Earlier corrections are not kept."""
    return find_anatomy(rig.measures, forward)


def with_leg(rig: Rig, anatomy: Anatomy, selection: Iterable[int]) -> Anatomy:
    """Makes a leg of each connected group of parts, from its top down, in place of any leg that it overlaps."""
    tree = rig.parts
    chosen = _known(rig, selection)
    if not chosen or tree.root in chosen:
        raise InputError("select a leg's parts from hip to foot, without the main body")
    legs = [leg.parts for leg in anatomy.legs]
    for group in tree.connected(chosen):
        way = tuple(rig.measures.longest_way(group[0], tree.members - chosen))
        legs = [leg for leg in legs if leg[0] not in tree.lineage(way[0]) and way[0] not in tree.lineage(leg[0])]
        legs.append(way)
    changed = _standing_on(rig, anatomy, legs)
    return changed if anatomy.legs else replace(changed, ground_y=min(leg.sole[1] for leg in changed.legs))


def without_leg(rig: Rig, anatomy: Anatomy, part: int) -> Anatomy:
    """Drops the leg that the part is in or rides on, if there is one."""
    lineage = rig.parts.lineage(*_known(rig, [part]))
    return _standing_on(rig, anatomy, [leg.parts for leg in anatomy.legs if leg.parts[0] not in lineage])


def with_chain(rig: Rig, anatomy: Anatomy, selection: Iterable[int], kind: ChainKind) -> Anatomy:
    """Makes a chain of each connected group of parts, and of its twin, in place of any leg or chain that it overlaps.

    A neck ends with the head; a lone part is the head, and keeps the neck that leads to it. The spine follows.
    """
    tree, chosen = rig.parts, _known(rig, selection)
    if not chosen or tree.root in chosen:
        raise InputError("select the parts without the main body")
    if kind in ("neck", "jaw"):
        if len(tree.connected(chosen)) > 1:
            raise InputError(f"select the parts of one {'head' if kind == 'neck' else kind}")
    else:
        chosen |= {anatomy.opposite(part) for part in chosen}
    ways = [tuple(rig.measures.longest_way(group[0], tree.members - chosen)) for group in tree.connected(chosen)]
    if kind == "neck" and len(ways[0]) == 1:
        leading = {*anatomy.neck, anatomy.head}
        ways = [(*(part for part in tree.lineage(ways[0][0])[:0:-1] if part in leading), *ways[0])]
    marked = [Chain(kind, way, marked=True) for way in ways]
    covered = {part for way in ways for part in way}
    is_single = kind in ("neck", "jaw")
    kept = [c for c in anatomy.chains if covered.isdisjoint(c.parts) and not (is_single and c.kind == kind)]
    legs = [leg.parts for leg in anatomy.legs if covered.isdisjoint(tree.carried_by(leg.parts[0]))]
    changed = replace(anatomy, chains=(*kept, *marked))
    return with_chains(rig.measures, changed) if len(legs) == len(anatomy.legs) else _standing_on(rig, changed, legs)


def with_pair(rig: Rig, anatomy: Anatomy, one: int, other: int) -> Anatomy:
    """Makes twins of two parts, in place of any twins they had."""
    tree = rig.parts
    _known(rig, [one, other])
    if one in tree.lineage(other) or other in tree.lineage(one):
        raise InputError("select two parts on opposite sides, neither of which carries the other")
    left, right = sorted((one, other), key=lambda part: -float(rig.measures.branch_centres[part] @ anatomy.leftward))
    kept = [pair for pair in anatomy.pairs if one not in pair and other not in pair]
    return with_chains(rig.measures, replace(anatomy, pairs=(*kept, (left, right))))


def without_pair(rig: Rig, anatomy: Anatomy, part: int) -> Anatomy:
    """Parts the part from its twin, if it has one."""
    _known(rig, [part])
    return with_chains(rig.measures, replace(anatomy, pairs=tuple(pair for pair in anatomy.pairs if part not in pair)))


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
    return with_chains(rig.measures, with_legs(anatomy, [limb_through(rig.measures, leg) for leg in legs]))
