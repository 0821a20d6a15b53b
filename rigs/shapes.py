"""Makes surfaces: meshed fields for bodies, and lofts for thin things."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline, PchipInterpolator
from skimage.measure import marching_cubes

from rigs.fields import Array, Field, gradient, settle, unit, vector
from rigs.surface import Surface, linear


def sculpt(field: Field, low: ArrayLike, high: ArrayLike, cell: float, colour: str) -> Surface:
    """Meshes the field inside a box. A box that starts at x = 0 gives a half that is ready to mirror."""
    axes = [np.arange(start, stop + cell, cell) for start, stop in zip(vector(low), vector(high), strict=True)]
    in_cells, triangles, _, _ = marching_cubes(field(np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)), 0.0)
    # Merging the vertices around each grid point removes the slivers, and two vertices in five.
    nearest, cluster = np.unique(np.round(in_cells), axis=0, return_inverse=True)
    sums = np.zeros(nearest.shape)
    np.add.at(sums, cluster.ravel(), in_cells)
    points: Array = vector(low) + cell * sums / np.bincount(cluster.ravel())[:, None]
    on_mirror = (nearest[:, 0] == 0) & (vector(low)[0] == 0)
    points[on_mirror, 0] = 0
    points = settle(field, points)
    points[on_mirror, 0] = 0
    triangles = cluster.ravel()[triangles]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1) & ~on_mirror[triangles].all(axis=1)]
    normals = unit(gradient(field, points, cell / 3))
    return Surface(points, normals, np.tile(linear(colour), (len(points), 1)), triangles)


def curve(knots: ArrayLike, count: int) -> Array:
    """A smooth line through the knots, with equally many points between each two."""
    return CubicSpline(np.linspace(0, 1, len(vector(knots))), vector(knots), bc_type="natural")(
        np.linspace(0, 1, count)
    )


def tube(path: ArrayLike, radii: ArrayLike, colour: str, sides: int = 10) -> Surface:
    """A round-ended tube along the path's points, with the radii spread evenly along it."""
    centres, given = vector(path), np.atleast_1d(vector(radii))
    given = np.resize(given, max(len(given), 2))
    widths = PchipInterpolator(np.linspace(0, 1, len(given)), given)(np.linspace(0, 1, len(centres)))
    tangents = unit(np.gradient(centres, axis=0))
    across = np.eye(3)[np.argmin(np.abs(tangents[0]).round(3))]
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
    circles = []
    for tangent in tangents:
        across = unit(across - tangent * (across @ tangent))
        circles.append(np.cos(turn) * across + np.sin(turn) * np.cross(tangent, across))
    cap = np.linspace(0, np.pi / 2, sides // 4 + 1)[1:, None, None]
    start = centres[0] + widths[0] * (np.cos(cap) * circles[0] - np.sin(cap) * tangents[0])
    end = centres[-1] + widths[-1] * (np.cos(cap) * circles[-1] + np.sin(cap) * tangents[-1])
    return loft(np.concatenate([start[::-1], centres[:, None] + widths[:, None, None] * vector(circles), end]), colour)


def pillow(outline: Array, centre: ArrayLike, bulge: ArrayLike, colour: str, rings: int = 5) -> Surface:
    """Inflates an outline, all of which `centre` can see, by `bulge` to either side: a fin, a wing or a petal."""
    angle = np.linspace(-1, 1, 2 * rings + 1)[:, None, None] * np.pi / 2
    return loft(vector(centre) + np.cos(angle) * (outline - vector(centre)) + np.sin(angle) * vector(bulge), colour)


def facing(direction: ArrayLike) -> Array:
    """Rows across, up and out, for something upright that faces the direction."""
    out = unit(direction)
    across = unit(np.cross([0, 1, 0], out))
    return np.array([across, np.cross(out, across), out])


def bead(centre: ArrayLike, radii: ArrayLike, colour: str, towards: ArrayLike = (0, 0, 1), sides: int = 16) -> Surface:
    """An ellipsoid whose radii run across, up and along `towards`."""
    across, up, out = facing(towards) * (vector(radii) * np.ones(3))[:, None]
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
    return pillow(vector(centre) + np.cos(turn) * across + np.sin(turn) * up, centre, out, colour, sides // 4)


def loft(rings: Array, colour: str) -> Surface:
    """Skins a stack of closed rings, of which the first and the last have shrunk to points."""
    count, sides, _ = rings.shape
    points = np.vstack([rings[0, 0], *rings[1:-1], rings[-1, 0]])
    index = (np.arange(count * sides).reshape(count, sides) - sides + 1).clip(0, len(points) - 1)
    after = np.roll(index, -1, axis=1)
    quads = np.stack([index[:-1], after[:-1], after[1:], index[1:]], axis=-1).reshape(-1, 4)
    triangles = np.vstack([quads[sides:, [0, 1, 2]], quads[:-sides, [0, 2, 3]]])
    a, b, c = points[triangles.T]
    inside_out = (np.cross(a, b) * c).sum() < 0
    if inside_out:
        triangles = triangles[:, ::-1]
    # Normals come from the quads, as the triangles' diagonals would skew them and crease the mirror seam.
    around = np.roll(rings, -1, axis=1) - np.roll(rings, 1, axis=1)
    normals = unit(np.cross(around[1:-1], unit(rings[2:] - rings[1:-1]) + unit(rings[1:-1] - rings[:-2])))
    first, last = (np.cross(ring, np.roll(ring, -1, axis=0)).sum(axis=0) for ring in (rings[1], rings[-2]))
    normals = np.vstack([-unit(first), *normals, unit(last)]) * (-1 if inside_out else 1)
    return Surface(points, normals, np.tile(linear(colour), (len(points), 1)), triangles)
