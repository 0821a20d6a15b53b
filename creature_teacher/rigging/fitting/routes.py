"""The way through the middle of a solid from its core to each of its voxels."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats, Ints, length
from creature_teacher.rigging.fitting.curves import CentreLine
from creature_teacher.rigging.solid import Solid
from creature_teacher.rigging.welding import components

_NEIGHBOURS = [offset for offset in product((-1, 0, 1), repeat=3) if offset > (0, 0, 0)]
# A piece is an object of its own with this share of the largest one's volume, lying this share of its size away.
_OBJECT_VOLUME, _OBJECT_GAP = 0.25, 0.15


@dataclass(frozen=True, eq=False)
class Routes:
    solid: Solid
    edges: Ints  # (E, 2) neighbouring voxels, and a tie from each loose piece to the rest
    previous: Ints  # (N,) the voxel before each on its route; the core's is itself
    distances: Floats  # (N,) from the core, by the shortest way through the solid

    def to(self, voxel: int) -> Ints:
        """From the core."""
        voxels = [voxel]
        while (before := int(self.previous[voxels[-1]])) != voxels[-1]:
            voxels.append(before)
        return np.array(voxels[::-1])

    def totals(self, amounts: Floats) -> Floats:
        """(N,) the sum along each voxel's route. The core's amount must be zero."""
        above = self.previous
        while (above != above[above]).any():
            amounts, above = amounts + amounts[above], above[above]
        return amounts

    def curve(self, voxels: Ints) -> CentreLine:
        return CentreLine(self.solid.points[voxels], self.solid.depths[voxels]).smoothed(4)


def routes_through(solid: Solid) -> Routes:
    """A step costs more the nearer it is to the surface, which keeps routes to the middle of each limb."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    points, depths = solid.points, solid.depths
    edges, lengths = _neighbours(solid)
    pieces = components(len(points), edges)
    ties = _ties(solid, pieces)
    edges = np.vstack([edges, ties])
    lengths = np.append(lengths, length(points[ties[:, 0]] - points[ties[:, 1]]))
    core = int((depths - 0.15 * length(points - points.mean(0))[:, 0] - 0.5 * np.abs(points[:, 0])).argmax())
    graph = csr_array((lengths, edges.T), (len(points),) * 2)
    distances = dijkstra(graph, directed=False, indices=core)
    graph.data /= depths[graph.indices] * depths.repeat(np.diff(graph.indptr))
    previous = dijkstra(graph, directed=False, indices=core, return_predecessors=True)[1]
    previous[core] = core
    return Routes(solid, edges, previous, distances)


def _neighbours(solid: Solid) -> tuple[Ints, Floats]:
    places = np.flatnonzero(solid.filled)
    numbers = np.full(solid.filled.size, -1, np.int32)
    numbers[places] = np.arange(len(places))
    others = numbers[places[:, None] + np.array(_NEIGHBOURS) @ solid.filled.strides]
    voxels, ways = np.nonzero(others >= 0)
    edges = np.column_stack([voxels.astype(np.int32), others[voxels, ways]])
    return edges, solid.step * np.linalg.norm(_NEIGHBOURS, axis=1)[ways]


def _ties(solid: Solid, pieces: Ints) -> Ints:
    """Joins pieces across their narrowest gaps, starting from the largest."""
    from scipy.spatial import KDTree

    points, volumes = solid.points, np.bincount(pieces)
    joined = pieces == volumes.argmax()
    widest_gap = _OBJECT_GAP * np.ptp(points[joined], axis=0).max()
    loose = np.flatnonzero(~joined)
    gaps, across = np.full(len(loose), np.inf), np.zeros(len(loose), np.intp)
    newest, ties = np.flatnonzero(joined), []
    while len(loose):
        distances, nearest = KDTree(points[newest]).query(points[loose])
        across, gaps = np.where(distances < gaps, newest[nearest], across), np.minimum(distances, gaps)
        # Taking every piece that is about as near bounds the rounds, however many crumbs there are.
        near = np.flatnonzero(gaps <= 1.5 * gaps.min())
        near = near[np.argsort(gaps[near], kind="stable")]
        taken, firsts = np.unique(pieces[loose[near]], return_index=True)
        if gaps.min() > widest_gap and volumes[pieces[loose]].max() > _OBJECT_VOLUME * volumes.max():
            raise InputError("it is a scene of several objects that stand apart; export one creature by itself")
        ties += [(loose[first], across[first]) for first in near[firsts]]
        added = np.isin(pieces[loose], taken)
        newest, loose, gaps, across = loose[added], loose[~added], gaps[~added], across[~added]
    return np.array(ties, np.int32).reshape(-1, 2)
