"""Coloured triangle surfaces, and painting them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rigs.fields import Array, Field, gradient, ramp, unit


def linear(colour: str) -> Array:
    """An sRGB colour such as "#ff8800" in linear light, which is what glTF stores."""
    srgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


@dataclass(frozen=True)
class Surface:
    points: Array
    normals: Array
    colours: Array
    triangles: NDArray[np.int64]

    def __add__(self, other: "Surface") -> "Surface":
        return Surface(
            np.vstack([self.points, other.points]),
            np.vstack([self.normals, other.normals]),
            np.vstack([self.colours, other.colours]),
            np.vstack([self.triangles, other.triangles + len(self.points)]),
        )

    def bent(self, warp: Callable[[Array], Array]) -> "Surface":
        """Moves every point through a smooth warp, and turns the normals to match."""
        transposed_jacobians = gradient(warp, self.points).swapaxes(1, 2)
        normals = np.linalg.solve(transposed_jacobians, self.normals[:, :, None])[:, :, 0]
        return replace(self, points=warp(self.points), normals=unit(normals))

    def within(self, field: Field) -> "Surface":
        """The part inside the field, with the triangles on its border cut."""
        return self._clipped(self._depths(field))

    def marked(self, field: Field, colour: str) -> "Surface":
        """Paints the inside of the field. The mesh is cut along the border, so it is crisp at any distance."""
        depths = self._depths(field)
        inside = self._clipped(depths)
        return self._clipped(-depths) + replace(inside, colours=np.tile(linear(colour), (len(inside.points), 1)))

    def airbrushed(self, field: Field, colour: str, softness: float, strength: float = 1.0) -> "Surface":
        """Paints the inside of the field, fading over `softness` either side of the border."""
        cover = strength * ramp(field(self.points), softness, -softness)[:, None]
        return replace(self, colours=self.colours * (1 - cover) + linear(colour) * cover)

    def shaded(self, shape: Field, reach: float, colour: str) -> "Surface":
        """Tints the creases, where the shape comes back within `reach` of its own surface."""
        room = np.mean([shape(self.points + self.normals * step) / step for step in (reach / 2, reach)], axis=0)
        cover = ramp(room, 0.95, 0.0)[:, None]
        return replace(self, colours=self.colours * (1 - cover + linear(colour) * cover))

    def _depths(self, field: Field) -> Array:
        """Field values, with those of vertices all but on the border at zero so that rounding cuts no slivers."""
        depths = field(self.points)
        return np.where(np.abs(depths) < 1e-7, 0.0, depths)

    def _clipped(self, depths: Array) -> "Surface":
        corners = depths[self.triangles]
        kept = self.triangles[(corners <= 0).all(axis=1)].tolist()
        vertices = np.hstack([self.points, self.normals, self.colours])
        cuts: dict[tuple[int, int], int] = {}
        for triangle in self.triangles[(corners < 0).any(axis=1) & (corners > 0).any(axis=1)].tolist():
            polygon = []
            for a, b in zip(triangle, triangle[1:] + triangle[:1], strict=True):
                if depths[a] <= 0:
                    polygon.append(a)
                if depths[a] * depths[b] < 0:
                    polygon.append(cuts.setdefault((min(a, b), max(a, b)), len(vertices) + len(cuts)))
            kept += [[polygon[0], polygon[k], polygon[k + 1]] for k in range(1, len(polygon) - 1)]
        start, end = np.array(list(cuts), dtype=np.int64).reshape(-1, 2).T
        share = (depths[start] / (depths[start] - depths[end]))[:, None]
        vertices = np.vstack([vertices, vertices[start] * (1 - share) + vertices[end] * share])
        used, triangles = np.unique(np.array(kept, dtype=np.int64), return_inverse=True)
        points, normals, colours = np.hsplit(vertices[used], 3)
        return Surface(points, unit(normals), colours, triangles.reshape(-1, 3))
