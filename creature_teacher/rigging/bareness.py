"""Tells a bare model, which needs a skeleton, from one that is made of separate limbs."""

import numpy as np

from creature_teacher.maths.arrays import Floats, cross, length
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.model import Model

_PLINTH_WIDTH = 0.6
_ONE_BODY = 0.8  # the share of the surface, or of each side of the bounds, that marks one mesh as the whole body


def is_bare(model: Model) -> bool:
    """Whether it has nothing to pose: no skin, and no separate limbs. Eyes or a hat count as limbs only if a clip
    moves something."""
    if model.skeleton.joints or (len({mesh.node for mesh in model.meshes}) > 1 and _moves_meshes(model)):
        return False
    placed = body_meshes(model)
    nodes = sorted({mesh.node for mesh, _ in placed})
    if len(nodes) == 1:
        return True
    if any(above in nodes for node in nodes for above in model.skeleton.lineage(node)[1:]):
        return False
    areas = np.bincount([mesh.node for mesh, _ in placed], [_area(points[mesh.triangles]) for mesh, points in placed])
    sides = np.ptp(np.vstack([points for _, points in placed]), axis=0)
    largest = np.ptp(np.vstack([points for mesh, points in placed if mesh.node == areas.argmax()]), axis=0)
    one_pivot = not np.ptp(model.skeleton.model_from_rest_node[nodes, :3, 3], axis=0).any()
    return bool(areas.max() > _ONE_BODY * areas.sum() or (one_pivot and np.median(largest - _ONE_BODY * sides) > 0))


def lost_by_fitting(model: Model) -> tuple[str, ...]:
    """Warnings for a model that is about to be given a skeleton."""
    is_moved = not model.skeleton.joints and _moves_meshes(model)
    return ("its clips move whole meshes, and will not move its new skeleton",) if is_moved else ()


def _moves_meshes(model: Model) -> bool:
    """Whether a clip moves a node that holds a mesh. Many exporters add a take in which nothing moves."""
    holders = {node for mesh in model.meshes for node in model.skeleton.lineage(mesh.node)}
    tracks = (track for clip in model.clips for track in clip.tracks if track.path != "weights")
    return any(track.node in holders and not np.allclose(track.values, track.values[:1]) for track in tracks)


def body_meshes(model: Model) -> list[tuple[Mesh, Floats]]:
    """With their positions at rest. A floor or a plinth that has a node of its own is left out, and stays rigid."""
    placed = list(zip(model.meshes, rest_positions(model), strict=True))
    nodes, positions = (
        np.concatenate([np.full(len(at), mesh.node) for mesh, at in placed]),
        np.vstack([at for _, at in placed]),
    )
    lowest = nodes == nodes[positions[:, 1].argmin()]
    is_stand = not lowest.all() and lies_under(positions[lowest], positions[~lowest], 1, _PLINTH_WIDTH)
    return [(mesh, at) for mesh, at in placed if not (is_stand and mesh.node == nodes[lowest][0])]


def lies_under(slab: Floats, body: Floats, up: int, least_width: float) -> bool:
    """Whether the first points make a flat slab under the others, and are that share of their width both ways."""
    sides, body_sides = np.ptp(slab, axis=0), np.ptp(body, axis=0)
    widths, body_widths = np.delete(sides, up), np.delete(body_sides, up)
    is_below = slab[:, up].max() < body[:, up].min() + 0.03 * body_sides.max()
    return bool(is_below and sides[up] < 0.3 * widths.min() and (widths > least_width * body_widths).all())


def _area(corners: Floats) -> float:
    return float(length(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).sum())


def rest_positions(model: Model) -> list[Floats]:
    matrices = model.skin_matrices(model.skeleton.model_from_rest_node)
    return [model.skinned_positions(mesh, matrices) for mesh in model.meshes]
