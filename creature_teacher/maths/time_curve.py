"""A rising, twice-continuous curve through given points, for bending time."""

from collections.abc import Iterable

import numpy as np

from creature_teacher.maths.arrays import Floats, Ints

_RAMP = 1 / 3  # of a segment, at each end. Under a half, its middle slope stays positive.
_NARROWEST = 1e-6
_GUESSES_A_SEGMENT = 48


class TimeCurve:
    """From (0, 0) through the knots to (1, 1), and likewise in every other unit.

    Each segment's slope eases from that of its first knot to a level middle, and on to that of its last. The middle
    makes the segment arrive exactly. A knot's slope is the harmonic mean of the chords beside it, and so under twice
    either, which keeps the middle above half its chord.
    """

    def __init__(self, knots: Iterable[tuple[float, float]], periodic: bool) -> None:
        points = [(0.0, 0.0)]
        for x, y in knots:
            if min(x - points[-1][0], y - points[-1][1], 1 - x, 1 - y) > _NARROWEST:
                points.append((x, y))
        self._xs, self._ys = np.array([*points, (1.0, 1.0)]).T
        self._widths = np.diff(self._xs)
        chords = np.diff(self._ys) / self._widths
        padded = np.pad(chords, 1, "wrap" if periodic else "edge")
        slopes = 2 / (1 / padded[:-1] + 1 / padded[1:])
        middles = (chords - _RAMP * (slopes[:-1] + slopes[1:]) / 2) / (1 - _RAMP)
        self._slopes = np.array([middles, slopes[:-1] - middles, slopes[1:] - middles])
        places = np.linspace(0, len(chords), _GUESSES_A_SEGMENT * len(chords) + 1)
        self._guess_xs = np.interp(places, np.arange(len(self._xs)), self._xs)
        self._guess_ys = self.at(self._guess_xs)

    def at(self, xs: Floats) -> Floats:
        laps, within = np.divmod(xs, 1)
        segments, share, first, last = self._locate(within)
        middle, from_first, to_last = self._slopes[:, segments]
        eased = from_first * (first - first**3 * (1 - first / 2)) + to_last * last**3 * (1 - last / 2)
        return laps + self._ys[segments] + self._widths[segments] * (middle * share + _RAMP * eased)

    def slope_at(self, xs: Floats) -> Floats:
        segments, _, first, last = self._locate(xs % 1)
        middle, from_first, to_last = self._slopes[:, segments]
        return middle + from_first * (1 - first**2 * (3 - 2 * first)) + to_last * last**2 * (3 - 2 * last)

    def inverse_at(self, ys: Floats) -> Floats:
        laps, within = np.divmod(ys, 1)
        xs = np.interp(within, self._guess_ys, self._guess_xs)
        for _ in range(2):  # Newton's steps: the guess is good to about four digits, and each doubles them.
            xs = np.clip(xs - (self.at(xs) - within) / self.slope_at(xs), 0, 1)
        return laps + xs

    def _locate(self, xs: Floats) -> tuple[Ints, Floats, Floats, Floats]:
        """Each one's segment, and how far it is along that, along its first ramp and along its last."""
        segments = self._xs[1:-1].searchsorted(xs, "right")
        share = (xs - self._xs[segments]) / self._widths[segments]
        return segments, share, np.minimum(share / _RAMP, 1), np.maximum((share - 1) / _RAMP + 1, 0)
