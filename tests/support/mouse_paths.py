"""Scripted mouse drags, at 60 Hz in whole pixels of 1 mm: three ways of posing, and loops as people draw them."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from tests.support.hand_paths import SHAPES, through

RATE_HZ = 60
_PIXEL_M = 0.001


def _in_pixels(times_s, path):
    flat = np.zeros((len(times_s), 3))
    flat[:, :2] = np.round(path[:, :2] / _PIXEL_M) * _PIXEL_M
    return times_s, flat


def _reaching(stops, rng):
    """Each stroke and each pause has a length of its own."""
    times_s, path = np.zeros(1), stops[:1]
    for start, end in pairwise(stops):
        later_s, later = through([start, end], rng.uniform(0.25, 0.6), rng.uniform(0, 0.35), RATE_HZ)
        times_s, path = np.append(times_s, times_s[-1] + 1 / RATE_HZ + later_s), np.vstack([path, later])
    return _in_pixels(times_s, path)


def correcting(rng):
    """A reach, then nine corrections towards a goal that wanders."""
    stops, goal = [np.zeros(2)], rng.uniform(-0.2, 0.2, 2)
    for _ in range(10):
        stops.append(goal + (goal - stops[-1]) * rng.normal(0, 0.3) + rng.normal(0, 0.002, 2))
        goal = goal + rng.normal(0, 0.015, 2)
    return _reaching(np.array(stops), rng)


def trying_places(rng):
    """Eight reaches to random places in a 30 cm square."""
    return _reaching(rng.uniform(0, 0.3, (9, 2)), rng)


def wandering(rng):
    """Smooth wandering about one place for 9 s."""
    times_s = np.arange(0, 9, 1 / RATE_HZ)
    path = gaussian_filter1d(rng.normal(size=(len(times_s), 2)), rng.uniform(0.15, 0.4) * RATE_HZ, axis=0)
    return _in_pixels(times_s, 0.04 * path / path.std())


def posing(seed):
    """400 drags that hold no loop."""
    rng = np.random.default_rng(seed)
    return [script(rng) for script in (correcting, trying_places, trying_places, wandering) * 100]


def looping(rng):
    """A scribble, an oval or an eight of uneven size and tempo, for 3 to 4 cycles; and its period."""
    period_s, cycles = rng.uniform(0.4, 1.6), rng.uniform(3, 4)
    ends_s = np.cumsum([0, *period_s * rng.uniform(0.88, 1.12, 5)])
    times_s = np.arange(0, np.interp(cycles, range(6), ends_s), 1 / RATE_HZ)
    phases = np.interp(times_s, ends_s, range(6))
    sizes_m = rng.uniform(0.03, 0.2) * np.interp(phases, np.arange(0, 5, 0.5), rng.uniform(0.8, 1.2, 10))
    shape = SHAPES[rng.choice(["line", "circle", "eight"])]
    return _in_pixels(times_s, sizes_m[:, None] * shape(rng.uniform() + phases)), period_s
