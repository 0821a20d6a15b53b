"""How the bar of a layer that plays once looks."""

import math
from dataclasses import replace

import numpy as np
from imgui_bundle import ImVec2, imgui

from creature_teacher.derived import derived
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.clips.timing import time_at
from creature_teacher.panel.timeline.axis import Axis
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.text import measure, write
from creature_teacher.panel.toolkit.times import time_words
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import fill

_OUTLINE_POINTS = 25


def laps_of(clip: Clip, once: Once) -> list[Once]:
    """In a loop, what runs past one end comes in again at the other. The first holds its start, or its moment."""
    if not clip.loops:
        return [once]
    start = once.start_beats - math.floor(once.peak_beats / clip.span_beats) * clip.span_beats
    laps = [replace(once, start_beats=start + lap * clip.span_beats) for lap in (0, -1, 1)]
    return laps[:1] + [lap for lap in laps[1:] if lap.stop_beats > 0 and lap.start_beats < clip.span_beats]


def span_words(ui: Ui, once: Once) -> str:
    return time_words(ui, *(time_at(ui.state.clip, beats) for beats in (once.start_beats, once.stop_beats)))


def paint_once(
    ui: Ui, axis: Axis, layer: Layer, once: Once, lane: Box, shade: float, lit: tuple[bool, ...] = ()
) -> None:
    """`lit` says which of its start, its end and its middle is under the pointer, if it can be dragged."""
    (left, top, right, bottom), draw = lane, imgui.get_window_draw_list()
    draw.push_clip_rect(ImVec2(left, top), ImVec2(right, bottom), True)
    for lap in laps_of(ui.state.clip, once):
        box = (axis.x_at(lap.start_beats), top, axis.x_at(lap.stop_beats), bottom)
        if lap.peak:
            colour, x = theme.faded(theme.CORRECTION, shade), axis.x_at(lap.peak_beats)
            fill(box, theme.faded(colour, 0.25), 3)
            draw.add_triangle_filled(ImVec2(box[0], bottom), ImVec2(x, top), ImVec2(box[2], bottom), colour)
        else:
            _movement(axis, layer, lap, box, theme.faded(theme.ACCENT_FILL if any(lit) else theme.CHOSEN_HOVER, shade))
        words, size = span_words(ui, once), min(ui.sizes.small_font - 1, bottom - top + 1)
        if any(lit) and measure(ui, words, size) < min(box[2], right) - max(box[0], left) - 16:
            write(ui, words, max(box[0], left) + 8, (top + bottom) / 2, theme.WHITE, size=size)
        for x, is_lit in zip((box[0] + 2, box[2] - 4), lit, strict=False):
            fill((x, top + 3, x + 2, bottom - 3), theme.faded(theme.WHITE, 1.0 if is_lit else 0.4 * shade), 1)
    draw.pop_clip_rect()


def _movement(axis: Axis, layer: Layer, once: Once, box: Box, colour: int) -> None:
    """What is trimmed off is faint, and a slope shows it going back. The line through it shows where it peaks."""
    (_, top, right, bottom), whole, draw = box, once.whole, imgui.get_window_draw_list()
    fill((axis.x_at(whole.start_beats), top, axis.x_at(whole.stop_beats), bottom), theme.faded(colour, 0.3), 3)
    back = ImVec2(axis.x_at(once.end_beats), bottom)
    draw.add_triangle_filled(ImVec2(right, top + 2), back, ImVec2(right, bottom), theme.faded(colour, 0.6))
    fill(box, colour, 3)
    places = axis.xs_at(np.linspace(whole.start_beats, whole.stop_beats, _OUTLINE_POINTS)).tolist()
    for x, height in zip(places, _outline(layer), strict=False):
        draw.path_line_to(ImVec2(x, bottom - 2 - height * (bottom - top - 4)))
    draw.path_stroke(theme.faded(theme.OUTLINE, (colour >> 24) / 255), thickness=1.5)


@derived
def _outline(layer: Layer) -> list[float]:
    """How far it is from its first pose through its take, from 0 to 1."""
    if (take := layer.take) is None:
        return []
    rows = sample_evenly(take, np.linspace(0, 1, _OUTLINE_POINTS), closed=False).reshape(_OUTLINE_POINTS, -1)
    distances = np.linalg.norm(rows - rows[0], axis=1)
    return list((distances / (distances.max() or 1)).tolist())
