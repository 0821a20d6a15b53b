"""From a loaded model to a rig."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from creature_teacher.creature.bars import find_anchors, find_bars, with_root_in_body
from creature_teacher.creature.carriers import find_carriers
from creature_teacher.creature.figure import Figure
from creature_teacher.creature.flesh import Flesh, gather_flesh
from creature_teacher.creature.membership import find_members, top_down
from creature_teacher.creature.model import Model
from creature_teacher.creature.parts import PartTree
from creature_teacher.creature.rig import Makeup, Rig
from creature_teacher.creature.scenery import find_scenery
from creature_teacher.creature.survey import find_anatomy
from creature_teacher.maths.arrays import Ints


def build_rig(model: Model) -> Rig:
    """Raises InputError if nothing in the model can be posed."""
    scenery = find_scenery(model)
    creature = _without(scenery, model)
    members, binding_parts = find_members(creature)
    flesh = _flesh_of(creature, frozenset(np.flatnonzero(members).tolist()), binding_parts)
    anchors = find_anchors(model.skeleton, members, flesh)
    carriers = find_carriers(model.skeleton, members, anchors, flesh)
    order = [node for node in top_down(carriers) if members[node]]
    anchors = with_root_in_body(order[0], carriers, members, anchors, flesh)
    tips, radii = find_bars(order, carriers, anchors, flesh)
    parts = PartTree(tuple(order), _display_names(model.skeleton.names, order), carriers, anchors, tips, radii)
    anatomy = find_anatomy(Figure(parts, flesh), model.forward_hint)
    return Rig(model, Makeup(parts, anatomy, binding_parts, frozenset(scenery)), flesh)


def rebuild_rig(model: Model, makeup: Makeup) -> Rig:
    """The rig as it was when that makeup was found."""
    return Rig(model, makeup, _flesh_of(_without(makeup.scenery, model), makeup.parts.members, makeup.binding_parts))


def _without(scenery: Container[int], model: Model) -> Model:
    return replace(model, meshes=tuple(mesh for mesh in model.meshes if mesh.node not in scenery))


def _flesh_of(creature: Model, parts: Container[int], binding_parts: Ints) -> Flesh:
    topmost = next(node for node in top_down(creature.skeleton.parents) if node in parts)
    return gather_flesh(creature, binding_parts, topmost)


def _display_names(given: tuple[str, ...], parts: list[int]) -> tuple[str, ...]:
    names = [name if name.strip() else f"Part {node}" for node, name in enumerate(given)]
    taken: set[str] = set()
    for part in sorted(parts):
        while names[part] in taken:
            names[part] += f" ({part})"
        taken.add(names[part])
    return tuple(names)
