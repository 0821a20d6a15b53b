"""The timeline as a whole. Folded, it is one line; open, the ruler and the bars lie above that line."""

from dataclasses import dataclass

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.timeline import bars, markers
from creature_teacher.panel.timeline.axis import axis_for
from creature_teacher.panel.timeline.ruler import INSET, ruler
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import action_item, menu
from creature_teacher.panel.toolkit.text import header
from creature_teacher.panel.toolkit.times import Units, time_words
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import area, beside, button, explain, press, room

_RATES = {1.0: "1×", 0.5: "½×", 0.25: "¼×", 0.1: "0.1×"}
_RATE_NAMES = {1.0: "Full speed", 0.5: "Half speed", 0.25: "Quarter speed", 0.1: "A tenth"}
_LOWEST_WINDOW_WITH_BARS = 660
_NAMES_WIDTH, _CLOCK_WIDTH, _LIGHT_WIDTH = 112, 112, 20
_NARROW = 640
_ENDS = {
    False: ("Stretch", "Dragging a bar's end plays the same movement slower or faster."),
    True: ("Trim", "Dragging a bar's end cuts the movement short, or brings back what was cut."),
}
_CLOCK = "The playhead, and the clip's length. Click to read times in seconds or in frames, at 30 a second."


@dataclass
class _Bars:
    shown: bool | None = None  # until the person chooses, they show where there is room


def shows_bars(ui: Ui) -> bool:
    has_room = not ui.shell.in_headset and ui.height >= _LOWEST_WINDOW_WITH_BARS and ui.state.lesson_step is None
    shown = ui.kept(_Bars).shown
    return has_room if shown is None else shown


def put_bars_away(ui: Ui) -> None:
    ui.kept(_Bars).shown = False


def bars_page(ui: Ui, box: Box) -> None:
    """Its height does not depend on the layers, so that a new one moves neither the creature nor a button."""
    left, top, right, bottom = box
    if ui.shell.in_headset:
        imgui.set_cursor_screen_pos(ImVec2(left, top))
        _editing_buttons(ui, ui.sizes.row)
        top += ui.sizes.row + theme.GAP
    ruler_box = (left + _NAMES_WIDTH - INSET, top, right, top := top + ui.sizes.row + 8)
    axis = axis_for(ui, left + _NAMES_WIDTH, right - max(ui.sizes.scrollbar, INSET), roomy=True)
    imgui.set_cursor_screen_pos(ImVec2(left, ruler_box[1]))
    _clip_menu(ui, _NAMES_WIDTH - INSET - 8, top - ruler_box[1])
    ruler(ui, axis, ruler_box, trims=True)
    bars.rows(ui, axis, (left, top + 2, right, bottom))


def _clip_menu(ui: Ui, width: float, height: float) -> None:
    clip, tip = ui.state.clip, "The clip's length."
    aside = icons.ICON_FA_ANGLE_DOWN
    opening = press(
        ui, "menu:clip", clip.name or "Unnamed", width=width, height=height, look="row", aside=aside, tip=tip
    )
    with menu(ui, "clip length", opening, 230) as is_open:
        if is_open:
            time_s = ui.state.playhead.time_s
            action_item(ui, "trim_clip", {"start_s": time_s}, label="Start at the playhead", key="trim_clip:start")
            action_item(ui, "trim_clip", {"end_s": time_s}, label="End at the playhead", key="trim_clip:end")
            action_item(ui, "trim_clip", label="Fit it to its layers")


def _editing_buttons(ui: Ui, height: float) -> None:
    ends, has_ends = ui.kept(bars.Ends), any(layer.once_in(ui.state.clip) for layer in ui.state.clip.layers)
    for trims, (label, tip) in _ENDS.items():
        on = has_ends and ends.trim == trims
        if press(ui, f"ends:{label.lower()}", label, height=height, look="quiet", on=on, enabled=has_ends, tip=tip):
            ends.trim = trims
        beside(2)
    beside(10)
    markers.add_button(ui, "Marker", 5.6 * ui.sizes.font, height)


def transport(ui: Ui, height: float) -> None:
    """The line of buttons. Those at its two ends stay where they are when the bars open."""
    playhead, row, narrow, is_open = ui.state.playhead, ui.sizes.row, room() < _NARROW, shows_bars(ui)
    back, on = icons.ICON_FA_BACKWARD_STEP, icons.ICON_FA_FORWARD_STEP
    button(ui, "step_frames", {"frames": -1}, label="", icon=back, look="quiet", width=row, height=height)
    beside(2)
    button(ui, "play", label="", icon=icons.ICON_FA_PAUSE if playhead.playing else icons.ICON_FA_PLAY, height=height)
    beside(2)
    button(ui, "step_frames", {"frames": 1}, label="", icon=on, look="quiet", width=row, height=height)
    beside(8)
    rate_width, trails_width = (row + 12, height) if narrow else (66, 78)
    at = imgui.get_cursor_screen_pos()
    end_x = at.x + room() - _LIGHT_WIDTH - rate_width - trails_width - height - 12
    if is_open:
        _clock(ui, height)
        if not ui.shell.in_headset:
            beside(8)
            _editing_buttons(ui, height) if end_x - at.x > 350 else markers.add_button(ui, "", height, height)
    else:
        right = max(end_x - (4 if narrow else _CLOCK_WIDTH + 8), at.x + 40)
        axis = axis_for(ui, at.x + INSET, right - INSET, roomy=False)
        ruler(ui, axis, (at.x, at.y, right, at.y + height), trims=False)
        if not narrow:
            beside(4)
            _clock(ui, height)
    imgui.set_cursor_screen_pos(ImVec2(end_x, at.y))
    _beat_light(ui, height)
    beside(4)
    _slow_motion(ui, rate_width, height, narrow)
    beside(4)
    label, icon = "" if narrow else "Trails", icons.ICON_FA_ROUTE
    button(ui, "trails", label=label, icon=icon, look="quiet", on=playhead.trails, width=trails_width, height=height)
    beside(4)
    tip = "Shows a bar for each layer, to move it in time, and markers."
    if press(ui, "bars", icon=icons.ICON_FA_CHART_GANTT, height=height, look="quiet", on=is_open, tip=tip):
        ui.kept(_Bars).shown = not is_open


def _clock(ui: Ui, height: float) -> None:
    words = time_words(ui, ui.state.playhead.time_s, ui.state.clip.duration_s, between=" / ")
    width = _CLOCK_WIDTH * ui.sizes.font / theme.DESKTOP.font
    ui.kept(Units).frames ^= press(
        ui, "clock", words, width=width, height=height, look="quiet", ink=theme.DIM, tip=_CLOCK
    )


def _beat_light(ui: Ui, height: float) -> None:
    box, hovered, _ = area(ui, "beat", _LIGHT_WIDTH, height)
    if hovered:
        explain(ui, "beat", box, None, tip="The light flashes once a cycle. Keep time with it when you add a loop.")
    centre, draw = ImVec2(box[0] + 11, (box[1] + box[3]) / 2), imgui.get_window_draw_list()
    draw.add_circle_filled(centre, 4, theme.HOVER)
    if ui.state.clip.has_cycle:
        swell = (1 - ui.state.beats % 1) ** 3
        draw.add_circle_filled(centre, 4 + 4 * swell, theme.faded(theme.GREEN, 0.25 + 0.75 * swell))


def _slow_motion(ui: Ui, width: float, height: float, narrow: bool) -> None:
    rate, icon = ui.state.playhead.rate, "" if narrow else icons.ICON_FA_GAUGE
    label, about = _RATES.get(rate, f"{rate:.1f}×"), ("slow_motion", None)
    opening = press(
        ui, "slow_motion", label, icon=icon, width=width, height=height, look="quiet", on=rate < 1, about=about
    )
    with menu(ui, "slow_motion", opening, 150) as is_open:
        if is_open:
            header(ui, "Slow motion")
            for option, name in _RATE_NAMES.items():
                action_item(ui, "slow_motion", {"rate": option}, label=name, on=option == rate)
