"""Marks that can be dragged along the timeline."""

from dataclasses import dataclass

from imgui_bundle import ImVec2, imgui

from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import area, explain

_SLOP_POINTS = 3  # a click that wanders less than this moves nothing


@dataclass(frozen=True)
class Mark:
    centre: ImVec2
    radius: float
    lit: bool
    pressed: bool
    dragged_to_s: float | None


def mark(ui: Ui, key: str, lane: Box, time_s: float, tip: str) -> Mark:
    """A place to take hold of, for the caller to paint."""
    left, top, right, bottom = lane
    duration_s, width = ui.state.clip.duration_s, ui.sizes.row / 2
    x = left + min(time_s / duration_s, 1) * (right - left)
    imgui.set_cursor_screen_pos(ImVec2(x - width / 2, top))
    box, hovered, _ = area(ui, key, width, bottom - top)
    if pressed := imgui.is_item_activated():
        ui.begin_drag()
    dragged_to_s, held = None, imgui.is_item_active()
    if held and imgui.is_mouse_dragging(0, _SLOP_POINTS) and abs(imgui.get_mouse_pos().x - x) >= 0.5:
        dragged_to_s = min(max((imgui.get_mouse_pos().x - left) / (right - left), 0), 1) * duration_s
    elif hovered and not held:
        explain(ui, key, box, None, tip=tip)
    lit = hovered or held
    return Mark(ImVec2(x, (top + bottom) / 2), ui.sizes.font * 0.4 + lit, lit, pressed, dragged_to_s)
