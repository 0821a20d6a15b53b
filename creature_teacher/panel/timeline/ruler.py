"""The ruler: its ticks, the playhead, and a one-shot's two ends."""

import math

import numpy as np
from imgui_bundle import ImVec2, imgui

from creature_teacher.motion.clips.timing import beats_at, time_at
from creature_teacher.panel.sections import refine
from creature_teacher.panel.sections.layers import open_layer
from creature_teacher.panel.timeline import markers
from creature_teacher.panel.timeline.axis import Axis, handle
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.text import write
from creature_teacher.panel.toolkit.times import FRAME_S, Units
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import applies, area, explain, fill

INSET = 9  # of the axis from each end of the ruler
_TICKS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 300)
_TICKS_FRAMES = (1, 2, 5, 10, 30, 60, 150, 300, 900, 1800, 9000)
_TICK_POINTS = 56
_MOST_BEAT_MARKS = 64
_SCRUB = "Drag to pause at any moment. Then drag a limb, to correct that moment."


def ruler(ui: Ui, axis: Axis, box: Box, trims: bool) -> None:
    """With `trims`, a one-shot's ends can be dragged."""
    state, (left, top, right, bottom) = ui.state, box
    start_x, end_x = axis.ends_of(state.clip)
    lane, x = (start_x, (top + bottom) / 2, end_x, bottom), axis.x_at(state.beats)
    fill(box, theme.WELL)
    _ticks(ui, axis, lane, top)
    _lane(ui, axis, lane, x)
    refine.timeline_marks(ui, open_layer(ui), lane)
    markers.flags(ui, axis, lane, named=trims)
    if trims and applies(ui, ("trim_clip", None)):
        _ends(ui, axis, box)
    imgui.set_cursor_screen_pos(ImVec2(left, top))
    _, hovered, _ = area(ui, "scrub", right - left, bottom - top)
    if imgui.is_item_active():
        _scrub(ui, time_at(state.clip, axis.beats_at(min(max(imgui.get_mouse_pos().x, start_x), end_x))))
    elif hovered:
        explain(ui, "scrub", box, "scrub", tip=_SCRUB)
    fill((x - 1, top + 2, x + 1, bottom), theme.ACCENT, 0)
    fill((x - 4, top + 1, x + 4, top + 8), theme.ACCENT, 2)


def _scrub(ui: Ui, time_s: float) -> None:
    """To a frame of the export, so that what is corrected there is keyed exactly."""
    playhead, duration_s = ui.state.playhead, ui.state.clip.duration_s
    frames = max(2, round(duration_s / FRAME_S))
    time_s = round(time_s / duration_s * frames) / frames * duration_s
    if playhead.playing or abs(time_s - playhead.time_s) > 1e-4:
        ui.send("scrub", time_s=time_s)


def _ticks(ui: Ui, axis: Axis, lane: Box, top: float) -> None:
    clip, middle = ui.state.clip, lane[1]
    unit_s, steps = (FRAME_S, _TICKS_FRAMES) if ui.kept(Units).frames else (1.0, _TICKS_S)
    step = next((step for step in steps if step * unit_s * axis.points_a_second >= _TICK_POINTS), steps[-1])
    counts = np.arange(int(time_at(clip, axis.beats_at(axis.right)) / (step * unit_s) + 1e-6) + 1)
    for count, x in enumerate(axis.xs_at(beats_at(clip, counts * step * unit_s)).round().tolist()):
        fill((x, top + 5, x + 1, middle), theme.HOVER, 0)
        if x + 30 < axis.right:
            ink = theme.DIM if x <= lane[2] else theme.FAINT
            write(ui, f"{count * step:g}", x + 7, (top + middle) / 2 + 2, ink, size=ui.sizes.small_font - 1)


def _lane(ui: Ui, axis: Axis, lane: Box, playhead_x: float) -> None:
    """In a loop, green marks show where each cycle but the first begins."""
    clip, y = ui.state.clip, (lane[1] + lane[3]) / 2
    fill((lane[0], y - 2, lane[2], y + 2), theme.RAISED, 0)
    fill((lane[0], y - 2, playhead_x, y + 2), theme.CHOSEN_HOVER, 0)
    if clip.loops and clip.has_cycle and clip.span_beats <= _MOST_BEAT_MARKS:
        for beat in range(1, math.ceil(clip.span_beats)):
            x = round(axis.x_at(beat))
            fill((x - 1, y - 5, x + 1, y + 5), theme.faded(theme.GREEN, 0.7), 0)


def _ends(ui: Ui, axis: Axis, box: Box) -> None:
    """Each is a bracket that lies outside the clip, so that the first and last frames can still be scrubbed to."""
    clip, (_, top, _, bottom) = ui.state.clip, box
    for name, beats, side in (("start", clip.first_beat, -1), ("end", clip.first_beat + clip.span_beats, 1)):
        x = axis.x_at(beats)
        reach = sorted((x + side, x + side * ui.sizes.row / 2))
        tip = f"The clip's {name}. Drag it to trim or lengthen the clip."
        held = handle(ui, axis, f"clip:{name}", (reach[0], top, reach[1], bottom), beats, tip)
        if held.dragged_to_s is not None:
            ui.send("trim_clip", **{f"{name}_s": held.dragged_to_s}, drag=ui.memory.drag)
        near, far = sorted((x + 2 * side, x + 8 * side))
        fill((near, top + 3, far, bottom - 3), theme.WHITE if held.lit else theme.DIM, 2)
        fill(((near + far) / 2 - 0.5, top + 10, (near + far) / 2 + 0.5, bottom - 10), theme.WELL, 0)
