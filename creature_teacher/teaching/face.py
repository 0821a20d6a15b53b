"""Which morph targets a touch on the face means."""

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths.arrays import Floats, Ints, length
from creature_teacher.model.expressions import Expression

_FINGERTIP = 0.01  # of the creature's size: skin this far from the touch counts half
_NOTHING = 1e-6
_FAINTEST = 0.02  # of a target's largest movement: less than this is not worth naming


def expressions_at(rig: Rig, point: Floats) -> list[str]:
    """Those that move the skin near a point of the model at rest. First is the one whose movement centres on it."""
    model = rig.model
    matrices = model.skin_matrices(rig.skeleton.model_from_rest_node)
    near, largest = np.zeros(len(rig.skeleton.rest.morph)), _largest_movements(rig)[0]
    for mesh in model.meshes:
        if mesh.morph_positions is not None:
            distances = length(model.skinned_positions(mesh, matrices) - point)[:, 0] / (_FINGERTIP * rig.size)
            movements = length(mesh.morph_positions)[..., 0]
            slots = rig.skeleton.morph_spans[mesh.node][0] + np.arange(len(movements))
            near[slots] = np.maximum(near[slots], (movements / (1 + distances**2)).max(1))
    scores = {
        each.name: near[list(each.slots)].max() / largest[list(each.slots)].max()
        for each in model.expressions
        if moves_anything(rig, each)
    }
    return sorted((name for name in scores if scores[name] > _FAINTEST), key=lambda name: -scores[name])


@derived
def _largest_movements(rig: Rig) -> tuple[Floats, Ints]:
    """For each morph weight: how far it moves any vertex, in its mesh's units, and the part that carries that one."""
    count = len(rig.skeleton.rest.morph)
    largest, parts = np.zeros(count), np.full(count, rig.parts.root)
    for mesh in rig.model.meshes:
        if mesh.morph_positions is not None:
            movements = length(mesh.morph_positions)[..., 0]
            slots = rig.skeleton.morph_spans[mesh.node][0] + np.arange(len(movements))
            carriers = rig.binding_parts[mesh.bindings[movements.argmax(1), 0]]
            parts[slots] = np.where(movements.max(1) > largest[slots], carriers, parts[slots])
            largest[slots] = np.maximum(largest[slots], movements.max(1))
    return largest, parts


def moves_anything(rig: Rig, expression: Expression) -> bool:
    """Joining or cutting up a mesh can leave its targets' names behind, with nothing in them."""
    return bool(_largest_movements(rig)[0][list(expression.slots)].max() > _NOTHING)


def face_part(rig: Rig) -> int:
    """The part that carries what morphs most."""
    largest, parts = _largest_movements(rig)
    return int(parts[largest.argmax()])
