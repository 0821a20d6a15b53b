"""Meshes that came with a creature and are no part of it."""

import numpy as np

from creature_teacher.anatomy.detect.membership import moved_by_clips
from creature_teacher.model.hierarchy import nearest_above
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.model import Model

_FEWEST_JOINTS = 5  # a smaller skeleton may be a cable or a cape on a creature made of rigid parts
_WORN_WITHIN = 0.2  # of the skin's size: how far a hat or a sword that hangs from no bone may stand out from it


def find_scenery(model: Model) -> frozenset[int]:
    """Nodes with a floor, a plinth or a backdrop: rigid, outside the skeleton, and reaching well past the skin."""
    skeleton = model.skeleton
    drawn = [mesh for mesh in model.meshes if len(mesh.triangles)]
    skins = [mesh for mesh in drawn if mesh.skinned]
    if len(skeleton.joints) < _FEWEST_JOINTS or len(skins) in (0, len(drawn)):
        return frozenset()
    above_joints = {node for joint in skeleton.joints for node in _above(model, joint)}
    bones = moved_by_clips(model)
    bones[list(above_joints)] = False
    bones[list(skeleton.joints)] = True
    rigid = [mesh for mesh in drawn if not mesh.skinned]
    bones[[mesh.node for mesh in rigid if mesh.node in above_joints]] = True
    attached = bones | (nearest_above(skeleton.parents, bones) >= 0)
    loose = [mesh for mesh in rigid if not attached[mesh.node]]
    if not loose:
        return frozenset()
    matrices = model.skin_matrices(skeleton.model_from_rest_node)
    skin = np.concatenate([model.skinned_positions(mesh, matrices) for mesh in skins])
    low, high = skin.min(0), skin.max(0)
    size = np.linalg.norm(high - low)

    def stands_out(mesh: Mesh) -> bool:
        points = model.skinned_positions(mesh, matrices)
        underfoot = points[:, 1].max() < low[1] + 0.02 * size
        return bool(underfoot or np.maximum(low - points.min(0), points.max(0) - high).max() > _WORN_WITHIN * size)

    return frozenset(mesh.node for mesh in loose if stands_out(mesh))


def _above(model: Model, joint: int) -> list[int]:
    """The nodes over a topmost joint; none for any other."""
    parent = int(model.skeleton.parents[joint])
    return [] if parent in model.skeleton.joints else model.skeleton.lineage(parent)
