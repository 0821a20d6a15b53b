"""The upright plane that best divides a shape into left and right."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import Floats, cross, length, unit
from creature_teacher.rigging.welding import Welded

_DENSE, _PROBES = 30_000, 500
_HEADINGS = 18
_REFINED = 3  # of the best headings
# Shares of the size. Past the first, a point has no twin, and how far off it is says nothing more.
_UNMATCHED = 0.04
_SNAP_GAIN = 0.0005
_SNAP_COSINE = np.cos(np.radians(4))


@dataclass(frozen=True, eq=False)
class MirrorPlane:
    normal: Floats
    offset: float
    error: float  # the mean distance of a reflected point from the surface, as a share of the size


class MirrorSearch:
    def __init__(self, mesh: Welded) -> None:
        from scipy.spatial import KDTree

        self._size = mesh.size
        self._points = mesh.scattered(_DENSE)
        self._tree = KDTree(self._points)
        self._probes = self._points[:: _DENSE // _PROBES]
        self._middle = self._points.mean(0)
        # What the spacing of the samples alone would give.
        self._noise = float(self._tree.query(self._probes, 2)[0][:, 1].mean())

    def best(self, up: Floats, forward: Floats | None = None) -> MirrorPlane:
        """A plane square to an axis is kept unless another is clearly better; x wins a tie, as on a round body."""
        if forward is not None:
            return self._refined(self._plane(normal := cross(up, forward), self._middle @ normal), up, turning=False)
        first = np.array([1.0, 0.0, 0.0]) if abs(up[0]) < 0.5 else np.array([0.0, 0.0, 1.0])
        second = np.abs(cross(first, up))
        angles = np.arange(_HEADINGS) * np.pi / _HEADINGS
        normals = np.outer(np.cos(angles), first) + np.outer(np.sin(angles), second)
        tried = sorted((self._plane(normal, self._middle @ normal) for normal in normals), key=lambda each: each.error)
        free = min((self._refined(plane, up, turning=True) for plane in tried[:_REFINED]), key=lambda each: each.error)
        for axis in (first, second):
            along = self._points @ axis
            offsets = (0.0, (along.min() + along.max()) / 2)
            refined = self._refined(self._plane(axis, along.mean()), up, turning=False)
            slack = _SNAP_GAIN * (2 if abs(free.normal @ axis) > _SNAP_COSINE else 1)
            for plane in (*(self._plane(axis, offset) for offset in offsets), refined):
                if plane.error <= free.error + slack:
                    return plane
        return free

    def _matches(self, normal: Floats, offset: float) -> tuple[Floats, Floats]:
        reflected = self._probes - 2 * np.outer(self._probes @ normal - offset, normal)
        distances, nearest = self._tree.query(reflected, distance_upper_bound=_UNMATCHED * self._size + self._noise)
        return distances, self._points.take(nearest, 0, mode="clip")

    def _plane(self, normal: Floats, offset: float) -> MirrorPlane:
        misses = np.minimum((self._matches(normal, offset)[0] - self._noise) / self._size, _UNMATCHED)
        return MirrorPlane(normal, float(offset), float(misses.mean()))

    def _refined(self, plane: MirrorPlane, up: Floats, turning: bool) -> MirrorPlane:
        """Iterates closest points: the plane bisects the lines from points to their twins."""
        normal, offset = plane.normal, plane.offset
        for _ in range(15):
            distances, twins = self._matches(normal, offset)
            matched = np.isfinite(distances)
            if not matched.any():
                break
            points, twins = self._probes[matched], twins[matched]
            middle = (points + twins).mean(0) / 2
            if turning:
                level = np.eye(3) - np.outer(up, up)
                spread = level @ (points - middle).T @ (twins - middle) @ level
                found = np.linalg.eigh(spread + spread.T + np.outer(up, up) * length(spread).sum() * 4)[1][:, 0]
                normal = unit(level @ found) * np.copysign(1, found @ normal)
            offset = float(middle @ normal)
        return self._plane(normal, offset)
