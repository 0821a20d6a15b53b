"""Clothes and hair that are skinned to a copy of the body's skeleton."""

import re
from dataclasses import replace

import numpy as np

from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, Ints, length
from creature_teacher.model.clips import sample_clip
from creature_teacher.model.hierarchy import nearest_above, top_down
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import NodePose

_SAME_PLACE = 0.01  # of the skeleton's size; outfits are often fitted to a slightly different build
_STAYS_WITH = 0.05  # likewise, in a clip
_FEWEST_JOINTS = 3  # fewer may coincide by chance, unless they are all that the copy has
_CLIPS_TRIED = 3
_NUMBERING = re.compile(r"([._ ]\d+)+$")  # what exporters add to keep names apart


def with_copies_merged(model: Model) -> Model:
    """The model as part finding should see it: a copied joint hangs from its original, which takes over its skin.

    Every node stays in its place. So the copy rides on the original's part, and is keyed to follow it.
    """
    skeleton, originals = model.skeleton, _originals(model)
    copies = np.flatnonzero(originals != np.arange(len(originals)))
    if not len(copies):
        return model
    placed, parents, rest = skeleton.model_from_rest_node, skeleton.parents.copy(), skeleton.rest
    original_from_node = np.tile(np.eye(4), (len(parents), 1, 1))
    original_from_node[copies] = transforms.invert(placed[originals[copies]]) @ placed[copies]
    parents[copies] = originals[copies]
    translation, rotation, scale = rest.translation.copy(), rest.rotation.copy(), rest.scale.copy()
    translation[copies], rotation[copies], scale[copies] = transforms.decompose(original_from_node[copies])
    gone = set(copies.tolist())
    rest = NodePose(translation, rotation, scale, rest.morph)
    return replace(
        model,
        skeleton=replace(skeleton, parents=parents, rest=rest, joints=skeleton.joints - gone),
        binding_nodes=originals[model.binding_nodes],
        node_from_bound=original_from_node[model.binding_nodes] @ model.node_from_bound,
        clips=tuple(
            replace(clip, tracks=tuple(track for track in clip.tracks if track.node not in gone))
            for clip in model.clips
        ),
    )


def _originals(model: Model) -> Ints:
    """(N,) the joint that each node is a copy of, or else the node itself."""
    skeleton, originals = model.skeleton, np.arange(len(model.skeleton.parents))
    body, *others = _armatures(model) or [originals[:0]]
    if not others:
        return originals
    places = skeleton.model_from_rest_node[:, :3, 3]
    size = float(length(np.ptp(places[body], axis=0))[0])
    names = [_NUMBERING.sub("", name).casefold() for name in skeleton.names]
    played = _places_in_clips(model)
    above_body = {node for top in body[~np.isin(skeleton.parents[body], body)] for node in skeleton.lineage(top)}
    for armature in others:
        pairs = {}
        for joint in set(armature.tolist()) - above_body:
            gaps = length(places[body] - places[joint])[:, 0]
            near = body[gaps <= _SAME_PLACE * size][gaps[gaps <= _SAME_PLACE * size].argsort(kind="stable")].tolist()
            alike = [other for other in near if _same_name(names[joint], names[other])]
            if alike:
                pairs[joint] = next(
                    (other for other in alike if skeleton.names[other] == skeleton.names[joint]), alike[0]
                )
        copies, twins = list(pairs), list(pairs.values())
        if len(pairs) < min(_FEWEST_JOINTS, len(armature)):
            continue
        # Two characters may be saved in one place and part in a clip. A copy that is only left behind still counts.
        apart = length(played[:, copies] - played[:, twins]) > _STAYS_WITH * size
        if not (apart & (length(played[:, copies] - places[copies]) > _SAME_PLACE * size)).any():
            originals[copies] = twins
    return originals


def _same_name(one: str, other: str) -> bool:
    """Either may have its armature's name in front."""
    return one.endswith(other) or other.endswith(one) or one.rpartition(":")[2] == other.rpartition(":")[2]


def _armatures(model: Model) -> list[Ints]:
    """The joints, in groups that share no ancestor joint and no mesh. The one that moves most joints' skin is first."""
    skeleton = model.skeleton
    joints = np.isin(np.arange(len(skeleton.parents)), list(skeleton.joints))
    above, groups = nearest_above(skeleton.parents, joints), np.arange(len(joints))
    for node in top_down(above):
        groups[node] = groups[above[node]] if above[node] >= 0 else node
    if len(np.unique(groups[joints])) < 2:
        return []
    weighted = np.zeros(len(joints), bool)
    for mesh in (mesh for mesh in model.meshes if mesh.skinned):
        used = model.binding_nodes[np.flatnonzero(np.bincount(mesh.bindings[mesh.weights > 0]))]
        weighted[used] = True
        groups[np.isin(groups, groups[used])] = groups[used].min()
    armatures = [np.flatnonzero(joints & (groups == group)) for group in np.unique(groups[weighted & joints])]
    return sorted(armatures, key=lambda armature: -weighted[armature].sum())


def _places_in_clips(model: Model) -> Floats:
    """(clips, N, 3), in the middle of each of the first few."""
    skeleton = model.skeleton
    poses = [sample_clip(skeleton, clip, np.array([clip.duration_s / 2]))[0] for clip in model.clips[:_CLIPS_TRIED]]
    return np.reshape([skeleton.model_from_node(pose)[:, :3, 3] for pose in poses], (-1, len(skeleton.parents), 3))
