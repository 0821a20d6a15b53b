"""Tells a bare model, which needs a skeleton, from one that is made of separate limbs."""

import numpy as np

from creature_teacher.maths.arrays import Floats, cross, length
from creature_teacher.model.model import Model

_ONE_BODY = 0.8  # the share of the surface, or of each side of the bounds, that marks one mesh as the whole body


def is_bare(model: Model) -> bool:
    """Whether it has nothing to pose: no skin, no clip, and no separate limbs. Eyes or a hat do not count as limbs."""
    if model.skeleton.joints or any(clip.tracks for clip in model.clips):
        return False
    nodes = sorted({mesh.node for mesh in model.meshes})
    if len(nodes) == 1:
        return True
    if any(above in nodes for node in nodes for above in model.skeleton.lineage(node)[1:]):
        return False
    placed = list(zip(model.meshes, rest_positions(model), strict=True))
    areas = np.bincount([mesh.node for mesh, _ in placed], [_area(points[mesh.triangles]) for mesh, points in placed])
    sides = np.ptp(np.vstack([points for _, points in placed]), axis=0)
    largest = np.ptp(np.vstack([points for mesh, points in placed if mesh.node == areas.argmax()]), axis=0)
    one_pivot = not np.ptp(model.skeleton.model_from_rest_node[nodes, :3, 3], axis=0).any()
    return bool(areas.max() > _ONE_BODY * areas.sum() or (one_pivot and np.median(largest - _ONE_BODY * sides) > 0))


def _area(corners: Floats) -> float:
    return float(length(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).sum())


def rest_positions(model: Model) -> list[Floats]:
    matrices = model.skin_matrices(model.skeleton.model_from_rest_node)
    return [model.skinned_positions(mesh, matrices) for mesh in model.meshes]
