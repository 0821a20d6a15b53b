"""Stage 1: between a clip's seconds and its beats."""

from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips import Clip


def beats_at(clip: Clip, times_s: Floats) -> Floats:
    """Beats since the clip began. Times past its end carry on into the next round."""
    return times_s / clip.beat_s


def times_at(clip: Clip, beats: Floats) -> Floats:
    """The inverse of `beats_at`."""
    return beats * clip.beat_s
