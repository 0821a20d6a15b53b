"""The volume that triangles enclose, as voxels. Holes, overlapping pieces and inner faces make no difference to it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.maths.arrays import Bools, Floats, Ints, length

_TRIAL_ACROSS, _FEWEST_ACROSS, _MOST_ACROSS = 40, 64, 256
_SAMPLE_SPACING = 0.6  # voxels; any wider, and the outside leaks in between samples
_SAMPLES_AT_ONCE = 1_000_000
_MARGIN = 2  # empty voxels around the body


@dataclass(frozen=True, eq=False)
class Solid:
    filled: Bools  # (X, Y, Z)
    corner: Floats  # the centre of voxel (0, 0, 0)
    step: float  # a voxel's side

    @cached_property
    def cells(self) -> Ints:
        """(N, 3) the filled voxels."""
        return np.argwhere(self.filled)

    @cached_property
    def points(self) -> Floats:
        return self.corner + self.step * self.cells

    @cached_property
    def depths(self) -> Floats:
        """(N,) how far each is under the surface."""
        from scipy.ndimage import distance_transform_edt

        return self.step * (distance_transform_edt(self.filled)[self.filled] - 0.5)

    def holds(self, points: Floats) -> Bools:
        cells = np.rint((points - self.corner) / self.step).astype(np.intp)
        return self.filled.ravel()[np.ravel_multi_index(tuple(np.moveaxis(cells, -1, 0)), self.filled.shape, "clip")]

    def reach(self, starts: Floats, directions: Floats, most: float) -> Floats:
        """How far one can go from each start along its unit direction without leaving the solid, up to `most`."""
        distances = np.arange(0.5, most / self.step + 1, 0.5) * self.step
        inside = self.holds(starts[..., None, :] + distances[:, None] * directions[..., None, :])
        return np.logical_and.accumulate(inside, -1).sum(-1) * 0.5 * self.step


def solid_of(points: Floats, triangles: Ints, voxel_count: int) -> Solid:
    """With about that many voxels filled, so that a slim body gets a finer grid. One layer of them lies on x = 0."""
    size = float(np.ptp(points, axis=0).max())
    trial = _voxelised(points, triangles, size / _TRIAL_ACROSS)
    across = _TRIAL_ACROSS * (voxel_count / trial.filled.sum()) ** (1 / 3)
    return _voxelised(points, triangles, size / float(np.clip(across, _FEWEST_ACROSS, _MOST_ACROSS)))


def _voxelised(points: Floats, triangles: Ints, step: float) -> Solid:
    low = np.rint(points.min(0) / step) - _MARGIN
    in_voxels = (points / step - low).astype(np.float32)
    touched = np.zeros(np.rint(in_voxels.max(0)).astype(int) + _MARGIN + 1, bool)
    corners = in_voxels[triangles]
    # Rows of samples run from the shortest side to the corner opposite, so a sliver needs few.
    sides = length(np.roll(corners, -1, 1) - corners)[..., 0]
    corners = np.take_along_axis(corners, ((sides.argmin(1)[:, None] + np.arange(3)) % 3)[..., None], 1)
    across, along = (np.ceil(side / _SAMPLE_SPACING).astype(np.int64) + 1 for side in (sides.min(1), sides.max(1)))
    batches = np.flatnonzero(np.diff(np.cumsum(across * along) // _SAMPLES_AT_ONCE)) + 1
    for batch in np.split(np.arange(len(corners)), batches):
        touched[tuple(np.rint(_samples(corners[batch], across[batch], along[batch])).astype(np.intp).T)] = True
    return Solid(_enclosed(touched), low * step, step)


def _samples(corners: Floats, across: Ints, along: Ints) -> Floats:
    counts = across * along
    number = np.arange(counts.sum()) - (np.cumsum(counts) - counts).repeat(counts)
    row, column = np.divmod(number, across.repeat(counts))
    sideways = (column / np.maximum(across - 1, 1).repeat(counts)).astype(np.float32)[:, None]
    onwards = (row / np.maximum(along - 1, 1).repeat(counts)).astype(np.float32)[:, None]
    a, b, c = (corners[:, corner].repeat(counts, 0) for corner in range(3))
    base = a + sideways * (b - a)
    return base + onwards * (c - base)


def _enclosed(touched: Bools) -> Bools:
    """Also what is ringed within a slice and has a lid on one side, which is how a body with a hole in it fills."""
    from scipy.ndimage import generate_binary_structure, label

    filled = touched.copy()
    for axis in range(3):
        within_slice = generate_binary_structure(3, 1)
        np.moveaxis(within_slice, axis, 0)[[0, 2]] = False
        regions, count = label(~touched, within_slice)
        ringed = np.ones(count + 1, bool)
        ringed[np.moveaxis(regions, axis, 0)[:, 0, 0]] = False
        filled |= ringed[regions] & touched.any(axis, keepdims=True)
    return filled
