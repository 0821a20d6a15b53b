"""Stage 7: from the part tree back to the file's own nodes."""

import numpy as np

from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Bools, Floats
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation.base import Base
from creature_teacher.motion.evaluation.unshearing import shears, unshear

_SAME = 1e-7


def node_pose(rig: Rig, base: Base, pose: PartPose) -> NodePose:
    """Nodes that the layers leave alone keep the base's values exactly."""
    tree, parents = rig.parts, rig.skeleton.parents
    correction = posed_from_rest(tree, pose)
    if not base.at_rest:
        correction = correction @ transforms.invert(posed_from_rest(tree, base.parts))
    changed = _changed(rig, base.parts, pose)
    # A part that the file hangs from elsewhere than its carrier needs keys even where no layer changes it.
    moved = np.flatnonzero(changed | (np.where(parents < 0, -1, tree.owners[parents]) != tree.carriers))
    model_from_node = correction @ base.model_from_node
    above = np.where((parents[moved] < 0)[:, None, None], np.eye(4), model_from_node[:, parents[moved]])
    old = base.nodes
    translation, rotation, scale = transforms.decompose(
        transforms.invert(above) @ model_from_node[:, moved], old.scale[:, moved]
    )
    new = NodePose(old.translation.copy(), old.rotation.copy(), old.scale.copy(), old.morph)
    new.rotation[:, moved] = quat.nearest(rotation, old.rotation[:, moved])
    new.translation[:, moved] = translation
    # One factor for all three axes leaves the scale of a node that only turns exactly as it was.
    volume, old_volume = np.abs(scale.prod(-1)), np.abs(old.scale[:, moved].prod(-1))
    grown = np.abs(transforms.determinant(correction[:, moved]))
    grown /= np.where(parents[moved] < 0, 1.0, np.abs(transforms.determinant(correction[:, parents[moved]])))
    new.scale[:, moved] *= np.where((volume > 0) & (old_volume > 0), np.cbrt(grown), 1.0)[..., None]
    if shears(rig):
        unshear(rig, new, model_from_node, moved, changed)
    return new


def _changed(rig: Rig, before: PartPose, after: PartPose) -> Bools:
    """(N,) whether each part sits differently on its carrier at any of the times."""
    changed = (np.abs(after.rotation - before.rotation) > _SAME).any((0, 2))
    changed |= (np.abs(after.shift - before.shift) > _SAME * rig.size).any((0, 2))
    changed |= (np.abs(after.scale - before.scale) > _SAME).any((0, 2))
    return np.asarray(changed)


def travel_nodes(rig: Rig) -> tuple[int, ...]:
    """Where root motion is keyed: the sole root joint, else the roots' nearest common ancestor, else each root."""
    skeleton = rig.skeleton
    posed = skeleton.joints | rig.parts.members
    roots = sorted(node for node in posed if posed.isdisjoint(skeleton.lineage(node)[1:]))
    shared = set.intersection(*(set(skeleton.lineage(root)) for root in roots))
    return next(((node,) for node in skeleton.lineage(roots[0]) if node in shared), tuple(roots))


def with_travel(rig: Rig, pose: NodePose, travel: Floats) -> NodePose:
    """Poses (T, ...) carried by model-space displacements (T, 3)."""
    model_from_node = rig.skeleton.model_from_node(pose)
    translation = pose.translation.copy()
    for node in travel_nodes(rig):
        parent = rig.skeleton.parents[node]
        parent_from_model = np.eye(4) if parent < 0 else transforms.invert(model_from_node[:, parent])
        translation[:, node] += (parent_from_model[..., :3, :3] @ travel[..., None])[..., 0]
    return NodePose(translation, pose.rotation, pose.scale, pose.morph)
