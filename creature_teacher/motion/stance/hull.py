"""A rough solid for the body, which limbs are kept out of: a stack of ellipses."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import TINY, Floats, cross

_SLICES = 14
_OVERLAP = 1.0  # of a slice's thickness on each side: a coarse mesh has no vertices in most thin slices


@dataclass(frozen=True, eq=False)
class Hull:
    axes: Floats  # (3, 3) rows: along the stack, sideways, and the third
    places: Floats  # (S,) along the stack
    centres: Floats  # (S, 2)
    radii: Floats  # (S, 2)

    @staticmethod
    def around(points: Floats, along: Floats, sideways: Floats) -> "Hull":
        axes = np.array([along, sideways, cross(along, sideways)])
        local = points @ axes.T
        places = np.linspace(local[:, 0].min(), local[:, 0].max(), _SLICES)
        near = np.abs(local[:, 0] - places[:, None]) <= _OVERLAP * (places[1] - places[0])
        places, near = places[near.any(1)], near[near.any(1), :, None]
        lows, highs = np.where(near, local[:, 1:], np.inf).min(1), np.where(near, local[:, 1:], -np.inf).max(1)
        return Hull(axes, places, (lows + highs) / 2, (highs - lows) / 2)

    def depths(self, points: Floats) -> Floats:
        """About how far inside each point (..., 3) is; negative outside."""
        local = points @ self.axes.T
        centres, radii = (
            np.stack([np.interp(local[..., 0], self.places, column) for column in table.T], -1)
            for table in (self.centres, self.radii)
        )
        offsets = local[..., 1:] - centres
        out = np.linalg.norm(offsets / np.maximum(radii, 1e-6 * np.ptp(self.places) + TINY), axis=-1)
        across = (np.linalg.norm(offsets, axis=-1) + TINY) * (1 / (out + TINY / (radii.min(-1) + TINY)) - 1)
        within_ends = np.minimum(local[..., 0] - self.places[0], self.places[-1] - local[..., 0])
        return np.minimum(across, within_ends)
