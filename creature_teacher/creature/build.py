"""From a loaded model to a rig."""

import numpy as np

from creature_teacher.creature.bars import find_anchors, find_bars
from creature_teacher.creature.carriers import find_carriers
from creature_teacher.creature.figure import Figure
from creature_teacher.creature.flesh import gather_flesh
from creature_teacher.creature.membership import find_members, top_down
from creature_teacher.creature.model import Model
from creature_teacher.creature.parts import PartTree
from creature_teacher.creature.rig import Rig
from creature_teacher.creature.survey import find_anatomy


def build_rig(model: Model) -> Rig:
    """Raises InputError if nothing in the model can be posed."""
    members, binding_parts = find_members(model)
    topmost = next(node for node in top_down(model.skeleton.parents) if members[node])
    flesh = gather_flesh(model, binding_parts, topmost)
    anchors = find_anchors(model.skeleton, members, flesh)
    carriers = find_carriers(model.skeleton, members, anchors, flesh)
    order = [node for node in top_down(carriers) if members[node]]
    tips, radii = find_bars(order, carriers, anchors, flesh)
    parts = PartTree(tuple(order), _display_names(model.skeleton.names, order), carriers, anchors, tips, radii)
    anatomy = find_anatomy(Figure(parts, flesh), model.forward_hint)
    return Rig(model, parts, anatomy, flesh.bounds, flesh, np.where(binding_parts < 0, parts.root, binding_parts))


def _display_names(given: tuple[str, ...], parts: list[int]) -> tuple[str, ...]:
    names = [name if name.strip() else f"Part {node}" for node, name in enumerate(given)]
    taken: set[str] = set()
    for part in sorted(parts):
        while names[part] in taken:
            names[part] += f" ({part})"
        taken.add(names[part])
    return tuple(names)
