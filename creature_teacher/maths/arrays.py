"""Array types, and operations on vectors along the last axis."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Vec3 = tuple[float, float, float]
Quat = tuple[float, float, float, float]

TINY = 1e-30
UP = np.array([0.0, 1.0, 0.0])
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def dot(a: Floats, b: Floats) -> Floats:
    """Dot products, keeping the last axis so that they broadcast against the vectors."""
    return np.vecdot(a, b)[..., None]


def length(vectors: Floats) -> Floats:
    """Lengths, keeping the last axis."""
    return np.sqrt(np.vecdot(vectors, vectors))[..., None]


def unit(vectors: Floats) -> Floats:
    """Unit vectors; a zero vector stays zero."""
    return vectors / np.maximum(length(vectors), TINY)


def cross(a: Floats, b: Floats) -> Floats:
    """As `np.cross`, whose argument handling costs several times the arithmetic on small arrays."""
    return a.take(_NEXT, -1) * b.take(_LAST, -1) - a.take(_LAST, -1) * b.take(_NEXT, -1)


def perpendicular(vectors: Floats) -> Floats:
    """Some unit vector at right angles to each."""
    return unit(cross(vectors, np.eye(3)[np.abs(vectors).argmin(-1)]))


def smoothstep(share: Floats) -> Floats:
    """Rises from 0 to 1 as `share` does, level at both ends."""
    share = np.minimum(np.maximum(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def vec3(values: Any) -> Vec3:
    return (float(values[0]), float(values[1]), float(values[2]))
