"""Triangles welded by position, which is how a body is one piece whatever its seams. It is for computing only."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.maths.arrays import Floats, Ints, cross, length, unit

_WELD = 2e-6  # of the size: a few times the rounding of a float32


@dataclass(frozen=True, eq=False)
class Welded:
    points: Floats  # (P, 3)
    triangles: Ints  # (F, 3), with three different corners
    of_vertex: Ints  # (V,) the point that each of the given vertices became

    @cached_property
    def size(self) -> float:
        """The longest side of the bounds."""
        return float(np.ptp(self.points, axis=0).max())

    @cached_property
    def area_vectors(self) -> Floats:
        a, b, c = self.points[self.triangles.T]
        return cross(b - a, c - a) / 2

    @cached_property
    def areas(self) -> Floats:
        """(P,) never zero, so that a point of slivers alone still counts."""
        return self.totals(length(self.area_vectors)[:, 0]) / 3 + 1e-12 * self.size**2

    @cached_property
    def normals(self) -> Floats:
        """(P, 3) unit, or zero where the two faces of a sheet share their points."""
        sums = np.column_stack([self.totals(axis) for axis in self.area_vectors.T])
        return unit(sums) * (length(sums)[:, 0] > 0.1 * self.areas)[:, None]

    @cached_property
    def edges(self) -> Ints:
        """(3F, 2)"""
        return np.column_stack([self.triangles.ravel(), np.roll(self.triangles, -1, 1).ravel()])

    @cached_property
    def pieces(self) -> Ints:
        """(P,) which connected piece each point is in."""
        return components(len(self.points), self.edges)

    def totals(self, per_triangle: Floats) -> Floats:
        """(P,) the sum over the triangles around each point."""
        return np.bincount(self.triangles.ravel(), per_triangle.repeat(3), len(self.points)).astype(float)

    def scattered(self, count: int) -> Floats:
        """Points spread evenly by area; the same ones every time."""
        random = np.random.default_rng(0)
        below = np.cumsum(length(self.area_vectors))
        chosen = np.searchsorted(below, (np.arange(count) + 0.5) / count * below[-1])
        return np.einsum("nk,nkj->nj", random.dirichlet(np.ones(3), count), self.points[self.triangles[chosen]])

    def coarsened(self, cell: float) -> "Welded":
        """With the points of each cell merged where edges join them, so that limbs which touch stay apart."""
        cells = _cell_numbers(self.points, cell)
        groups = components(len(self.points), self.edges[cells[self.edges[:, 0]] == cells[self.edges[:, 1]]])
        sums = np.column_stack([np.bincount(groups, self.areas * axis) for axis in self.points.T])
        return Welded(sums / np.bincount(groups, self.areas)[:, None], _proper(groups[self.triangles]), groups)


def weld(positions: Floats, triangles: Ints) -> Welded:
    from scipy.spatial import KDTree

    tolerance = _WELD * float(np.ptp(positions, axis=0).max())
    _, first, of_vertex = np.unique(_cell_numbers(positions, tolerance), return_index=True, return_inverse=True)
    groups = components(len(first), KDTree(positions[first]).query_pairs(2 * tolerance, output_type="ndarray"))
    points = np.empty((groups.max() + 1, 3))
    points[groups] = positions[first]
    return Welded(points, _proper(groups[of_vertex][triangles]), groups[of_vertex])


def components(count: int, edges: Ints) -> Ints:
    """(count,) the number of each vertex's connected component in the graph with these (n, 2) edges."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    return connected_components(coo_array((np.ones(len(edges), bool), edges.T), (count, count)), directed=False)[1]


def _cell_numbers(points: Floats, cell: float) -> Ints:
    cells = ((points - points.min(0)) / cell).astype(np.int64)
    return np.asarray(np.ravel_multi_index(tuple(cells.T), cells.max(0) + 1))


def _proper(triangles: Ints) -> Ints:
    return triangles[(triangles != np.roll(triangles, 1, 1)).all(1)]
