"""Stage 1: between a clip's seconds and its beats."""

from typing import NamedTuple

import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Clip, Marker

_SAME_S = 1e-6


class TimedMarker(NamedTuple):
    name: str
    at_s: float


def beats_at(clip: Clip, times_s: Floats) -> Floats:
    """Times past its end carry on into the next round."""
    if not clip.warp:
        return clip.first_beat + times_s / clip.beat_s
    return clip.time_curve.at(times_s / clip.duration_s) * clip.span_beats + clip.first_beat


def times_at(clip: Clip, beats: Floats) -> Floats:
    """The inverse of `beats_at`."""
    beats = beats - clip.first_beat
    if not clip.warp:
        return beats * clip.beat_s
    return clip.time_curve.inverse_at(beats / clip.span_beats) * clip.duration_s


def tempo_at(clip: Clip, times_s: Floats) -> Floats:
    """How many times as fast as it was made the clip plays at each time."""
    if not clip.warp:
        return np.full(times_s.shape, clip.speed)
    return clip.time_curve.slope_at(times_s / clip.duration_s) * clip.speed


def times_of_shares(clip: Clip, shares: Floats) -> Floats:
    """When it is these shares of the way through its beats."""
    return times_at(clip, clip.first_beat + shares * clip.span_beats)


def beat_at(clip: Clip, time_s: float) -> float:
    """For one time. The timeline asks this for every tick and bar, so an even clip does without numpy."""
    return float(beats_at(clip, np.array([time_s]))[0]) if clip.warp else clip.first_beat + time_s / clip.beat_s


def time_at(clip: Clip, beats: float) -> float:
    return float(times_at(clip, np.array([beats]))[0]) if clip.warp else (beats - clip.first_beat) * clip.beat_s


def marker_time_s(clip: Clip, marker: Marker) -> float:
    """In a one-shot it may have been trimmed off, and lie outside the clip."""
    return time_at(clip, marker.beats % clip.span_beats if clip.loops else marker.beats)


def marker_times(clip: Clip) -> tuple[TimedMarker, ...]:
    """Those that play, in order."""
    timed = sorted((marker_time_s(clip, marker), marker.name) for marker in clip.markers)
    playing = ((name, at_s) for at_s, name in timed if -_SAME_S <= at_s <= clip.duration_s + _SAME_S)
    return tuple(TimedMarker(name, min(max(at_s, 0.0), clip.duration_s)) for name, at_s in playing)
