"""The device's controls, and every shortcut in the table of actions."""

from collections.abc import Iterable
from functools import cache

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.dialogs.modal import modal, pressed
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.panes import packed, scrolling
from creature_teacher.panel.toolkit.text import header, note, paragraph
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import beside, button, room
from creature_teacher.studio.actions.table import action_table
from creature_teacher.studio.view.shell_status import Control

_SPELT = {",": "Comma", ".": "Full stop", "=": "Equals", "-": "Minus"}
_IDEA = "Select some parts, then move them. A movement done twice becomes a loop, and loops add up."


@cache
def shortcuts_by_group() -> dict[str, list[Control]]:
    groups: dict[str, list[Control]] = {}
    for entry in action_table().values():
        if entry.keys:
            named = [value for fields in entry.keys.values() for value in fields.values() if isinstance(value, str)]
            does = f"{entry.label}: {', '.join(named)}" if named else entry.label
            groups.setdefault(entry.group, []).append(
                Control("  /  ".join(_SPELT.get(keys, keys) for keys in entry.keys), does)
            )
    return groups


def show(ui: Ui) -> None:
    with modal(ui, "help", "Help", 1120):
        paragraph(ui, _IDEA, theme.DIM)
        with scrolling(ui, "lines", min(ui.height - 6 * ui.sizes.row - 10, 520)), packed(4):
            _columns(ui)
        imgui.dummy(ImVec2(1, 2))
        restarts = button(ui, "lesson", label="Take the lesson", icon=icons.ICON_FA_GRADUATION_CAP)
        beside()
        button(ui, "frame_time", icon=icons.ICON_FA_GAUGE_HIGH, on=ui.shell.frame_ms is not None)
        beside(max(room() - imgui.get_item_rect_max().x + imgui.get_cursor_screen_pos().x - 90, theme.GAP))
        button(ui, "help", {"on": False}, label="Close", key="dismiss", look="primary", width=90)
        if restarts or pressed(imgui.Key.escape) or pressed(imgui.Key.f1):
            ui.send("help", on=False)


def _columns(ui: Ui) -> None:
    controls = [("Controls", list(ui.shell.controls))]
    groups = [] if ui.shell.in_headset else list(shortcuts_by_group().items())
    if room() < 900:
        return _column(ui, "all", controls + groups, room(), 0.4)
    width, lines = room(), [len(shortcuts) + 2 for _, shortcuts in groups]
    half = min(range(len(groups)), key=lambda count: abs(2 * sum(lines[:count]) - sum(lines)))
    _column(ui, "controls", controls, 0.4 * width - 24, 0.45)
    beside(24)
    _column(ui, "first", groups[:half], 0.28 * width - 12, 0.52)
    beside(24)
    return _column(ui, "second", groups[half:], 0.32 * width - 12, 0.4)


def _column(ui: Ui, name: str, groups: Iterable[tuple[str, list[Control]]], width: float, first_share: float) -> None:
    imgui.begin_child(name, ImVec2(width, 0), imgui.ChildFlags_.auto_resize_y, imgui.WindowFlags_.no_scroll_with_mouse)
    for group, controls in groups:
        header(ui, group)
        for control in controls:
            paragraph(ui, control.how, theme.TEXT, ui.sizes.small_font, first_share * width - 10)
            imgui.same_line(first_share * width)
            note(ui, control.does)
    imgui.end_child()
