"""Bare meshes of overlapping capsules, as a beginner would model a creature. They face +Z, with Y up."""

from functools import cache

import numpy as np
import trimesh
from skimage.measure import marching_cubes


def mirrored(*strokes):
    return [*strokes, *(([(-x, y, z) for x, y, z in points], radius) for points, radius in strokes)]


# Each stroke is a line through some points, and the radius of the flesh around it.
SHAPES = {
    "dog": [
        ([(0, 0.62, -0.4), (0, 0.62, 0.35)], 0.15),
        ([(0, 0.66, 0.35), (0, 0.88, 0.58)], 0.07),
        ([(0, 0.92, 0.62), (0, 0.91, 0.68)], 0.11),
        ([(0, 0.88, 0.7), (0, 0.86, 0.86)], 0.06),
        ([(0, 0.68, -0.5), (0, 0.75, -0.95)], 0.03),
        *mirrored(
            ([(0.1, 0.55, -0.38), (0.11, 0.33, -0.26), (0.11, 0.04, -0.42), (0.11, 0.04, -0.35)], 0.045),
            ([(0.1, 0.55, 0.33), (0.11, 0.3, 0.3), (0.11, 0.04, 0.33), (0.11, 0.04, 0.4)], 0.045),
            ([(0.06, 0.98, 0.6), (0.11, 1.14, 0.58)], 0.025),
        ),
    ],
    "bowing dog": [
        ([(0, 0.62, -0.4), (0, 0.25, 0.25)], 0.15),
        ([(0, 0.3, 0.28), (0, 0.5, 0.5), (0, 0.5, 0.68)], 0.09),
        ([(0, 0.7, -0.48), (0, 0.95, -0.8)], 0.03),
        *mirrored(
            ([(0.1, 0.55, -0.4), (0.11, 0.3, -0.34), (0.11, 0.04, -0.44), (0.11, 0.04, -0.37)], 0.045),
            ([(0.1, 0.22, 0.27), (0.12, 0.045, 0.36), (0.12, 0.045, 0.8)], 0.045),
        ),
    ],
    "person": [
        ([(0, 0.95, 0), (0, 1.35, 0)], 0.14),
        ([(0, 1.4, 0), (0, 1.6, 0)], 0.05),
        ([(0, 1.66, 0), (0, 1.7, 0)], 0.11),
        *mirrored(
            ([(0.09, 0.9, 0), (0.12, 0.48, 0.02), (0.12, 0.06, 0), (0.12, 0.06, 0.15)], 0.06),
            ([(0.1, 1.4, 0), (0.75, 1.3, 0)], 0.045),
        ),
    ],
    "mouse": [
        ([(0, 0.55, 0), (0, 0.85, 0)], 0.17),
        ([(0, 1.27, 0), (0, 1.29, 0)], 0.28),
        *mirrored(
            ([(0.1, 0.45, 0), (0.12, 0.06, 0), (0.12, 0.06, 0.15)], 0.06),
            ([(0.1, 0.85, 0), (0.5, 0.7, 0)], 0.045),
            ([(0.2, 1.35, 0), (0.85, 1.3, 0)], 0.06),
        ),
    ],
    "four arms": [
        ([(0, 0.95, 0), (0, 1.2, 0)], 0.11),
        ([(0, 1.3, 0), (0, 1.38, 0)], 0.16),
        ([(0, 1.4, 0), (0, 1.65, 0)], 0.05),
        ([(0, 1.72, 0), (0, 1.76, 0)], 0.11),
        *mirrored(
            ([(0.07, 0.9, 0), (0.12, 0.48, 0.02), (0.12, 0.06, 0), (0.12, 0.06, 0.15)], 0.055),
            ([(0.1, 1.42, 0), (0.75, 1.4, 0)], 0.045),
            ([(0.1, 1.12, 0), (0.65, 1.0, 0)], 0.04),
        ),
    ],
    "beetle": [
        ([(0, 0.3, -0.5), (0, 0.3, 0.25)], 0.14),
        *mirrored(*(([(0.1, 0.28, z), (0.4, 0.42, 2 * z), (0.6, 0.03, 3 * z)], 0.03) for z in (-0.15, 0.02, 0.18))),
    ],
    "worm": [([(0, 0.1, -1), (0, 0.1, 0)], 0.05), ([(0, 0.1, 0), (0, 0.1, 0.8)], 0.08)],
}


@cache
def sculpt(name, step=0.028):
    """One closed surface: points and triangles."""
    return surface_around(SHAPES[name], step)


def surface_around(strokes, step):
    ends = np.vstack([points for points, _ in strokes])
    reach = max(radius for _, radius in strokes) + 2 * step
    low, high = np.floor((ends.min(0) - reach) / step).astype(int), np.ceil((ends.max(0) + reach) / step).astype(int)
    grid = np.moveaxis(np.mgrid[tuple(map(slice, low, high + 1))], 0, -1).astype(np.float32) * np.float32(step)
    field = np.full(grid.shape[:3], np.inf)
    for points, radius in strokes:
        for start, end in zip(np.array(points[:-1]), np.array(points[1:]), strict=True):
            along = np.clip((grid - start) @ (end - start) / np.square(end - start).sum(), 0, 1)[..., None]
            field = np.minimum(field, np.linalg.norm(grid - start - along * (end - start), axis=-1) - radius)
    points, triangles, _, _ = marching_cubes(field, 1e-4)
    return (points.astype(float) + low) * step, triangles.astype(int)


def with_ball(mesh, centre, radius):
    ball = trimesh.creation.icosphere(1, radius)
    return np.vstack([mesh[0], ball.vertices + centre]), np.vstack([mesh[1], ball.faces + len(mesh[0])])


def obj_text(points, triangles):
    rows = [f"v {x:.7g} {y:.7g} {z:.7g}" for x, y, z in points] + [f"f {a} {b} {c}" for a, b, c in triangles + 1]
    return "\n".join(rows) + "\n"


def saved(folder, name):
    path = folder / f"{name}.obj"
    path.write_text(obj_text(*sculpt(name)))
    return path
