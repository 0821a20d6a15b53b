"""A one-shot's two ends. Once they are trimmed, its length no longer follows its layers."""

import math
from dataclasses import replace

from creature_teacher.motion.clips.clip import Clip

_SAME_BEATS = 1e-6


def trimmed(clip: Clip, first_beat: float, last_beat: float) -> Clip:
    """A layer that filled the clip keeps the time that it had, or it would be squeezed in instead of cut."""
    timed = ((layer, layer.once_in(clip)) for layer in clip.layers)
    layers = tuple(layer if once is layer.once else replace(layer, once=once) for layer, once in timed)
    return replace(clip, layers=layers, trim=(float(first_beat), float(last_beat)))


def held(clip: Clip) -> Clip:
    """As long as it is now, whatever then happens to its layers."""
    return clip if clip.loops or clip.trim or not clip.has_cycle else trimmed(clip, 0.0, clip.span_beats)


def content_beats(clip: Clip) -> tuple[float, float]:
    """From when to when there is something to play, trimmed off or not."""
    spans = [(once.start_beats, once.end_beats) for layer in clip.layers if (once := layer.once) and not once.peak]
    if clip.base is not None or not spans or any(layer.is_loop for layer in clip.layers):
        spans.append((0.0, math.lcm(clip.set_beats or 1, *(layer.cycles for layer in clip.layers))))
    return min(0.0, *(start for start, _ in spans)), max(end for _, end in spans)


def overrun_beats(clip: Clip) -> float:
    """How far its layers run on past its end."""
    last_beat = max((layer.end_beats for layer in clip.layers), default=0.0)
    beyond = last_beat - clip.first_beat - clip.span_beats
    return beyond if beyond > _SAME_BEATS and not clip.loops else 0.0
