"""From a loaded model to a rig."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.detect.bars import find_anchors, find_bars, with_root_in_body
from creature_teacher.anatomy.detect.carriers import find_carriers
from creature_teacher.anatomy.detect.copies import with_copies_merged
from creature_teacher.anatomy.detect.membership import find_members
from creature_teacher.anatomy.detect.saved_pose import replacement_poses, standing_pose
from creature_teacher.anatomy.detect.scenery import find_scenery
from creature_teacher.anatomy.detect.survey import find_anatomy
from creature_teacher.anatomy.measures import Measures
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.reposing import reposed_anatomy
from creature_teacher.anatomy.rig import PartLayout, Rig
from creature_teacher.anatomy.skin import RestSkin, gather_skin
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Ints
from creature_teacher.model.bind_pose import resting_in
from creature_teacher.model.hierarchy import top_down
from creature_teacher.model.model import Model


def build_rig(model: Model) -> Rig:
    """Raises InputError if nothing in the model can be posed."""
    rig = rig_as_it_rests(model)
    if model.fitted:  # It was stood up on purpose.
        return rig
    for pose in replacement_poses(rig):
        other = rig_as_it_rests(resting_in(model, pose.nodes))
        if pose.holds(rig, other):
            other = replace(other, layout=replace(other.layout, rest=pose.nodes))
            return _warning(other, f"It was saved {pose.fault}, so its stance is taken from {pose.source}.")
    found = standing_pose(rig)
    if found is None:
        return rig
    anatomy = reposed_anatomy(found.anatomy, transforms.invert(found.posed))
    rig = replace(rig, layout=replace(rig.layout, anatomy=anatomy))
    return _warning(rig, f"It was saved in mid-movement, so its natural stance is taken from {found.source}.")


def _warning(rig: Rig, text: str) -> Rig:
    return replace(rig, model=replace(rig.model, warnings=(*rig.model.warnings, text)))


def rig_as_it_rests(
    model: Model, kept: frozenset[int] = frozenset(), scenery: frozenset[int] | None = None, body: int = -1
) -> Rig:
    """The `kept` nodes are parts, whatever skin they hold. `body` is the main one, if it hangs from no other."""
    scenery = find_scenery(model) if scenery is None else scenery
    creature = with_copies_merged(_without(scenery, model))
    members, binding_parts = find_members(creature)
    members[list(kept)] = True
    binding_parts = np.where(np.isin(creature.binding_nodes, list(kept)), creature.binding_nodes, binding_parts)
    skin = _skin_of(creature, frozenset(np.flatnonzero(members).tolist()), binding_parts)
    anchors = find_anchors(creature.skeleton, members, skin)
    carriers = find_carriers(creature.skeleton, members, anchors, skin, body)
    order = [node for node in top_down(carriers) if members[node]]
    anchors = with_root_in_body(order[0], carriers, members, anchors, skin)
    tips, radii = find_bars(order, carriers, anchors, skin)
    parts = PartTree(tuple(order), _display_names(model.skeleton.names, order), carriers, anchors, tips, radii)
    anatomy = find_anatomy(Measures(parts, skin), model.forward_hint)
    return Rig(model, PartLayout(parts, anatomy, binding_parts, frozenset(scenery)), skin)


def rebuild_rig(model: Model, layout: PartLayout) -> Rig:
    """The rig as it was when that layout was found."""
    if layout.rest is not None:
        model = resting_in(model, layout.rest)
    return Rig(model, layout, _skin_of(_without(layout.scenery, model), layout.parts.members, layout.binding_parts))


def _without(scenery: Container[int], model: Model) -> Model:
    return replace(model, meshes=tuple(mesh for mesh in model.meshes if mesh.node not in scenery))


def _skin_of(creature: Model, parts: Container[int], binding_parts: Ints) -> RestSkin:
    topmost = next(node for node in top_down(creature.skeleton.parents) if node in parts)
    return gather_skin(creature, binding_parts, topmost)


def _display_names(given: tuple[str, ...], parts: list[int]) -> tuple[str, ...]:
    names = [name if name.strip() else f"Part {node}" for node, name in enumerate(given)]
    taken: set[str] = set()
    for part in sorted(parts):
        while names[part] in taken:
            names[part] += f" ({part})"
        taken.add(names[part])
    return tuple(names)
