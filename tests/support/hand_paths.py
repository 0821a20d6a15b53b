"""Scripted hand movements with known periods, for the loop detector."""

import numpy as np
from scipy.spatial.transform import Rotation

from creature_teacher.motion.loops import make_detector


def _xy(x, y=0.0):
    return np.column_stack(np.broadcast_arrays(x, y, 0.0))


def _ease(share):
    share = np.clip(share, 0, 1)
    return share**3 * (10 - 15 * share + 6 * share**2)


def _stamp(phase):
    """A slow lift, a fast drop that ends dead, and a rest."""
    phase = phase % 1
    return _xy(0.0, _ease(phase / 0.6) * (1 - np.clip((phase - 0.6) / 0.12, 0, 1) ** 2))


def _box(phase):
    """Four strokes with a stop at each corner."""
    side = phase % 1 * 4
    return _xy(_ease(side / 0.7) - _ease((side - 2) / 0.7), _ease((side - 1) / 0.7) - _ease((side - 3) / 0.7)) / 2**0.5


TURN = 2 * np.pi
# Phase in cycles to positions about 1 across.
SHAPES = {
    "line": lambda phase: _xy(np.sin(TURN * phase) / 2),
    "circle": lambda phase: _xy(np.sin(TURN * phase), np.cos(TURN * phase)) / 2,
    "eight": lambda phase: _xy(np.sin(TURN * phase) / 2, np.sin(2 * TURN * phase) / 4),
    "wide eight": lambda phase: _xy(np.sin(TURN * phase), np.sin(2 * TURN * phase)) / 2.5,
    "stamp": _stamp,
    "stop and go": lambda phase: _xy(_ease(phase % 1 / 0.25) - _ease((phase % 1 - 0.5) / 0.25)),
    "box": _box,
}


def perform(shape, period_s=1.0, size_m=0.2, cycles=3.3, rate_hz=90, start=0.0, uneven=0.0, noise_m=0.0002, seed=0):
    """Times and positions. Each cycle's length is off by up to `uneven`, and a seed other than 0 turns the shape."""
    rng = np.random.default_rng(seed)
    ends_s = np.cumsum([0, *period_s * (1 + rng.uniform(-uneven, uneven, int(cycles) + 1))])
    times_s = np.arange(0, np.interp(cycles, np.arange(len(ends_s)), ends_s), 1 / rate_hz)
    path = size_m * SHAPES[shape](start + np.interp(times_s, ends_s, np.arange(len(ends_s))))
    if seed:
        path = Rotation.random(random_state=seed).apply(path)
    return times_s, path + np.array([0.3, 1.2, -0.4]) + rng.normal(0, noise_m, path.shape)


def through(stops, stroke_s=0.4, pause_s=0.0, rate_hz=90):
    """Times and positions of a hand that goes from stop to stop as a person reaches."""
    stops = np.asarray(stops, dtype=float)
    times_s = np.arange(0, (len(stops) - 1) * (stroke_s + pause_s), 1 / rate_hz)
    done = _ease((times_s[:, None] - np.arange(len(stops) - 1) * (stroke_s + pause_s)) / stroke_s)
    return times_s, stops[0] + done @ np.diff(stops, axis=0)


def then(first, second):
    """One movement straight after another."""
    (times_s, path), (later_s, later) = first, second
    return np.append(times_s, times_s[-1] + later_s[1:]), np.vstack([path, later[1:] - later[0] + path[-1]])


def detect(times_s, path, name="adaptive"):
    """The loop kept at the end, and (time, loop) for each one found."""
    detector = make_detector(name)
    found = [
        (t_s, loop) for t_s, sample in zip(times_s.tolist(), path, strict=True) if (loop := detector.feed(t_s, sample))
    ]
    return detector.loop, found


def played(loop, times_s):
    phases = np.arange(len(loop.samples)) / len(loop.samples)
    at = (np.asarray(times_s) - loop.start_s) / loop.period_s
    return np.column_stack([np.interp(at, phases, channel, period=1) for channel in loop.samples.T])
