"""Centre lines through a body, with its thickness along them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from creature_teacher.maths.arrays import TINY, Floats, cross, length, unit

_STATIONS = 21  # places along a curve at which a joint is tried
_PULL_OF_THE_USUAL = 0.012  # against the mean square distance of the bones from the curve
_CORNER = 0.4  # from the corner of a box inwards, the radius grows faster than this


@dataclass(frozen=True, eq=False)
class CentreLine:
    points: Floats  # (n, 3)
    radii: Floats  # (n,)

    @cached_property
    def along(self) -> Floats:
        """(n,) the distance of each point from the start."""
        return np.append(0.0, np.cumsum(length(np.diff(self.points, axis=0))))

    @property
    def length(self) -> float:
        return float(self.along[-1])

    @property
    def start(self) -> Floats:
        return self.points[0]

    @property
    def end(self) -> Floats:
        return self.points[-1]

    def at(self, distance: float | Floats) -> Floats:
        return np.stack([np.interp(distance, self.along, axis) for axis in self.points.T], -1)

    def radius_at(self, distance: float) -> float:
        return float(np.interp(distance, self.along, self.radii))

    def mean_radius(self, first_share: float, last_share: float) -> float:
        return float(self.part(first_share * self.length, last_share * self.length).radii.mean())

    def nearest(self, point: Floats) -> float:
        """The distance along the curve at which it passes nearest."""
        return float(self.along[length(self.points - point).argmin()])

    def part(self, first: float, last: float, count: int = 41) -> "CentreLine":
        """Between two distances, evenly sampled. It runs backwards if the second is the lesser."""
        distances = np.linspace(first, last, count)
        return CentreLine(self.at(distances), np.interp(distances, self.along, self.radii))

    def reversed(self) -> "CentreLine":
        return CentreLine(self.points[::-1], self.radii[::-1])

    def moved(self, matrix: Floats) -> "CentreLine":
        return CentreLine(self.points @ matrix.T, self.radii)

    def after(self, point: Floats) -> "CentreLine":
        return CentreLine(np.vstack([point, self.points]), np.append(self.radii[0], self.radii))

    def smoothed(self, rounds: int) -> "CentreLine":
        """The ends stay."""
        values = np.column_stack([self.points, self.radii])
        for _ in range(rounds):
            values[1:-1] = (values[:-2] + 2 * values[1:-1] + values[2:]) / 4
        return CentreLine(values[:, :3], values[:, 3])

    def straight_at_end(self) -> "CentreLine":
        """In a blunt end, such as a rump or a hoof, a route runs off to the furthest corner. This goes straight on."""
        left = self.length - self.along
        cap = float(left[np.where(left <= 0.4 * self.length, self.radii - _CORNER * left, -np.inf).argmax()])
        kept = self.part(0, self.length - cap, 101)
        radius = kept.radii[-1]
        end = kept.end + radius * unit(kept.end - kept.at(kept.length - 1.2 * radius))
        line = CentreLine(np.vstack([kept.points, end]), np.append(kept.radii, 0.0))
        return line.part(0, line.length, 101)

    def bends(self, usual_shares: tuple[float, ...]) -> Floats:
        """Distances along it for that many joints: at its bends, and where it is straight, at those shares."""
        stations = self.part(0, self.length, _STATIONS).points / max(self.length, TINY)
        offsets = stations[None] - stations[:, None]
        astray = np.square(cross(offsets[:, None], unit(offsets)[:, :, None])).sum(-1)  # first, last, station
        number = np.arange(_STATIONS)
        astray = (astray * ((number > number[:, None, None]) & (number < number[:, None]))).sum(-1) / _STATIONS
        cuts = np.array([(0, *inner, _STATIONS - 1) for inner in combinations(number[2:-1], len(usual_shares))])
        cuts = cuts[(np.diff(cuts)[:, :-1] >= 2).all(1)]
        unusual = np.square(cuts[:, 1:-1] / (_STATIONS - 1) - usual_shares).sum(1)
        costs = astray[cuts[:, :-1], cuts[:, 1:]].sum(1) + _PULL_OF_THE_USUAL * unusual
        return cuts[costs.argmin(), 1:-1] / (_STATIONS - 1) * self.length
