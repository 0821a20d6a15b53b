"""From a loaded model to a rig."""

from dataclasses import replace

import numpy as np

from creature_teacher.creature.bars import find_anchors, find_bars, with_root_in_body
from creature_teacher.creature.carriers import find_carriers
from creature_teacher.creature.figure import Figure
from creature_teacher.creature.flesh import gather_flesh
from creature_teacher.creature.membership import find_members, top_down
from creature_teacher.creature.model import Model
from creature_teacher.creature.parts import PartTree
from creature_teacher.creature.rig import Rig
from creature_teacher.creature.scenery import find_scenery
from creature_teacher.creature.survey import find_anatomy


def build_rig(model: Model) -> Rig:
    """Raises InputError if nothing in the model can be posed."""
    scenery = find_scenery(model)
    creature = replace(model, meshes=tuple(mesh for mesh in model.meshes if mesh.node not in scenery))
    members, binding_parts = find_members(creature)
    topmost = next(node for node in top_down(model.skeleton.parents) if members[node])
    flesh = gather_flesh(creature, binding_parts, topmost)
    anchors = find_anchors(model.skeleton, members, flesh)
    carriers = find_carriers(model.skeleton, members, anchors, flesh)
    order = [node for node in top_down(carriers) if members[node]]
    anchors = with_root_in_body(order[0], carriers, members, anchors, flesh)
    tips, radii = find_bars(order, carriers, anchors, flesh)
    parts = PartTree(tuple(order), _display_names(model.skeleton.names, order), carriers, anchors, tips, radii)
    anatomy = find_anatomy(Figure(parts, flesh), model.forward_hint)
    unowned = np.where(np.isin(model.binding_nodes, list(scenery)), model.binding_nodes, parts.root)
    return Rig(model, parts, anatomy, flesh.bounds, flesh, np.where(binding_parts < 0, unowned, binding_parts))


def _display_names(given: tuple[str, ...], parts: list[int]) -> tuple[str, ...]:
    names = [name if name.strip() else f"Part {node}" for node, name in enumerate(given)]
    taken: set[str] = set()
    for part in sorted(parts):
        while names[part] in taken:
            names[part] += f" ({part})"
        taken.add(names[part])
    return tuple(names)
