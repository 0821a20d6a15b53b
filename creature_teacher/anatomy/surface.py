"""A stand-in for the mesh whose size does not depend on the number of vertices: small discs, and balls inside."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.skin import RestSkin
from creature_teacher.maths.arrays import TINY, Floats, Ints, cross, dot, length, unit
from creature_teacher.maths.balls import Balls

_DISCS = 6000  # over the whole creature, roughly
_LEAST_DISCS = 12  # on each part, however small
_TRIES_PER_DISC = 6
_PATCH = 32
_BONE_SHARES = np.array([0.2, 0.4, 0.6, 0.8])[:, None]


@dataclass(frozen=True, eq=False)
class Surface:
    """Model space, at rest. Neighbouring discs of one part form a patch, so that a query can skip most of them."""

    patch_parts: Ints  # (G,) never decreasing
    patch_centres: Floats  # (G, 3)
    patch_radii: Floats  # (G,) of a sphere around all of the patch's discs
    disc_radii: Floats  # (G,)
    points: Floats  # (G, _PATCH, 3) the discs' centres; a short patch repeats its last
    normals: Floats  # (G, _PATCH, 3)
    core_parts: Ints  # (C,)
    cores: Floats  # (C, 3) points along each bone, and the middle of each part's skin
    core_radii: Floats  # (C,) of a ball that the skin encloses, or 0

    @cached_property
    def patch_balls(self) -> Balls:
        return Balls(self.patch_centres, self.patch_radii)

    @cached_property
    def core_balls(self) -> Balls:
        return Balls(self.cores, self.core_radii)

    @cached_property
    def core_rows(self) -> dict[int, range]:
        """Each part's cores follow one another."""
        parts, starts, counts = np.unique(self.core_parts, return_index=True, return_counts=True)
        return dict(zip(parts.tolist(), map(range, starts, starts + counts), strict=True))


def sample_surface(parts: PartTree, skin: RestSkin) -> Surface:
    spacings = np.sqrt(np.minimum(skin.areas / _LEAST_DISCS, skin.areas.sum() / _DISCS))
    spacings = np.maximum(spacings, 1e-4 * skin.size)
    points, normals, owners = _scatter(skin, spacings)
    kept = _one_per_cell(points - skin.boxes[owners, 0], normals, owners, spacings)
    points, normals, owners = points[kept], normals[kept], owners[kept]
    starts = np.searchsorted(owners, np.arange(skin.node_count + 1))
    firsts = np.flatnonzero((np.arange(len(owners)) - starts[owners]) % _PATCH == 0)
    patch_parts = owners[firsts]
    patches = np.minimum(firsts[:, None] + np.arange(_PATCH), starts[patch_parts + 1, None] - 1)
    centres = (points[patches].min(1) + points[patches].max(1)) / 2
    disc_radii = 0.9 * spacings[patch_parts]
    patch_radii = length(points[patches] - centres[:, None]).max((1, 2)) + disc_radii
    spans = [slice(starts[part], starts[part + 1]) for part in parts.nodes]
    cores = [_cores(parts, part, points[span], normals[span]) for part, span in zip(parts.nodes, spans, strict=True)]
    surface = Surface(
        patch_parts,
        centres,
        patch_radii,
        disc_radii,
        points[patches],
        normals[patches],
        np.repeat(parts.nodes, [len(radii) for _, radii in cores]),
        np.concatenate([centres for centres, _ in cores]),
        np.concatenate([radii for _, radii in cores]),
    )
    return replace(surface, core_radii=_radii_under_skin(surface))


def _radii_under_skin(surface: Surface) -> Floats:
    """A chest that gives its flanks to the shoulders has no skin of its own there to stop its balls."""
    radii = surface.core_radii.copy()
    for row in np.flatnonzero(radii):
        offsets = surface.points[surface.patch_balls.within(surface.cores[row], radii[row])] - surface.cores[row]
        radii[row] = np.sqrt(np.einsum("gdi,gdi->gd", offsets, offsets).min(initial=radii[row] ** 2))
    return radii


def _scatter(skin: RestSkin, spacings: Floats) -> tuple[Floats, Floats, Ints]:
    """Points spread evenly over the triangles, with their normals and the part that moves each the most."""
    finest = spacings[skin.parts[:, 0]][skin.triangles].min(1)
    # A speck of a part on the corner of a huge triangle must not flood that triangle.
    most = np.maximum(4 * _DISCS * skin.triangle_areas / skin.areas.sum(), 2 * _LEAST_DISCS)
    shares = np.cumsum(np.minimum(skin.triangle_areas / finest**2, most) + TINY)
    count = int(_TRIES_PER_DISC * np.clip(shares[-1], _LEAST_DISCS, 10 * _DISCS))
    steps = np.arange(count) + 0.5
    corners = skin.triangles[np.searchsorted(shares, steps * (shares[-1] / count))]
    across = steps[:, None] * np.array([0.7548776662, 0.5698402910]) % 1  # a low-discrepancy sequence
    across = np.where(across.sum(1, keepdims=True) > 1, 1 - across, across)
    blend = np.column_stack([1 - across.sum(1), across])
    a, b, c = (skin.positions.take(corner, 0) for corner in corners.T)
    points = a + across[:, :1] * (b - a) + across[:, 1:] * (c - a)
    owners = skin.parts[:, 0][corners[:, 0]]
    mixed = np.flatnonzero((skin.parts[:, 0][corners] != owners[:, None]).any(1))
    movers, weights = skin.parts[corners[mixed]], skin.weights[corners[mixed]] * blend[mixed, :, None]
    pulls = np.column_stack([(weights * (movers == movers[:, k, None, :1])).sum((1, 2)) for k in range(3)])
    owners[mixed] = movers[np.arange(len(mixed)), pulls.argmax(1), 0]
    return points, unit(cross(b - a, c - a)), owners


def _one_per_cell(offsets: Floats, normals: Floats, owners: Ints, spacings: Floats) -> Ints:
    """The most central point in each cell of each part's grid, ordered by part and then along a Z-order curve."""
    scaled = offsets / spacings[owners, None] + 64.37  # off the round numbers, where flat faces tend to lie
    cells = np.floor(scaled).astype(np.int64)
    spread = sum(((np.arange(1024) >> bit) & 1) << (3 * bit) for bit in range(10))
    curve = np.take(spread, cells & 1023) @ np.array([1, 2, 4])
    # The two faces of a fin may share a cell, but one disc serves for both; faces at an angle need one each.
    keys = (owners.astype(np.int64) << 32) | (curve << 2) | np.abs(normals).argmax(1)
    order = np.argsort(keys, kind="stable")
    fresh = np.diff(keys[order], prepend=-1) != 0
    firsts, cell_of = np.flatnonzero(fresh), np.cumsum(fresh) - 1
    middles = np.add.reduceat(scaled[order], firsts) / np.bincount(cell_of)[:, None]
    misses = length(scaled[order] - middles[cell_of])[:, 0]
    best = np.flatnonzero(misses == np.minimum.reduceat(misses, firsts)[cell_of])
    return order[best[np.diff(cell_of[best], prepend=-1) != 0]]


def _cores(parts: PartTree, part: int, points: Floats, normals: Floats) -> tuple[Floats, Floats]:
    cores = parts.anchors[part] + _BONE_SHARES * (parts.tips[part] - parts.anchors[part])
    if not len(points):
        return cores, np.zeros(len(cores))
    cores = np.vstack([cores, points.mean(0)])
    outward = points - cores[:, None]
    # Seen from inside, nearly all of the surface faces one way, whichever way its triangles wind.
    enclosed = np.abs(np.sign(dot(outward, normals)).mean((1, 2))) > 0.6
    radii = np.where(enclosed, length(outward).min((1, 2)), 0.0)
    count = len(cores) if enclosed[-1] else len(cores) - 1
    return cores[:count], radii[:count]
