"""Stage 1: between a clip's seconds and its beats."""

import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Clip


def beats_at(clip: Clip, times_s: Floats) -> Floats:
    """Beats since the clip began. Times past its end carry on into the next round."""
    if not clip.warp:
        return times_s / clip.beat_s
    return clip.time_curve.at(times_s / clip.duration_s) * clip.span_beats


def times_at(clip: Clip, beats: Floats) -> Floats:
    """The inverse of `beats_at`."""
    if not clip.warp:
        return beats * clip.beat_s
    return clip.time_curve.inverse_at(beats / clip.span_beats) * clip.duration_s


def tempo_at(clip: Clip, times_s: Floats) -> Floats:
    """How many times as fast as it was made the clip plays at each time."""
    if not clip.warp:
        return np.full(times_s.shape, clip.speed)
    return clip.time_curve.slope_at(times_s / clip.duration_s) * clip.speed
