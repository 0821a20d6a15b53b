"""Finds the balls near a point without measuring to all of them."""

import numpy as np

from creature_teacher.maths.arrays import Floats, Ints, length

_RUN = 64


class Balls:
    """Quick where neighbours in the list are neighbours in space, as a chain's are. It is right in any order.

    scipy's k-d tree would do, but importing it takes longer than opening most creatures.
    """

    def __init__(self, centres: Floats, radii: Floats) -> None:
        self._centres, self._radii = centres, radii
        self._runs = np.arange(-(-len(radii) // _RUN) * _RUN).reshape(-1, _RUN)
        rows = np.minimum(self._runs, len(radii) - 1)
        self._middles = centres[rows].mean(1)
        self._reaches = (length(centres[rows] - self._middles[:, None])[..., 0] + radii[rows]).max(1)

    def within(self, point: Floats, distance: float) -> Ints:
        """The rows of those whose surface is no farther than this, in order."""
        rows = self._runs[length(self._middles - point)[:, 0] - self._reaches <= distance].ravel()
        rows = rows[rows < len(self._radii)]
        return rows[length(self._centres[rows] - point)[:, 0] - self._radii[rows] <= distance]
