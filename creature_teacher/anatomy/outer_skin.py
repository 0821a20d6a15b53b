"""The few vertices that can be the first to touch a floor, however the creature is posed."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from creature_teacher.anatomy.skin import RestSkin
from creature_teacher.maths.arrays import Bools, Floats, Ints, unit

# Towards the faces, edges and corners of a cube.
_DIRECTIONS = unit(np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)]))
_BLOCK_POINTS = 32  # Neighbours share few parts, so a block of them is one small dense product.


@dataclass(frozen=True, eq=False)
class OuterSkin:
    """The outermost vertices of each part, with their skin weights. Model space, at rest."""

    points: Floats  # (H, 3)
    parts: Ints  # (H, K) the parts that move each, heaviest first
    weights: Floats  # (H, K)

    @staticmethod
    def of(skin: RestSkin) -> "OuterSkin":
        order = np.argsort(skin.parts[:, 0], kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(skin.parts[order, 0])) + 1)
        kept = np.concatenate([group[outermost(skin.positions[group])] for group in groups])
        weights = skin.weights[kept].astype(float)
        weights[weights.sum(1) <= 0, 0] = 1
        return OuterSkin(skin.positions[kept].astype(float), skin.parts[kept], weights / weights.sum(1, keepdims=True))

    @property
    def owners(self) -> Ints:
        return self.parts[:, 0]

    def __getitem__(self, rows: Bools | Ints) -> "OuterSkin":
        return OuterSkin(self.points[rows], self.parts[rows], self.weights[rows])

    def posed(self, posed: Floats) -> Floats:
        """(..., H, 3), from matrices as `posed_from_rest` gives them."""
        return np.einsum("...hkij,hkj->...hi", posed[..., :3, :][..., self.parts, :, :], self._weighted)

    def heights(self, posed: Floats) -> Floats:
        """(..., H): the same for the height alone, at a small share of the cost."""
        parts, weighted = self._blocks
        rows = posed[..., 1, :].reshape(-1, *posed.shape[-3:-1]).take(parts, axis=1)
        heights = rows.reshape(len(rows), *weighted.shape[:2]).swapaxes(0, 1) @ weighted
        return heights.swapaxes(0, 1).reshape(*posed.shape[:-3], -1)[..., : len(self.points)]

    @cached_property
    def _blocks(self) -> tuple[Ints, Floats]:
        """(B, M) the parts that move each block, and (B, 4 M, points) what each entry of their rows adds to a point."""
        points, slots = np.nonzero(self.weights)
        blocks, stride = points // _BLOCK_POINTS, int(self.parts.max(initial=0)) + 1
        pairs, pair_of = np.unique(blocks * stride + self.parts[points, slots], return_inverse=True)
        places = np.arange(len(pairs)) - np.searchsorted(pairs, pairs // stride * stride)
        parts = np.zeros((-(-len(self.points) // _BLOCK_POINTS), places.max(initial=0) + 1), int)
        parts[pairs // stride, places] = pairs % stride
        weighted = np.zeros((*parts.shape, _BLOCK_POINTS, 4))
        np.add.at(weighted, (blocks, places[pair_of], points % _BLOCK_POINTS), self._weighted[points, slots])
        return parts, weighted.swapaxes(2, 3).reshape(len(parts), 4 * parts.shape[1], _BLOCK_POINTS)

    @cached_property
    def _weighted(self) -> Floats:
        return np.column_stack([self.points, np.ones(len(self.points))])[:, None] * self.weights[..., None]


def outermost(points: Floats) -> Ints:
    """Which of the points (n, 3) lie farthest out. They are measured as if as wide as long, or a thin limb would be
    known only by its ends."""
    offsets = points - points.mean(0)
    spreads, axes = np.linalg.eigh(offsets.T @ offsets)
    rounded = offsets @ axes / np.sqrt(np.maximum(spreads, 1e-4 * spreads[-1] + 1e-30))
    return np.unique(np.concatenate([(each @ _DIRECTIONS.T).argmax(0) for each in (offsets, rounded)]))
