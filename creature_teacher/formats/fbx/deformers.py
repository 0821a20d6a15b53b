"""An FBX mesh's skin and blend shapes, by control point."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.formats.fbx.binding import Held, integers, matrix, reals
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.limits import MAX_JOINTS, require_at_most
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Skin:
    nodes: list[int]
    bone_from_geometry: Floats  # (J, 4, 4)
    joints: Ints  # (P, K) uint16 into `nodes`; K is a multiple of four
    weights: Floats  # (P, K) float32, heaviest first


def read_skin(mesh: Held, points: Floats, name: str, flaws: Flaws) -> Skin | None:
    """None if no bone has any hold on the mesh."""
    clusters = [cluster for skin in mesh.skin_deformers for cluster in skin.clusters if cluster.bone_node]
    binds = {cluster.bone_node.typed_id: matrix(cluster.geometry_to_bone) for cluster in reversed(clusters)}
    if not binds:
        return None
    require_at_most(len(binds), MAX_JOINTS, "joints")
    numbers = {node: number for number, node in enumerate(sorted(binds))}
    pairs, shares = [], []
    for cluster in clusters:
        held, weights = integers(cluster.vertices), reals(cluster.weights)
        sound = (held < len(points)) & (weights > 1e-8)
        pairs.append(held[sound] * len(numbers) + numbers[cluster.bone_node.typed_id])
        shares.append(weights[sound])
    distinct, places = np.unique(np.concatenate(pairs), return_inverse=True)
    if not len(distinct):
        return None
    point, joint = np.divmod(distinct, len(numbers))
    summed = np.bincount(places, np.concatenate(shares)).astype(float)
    joints, weights = _table(point, joint, summed, len(points))
    bone_from_geometry = np.array([binds[node] for node in numbers])
    loose = np.flatnonzero(weights[:, 0] == 0)
    if len(loose):
        if np.isin(loose, integers(mesh.vertex_indices)).any():
            flaws.note("some vertices have no weights, and follow the nearest bone", name)
        joints[loose, 0] = _nearest(points[loose], transforms.invert(bone_from_geometry)[:, :3, 3], np.unique(joint))
        weights[loose, 0] = 1
    return Skin(list(numbers), bone_from_geometry, joints, (weights / weights.sum(1, keepdims=True)).astype(np.float32))


def _table(point: Ints, joint: Ints, weight: Floats, point_count: int) -> tuple[Ints, Floats]:
    order = np.lexsort((-weight, point))
    point, joint, weight = point[order], joint[order], weight[order]
    slot = np.arange(len(point)) - np.searchsorted(point, point)
    shape = (point_count, 4 * (int(slot.max()) // 4 + 1))
    joints, weights = np.zeros(shape, np.uint16), np.zeros(shape)
    joints[point, slot], weights[point, slot] = joint, weight
    return joints, weights


def _nearest(points: Floats, bones: Floats, candidates: Ints) -> Ints:
    best, least = np.zeros(len(points), int), np.full(len(points), np.inf)
    for candidate in candidates:
        distance = np.square(points - bones[candidate]).sum(1)
        best[distance < least] = candidate
        least = np.minimum(least, distance)
    return best


def blend_channels(mesh: Held) -> list[Held]:
    """In the order of the glTF mesh's morph targets."""
    return [channel for deformer in mesh.blend_deformers for channel in deformer.channels if channel.target_shape]


def blend_offsets(channel: Held, point_count: int) -> Floats:
    """(P, 3) at full weight. In-between shapes have no counterpart in glTF."""
    shape = channel.target_shape
    moved, given = integers(shape.offset_vertices), reals(shape.position_offsets, 3)
    if len(shape.offset_weights) == len(given):  # Blender masks a shape key with a vertex group
        given = given * reals(shape.offset_weights)[:, None]
    offsets = np.zeros((point_count, 3))
    offsets[moved[moved < point_count]] = given[moved < point_count]
    return offsets
