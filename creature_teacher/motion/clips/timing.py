"""Stage 1: between a clip's seconds and its beats."""

from functools import lru_cache

import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.maths.time_curve import TimeCurve
from creature_teacher.motion.clips.clip import Clip

_time_curve = lru_cache(maxsize=32)(TimeCurve)


def beats_at(clip: Clip, times_s: Floats) -> Floats:
    """Beats since the clip began. Times past its end carry on into the next round."""
    if not clip.warp:
        return times_s / clip.beat_s
    return _time_curve(clip.warp, clip.loops).at(times_s / clip.duration_s) * clip.span_beats


def times_at(clip: Clip, beats: Floats) -> Floats:
    """The inverse of `beats_at`."""
    if not clip.warp:
        return beats * clip.beat_s
    return _time_curve(clip.warp, clip.loops).inverse_at(beats / clip.span_beats) * clip.duration_s


def tempo_at(clip: Clip, times_s: Floats) -> Floats:
    """How many times as fast as it was made the clip plays at each time."""
    if not clip.warp:
        return np.full(times_s.shape, clip.speed)
    return _time_curve(clip.warp, clip.loops).slope_at(times_s / clip.duration_s) * clip.speed
