"""Skin weights by heat: each bone warms the skin nearest to it, and the warmth spreads over the surface.

After Baran and Popović, "Automatic Rigging and Animation of 3D Characters". Here a bone in front of the skin counts as
far away, and every point has some heat, so that a loose piece cannot make the system singular.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from creature_teacher import progress
from creature_teacher.maths.arrays import TINY, Floats, Ints, cross, length, smoothstep
from creature_teacher.rigging.solid import Solid, solid_of
from creature_teacher.rigging.welding import Welded

KEPT_WEIGHTS = 4
VOXELS = 60_000
_POINTS_AT_ONCE = 4096
_RIVALS = 12  # bones that are tested for a clear line to each point; the fingers of a hand near the head are many
_STIFFNESS = 3.6
_FLESH_CREDIT = 0.4  # of a bone's radius, taken off its distance, so that a fat trunk keeps its own belly
_BLOCKED = 6.0  # how many times over a line counts where it leaves the body
_TIE = 0.02  # of the distance
_FAINT = 0.05
# A loose piece moves as one if it is smaller than this share of the body, or if one bone has this share of it.
_SMALL_PIECE, _ONE_BONES_PIECE = 0.05, 0.8


@dataclass(frozen=True, eq=False)
class Sources:
    """Bones, as the lines that heat comes from."""

    heads: Floats  # (B, 3)
    tails: Floats
    radii: Floats | float = 0.0  # (B,) of the flesh around each, if that is known
    reaches: Floats | float = np.inf  # (B,) skin that is further from a bone soon goes to any other


def heat_weights(
    mesh: Welded, sources: Sources, solid: Solid | None = None, points: int = 30_000
) -> tuple[Ints, Floats]:
    """(P, 4) bones and weights, heaviest first. A surface with far more than that many points is solved coarsened."""
    solid = solid or solid_of(mesh.points, mesh.triangles, VOXELS)
    progress.report(0.2)
    coarse = mesh.coarsened(np.sqrt(mesh.areas.sum() / points)) if len(mesh.points) > 1.5 * points else mesh
    shares, distances = nearest_bones(coarse.points, outward_normals(coarse, solid), sources, solid)
    progress.report(0.6)
    weights = _rigid_pieces(coarse, diffused(coarse, shares, distances))
    return heaviest(weights if coarse is mesh else _refined(mesh, weights[coarse.of_vertex], len(coarse.points)))


def outward_normals(mesh: Welded, solid: Solid) -> Floats:
    """Whichever way the triangles are wound."""
    ahead, behind = (solid.holds(mesh.points + way * solid.step * mesh.normals) for way in (2, -2))
    signs = behind.astype(float) - ahead
    usual = np.where(np.bincount(mesh.pieces, signs * mesh.areas) < 0, -1, 1)
    return mesh.normals * np.where(signs > 0, 1, usual[mesh.pieces])[:, None]


def nearest_bones(points: Floats, normals: Floats, sources: Sources, solid: Solid) -> tuple[Floats, Floats]:
    """(P, B) one for each point's bone, shared where several tie, and (P,) how far away that is."""
    shares, distances = np.zeros((len(points), len(sources.heads)), np.float32), np.empty(len(points))
    runs = sources.tails - sources.heads
    for start in range(0, len(points), _POINTS_AT_ONCE):
        rows = slice(start, start + _POINTS_AT_ONCE)
        offsets = points[rows, None] - sources.heads
        offsets -= np.clip(np.vecdot(offsets, runs) / np.maximum(np.vecdot(runs, runs), TINY), 0, 1)[..., None] * runs
        straight = np.maximum(length(offsets)[..., 0], 0.1 * solid.step)
        facing = np.maximum((1 + np.vecdot(offsets, normals[rows, None]) / straight) / 2, 0.02)
        far = straight / facing
        handicaps = _BLOCKED * np.maximum(straight - sources.reaches, 0) - _FLESH_CREDIT * sources.radii
        rivals = np.argsort(far + handicaps, axis=1)[:, :_RIVALS]
        lines = np.take_along_axis(offsets, rivals[..., None], 1)
        inside = solid.holds(points[rows, None, None] - lines[:, :, None] * np.linspace(0.08, 0.92, 8)[:, None])
        far = np.take_along_axis(far, rivals, 1)
        costs = far * (1 + _BLOCKED * (1 - inside.mean(2))) + np.take_along_axis(handicaps, rivals, 1)
        # Skin that a near bone has lost to a far one is heated as strongly, or it would all seep back.
        passed_over = np.where(straight > sources.reaches, straight, np.inf).min(1)
        distances[rows] = np.minimum(np.take_along_axis(far, costs.argmin(1)[:, None], 1)[:, 0], 0.6 * passed_over)
        near = np.exp((costs.min(1, keepdims=True) - costs) / (_TIE * distances[rows, None]))
        np.put_along_axis(shares[rows], rivals, near / near.sum(1, keepdims=True), 1)
    return shares, distances


def diffused(mesh: Welded, shares: Floats, distances: Floats) -> Floats:
    """Solves (L + H) w = H p, with one factorisation for all the bones."""
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import splu

    heat = np.maximum(_STIFFNESS * mesh.areas / distances**2, 1e-7)
    system = (_laplacian(mesh) + diags_array(heat)).tocsc()
    factors = splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    return np.asarray(factors.solve(heat[:, None] * shares), np.float32)


def heaviest(weights: Floats) -> tuple[Ints, Floats]:
    """Faint weights fade out, and so does the last one kept as it nears the first one dropped: no step shows."""
    weights = np.pad(weights, ((0, 0), (0, max(KEPT_WEIGHTS + 1 - weights.shape[1], 0))))
    bones = np.argsort(-weights, axis=1, kind="stable")[:, : KEPT_WEIGHTS + 1]
    top = np.take_along_axis(weights, bones, 1)
    kept = top[:, :-1] - 0.99 * top[:, -1:]
    kept = kept / kept.sum(1, keepdims=True)
    kept = kept * smoothstep((kept / _FAINT - 0.3) / 0.7)
    return np.where(kept > 0, bones[:, :-1], bones[:, :1]), (kept / kept.sum(1, keepdims=True)).astype(np.float32)


def _laplacian(mesh: Welded) -> Any:
    """By cotangents, kept positive so that no weight overshoots, and bounded so that slivers do no harm."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import laplacian

    corners = mesh.points[mesh.triangles]
    first, second = corners - np.roll(corners, 1, 1), np.roll(corners, -1, 1) - np.roll(corners, 1, 1)
    cotangents = np.vecdot(first, second) / np.maximum(length(cross(first, second))[..., 0], TINY)
    links = coo_array((np.clip(cotangents.ravel() / 2, -100, 100), mesh.edges.T), (len(mesh.points),) * 2).tocsr()
    links = links + links.T
    links.data = np.maximum(links.data, 0.01)
    return laplacian(links)


def _rigid_pieces(mesh: Welded, weights: Floats) -> Floats:
    """Eyes, teeth and plates get the same weights all over, so that they keep their shape."""
    from scipy.sparse import csr_array

    pieces = mesh.pieces
    areas = np.bincount(pieces, mesh.areas)
    means = csr_array((mesh.areas / areas[pieces], (pieces, np.arange(len(pieces))))) @ weights
    low, high = np.full((len(areas), 3), np.inf), np.full((len(areas), 3), -np.inf)
    np.minimum.at(low, pieces, mesh.points)
    np.maximum.at(high, pieces, mesh.points)
    owned = means.max(1) > _ONE_BONES_PIECE
    means[owned] = np.eye(weights.shape[1])[means[owned].argmax(1)]
    rigid = (owned | ((high - low).max(1) < _SMALL_PIECE * mesh.size)) & (areas < 0.5 * areas.sum())
    return np.where(rigid[pieces, None], means[pieces].astype(np.float32), weights)


def _refined(mesh: Welded, weights: Floats, coarse_count: int) -> Floats:
    """Smooths away the steps between the cells of the coarsened surface."""
    from scipy.sparse import coo_array, diags_array, eye_array

    count = len(mesh.points)
    links = coo_array((np.ones(len(mesh.edges), np.float32), mesh.edges.T), (count, count)).tocsr()
    links = links + links.T + eye_array(count, dtype=np.float32)
    averaging = diags_array(1 / links.sum(1)) @ links
    for _ in range(min(2 + count // coarse_count, 12)):
        weights = averaging @ weights
    return weights
