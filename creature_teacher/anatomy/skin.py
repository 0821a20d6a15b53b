"""The whole mesh at rest, shared out among the body parts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import TINY, Floats, Ints, cross, length
from creature_teacher.model.model import Model

_KEPT_WEIGHTS = 4


@dataclass(frozen=True, eq=False)
class RestSkin:
    """Model space. Arrays with a row for every node hold zeros for a node that has no skin."""

    node_count: int
    positions: Floats  # (V, 3)
    triangles: Ints  # (F, 3)
    parts: Ints  # (V, K) the parts that move each vertex, heaviest first
    weights: Floats  # (V, K)

    @cached_property
    def bounds(self) -> Floats:
        return np.array([self.positions.min(0), self.positions.max(0)])

    @cached_property
    def size(self) -> float:
        return float(np.linalg.norm(self.bounds[1] - self.bounds[0]))

    @cached_property
    def triangle_areas(self) -> Floats:
        a, b, c = (self.positions.take(corner, 0) for corner in self.triangles.T)
        return length(cross(b - a, c - a))[:, 0] / 2

    @cached_property
    def vertex_areas(self) -> Floats:
        """(V,) never zero, so that a mesh of slivers still has a centre."""
        areas = np.bincount(self.triangles.ravel(), np.repeat(self.triangle_areas, 3), len(self.positions)) / 3
        return areas + 1e-12 * self.size**2 / len(areas)

    @cached_property
    def areas(self) -> Floats:
        """(N,) how much of the surface each part moves."""
        return self._totals(self.vertex_areas)

    @cached_property
    def centres(self) -> Floats:
        """(N, 3) the middle of that surface."""
        moments = np.column_stack([self._totals(self.vertex_areas * axis) for axis in self.positions.T])
        return moments / np.maximum(self.areas, TINY)[:, None]

    def held_by(self, part: int) -> Floats:
        """(n, 3) the vertices that the part holds at least half as firmly as it holds any."""
        vertices, starts = self._held
        return self.positions.take(vertices[starts[part] : starts[part + 1]], 0)

    def posed_positions(self, posed: Floats, vertices: Ints | None = None) -> Floats:
        """(..., V, 3) where these vertices, or all, go when each part moves by its matrix in (..., N, 4, 4)."""
        rows = slice(None) if vertices is None else vertices
        positions, moved = self.positions[rows], np.zeros(3)
        for parts, weights in zip(self.parts[rows].T, self.weights[rows].T, strict=True):
            moved = moved + weights[:, None] * transforms.apply(posed.take(parts, -3), positions)
        return moved

    @cached_property
    def boxes(self) -> Floats:
        """(N, 2, 3) the lowest and highest corner of the vertices that each part holds."""
        vertices, starts = self._held
        fleshy = np.flatnonzero(np.diff(starts))
        points = self.positions.take(vertices, 0)
        boxes = np.zeros((self.node_count, 2, 3))
        boxes[fleshy, 0] = np.minimum.reduceat(points, starts[fleshy])
        boxes[fleshy, 1] = np.maximum.reduceat(points, starts[fleshy])
        return boxes

    @cached_property
    def seams(self) -> dict[int, dict[int, float]]:
        """For each part, the area over which its skin blends into each other part's."""
        corners = self.parts[:, 0][self.triangles]
        first = np.concatenate([self.parts[:, :1].repeat(self.parts.shape[1] - 1, 1).ravel(), corners.ravel()])
        second = np.concatenate([self.parts[:, 1:].ravel(), np.roll(corners, 1, 1).ravel()])
        blended = self.weights[:, :1] * self.weights[:, 1:] * self.vertex_areas[:, None]
        areas = np.concatenate([blended.ravel(), np.repeat(self.triangle_areas / 12, 3)])
        meeting = (first != second) & (areas > 0)
        keys, slots = np.unique(first[meeting].astype(np.int64) * self.node_count + second[meeting], False, True)
        seams: dict[int, dict[int, float]] = {}
        for key, area in zip(keys.tolist(), np.bincount(slots, areas[meeting]).tolist(), strict=True):
            pair = divmod(key, self.node_count)
            for part, other in (pair, pair[::-1]):
                met = seams.setdefault(part, {})
                met[other] = met.get(other, 0.0) + area
        return seams

    @cached_property
    def _held(self) -> tuple[Ints, Ints]:
        """Vertex indices grouped by part, and where each node's group starts (N + 1,)."""
        firmest = np.zeros(self.node_count, self.weights.dtype)
        np.maximum.at(firmest, self.parts.ravel(), self.weights.ravel())
        vertices, slots = np.nonzero((self.weights > 0) & (self.weights >= firmest[self.parts] / 2))
        parts = self.parts[vertices, slots]
        order = np.argsort(parts, kind="stable")
        return vertices[order], np.searchsorted(parts[order], np.arange(self.node_count + 1))

    def _totals(self, per_vertex: Floats) -> Floats:
        shares = self.weights * per_vertex[:, None]
        return np.bincount(self.parts.ravel(), shares.ravel(), self.node_count).astype(float)


def gather_skin(model: Model, binding_parts: Ints, fallback: int) -> RestSkin:
    """`binding_parts` is -1 for a binding that belongs to no part; a vertex that no part moves goes to `fallback`."""
    meshes = [mesh for mesh in model.meshes if len(mesh.triangles)]
    if not meshes:
        raise InputError("it has no mesh, so there is no creature to show. Export it again with its skin")
    skin_matrices = model.skin_matrices(model.skeleton.model_from_rest_node)
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    width = min(_KEPT_WEIGHTS, max(mesh.weights.shape[1] for mesh in meshes))
    parts, weights = np.zeros((starts[-1], width), np.int32), np.zeros((starts[-1], width), np.float32)
    for mesh, start in zip(meshes, starts, strict=False):
        found = binding_parts[mesh.bindings[:, :width]]
        found[found[:, 0] < 0, 0] = fallback
        block = np.s_[start : start + len(found), : found.shape[1]]
        parts[block[0]] = found[:, :1]
        parts[block] = np.where(found < 0, found[:, :1], found)
        weights[block] = np.where(found < 0, 0, mesh.weights[:, :width])
    positions = np.concatenate([model.skinned_positions(mesh, skin_matrices) for mesh in meshes])
    triangles = np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)])
    used = np.zeros(len(positions), bool)
    used[triangles] = True
    if not used.all():  # primitives may share one vertex buffer, or hold vertices that are never drawn
        positions, parts, weights = positions[used], parts[used], weights[used]
        triangles = (np.cumsum(used) - 1)[triangles]
    if not (np.abs(positions) < 1e15).all() or np.ptp(positions, axis=0).max() < 1e-12:
        raise InputError("its mesh has no usable size: it is scaled to nothing, or without bound")
    return RestSkin(len(model.skeleton.parents), positions, triangles.astype(np.int32), parts, weights)
