"""Moves, adds and drops a model's joints, with its bind matrices and its clips' keys kept in step."""

import copy
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.clips import SampledClip, Track
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import NodePose


def with_joint_moved(model: Model, node: int, offset: Floats) -> Model:
    """By an offset in model space. Its children stay, and so does every mesh that is skinned."""
    skeleton = model.skeleton
    worlds, parent = skeleton.model_from_rest_node, skeleton.parents[node]
    own = transforms.invert(worlds[node])[:3, :3] @ offset
    shifts = np.outer(skeleton.parents == node, -own)
    shifts[node] = offset if parent < 0 else transforms.invert(worlds[parent])[:3, :3] @ offset
    node_from_bound = model.node_from_bound.copy()
    node_from_bound[model.binding_nodes == node, :3, 3] -= own
    return _shifted(replace(model, node_from_bound=node_from_bound), shifts)


def with_joint_added(model: Model, name: str, parent: int, place: Floats, children: Collection[int] = ()) -> Model:
    """It is the last node, and has its parent's axes. Those of the parent's children become its own."""
    skeleton, node = model.skeleton, len(model.skeleton.names)
    translation = transforms.apply(transforms.invert(skeleton.model_from_rest_node[parent]), place)

    def longer(pose: NodePose) -> NodePose:
        rotation, scale = np.vstack([pose.rotation, quat.IDENTITY]), np.vstack([pose.scale, np.ones(3)])
        return NodePose(np.vstack([pose.translation, translation]), rotation, scale, pose.morph)

    adopted = np.isin(np.arange(node + 1), list(children))
    skeleton = replace(
        skeleton,
        names=(*skeleton.names, name),
        parents=np.where(adopted, node, np.append(skeleton.parents, parent)),
        rest=longer(skeleton.rest),
    )
    model = replace(model, skeleton=skeleton, saved_pose=model.saved_pose and longer(model.saved_pose))
    return _shifted(model, np.outer(adopted, -translation))


def without_joint(model: Model, node: int, keyed: Collection[int]) -> Model:
    """It must hold no skin. A fitted joint leaves the tree too, unless a clip that keys `keyed` would change."""
    skeleton = model.skeleton
    meshes = tuple(
        mesh if mesh.skin is None else replace(mesh, skin=mesh.skin[model.binding_nodes[mesh.skin] != node])
        for mesh in model.meshes
    )
    model = replace(model, meshes=meshes, skeleton=replace(skeleton, joints=skeleton.joints - {node}), edited=True)
    children, rest = np.flatnonzero(skeleton.parents == node), skeleton.rest
    # An artist's file may refer to the node in ways that we do not read, as VRM does.
    if not model.fitted or not set(keyed).isdisjoint([node, *children.tolist()]):
        return model
    parents, pose = skeleton.parents.copy(), copy.deepcopy(rest)
    parents[children], parents[node] = parents[node], -1
    local = transforms.compose(rest.translation, rest.rotation, rest.scale)
    pose.translation[children] = transforms.apply(local[node], rest.translation[children])
    pose.rotation[children] = quat.mul(rest.rotation[node], rest.rotation[children])
    return replace(model, skeleton=replace(model.skeleton, parents=parents, rest=pose))


def shifted_clip(clip: SampledClip, shifts: Floats) -> SampledClip:
    """With the keys of each node's place moved by its row of `shifts`. The same clip, if that changes none."""

    def shifted(track: Track) -> Track:
        if track.path != "translation" or track.node < 0 or not shifts[track.node].any():
            return track
        of_key = np.array([[0.0], [1.0], [0.0]]) if track.interpolation == "CUBICSPLINE" else 1.0  # not the tangents
        return replace(track, values=track.values + of_key * shifts[track.node])

    tracks = tuple(map(shifted, clip.tracks))
    return clip if tracks == clip.tracks else replace(clip, tracks=tracks)


def _shifted(model: Model, shifts: Floats) -> Model:
    def shifted(pose: NodePose) -> NodePose:
        return replace(pose, translation=pose.translation + shifts)

    return replace(
        model,
        skeleton=replace(model.skeleton, rest=shifted(model.skeleton.rest)),
        saved_pose=model.saved_pose and shifted(model.saved_pose),
        clips=tuple(shifted_clip(clip, shifts) for clip in model.clips),
        edited=True,
    )
