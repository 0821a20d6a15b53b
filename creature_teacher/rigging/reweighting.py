"""New weights for the skeleton that a model has, made without a look at its old ones."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Bools, Floats, Ints, length, unit
from creature_teacher.model.hierarchy import nearest_above
from creature_teacher.model.model import Model
from creature_teacher.rigging.binding import welded
from creature_teacher.rigging.solid import Solid, solid_of
from creature_teacher.rigging.weights import VOXELS, Sources, heat_weights
from creature_teacher.rigging.welding import Welded

Weigher = Callable[[Welded, Sources, Solid], tuple[Ints, Floats]]

_CONTROL = re.compile(r"pole|target|control|ctrl|handslot|(heel|knee|elbow|toe|hand)_?ik", re.IGNORECASE)
_IK = re.compile(r"IK|(?<![A-Za-z])[Ii]k(?![a-z])")
_END = re.compile(r"end|tip", re.IGNORECASE)
_IN_LINE = 0.95  # a cosine
_ON_FLOOR, _NEAR = 0.03, 0.012  # of the size


def with_new_weights(model: Model, weigh: Weigher = heat_weights) -> Model:
    """In the bind pose, which need not be the pose that the file was saved in. Rigid meshes stay as they are."""
    skins = {mesh.skin.tobytes(): mesh.skin for mesh in model.meshes if mesh.skin is not None}
    if not skins:
        raise InputError("it has no skeleton to keep; leave out --keep-skeleton to have one fitted")
    frames, placings = _bind_pose(model, skins)
    skinned = [(mesh, mesh.skin) for mesh in model.meshes if mesh.skin is not None]
    positions = [transforms.apply(placings[skin.tobytes()], mesh.positions.astype(float)) for mesh, skin in skinned]
    surface, spans = welded(tuple(mesh for mesh, _ in skinned), positions)
    solid = solid_of(surface.points, surface.triangles, VOXELS)
    joints = np.array(sorted(frames))
    parents = np.searchsorted(joints, above := _joints_above(model, joints)[joints]) * (above >= 0) - (above < 0)
    matrices = np.array([frames[joint] for joint in joints])
    heads, tails = matrices[:, :3, 3], _tails(matrices, parents, solid)
    deforming = _deforming([model.skeleton.names[joint] for joint in joints], parents, heads, tails, solid)
    solved: dict[bytes, tuple[Ints, Floats]] = {}
    changed = {}
    for (mesh, skin), span in zip(skinned, spans, strict=True):
        places = np.searchsorted(joints, model.binding_nodes[skin])
        usable = deforming[places] if deforming[places].any() else np.ones(len(skin), bool)
        if (key := (bones := places[usable]).tobytes()) not in solved:
            solved[key] = weigh(surface, Sources(heads[bones], tails[bones]), solid)
        (numbers, weights), points = solved[key], surface.of_vertex[span]
        changed[mesh] = replace(mesh, bindings=skin[usable][numbers[points]], weights=weights[points])
    return replace(model, meshes=tuple(changed.get(mesh, mesh) for mesh in model.meshes), edited=True)


def _bind_pose(model: Model, skins: dict[bytes, Ints]) -> tuple[dict[int, Floats], dict[bytes, Floats]]:
    """Each joint's matrix and each skin's, in one space: that in which the first joint met is at rest."""
    frames: dict[int, Floats] = {}
    placings = {}
    for key, skin in skins.items():
        nodes = model.binding_nodes[skin].tolist()
        slot = next((slot for slot, node in enumerate(nodes) if node in frames), 0)
        frame = frames.get(nodes[slot], model.skeleton.model_from_rest_node[nodes[slot]])
        placings[key] = frame @ model.node_from_bound[skin[slot]]
        frames = dict(zip(nodes, placings[key] @ transforms.invert(model.node_from_bound[skin]), strict=True)) | frames
    return frames, placings


def _joints_above(model: Model, joints: Ints) -> Ints:
    return nearest_above(model.skeleton.parents, np.isin(np.arange(len(model.skeleton.parents)), joints))


def _tails(matrices: Floats, parents: Ints, solid: Solid) -> Floats:
    """glTF has no bone ends. A bone runs to the child on its axis, or else along that axis to near the surface."""
    heads, size = matrices[:, :3, 3], float(np.ptp(solid.points, axis=0).max())
    children = np.flatnonzero((parents >= 0) & (length(heads - heads[parents])[:, 0] > 1e-4 * size))
    runs = unit(heads[children] - heads[parents[children]])
    axes = unit(np.concatenate([matrices[:, :3, :3].mT, -matrices[:, :3, :3].mT], 1))
    cosines = np.vecdot(axes[parents[children]], runs[:, None])
    votes = (cosines > _IN_LINE).sum(0)
    has_axis = votes.max() > 0.4 * len(children)
    tails = heads.copy()
    for joint, head in enumerate(heads):
        own = parents[children] == joint
        in_line = own & (cosines[:, votes.argmax()] > _IN_LINE) if has_axis else own
        if in_line.any() or own.sum() == 1:
            ends = heads[children[in_line if in_line.any() else own]]
            tails[joint] = ends[length(ends - head).argmin()] if has_axis else ends.mean(0)
        else:
            way = axes[joint, votes.argmax()] if has_axis else unit(head - heads[parents[joint]])
            furthest = float(length(heads[children[own]] - head).max(initial=0)) or 0.3 * size
            tails[joint] = head + way * 0.8 * solid.reach(head, way, furthest)
    return tails


def _deforming(names: list[str], parents: Ints, heads: Floats, tails: Floats, solid: Solid) -> Bools:
    """Not the joints outside the body, a root on the floor, or an animator's controls."""
    from scipy.spatial import KDTree

    size = float(np.ptp(solid.points, axis=0).max())
    gaps = KDTree(solid.points).query(np.linspace(heads, tails, 7), distance_upper_bound=_NEAR * size + solid.step)[0]
    inside = np.isfinite(gaps)
    on_floor = heads[:, 1] < solid.points[:, 1].min() + _ON_FLOOR * size
    is_root = (
        (parents < 0)
        & (~inside[0] | on_floor | np.array([name.lower() == "root" for name in names]))
        & np.isin(np.arange(len(names)), parents)
    )
    control, ik, end = (np.array([bool(word.search(name)) for name in names]) for word in (_CONTROL, _IK, _END))
    # Some rigs skin a paw to its IK bone. Others have a bone of their own there, which that one only steers.
    doubled = (length(heads[:, None] - heads[~ik & ~end & ~control])[..., 0] < _NEAR * size).any(1)
    return (inside.mean(0) > 0.4) & ~is_root & ~control & ~(ik & doubled)
