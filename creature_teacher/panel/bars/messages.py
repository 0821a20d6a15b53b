"""What the studio tells the person: status, notices, hints, the lesson, tooltips and the frame time."""

import statistics

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.text import measure, note, paragraph, title, write
from creature_teacher.panel.toolkit.ui import Box, Tip, Ui
from creature_teacher.panel.toolkit.widgets import FILL, area, beside, button, fill, room
from creature_teacher.studio.actions.table import action_table
from creature_teacher.studio.lesson import STEPS
from creature_teacher.studio.view.shell_status import Notice

_FRAME_MS = 1000 / 90
_TIP_WIDTH = 280
_OFFER_LABELS = {"gait": "Walk", "lock_axis": "Unlock"}  # what these do when given no fields


def status_words(ui: Ui) -> str:
    state = ui.state
    if state.selector.pauses and state.playhead.playing and not state.status:
        return "Paused while you select."
    return state.status


def offered(ui: Ui) -> str | None:
    return ui.state.offer if ui.state.offer in action_table() else None


def status(ui: Ui, widest: float) -> None:
    """The status line, with its offer as a button."""
    offer, words, size = offered(ui), status_words(ui), ui.sizes.font - ui.shell.in_headset
    label = _OFFER_LABELS.get(offer, action_table()[offer].label) if offer else ""
    offer_width = measure(ui, label) + 24 if offer else 0
    width, top = min(measure(ui, words, size) + 2, max(widest - offer_width - 12, 40)), imgui.get_cursor_pos_y()
    if offer and width > measure(ui, words, size):
        imgui.set_cursor_pos_y(top + (ui.sizes.row - size) / 2)
    paragraph(ui, words, size=size, width=width)
    if offer:
        imgui.set_cursor_pos(ImVec2(imgui.get_cursor_pos_x() + width + 10, top))
        button(ui, offer, label=label, key="offer", look="primary", width=offer_width)


def notice(ui: Ui, told: Notice, widest: float) -> None:
    size = ui.sizes.small_font if ui.shell.in_headset else ui.sizes.font
    icon, ink = (
        (icons.ICON_FA_CIRCLE_EXCLAMATION, theme.RED) if told.is_error else (icons.ICON_FA_CIRCLE_CHECK, theme.GREEN)
    )
    paragraph(ui, icon, ink, size, 2 * size)
    beside(8)
    imgui.begin_group()
    for line in told.text.splitlines():
        paragraph(ui, line, size=size, width=max(min(measure(ui, line, size) + 2, widest - size - 8), 40))
    imgui.end_group()


def progress(ui: Ui, doing: str, done: float | None, width: float) -> None:
    at, size, stop_width = imgui.get_cursor_screen_pos(), ui.sizes.font, measure(ui, "Stop") + 24
    width -= stop_width + 12
    write(ui, f"{doing}…", at.x, at.y + size / 2, room=width)
    top = at.y + size + 7
    fill((at.x, top, at.x + width, top + 4), theme.HOVER, 2)
    sweep = imgui.get_time() * 0.8 % 1 * 1.3
    start, end = (max(sweep - 0.3, 0), min(sweep, 1)) if done is None else (0, min(max(done, 0), 1))
    fill((at.x + start * width, top, at.x + end * width, top + 4), theme.ACCENT, 2)
    imgui.dummy(ImVec2(width, size + 11))
    beside(12)
    button(ui, "stop_work", width=stop_width)


def hints(ui: Ui, box: Box) -> None:
    """As many as fit, on as many lines as the box holds."""
    left, top, right, bottom = box
    size = ui.sizes.small_font
    line = size + 7
    x, y = left, top + ((bottom - top) % line + line) / 2
    for hint in ui.shell.hints:
        how, does = measure(ui, hint.how, size), measure(ui, hint.does, size)
        if x > left and x + how + does + 16 > right:
            x, y = left, y + line
        if y + size / 2 > bottom:
            return
        fill((x, y - size / 2 - 2, x + how + 10, y + size / 2 + 3), theme.RAISED, 4)
        write(ui, hint.how, x + 5, y, size=size)
        write(ui, hint.does, x + how + 16, y, theme.DIM, size=size)
        x += how + does + 32


def lesson(ui: Ui, number: int) -> None:
    step, is_last, at, width = STEPS[number], number == len(STEPS) - 1, imgui.get_cursor_screen_pos(), room()
    piece = (width + 4) / (len(STEPS) - 1)
    for index in range(len(STEPS) - 1):
        ink = theme.GREEN if index < number else theme.ACCENT if index == number else theme.FAINT
        fill((at.x + index * piece, at.y, at.x + (index + 1) * piece - 4, at.y + 4), ink, 2)
    label = "Done" if is_last else "Skip" if step.offer else "Skip the lesson"
    button_width, height = measure(ui, label) + 20, ui.sizes.row - 2
    imgui.set_cursor_screen_pos(ImVec2(at.x + width - button_width, at.y + 10))
    tip = "Help can start it again."
    button(
        ui,
        "lesson_steps",
        {"on": False},
        label=label,
        key="lesson_steps",
        look="quiet",
        ink=theme.DIM,
        height=height,
        tip=tip,
    )
    if (offer := step.offer) and ui.state.drive is None:
        offer_width = measure(ui, offer.label) + 20
        imgui.set_cursor_screen_pos(ImVec2(at.x + width - button_width - offer_width - 4, at.y + 10))
        taken = button(ui, offer.do, offer.fields, label=offer.label, key="lesson_offer", look="primary", height=height)
        if taken and offer.view and not ui.shell.in_headset:
            ui.send("view", name=offer.view)
    imgui.set_cursor_screen_pos(ImVec2(at.x, at.y + 10 + (height - ui.sizes.title_font) / 2))
    title(ui, step.title)
    paragraph(
        ui,
        step.in_headset if ui.shell.in_headset else step.with_mouse,
        size=ui.sizes.font + 1 - 2 * ui.shell.in_headset,
    )


def frame_time_words(frame_ms: tuple[float, ...]) -> str:
    return f"{statistics.median(frame_ms):.1f} ms a frame, worst {max(frame_ms):.1f}" if frame_ms else "No frames yet"


def frame_time(ui: Ui, frame_ms: tuple[float, ...]) -> None:
    """The line is a headset's frame at 90 Hz."""
    note(ui, frame_time_words(frame_ms), theme.TEXT)
    (left, top, right, bottom), _, _ = area(ui, "frame_graph", FILL, 36)
    worst_ms = [max(frame_ms[start : start + 3]) for start in range(0, len(frame_ms), 3)]
    width, per_ms = (right - left) / max(len(worst_ms), 1), (bottom - top) / (2 * _FRAME_MS)
    for index, ms in enumerate(worst_ms):
        bar = (left + index * width, max(bottom - ms * per_ms, top), left + (index + 1) * width - 1, bottom)
        fill(bar, theme.GREEN if ms <= _FRAME_MS else theme.ORANGE, 0)
    fill((left, (top + bottom) / 2, right, (top + bottom) / 2 + 1), theme.DIM, 0)


def tooltip(ui: Ui, tip: Tip) -> None:
    """Beside a widget at the window's left edge, and otherwise under or over it."""
    left, top, right, bottom = tip.box
    heading = measure(ui, tip.title) + measure(ui, tip.keys) + 16
    width = max(min(measure(ui, tip.text, ui.sizes.small_font) + 2, _TIP_WIDTH), heading) + 20
    upwards = bottom > ui.height - 130
    x, y = max(min((left + right - width) / 2, ui.width - width - 6), 6), top - 6 if upwards else bottom + 6
    if right < 80 and top > 50 and not upwards:
        x, y = right + 10, top
    imgui.set_next_window_pos(ImVec2(x, y), 0, ImVec2(0, upwards))
    imgui.set_next_window_size(ImVec2(width, 0))
    imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(10, 8))
    imgui.push_style_var(imgui.StyleVar_.window_rounding, 6.0)
    imgui.push_style_var(imgui.StyleVar_.window_border_size, 1.0)
    if imgui.begin_tooltip():
        if tip.title:
            at = imgui.get_cursor_screen_pos()
            write(ui, tip.keys, at.x + room(), at.y + ui.sizes.font / 2, theme.ACCENT, align=1)
            paragraph(ui, tip.title)
        note(ui, tip.text, theme.DIM if tip.title else theme.TEXT)
        imgui.end_tooltip()
    imgui.pop_style_var(3)
