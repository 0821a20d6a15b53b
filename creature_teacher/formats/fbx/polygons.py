"""Cuts polygons into triangles, concave ones included."""

import numpy as np

from creature_teacher.maths.arrays import Floats, Ints, cross, dot

_MAX_EAR_CLIPPED_CORNERS = 256  # clipping is cubic at worst, and only scans and damaged files have larger faces
_OTHER_DIAGONAL = np.array([[1, 2, 3], [1, 3, 0]])


def triangulate(corner_positions: Floats, faces: Ints) -> tuple[Ints, Ints]:
    """Triangles (T, 3) as corner numbers, and the face of each. A row of `faces` is its first corner and its count."""
    triangles, owners = [np.zeros((0, 3), int)], [np.zeros(0, int)]
    for size in np.unique(faces[faces[:, 1] >= 3, 1]):
        chosen = np.flatnonzero(faces[:, 1] == size)
        corners = faces[chosen, :1] + np.arange(size)
        fan = np.column_stack([np.zeros(size - 2, int), np.arange(1, size - 1), np.arange(2, size)])
        cut = corners[:, fan]
        if 3 < size <= _MAX_EAR_CLIPPED_CORNERS:
            points = corner_positions[corners] - corner_positions[corners[:, :1]]
            areas = cross(points[:, 1:-1], points[:, 2:])
            normals = areas.sum(1, keepdims=True)
            for face in np.flatnonzero((dot(areas, normals) < 0).any((1, 2))):
                cut[face] = corners[face, _OTHER_DIAGONAL if size == 4 else _ears(points[face], normals[face])]
        triangles.append(cut.reshape(-1, 3))
        owners.append(chosen.repeat(size - 2))
    return np.concatenate(triangles), np.concatenate(owners)


def _ears(points: Floats, normal: Floats) -> Ints:
    """Clips one convex corner that holds no other corner at a time. A tangled outline loses its first instead."""
    left = list(range(len(points)))
    triangles = []
    while len(left) > 3:
        candidates = ([left[place - 1], left[place], left[(place + 1) % len(left)]] for place in range(len(left)))
        ear = next((ear for ear in candidates if _is_ear(points, ear, left, normal)), [left[-1], left[0], left[1]])
        triangles.append(ear)
        left.remove(ear[1])
    return np.array([*triangles, left])


def _is_ear(points: Floats, ear: list[int], left: list[int], normal: Floats) -> bool:
    corners = points[ear]
    edges = corners[[1, 2, 0]] - corners
    if dot(cross(edges[0], edges[1]), normal).item() <= 0:
        return False
    offsets = points[left][:, None] - corners
    apart = np.abs(offsets).sum(2).min(1) > 0
    return not (dot(cross(edges, offsets[apart]), normal) >= 0).all((1, 2)).any()
