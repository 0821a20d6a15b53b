"""A row for each layer, with a bar for when it plays."""

import math
from dataclasses import dataclass, replace

from imgui_bundle import ImVec2, imgui

from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.clips.timing import beat_at, time_at
from creature_teacher.panel.sections.layers import open_layer, show_layer
from creature_teacher.panel.timeline.axis import Axis, Handle, handle
from creature_teacher.panel.timeline.markers import shown_beats
from creature_teacher.panel.timeline.painting import laps_of, paint_once, span_words
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.panes import packed, visible_rows
from creature_teacher.panel.toolkit.text import write
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import area, fill
from creature_teacher.studio.actions.layers import origin_of

_LOOP, _POSE = theme.colour(0x2F7654), theme.RAISED
_DESKTOP_ROWS, _HEADSET_ROWS = (14, 22), (28, 36)  # their heights: they shrink that far before they scroll
_NARROWEST_PERIOD = 6  # points
_EMPTY = "Each layer gets a bar here, to drag in time."


@dataclass
class Ends:
    """What dragging a bar's end does."""

    trim: bool = False


def rows(ui: Ui, axis: Axis, box: Box) -> None:
    """Newest first, as in the Layers tab. The names lie between the box's left edge and the axis."""
    clip, (left, top, right, bottom) = ui.state.clip, box
    lowest, highest = _HEADSET_ROWS if ui.shell.in_headset else _DESKTOP_ROWS
    height = min(max((bottom - top) // max(len(clip.layers), 1), lowest), highest)
    imgui.set_cursor_screen_pos(ImVec2(left, top))
    imgui.begin_child("bars", ImVec2(right - left, max(bottom - top, 1)), 0, imgui.WindowFlags_.no_nav.value)
    layers, opened, playing = clip.layers[::-1], open_layer(ui), clip.playing_layers()
    if not layers:
        write(ui, _EMPTY, axis.left, top + height, theme.FAINT, right - axis.left, size=ui.sizes.small_font)
    with packed(0):
        for layer in (layers[index] for index in visible_rows(len(layers), height)):
            y = imgui.get_cursor_screen_pos().y
            _row(ui, axis, layer, (left, y, right, y + height), layer is opened, layer in playing)
    if layers:
        _over_the_rows(ui, axis, top, bottom)
    imgui.end_child()


def _row(ui: Ui, axis: Axis, layer: Layer, box: Box, is_open: bool, plays: bool) -> None:
    left, top, _, bottom = box
    fill(box, theme.CARD if is_open else theme.CLEAR, 3)
    ink = theme.FAINT if not plays else theme.TEXT if is_open else theme.DIM
    write(
        ui,
        layer.name,
        left + 6,
        (top + bottom) / 2,
        ink,
        axis.left - left - 18,
        size=min(ui.sizes.small_font, bottom - top - 1),
    )
    lane = (axis.left, top + 1, axis.right, bottom - 1)
    imgui.push_clip_rect(ImVec2(axis.left - 8, top), ImVec2(axis.right + 8, bottom), True)
    clip, shade = ui.state.clip, 1.0 if plays else 0.3
    origin = origin_of(clip, layer)
    if once := layer.once_in(clip):
        _once(ui, axis, layer, once, lane, shade)
    elif once := origin.once_in(clip):
        delayed = replace(once, start_beats=once.start_beats + layer.phase * origin.period_beats)
        paint_once(ui, axis, origin, delayed, lane, 0.5 * shade)
    elif origin.keeps_time:
        _loop(ui, axis, layer, origin, lane, shade)
    else:
        start_x, end_x = axis.ends_of(clip)
        fill((start_x, (top + bottom) / 2 - 2, end_x, (top + bottom) / 2 + 2), theme.faded(_POSE, shade), 2)
    imgui.pop_clip_rect()
    imgui.set_cursor_screen_pos(ImVec2(left, top))
    if area(ui, f"row:{layer.id}", axis.right - left, bottom - top)[2]:
        show_layer(ui, layer)


def _once(ui: Ui, axis: Axis, layer: Layer, once: Once, lane: Box, shade: float) -> None:
    (_, top, _, bottom), laps, which = lane, laps_of(ui.state.clip, once), {"layer": layer.id}
    trims = ui.kept(Ends).trim and not once.peak
    does = "widen or narrow the correction" if once.peak else "cut the take short" if trims else "change its pace"
    handles: list[Handle] = []
    for name, beats, inwards in (("start", once.start_beats, 1), ("end", once.stop_beats, -1)):
        places = [axis.x_at(beats + lap.start_beats - once.start_beats) for lap in laps]
        x = next(
            (x for x in places if axis.left - 1 <= x <= axis.right + 1), min(max(places[0], axis.left), axis.right)
        )
        grip = ui.sizes.row / 4
        inside = min(grip, (axis.x_at(once.stop_beats) - axis.x_at(once.start_beats)) / 4)
        near, far = sorted((x - inwards * grip, x + inwards * inside))
        handles.append(handle(ui, axis, f"bar:{layer.id}:{name}", (near, top, far, bottom), beats, f"Drag to {does}."))
        if (to_s := handles[-1].dragged_to_s) is not None:
            ui.send("trim_layer" if trims else "stretch_layer", **{f"{name}_s": to_s}, **which, drag=ui.memory.drag)
    # One handle serves all laps, so that a drag across the seam keeps hold of it.
    boxes = [(max(axis.x_at(lap.start_beats), axis.left), top, axis.x_at(lap.stop_beats), bottom) for lap in laps]
    box = next((box for box in boxes if box[0] <= imgui.get_mouse_pos().x <= box[2]), boxes[0])
    tip = f"{layer.name}: {span_words(ui, once)}. Drag to move it."
    handles.append(handle(ui, axis, f"bar:{layer.id}", box, once.start_beats, tip))
    if (to_s := handles[-1].dragged_to_s) is not None:
        ui.send("move_layer", start_s=to_s, **which, drag=ui.memory.drag)
    if any(each.pressed for each in handles):
        show_layer(ui, layer)
    if handles[-1].clicked and once.peak:
        ui.send("scrub", time_s=min(max(time_at(ui.state.clip, laps[0].peak_beats), 0), ui.state.clip.duration_s))
    paint_once(ui, axis, layer, once, lane, shade, tuple(each.lit for each in handles))


def _loop(ui: Ui, axis: Axis, layer: Layer, origin: Layer, lane: Box, shade: float) -> None:
    """A block for each period. Dragging them changes its phase."""
    clip, (_, top, _, bottom), period = ui.state.clip, lane, origin.period_beats
    start_x, end_x = axis.ends_of(clip)
    sources_phase = 0.0 if origin is layer else origin.phase
    tip = f"{layer.name} loops. Drag to make it sooner or later."
    held = handle(ui, axis, f"bar:{layer.id}", (start_x, top, end_x, bottom), layer.phase * period, tip)
    if held.pressed:
        show_layer(ui, layer)
    if held.dragged_to_s is not None:
        ui.send("phase", value=beat_at(clip, held.dragged_to_s) / period % 1, layer=layer.id, drag=ui.memory.drag)
    fill((start_x, top, end_x, bottom), theme.faded(_LOOP, shade * (1.0 if held.lit else 0.8)), 3)
    count = math.ceil(clip.span_beats / period)
    if (end_x - start_x) / count >= _NARROWEST_PERIOD:
        first = clip.first_beat + ((layer.phase + sources_phase) * period - clip.first_beat) % period
        for x in (axis.x_at(first + index * period) for index in range(count)):
            fill((x - 1, top, min(x + 1, end_x), bottom), theme.WELL if x < end_x else theme.CLEAR, 0)


def _over_the_rows(ui: Ui, axis: Axis, top: float, bottom: float) -> None:
    """What is trimmed off is veiled; markers and the playhead run down through every row."""
    clip = ui.state.clip
    start_x, end_x = axis.ends_of(clip)
    for left, right in ((axis.left, start_x), (end_x, axis.right)):
        fill((left, top, right, bottom), theme.faded(theme.WELL, 0.7) if right > left + 1 else theme.CLEAR, 0)
    for x in (axis.x_at(shown_beats(clip, marker)) for marker in clip.markers):
        fill((x - 0.5, top, x + 0.5, bottom), theme.faded(theme.MARKER, 0.7), 0)
    x = axis.x_at(ui.state.beats)
    fill((x - 1, top, x + 1, bottom), theme.faded(theme.ACCENT, 0.8), 0)
