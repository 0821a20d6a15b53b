"""Poses that a file holds besides its default one, and a model that rests in one of them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.clips import SampledClip, Track
from creature_teacher.model.hierarchy import top_down
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import NodePose

_Path = Literal["translation", "rotation", "scale"]
_SAME = 1e-5  # relative: what 32-bit matrices keep


def bind_poses(model: Model) -> Iterator[NodePose]:
    """The joints as the mesh was bound to them. Exporters disagree on the space of the bind matrices, so the whole is
    placed in turn as the mesh's node is, as the scene is, and as the topmost joint is."""
    skeleton, skinned = model.skeleton, [mesh for mesh in model.meshes if mesh.skinned and len(mesh.triangles)]
    rigid = {int(mesh.bindings[0, 0]) for mesh in model.meshes if not mesh.skinned and len(mesh.bindings)}
    bindings: dict[int, int] = {}
    for binding, node in enumerate(model.binding_nodes.tolist()):
        if node in skeleton.joints and binding not in rigid:
            bindings.setdefault(node, binding)
    order = [node for node in top_down(skeleton.parents) if node in bindings]
    if not skinned or len(order) < 2:
        return
    node_from_bound = model.node_from_bound[[bindings[node] for node in order]]
    if np.allclose(node_from_bound, np.eye(4)):  # it has no bind matrices
        return
    default, tried = skeleton.model_from_rest_node, list[Floats]()
    for model_from_bound in (default[skinned[0].node], np.eye(4), default[order[0]] @ node_from_bound[0]):
        if not any(np.allclose(model_from_bound, other, _SAME, _SAME) for other in tried):
            tried.append(model_from_bound)
            yield _with_joints_at(model, order, model_from_bound @ transforms.invert(node_from_bound))


def _with_joints_at(model: Model, joints: list[int], model_from_joint: Floats) -> NodePose:
    skeleton, rest = model.skeleton, model.skeleton.rest
    placed = dict(zip(joints, model_from_joint, strict=True))
    local = transforms.compose(rest.translation, rest.rotation, rest.scale)
    for joint in joints:
        above, parent = np.eye(4), int(skeleton.parents[joint])
        while parent >= 0 and parent not in placed:
            above, parent = local[parent] @ above, int(skeleton.parents[parent])
        local[joint] = transforms.invert(placed.get(parent, np.eye(4)) @ above) @ placed[joint]
    channels = [channel.astype(float) for channel in (rest.translation, rest.rotation, rest.scale)]
    for channel, values in zip(channels, transforms.decompose(local[joints], rest.scale[joints]), strict=True):
        channel[joints] = values
    return NodePose(channels[0], quat.nearest(channels[1], rest.rotation), channels[2], rest.morph)


def resting_in(model: Model, pose: NodePose) -> Model:
    """The model with this as its rest pose. Its own clips play as before: what they do not key stays as saved."""
    saved = model.skeleton.rest
    rested = replace(model, skeleton=replace(model.skeleton, rest=pose), saved_pose=saved)
    moved = sorted(moved_from_saved(rested))

    def pinned(clip: SampledClip) -> SampledClip:
        keyed = {(track.node, track.path) for track in clip.tracks}
        start_s = np.array([min((track.times_s[0] for track in clip.tracks), default=0.0)])
        still = [
            Track(node, path, "LINEAR", start_s, getattr(saved, path)[node][None])
            for node, path in moved
            if (node, path) not in keyed
        ]
        return replace(clip, tracks=(*clip.tracks, *still))

    return replace(rested, clips=tuple(map(pinned, model.clips)))


def moved_from_saved(model: Model) -> set[tuple[int, _Path]]:
    """The channels whose rest value is not the file's default, so that every exported clip must key them."""
    if model.saved_pose is None:
        return set()
    moved: set[tuple[int, _Path]] = set()
    for path in ("translation", "rotation", "scale"):
        rest, saved = getattr(model.skeleton.rest, path), getattr(model.saved_pose, path)
        differs = np.abs(rest - saved).max(1) > _SAME * np.abs(rest).max(1)
        moved |= {(node, path) for node in np.flatnonzero(differs).tolist()}
    return moved
