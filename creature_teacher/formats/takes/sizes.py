"""The scale that an export takes out of a skeleton.

An armature scaled by 100 would scale whatever a game attaches to it, and Blender's bones cannot be bound scaled.
"""

import numpy as np

from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.hierarchy import top_down
from creature_teacher.model.model import Model

_FLAT = 1e-6  # a scale, as a share of the parent's


def bound_sizes(model: Model) -> Floats:
    """(N + 1,) each node's overall scale in the model when the skin was bound; never zero. The last is the scene's."""
    skeleton, since_bound = model.skeleton, _growths_since_bound(model)
    own = np.cbrt(np.abs(skeleton.rest.scale.prod(1)))
    at_rest, growths = np.ones((2, len(own) + 1))
    for node in top_down(skeleton.parents):
        parent = skeleton.parents[node]
        at_rest[node] = at_rest[parent] * (own[node] if own[node] > _FLAT else 1.0)
        growths[node] = since_bound.get(node, growths[parent])
    return at_rest / growths


def _growths_since_bound(model: Model) -> dict[int, float]:
    """How much larger each joint is at rest than when it was bound, taking the typical joint of a mesh as unchanged."""
    stretches = transforms.overall_scale(model.skin_matrices(model.skeleton.model_from_rest_node))
    growths: dict[int, float] = {}
    for mesh in (mesh for mesh in model.meshes if mesh.skinned):
        bindings = np.unique(mesh.bindings[mesh.weights > 0])
        own = dict(zip(model.binding_nodes[bindings].tolist(), stretches[bindings].tolist(), strict=True))
        known = [size / growths[node] for node, size in own.items() if node in growths]
        typical = float(np.median(known or list(own.values())))
        growths = {node: size / typical for node, size in own.items() if size > _FLAT * typical > 0} | growths
    return growths
