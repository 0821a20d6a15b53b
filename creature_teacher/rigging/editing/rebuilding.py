"""The rig of an edited model, as like the one before as the edit allows."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.detect.build import rig_as_it_rests
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.model import Model

_SHORTEST_BAR = 0.005  # of the creature's size


def rig_after_edit(before: Rig, model: Model, removed: frozenset[int], ends: Mapping[int, Floats]) -> Rig:
    """Its parts stay parts even if they have lost their skin, as layers may move them. `ends` are new bones' tips."""
    added = frozenset(range(len(before.skeleton.names), len(model.skeleton.names)))
    rig = rig_as_it_rests(model, (before.parts.members | added) - removed, before.layout.scenery, before.parts.root)
    tree, tips, near = rig.parts, rig.parts.tips.copy(), _SHORTEST_BAR * rig.size
    for part, tip in {**_free_tips(before.parts, tree, near), **ends}.items():
        if np.linalg.norm(tip - tree.anchors[part]) > near:
            tips[part] = tip
    layout = replace(
        rig.layout,
        parts=replace(tree, tips=tips),
        anatomy=_carried_over(before.layout.anatomy, rig, added),
        rest=None if model.saved_pose is None else model.skeleton.rest,
    )
    return replace(rig, layout=layout, correction=before.correction and _carried_over(before.correction, rig, added))


def _free_tips(before: PartTree, after: PartTree, near: float) -> dict[int, Floats]:
    """A bar that ends at no joint would follow its skin, and so swing about with every edit. It stays, unless split."""

    def has_joint(tree: PartTree, part: int, place: Floats) -> bool:
        return any(np.linalg.norm(tree.anchors[child] - place) < near for child in tree.children[part])

    return {
        part: before.tips[part]
        for part in before.members & after.members
        if not has_joint(before, part, before.tips[part])
        and not has_joint(after, part, (before.anchors[part] + before.tips[part]) / 2)
    }


def _carried_over(old: Anatomy, rig: Rig, added: frozenset[int]) -> Anatomy:
    """The facing, the floor and the legs stay, with any leg that was drawn. The rest is as it is found now."""
    found, tree = rig.anatomy, rig.parts
    legs = [replace(leg, parts=parts) for leg in old.legs if (parts := _mended(leg.parts, tree, added))]
    legs = [leg for leg in legs if tree.root not in leg.parts]
    in_legs = {part for leg in legs for part in leg.parts}
    if any(in_legs.isdisjoint(leg.parts) and not added.isdisjoint(leg.parts) for leg in found.legs):
        return found
    # Where a knee points follows its joint.
    bends = {leg.parts: leg.knee_towards for leg in found.legs}
    legs = [replace(leg, knee_towards=bends.get(leg.parts, leg.knee_towards)) for leg in legs]
    pairs = [pair for pair in old.pairs if tree.members.issuperset(pair)]
    pairs += [pair for pair in found.pairs if added.issuperset(pair)]
    chains = tuple(chain for chain in found.chains if in_legs.isdisjoint(chain.parts))
    if found.forward != old.forward or len(found.legs) != len(legs):
        chains = tuple(replace(each, parts=parts) for each in old.chains if (parts := _mended(each.parts, tree, added)))
        chains += tuple(chain for chain in found.chains if added.issuperset(chain.parts))
    return replace(old, pairs=tuple(pairs), legs=tuple(legs), chains=chains)


def _mended(parts: tuple[int, ...], tree: PartTree, added: frozenset[int]) -> tuple[int, ...]:
    """A run of parts without those that have gone, and with those that now lie between them."""
    left = [part for part in parts if part in tree.members]
    if not left or left[0] not in (lineage := tree.lineage(left[-1])):
        return tuple(left)
    return tuple(part for part in lineage[: lineage.index(left[0]) + 1][::-1] if part in left or part in added)
