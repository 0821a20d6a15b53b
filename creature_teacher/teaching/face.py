"""Which morph targets a touch on the face means."""

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import TINY, Floats, length

_FINGERTIP = 0.01  # of the creature's size: skin this far from the touch counts half
_FAINTEST = 0.02  # of a target's largest movement: less than this is not worth naming


def expressions_at(rig: Rig, point: Floats) -> list[str]:
    """Those that move the skin near a point of the model at rest. First is the one whose movement centres on it."""
    model = rig.model
    matrices = model.skin_matrices(rig.skeleton.model_from_rest_node)
    near, largest = np.zeros((2, len(rig.skeleton.rest.morph)))
    for mesh in model.meshes:
        if mesh.morph_positions is not None:
            distances = length(model.skinned_positions(mesh, matrices) - point)[:, 0] / (_FINGERTIP * rig.size)
            movements = length(mesh.morph_positions)[..., 0]
            slots = rig.skeleton.morph_spans[mesh.node][0] + np.arange(len(movements))
            near[slots] = np.maximum(near[slots], (movements / (1 + distances**2)).max(1))
            largest[slots] = np.maximum(largest[slots], movements.max(1))
    scores = {
        each.name: near[list(each.slots)].max() / max(largest[list(each.slots)].max(), TINY)
        for each in model.expressions
    }
    return sorted((name for name in scores if scores[name] > _FAINTEST), key=lambda name: -scores[name])


def face_part(rig: Rig) -> int:
    """The part that carries what the first morph target moves most."""
    mesh = next((mesh for mesh in rig.model.meshes if mesh.morph_positions is not None), None)
    if mesh is None or mesh.morph_positions is None:
        return rig.parts.root
    return int(rig.binding_parts[mesh.bindings[length(mesh.morph_positions[0]).argmax(), 0]])
