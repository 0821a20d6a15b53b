"""Limbs under a node that is scaled more one way than another.

A turn there needs a sheared transform, which glTF cannot hold. So each part is given the nearest that it can hold,
then aimed and stretched until both ends of its handle bar are exactly where they should be.
"""

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import TINY, Bools, Floats, Ints, length
from creature_teacher.model.skeleton import NodePose

_EVEN = 1e-3  # axes whose scales differ by less than this share count as scaled alike


@derived
def shears(rig: Rig) -> bool:
    """Whether any part lies under a node that is scaled unevenly at rest."""
    skeleton = rig.skeleton
    scale = np.abs(skeleton.rest.scale)
    uneven = np.append(np.ptp(scale, axis=1) > _EVEN * scale.max(1), False)
    for jump in skeleton.hierarchy.jumps:
        uneven = uneven | uneven[jump]
    return bool(uneven[skeleton.parents[list(rig.parts.nodes)]].any())


def unshear(rig: Rig, pose: NodePose, model_from_node: Floats, moved: Ints, changed: Bools) -> None:
    """Refits the moved nodes of `pose` (T, ...) in place to the wanted matrices (T, N, 4, 4), carriers first.

    A part that is not `changed` rides on its carrier as that really came out, so that it stays on the carrier's skin.
    """
    skeleton, tree = rig.skeleton, rig.parts
    parts = moved[tree.owners[moved] == moved]
    depths = np.array([len(tree.lineage(part)) for part in parts.tolist()])
    for depth in np.unique(depths):
        nodes = parts[depths == depth]
        reached, wanted = skeleton.model_from_node(pose), model_from_node[:, nodes]
        if (riding := ~changed[nodes] & (tree.carriers[nodes] >= 0)).any():
            carriers = tree.carriers[nodes[riding]]
            wanted[:, riding] = (
                reached[:, carriers] @ transforms.invert(model_from_node[:, carriers]) @ wanted[:, riding]
            )
        parents = skeleton.parents[nodes]
        above = np.where((parents < 0)[:, None, None], transforms.IDENTITY, reached[:, parents])
        _fit(rig, pose, nodes, transforms.invert(above) @ wanted)


def _fit(rig: Rig, pose: NodePose, nodes: Ints, parent_from_node: Floats) -> None:
    node_from_model = transforms.invert(rig.skeleton.model_from_rest_node[nodes])
    anchors, tips = (transforms.apply(node_from_model, ends[nodes]) for ends in (rig.parts.anchors, rig.parts.tips))
    _, rotation, scale = transforms.decompose(parent_from_node, pose.scale[:, nodes])
    wanted_anchors = transforms.apply(parent_from_node, anchors)
    wanted = transforms.apply(parent_from_node, tips) - wanted_anchors
    bars = quat.rotate(rotation, scale * (tips - anchors))
    rotation = quat.mul(quat.between(bars, wanted), rotation)
    scale = scale * length(wanted) / np.maximum(length(bars), TINY)
    pose.rotation[:, nodes] = quat.nearest(rotation, pose.rotation[:, nodes])
    pose.scale[:, nodes] = scale
    pose.translation[:, nodes] = wanted_anchors - quat.rotate(rotation, scale * anchors)
