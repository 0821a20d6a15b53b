"""Stage 7: from the part tree back to the file's own nodes."""

import numpy as np

from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arcs import yawed
from creature_teacher.maths.arrays import Bools, Floats, Ints, unit
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation.base import Base
from creature_teacher.motion.evaluation.unshearing import shears, unshear

_SAME = 1e-7


def node_pose(rig: Rig, base: Base, pose: PartPose) -> NodePose:
    """Nodes that the layers leave alone keep the base's values exactly."""
    tree, parents = rig.parts, rig.skeleton.parents

    def corrected(nodes: Ints) -> tuple[Floats, Floats]:
        correction = posed_from_rest(tree, pose, nodes)
        if not base.at_rest:
            correction = correction @ transforms.invert(posed_from_rest(tree, base.parts, nodes))
        return correction, correction @ base.model_from_node.take(nodes, -3)

    changed = _changed(rig, base.parts, pose)
    moved = np.flatnonzero(changed | _rehung(rig))
    correction, model_from_node = corrected(np.concatenate([moved, parents[moved]]))
    own, over, is_top = np.s_[:, : len(moved)], np.s_[:, len(moved) :], parents[moved] < 0
    above = np.where(is_top[:, None, None], transforms.IDENTITY, model_from_node[over])
    old = base.nodes
    translation, rotation, scale = transforms.decompose(
        transforms.invert(above) @ model_from_node[own], old.scale[:, moved]
    )
    new = NodePose(old.translation.copy(), old.rotation.copy(), old.scale.copy(), old.morph)
    new.rotation[:, moved] = quat.nearest(rotation, old.rotation[:, moved])
    new.translation[:, moved] = translation
    # One factor for all three axes leaves the scale of a node that only turns exactly as it was.
    volume, old_volume = np.abs(scale.prod(-1)), np.abs(old.scale[:, moved].prod(-1))
    growths = np.abs(transforms.determinant(correction))
    grown = growths[own] / np.where(is_top, 1.0, growths[over])
    new.scale[:, moved] *= np.where((volume > 0) & (old_volume > 0), np.cbrt(grown), 1.0)[..., None]
    if shears(rig):
        unshear(rig, new, corrected(np.arange(len(parents)))[1], moved, changed)
    return new


def _changed(rig: Rig, before: PartPose, after: PartPose) -> Bools:
    """(N,) whether each part sits differently on its carrier at any of the times."""
    parts, changed = np.array(rig.parts.nodes), np.zeros(len(rig.parts.carriers), bool)
    channels = zip(
        *((pose.rotation, pose.shift, pose.scale) for pose in (before, after)), (1, rig.size, 1), strict=True
    )
    for old, new, size in channels:
        changed[parts] |= (np.abs(new.take(parts, 1) - old.take(parts, 1)) > _SAME * size).any((0, 2))
    return changed


@derived
def _rehung(rig: Rig) -> Bools:
    """(N,) parts that the file hangs from elsewhere than their carriers. They need keys even if no layer moves them."""
    parents = rig.skeleton.parents
    return np.asarray(np.where(parents < 0, -1, rig.parts.owners[parents]) != rig.parts.carriers)


@derived
def travel_nodes(rig: Rig) -> tuple[int, ...]:
    """Where root motion is keyed: the sole root joint, else the roots' nearest common ancestor, else each root."""
    skeleton = rig.skeleton
    posed = skeleton.joints | rig.parts.members
    roots = sorted(node for node in posed if posed.isdisjoint(skeleton.lineage(node)[1:]))
    shared = set.intersection(*(set(skeleton.lineage(root)) for root in roots))
    return next(((node,) for node in skeleton.lineage(roots[0]) if node in shared), tuple(roots))


def with_travel(rig: Rig, pose: NodePose, travel: Floats, heading_rad: Floats | None = None) -> NodePose:
    """Poses (T, ...) turned about the model's origin by headings (T,), and carried by displacements (T, 3)."""
    turns = heading_rad is not None and heading_rad.any()
    translation, rotation = pose.translation.copy(), pose.rotation.copy() if turns else pose.rotation
    for node in travel_nodes(rig):
        parent = int(rig.skeleton.parents[node])
        model_from_parent = np.eye(4) if parent < 0 else rig.skeleton.model_from_node(pose, (parent,))[:, 0]
        to_parent, moved = transforms.invert(model_from_parent)[..., :3, :3], travel
        if turns and heading_rad is not None:
            place = transforms.apply(model_from_parent, pose.translation[:, node])
            moved = travel + yawed(place, heading_rad) - place
            axis = unit(to_parent[..., 1]) * np.sign(transforms.determinant(model_from_parent))[..., None]
            rotation[:, node] = quat.mul(quat.from_rotvec(axis * heading_rad[:, None]), rotation[:, node])
        translation[:, node] += (to_parent @ moved[..., None])[..., 0]
    return NodePose(translation, rotation, pose.scale, pose.morph)
