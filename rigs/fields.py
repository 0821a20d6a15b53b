"""Signed-distance shapes, negative inside. They serve to sculpt, to paint and to weight."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from creature_teacher.maths import arrays

Array = arrays.Floats
Field = Callable[[Array], Array]


def vector(values: ArrayLike) -> Array:
    return np.asarray(values, dtype=np.float64)


def unit(values: ArrayLike) -> Array:
    return arrays.unit(vector(values))


def ramp(values: Array, zero_at: float, one_at: float) -> Array:
    """A smooth step from 0 to 1, rising or falling."""
    return arrays.smoothstep((values - zero_at) / (one_at - zero_at))


def ball(centre: ArrayLike, radii: ArrayLike) -> Field:
    """A sphere, or an ellipsoid when given three radii."""

    def distance(points: Array) -> Array:
        scaled = (points - vector(centre) + 1e-12) / vector(radii)
        reach = np.linalg.norm(scaled, axis=-1)
        return reach * (reach - 1) / np.linalg.norm(scaled / vector(radii), axis=-1)

    return distance


def limb(start: ArrayLike, end: ArrayLike, start_radius: float, end_radius: float) -> Field:
    """A tapering rod with round ends."""
    along = vector(end) - vector(start)
    length = float(np.linalg.norm(along))
    taper = (end_radius - start_radius) / length

    def distance(points: Array) -> Array:
        offset = points - vector(start)
        height = offset @ along / length
        # The nearest sphere of a cone lies towards its thick end; without that the caps meet the side in a crease.
        height = height + np.linalg.norm(np.cross(offset, along / length), axis=-1) * taper / np.sqrt(1 - taper**2)
        height = height.clip(0, length)
        return np.linalg.norm(offset - height[..., None] * along / length, axis=-1) - start_radius - taper * height

    return distance


def beyond(point: ArrayLike, direction: ArrayLike) -> Field:
    """The half of space that lies from `point` towards `direction`."""
    return lambda points: (vector(point) - points) @ unit(direction)


def blend(softness: float, *fields: Field) -> Field:
    """The union, with fillets about `softness` wide."""

    def join(a: Array, b: Array) -> Array:
        overlap = (1 - np.abs(a - b) / softness).clip(0)
        return np.minimum(a, b) - overlap**3 * softness / 6

    return lambda points: reduce(join, (field(points) for field in fields))


def outside(field: Field) -> Field:
    return lambda points: -field(points)


def carve(softness: float, field: Field, *hollows: Field) -> Field:
    return outside(blend(softness, outside(field), *hollows))


def both_sides(field: Field, softness: float = 0.01) -> Field:
    """The shape and its mirror image."""
    return blend(softness, field, lambda points: field(points * [-1, 1, 1]))


def gradient(field: Field, points: Array, step: float = 1e-3) -> Array:
    return np.stack([field(points + axis) - field(points - axis) for axis in np.eye(3) * step], axis=-1) / (2 * step)


def settle(field: Field, points: ArrayLike) -> Array:
    """Moves points that are near the surface onto it."""
    moved = vector(points)
    for _ in range(3):
        slope = gradient(field, moved)
        moved = moved - slope * (field(moved) / (slope * slope).sum(axis=-1).clip(0.25))[..., None]
    return moved


def first_hit(field: Field, targets: ArrayLike, side: ArrayLike = (0, 0, 1)) -> Array:
    """Where the surface hides each target from someone who stands a metre to that side."""
    points = vector(targets) + unit(side)
    for _ in range(40):
        points = points - 0.8 * field(points)[..., None] * unit(side)
    return points
