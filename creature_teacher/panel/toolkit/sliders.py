"""Sliders. One drag is one undo step, and a click on the number lets it be typed."""

import math
import re
from dataclasses import dataclass
from typing import Any

from imgui_bundle import ImVec2, imgui

from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.text import write
from creature_teacher.panel.toolkit.ui import Box, Fields, Ui
from creature_teacher.panel.toolkit.widgets import area, beside, caption, explain, fill, key_of, room
from creature_teacher.studio.actions.table import action_table

_STICKY_POINTS = 4
_NUMBER = re.compile(r"[-+]?(\d{1,9}\.?\d*|\.\d+)")


@dataclass(frozen=True)
class Span:
    least: float
    most: float
    shown: str = "{:.0%}"  # a format for the value
    step: float = 0.01  # a whole number gives whole values
    neutral: float | None = None  # marked on the track, and the knob sticks to it
    logarithmic: bool = False
    typed: tuple[float, float] | None = None  # wider limits for a typed value

    def share_of(self, value: float) -> float:
        value = min(max(value, self.least), self.most)
        if self.logarithmic:
            return math.log(value / self.least) / math.log(self.most / self.least)
        return (value - self.least) / ((self.most - self.least) or 1)

    def value_at(self, share: float) -> float:
        least, most = self.least, self.most
        value = least * (most / least) ** share if self.logarithmic else least + share * (most - least)
        return min(max(round(round(value / self.step) * self.step, 6), least), most)

    def parsed(self, text: str) -> float | None:
        found = _NUMBER.search(text.replace(",", "."))
        if found is None:
            return None
        value = float(found[0]) / (100 if "%}" in self.shown else 1)
        least, most = self.typed or (self.least, self.most)
        return min(max(round(value) if isinstance(self.step, int) else value, least), most)


SHARE = Span(0, 1)


def slide(
    ui: Ui,
    key: str,
    label: str,
    value: float,
    span: Span = SHARE,
    *,
    tip: str | None = None,
    about: tuple[str, Fields | None] | None = None,
) -> float | None:
    """A slider that sends nothing. Gives the new value if it has changed."""
    caption(ui, label)
    number_width = round(ui.sizes.font * 3.5)
    box, hovered, _ = area(ui, key, room() - number_width - 2, ui.sizes.row)
    radius = ui.sizes.row / 4
    left, length = box[0] + radius, max(box[2] - box[0] - 2 * radius, 1)
    new = None
    if imgui.is_item_activated():
        ui.begin_drag()
    if held := imgui.is_item_active():
        share = min(max((imgui.get_mouse_pos().x - left) / length, 0), 1)
        sticks = span.neutral is not None and abs(share - span.share_of(span.neutral)) * length < _STICKY_POINTS
        new = span.neutral if sticks else span.value_at(share)
    elif hovered:
        do, fields = about or (None, None)
        explain(ui, key, box, do, fields, tip)
    _paint(box, radius, span, value, hovered or held)
    beside(2)
    typed = _number(ui, key, number_width, value, span)
    new = new if typed is None else typed
    return None if new is None or math.isclose(new, value, abs_tol=1e-9) else new


def _paint(box: Box, radius: float, span: Span, value: float, lit: bool) -> None:
    left, right, y = box[0] + radius, box[2] - radius, (box[1] + box[3]) / 2
    x = left + span.share_of(value) * (right - left)
    fill((left - 2, y - 2, right + 2, y + 2), theme.HOVER, 2)
    fill((left - 2, y - 2, x, y + 2), theme.ACCENT_HOVER, 2)
    if span.neutral is not None:
        mark = left + span.share_of(span.neutral) * (right - left)
        fill((mark - 1, y - 5, mark + 1, y + 5), theme.FAINT, 0)
    imgui.get_window_draw_list().add_circle_filled(ImVec2(x, y), radius - (not lit), theme.WHITE if lit else theme.TEXT)


def _number(ui: Ui, key: str, width: float, value: float, span: Span) -> float | None:
    shown, memory = span.shown.format(value), ui.memory
    if memory.typed and memory.typed[0] == key:
        text, memory.typed = memory.typed[1], None
        ui.begin_drag()
        return span.parsed(text)
    if memory.typing == key and not ui.shell.in_headset:
        imgui.set_next_item_width(width)
        if not imgui.is_any_item_active() and not imgui.is_mouse_down(0):
            imgui.set_keyboard_focus_here()
        _, text = imgui.input_text(f"##typed {key}", shown, imgui.InputTextFlags_.auto_select_all)
        if imgui.is_item_deactivated():
            memory.typing = None
            imgui.internal.nav_move_request_cancel()
            ui.begin_drag()
            return span.parsed(text) if text != shown else None
        return None
    box, hovered, clicked = area(ui, f"{key}:number", width, ui.sizes.row)
    if hovered:
        fill(box, theme.WELL)
        explain(ui, f"{key}:number", box, None, tip="Click to type a value.")
        memory.typing = key if clicked else memory.typing
    write(ui, shown, box[2] - 2, (box[1] + box[3]) / 2, align=1)
    return None


def slider(
    ui: Ui,
    do: str,
    field: str,
    value: float,
    span: Span = SHARE,
    fields: Fields | None = None,
    *,
    label: str | None = None,
    key: str | None = None,
    **style: Any,
) -> None:
    """For one field of an action. Where an action has several sliders, give each its own key."""
    label = label or action_table()[do].label
    new = slide(ui, key or key_of(do, fields), label, value, span, about=(do, fields), **style)
    if new is not None:
        ui.send(do, **(fields or {}), **{field: new}, drag=ui.memory.drag)
