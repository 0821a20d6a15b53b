"""Gives a bare model a fitted skeleton and a skin. Its vertices, materials and nodes stay as they are."""

from dataclasses import replace

import numpy as np

from creature_teacher import progress
from creature_teacher.errors import InputError
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import UP, Floats, cross, length, unit, vec3
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import NodePose, Skeleton
from creature_teacher.rigging.bareness import body_meshes
from creature_teacher.rigging.bones import Bones
from creature_teacher.rigging.fitting.fit import fit_bones
from creature_teacher.rigging.weights import Sources, heat_weights
from creature_teacher.rigging.welding import Welded, weld


def welded(meshes: tuple[Mesh, ...], positions: list[Floats]) -> tuple[Welded, list[slice]]:
    """The meshes as one surface, and where each one's vertices are in its `of_vertex`."""
    starts = np.cumsum([0, *map(len, positions)]).tolist()
    triangles = [mesh.triangles.astype(np.intp) + start for mesh, start in zip(meshes, starts, strict=False)]
    return weld(np.vstack(positions), np.vstack(triangles)), list(map(slice, starts, starts[1:]))


def with_fitted_skeleton(model: Model, up: Floats | None = None, forward: Floats | None = None) -> Model:
    """The joints follow the model's own nodes, in place of any that were fitted before. It is stood up if need be."""
    if model.skeleton.joints and not model.fitted:
        raise InputError("it has a skeleton already; --keep-skeleton makes new weights for that one")
    if any(track.node in model.skeleton.joints for clip in model.clips for track in clip.tracks):
        raise InputError("its clips play on the skeleton that it has; --keep-skeleton makes new weights for that one")
    body = dict(body_meshes(model))
    surface, spans = welded(tuple(body), list(body.values()))
    with progress.part(0.05, 0.7):
        bones = fit_bones(surface, up, forward)
    with progress.part(0.7, 1.0):
        numbers, weights = heat_weights(
            surface, Sources(bones.heads[1:], bones.tails[1:], bones.radii[1:], bones.reaches[1:])
        )
    first = min(model.skeleton.joints, default=len(model.skeleton.names))
    skeleton = _with_bones(model.skeleton, first, bones)
    worlds = skeleton.model_from_rest_node
    skins: dict[bytes, int] = {}
    meshes, node_from_bound = {}, []
    for mesh, span in zip(body, spans, strict=True):
        if (placing := worlds[mesh.node].tobytes()) not in skins:
            skins[placing] = len(skins) * len(bones.names)
            node_from_bound.append(transforms.invert(worlds[first:]) @ worlds[mesh.node])
        skin, points = skins[placing] + np.arange(len(bones.names), dtype=np.int32), surface.of_vertex[span]
        meshes[mesh] = replace(
            mesh, skinned=True, skin=skin, bindings=skin[1 + numbers[points]], weights=weights[points]
        )
    binding_nodes = np.tile(first + np.arange(len(bones.names)), len(skins)).tolist()
    for stand in (mesh for mesh in model.meshes if mesh not in body):
        meshes[stand] = replace(stand, bindings=np.full_like(stand.bindings, len(binding_nodes)))
        binding_nodes.append(stand.node)
        node_from_bound.append(np.eye(4)[None])
    return replace(
        model,
        skeleton=skeleton,
        meshes=tuple(meshes[mesh] for mesh in model.meshes),
        binding_nodes=np.array(binding_nodes),
        node_from_bound=np.concatenate(node_from_bound),
        forward_hint=vec3(quat.rotate(quat.between(bones.up, UP), bones.forward).round(9) + 0.0),
        fitted=True,
        edited=True,
    )


def bone_rotations(directions: Floats, leftward: Floats) -> Floats:
    """(n, 3, 3) with y along each bone, as modelling programs have it, and x as near to the left as that allows."""
    y = unit(directions)
    sideways = np.abs(y @ leftward)[:, None] > 0.9
    z = unit(cross(np.where(sideways, cross(y, UP), leftward), y))
    return np.where(length(y)[..., None] > 0, np.stack([cross(y, z), y, z], -1), np.eye(3))


def _with_bones(skeleton: Skeleton, first: int, bones: Bones) -> Skeleton:
    """Its nodes before `first`, then the bones. All are turned about the origin to put the bones' up on y."""
    standing = quat.between(bones.up, UP)
    heads, tails = quat.rotate(standing, bones.heads), quat.rotate(standing, bones.tails)
    worlds = np.tile(np.eye(4), (len(heads), 1, 1))
    worlds[1:, :3, :3] = bone_rotations((tails - heads)[1:], cross(UP, quat.rotate(standing, bones.forward)))
    worlds[:, :3, 3] = heads
    above = np.where(bones.parents[:, None, None] < 0, np.eye(4), worlds[bones.parents])
    translation, rotation, _ = transforms.decompose(transforms.invert(above) @ worlds)
    own, tops = skeleton.rest, skeleton.parents[:first, None] < 0
    rest = NodePose(
        np.vstack(
            [np.where(tops, quat.rotate(standing, own.translation[:first]), own.translation[:first]), translation]
        ),
        np.vstack([np.where(tops, quat.mul(standing, own.rotation[:first]), own.rotation[:first]), rotation]),
        np.vstack([own.scale[:first], np.ones((len(heads), 3))]),
        own.morph,
    )
    names = list(skeleton.names[:first])
    names += [name if name not in names else f"{name} bone" for name in bones.names]
    parents = np.append(skeleton.parents[:first], np.where(bones.parents < 0, -1, first + bones.parents))
    return Skeleton(tuple(names), parents, rest, frozenset(range(first, len(names))), skeleton.morph_spans)
