"""Gestures that were done only once: kept as performed, or made into a loop anyway."""

import numpy as np

from creature_teacher.maths.arrays import Floats, length, smoothstep
from creature_teacher.motion.loops.cycle import BLEND, remove_jitter, resample, sample_count
from creature_teacher.motion.loops.loop import SHORTEST_PERIOD_S, Loop

# The hand is still at an end of the gesture while it stays within this share of the gesture's extent, or its tremor.
STILL_SHARE = 0.02
TREMOR_M = 0.001
# A gesture whose ends are within this share of its extent was meant to come back.
NEARLY_CLOSED = 0.35


def trim_gesture(times_s: Floats, samples: Floats) -> tuple[float, float, Floats]:
    """(start, duration, evenly spaced (K, C) samples from the first to the last), without still ends or jitter.

    The duration is never less than the shortest period of a loop. There must be at least one sample.
    """
    times_s, samples = np.asarray(times_s, dtype=float), np.asarray(samples, dtype=float)
    still_m = max(STILL_SHARE * _extent(samples), TREMOR_M)
    first, last = _still_until(samples, still_m), len(samples) - 1 - _still_until(samples[::-1], still_m)
    if first >= last:
        first, last = 0, len(samples) - 1
    start_s, duration_s = float(times_s[first]), max(float(times_s[last] - times_s[first]), SHORTEST_PERIOD_S)
    path = resample(times_s, samples, start_s + np.linspace(0, duration_s, sample_count(duration_s)))
    return start_s, duration_s, remove_jitter(_there_and_back(path))[: len(path)]


def close_gesture(times_s: Floats, samples: Floats) -> Loop:
    """Any gesture as a smooth loop: one that nearly came back is closed, and an open stroke goes there and back."""
    start_s, period_s, path = trim_gesture(times_s, samples)
    gap = path[-1] - path[0]
    if np.linalg.norm(gap) <= NEARLY_CLOSED * _extent(path):
        path = _meet_in_speed(path - smoothstep(np.linspace(0, 1, len(path)))[:, None] * gap)
    else:
        path, period_s = _there_and_back(_ease_ends(path)), 2 * period_s
        path = np.vstack([path, path[:1]])
    count = sample_count(period_s)
    cycle = resample(np.linspace(0, 1, len(path)), path, np.arange(count) / count)
    return Loop(start_s, period_s, cycle.copy)


def _extent(samples: Floats) -> float:
    """About the greatest distance between two samples, without comparing every pair."""
    outermost = samples[length(samples - samples.mean(axis=0)).argmax()]
    return float(length(samples - outermost).max())


def _still_until(samples: Floats, still_m: float) -> int:
    """The index of the sample from which the hand sets off."""
    distances = length(samples - samples[0])[:, 0]
    index = int((distances > still_m).argmax())
    # Back to the foot of the slope, so that a gentle start is kept.
    while index > 0 and distances[index - 1] < distances[index] and distances[index] > 0.1 * still_m:
        index -= 1
    return index


def _there_and_back(path: Floats) -> Floats:
    return np.vstack([path, path[-2:0:-1]])


def _ease_ends(path: Floats) -> Floats:
    """The same path, setting off from rest and coming to rest."""
    return _with_end_steps(path, np.zeros(path.shape[1]))


def _meet_in_speed(path: Floats) -> Floats:
    """A path whose ends touch, leaving and arriving with the same velocity."""
    return _with_end_steps(path, (path[1] - path[0] + path[-1] - path[-2]) / 2)


def _with_end_steps(path: Floats, step: Floats) -> Floats:
    """Bends each end, without moving it, so that the path's first and last steps are `step`."""
    index = np.arange(len(path))
    bend = (index * np.maximum(1 - index / (BLEND * len(path)), 0) ** 2)[:, None]
    bend /= bend[1]
    return path + bend * (step - (path[1] - path[0])) - bend[::-1] * (step - (path[-1] - path[-2]))
