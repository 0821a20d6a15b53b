"""Play, step, scrub, slow motion, trails and the beat."""

import math

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.derived import derived
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.timing import times_at
from creature_teacher.panel.sections import refine
from creature_teacher.panel.sections.layers import open_layer
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import action_item, menu
from creature_teacher.panel.toolkit.text import header, write
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import area, beside, button, explain, fill, press, room

_RATES = {1.0: "1×", 0.5: "½×", 0.25: "¼×", 0.1: "0.1×"}
_RATE_NAMES = {1.0: "Full speed", 0.5: "Half speed", 0.25: "Quarter speed", 0.1: "A tenth"}
_TICKS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 300)
_MOST_BEAT_MARKS = 64


def timeline(ui: Ui, height: float) -> None:
    playhead, row, narrow = ui.state.playhead, ui.sizes.row, room() < 600
    icon = icons.ICON_FA_PAUSE if playhead.playing else icons.ICON_FA_PLAY
    button(
        ui,
        "step_frames",
        {"frames": -1},
        label="",
        icon=icons.ICON_FA_BACKWARD_STEP,
        look="quiet",
        width=row,
        height=height,
    )
    beside(2)
    button(ui, "play", label="", icon=icon, height=height)
    beside(2)
    button(
        ui,
        "step_frames",
        {"frames": 1},
        label="",
        icon=icons.ICON_FA_FORWARD_STEP,
        look="quiet",
        width=row,
        height=height,
    )
    beside(8)
    clock_width, rate_width = 20 if narrow else 124, row + 12 if narrow else 66
    trails_width = height if narrow else 78
    _track(ui, room() - clock_width - rate_width - trails_width - 12, height)
    beside(4)
    _clock(ui, clock_width, height, narrow)
    beside(4)
    _slow_motion(ui, rate_width, height, narrow)
    beside(4)
    label, icon = "" if narrow else "Trails", icons.ICON_FA_ROUTE
    button(ui, "trails", label=label, icon=icon, look="quiet", on=playhead.trails, width=trails_width, height=height)


@derived
def _beat_shares(clip: Clip) -> list[float]:
    """Where each cycle but the first begins."""
    if not clip.has_cycle or clip.span_beats > _MOST_BEAT_MARKS:
        return []
    return list((times_at(clip, np.arange(1.0, math.ceil(clip.span_beats))) / clip.duration_s).tolist())


def _track(ui: Ui, width: float, height: float) -> None:
    at, width, duration_s = imgui.get_cursor_screen_pos(), max(width, 40), ui.state.clip.duration_s
    left, top, right, bottom = at.x + 7, at.y, at.x + width - 7, at.y + height
    x = left + min(ui.state.playhead.time_s / duration_s, 1) * (right - left)
    fill((at.x, top, at.x + width, bottom), theme.WELL)
    lane = (left, top + height / 2, right, bottom)
    _ruler(ui, lane, top, x)
    refine.timeline_marks(ui, open_layer(ui), lane)
    imgui.set_cursor_screen_pos(at)
    box, hovered, _ = area(ui, "scrub", width, height)
    if imgui.is_item_active():
        time_s = min(max((imgui.get_mouse_pos().x - left) / (right - left), 0), 1) * duration_s
        if ui.state.playhead.playing or abs(time_s - ui.state.playhead.time_s) > 1e-4:
            ui.send("scrub", time_s=time_s)
    elif hovered:
        explain(ui, "scrub", box, "scrub", tip="Drag to pause at any moment of the clip.")
    fill((x - 1, top + 2, x + 1, bottom - 2), theme.ACCENT, 0)
    fill((x - 4, top + 1, x + 4, top + 8), theme.ACCENT, 2)


def _ruler(ui: Ui, lane: Box, top: float, playhead_x: float) -> None:
    left, middle, right, bottom = lane
    duration_s, y = ui.state.clip.duration_s, (middle + bottom) / 2
    per_s = (right - left) / duration_s
    tick_s = next((tick_s for tick_s in _TICKS_S if tick_s * per_s >= 64), _TICKS_S[-1])
    for count in range(int(duration_s / tick_s + 1e-6) + 1):
        x = round(left + count * tick_s * per_s)
        fill((x, top + 5, x + 1, middle), theme.HOVER, 0)
        if x + 30 < right:
            write(ui, f"{count * tick_s:g}", x + 6, (top + middle) / 2 + 2, theme.DIM, size=ui.sizes.small_font - 1)
    fill((left, y - 2, right, y + 2), theme.RAISED, 0)
    fill((left, y - 2, playhead_x, y + 2), theme.CHOSEN_HOVER, 0)
    for share in _beat_shares(ui.state.clip):
        x = round(left + share * (right - left))
        fill((x - 1, y - 5, x + 1, y + 5), theme.faded(theme.GREEN, 0.7), 0)


def _clock(ui: Ui, width: float, height: float, narrow: bool) -> None:
    state = ui.state
    box, hovered, _ = area(ui, "beat", width, height)
    if hovered:
        explain(ui, "beat", box, None, tip="The light flashes once a cycle. Keep time with it when you add a loop.")
    centre, draw = ImVec2(box[0] + 11, (box[1] + box[3]) / 2), imgui.get_window_draw_list()
    draw.add_circle_filled(centre, 4, theme.HOVER)
    if state.clip.has_cycle:
        swell = (1 - state.beats % 1) ** 3
        draw.add_circle_filled(centre, 4 + 4 * swell, theme.faded(theme.GREEN, 0.25 + 0.75 * swell))
    if not narrow:
        # Roboto's digits are all one width, so the clock does not tremble.
        digits = 2 if state.clip.duration_s < 10 else 1
        words = f"{state.playhead.time_s:.{digits}f} / {state.clip.duration_s:.{digits}f} s"
        write(ui, words, box[2] - 4, centre.y, theme.DIM, align=1)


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
