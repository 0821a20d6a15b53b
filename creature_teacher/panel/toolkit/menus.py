"""Menus that drop from a button."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.ui import Fields, Ui
from creature_teacher.panel.toolkit.widgets import FILL, Value, button, caption, fill, key_of, press
from creature_teacher.studio.actions.table import action_table

_MARGIN = 8
_FLAGS = (imgui.WindowFlags_.no_move | imgui.WindowFlags_.no_nav).value


@contextmanager
def menu(ui: Ui, key: str, opening: bool, width: float = 0.0) -> Iterator[bool]:
    """Hangs from the widget just made, and opens when `opening`. Yields whether it is open."""
    name = f"menu {key}"
    if opening:
        imgui.open_popup(name)
    if not imgui.is_popup_open(name):
        yield False
        return
    _place(ui, width)
    imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(6, 6))
    imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(6, 2))
    is_open = imgui.begin_popup(name, _FLAGS)
    if is_open:
        at, size = imgui.get_window_pos(), imgui.get_window_size()
        ui.placed["page"] = (at.x, at.y, at.x + size.x, at.y + size.y)
    yield is_open
    if is_open:
        if imgui.is_key_pressed(imgui.Key.escape):
            imgui.close_current_popup()
        imgui.end_popup()
    imgui.pop_style_var(2)


def _place(ui: Ui, width: float) -> None:
    low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    width = min(max(width * ui.sizes.font / theme.DESKTOP.font, high.x - low.x), ui.width - 2 * _MARGIN)
    upwards = low.y > 0.6 * ui.height
    x = min(low.x, ui.width - width - _MARGIN)
    imgui.set_next_window_pos(ImVec2(x, low.y - 4 if upwards else high.y + 4), 0, ImVec2(0, upwards))
    tallest = (low.y if upwards else ui.height - high.y) - 2 * _MARGIN
    imgui.set_next_window_size_constraints(ImVec2(width, 0), ImVec2(width, max(tallest, ui.sizes.row)))


def item(ui: Ui, key: str, label: str, **style: Any) -> bool:
    """A line of a menu that sends nothing. A click closes the menu."""
    clicked = press(ui, key, label, width=FILL, look="row", **style)
    if clicked:
        imgui.close_current_popup()
    return clicked


def action_item(ui: Ui, do: str, fields: Fields | None = None, **style: Any) -> None:
    """A line of a menu that sends an action, and shows its shortcut."""
    keys = [keys for keys, sent in action_table()[do].keys.items() if sent == (fields or {})]
    style.setdefault("aside", keys[0] if keys and not ui.shell.in_headset else "")
    if button(ui, do, fields, width=FILL, look="row", **style):
        imgui.close_current_popup()


def pick(ui: Ui, key: str, current: Value, options: Mapping[Value, str], **style: Any) -> list[Value]:
    """A list that drops down and sends nothing, its lines keyed "key:value". Gives the value picked, in a list."""
    at, width = imgui.get_cursor_screen_pos(), style.setdefault("width", FILL)
    right = at.x + (imgui.get_content_region_avail().x if width == FILL else width)
    fill((at.x, at.y, right, at.y + ui.sizes.row), theme.faded(theme.HOVER, 0.6))
    label = options.get(current, "Choose")
    opening = press(ui, key, label, look="row", aside=icons.ICON_FA_ANGLE_DOWN, **style)
    with menu(ui, key, opening) as is_open:
        if not is_open:
            return []
        return [value for value, words in options.items() if item(ui, f"{key}:{value}", words, on=value == current)]


def dropdown(
    ui: Ui,
    do: str,
    field: str,
    current: Value,
    options: Mapping[Value, str],
    fields: Fields | None = None,
    *,
    label: str | None = None,
    key: str | None = None,
) -> None:
    """Many values of one field. With `label=""` it fills the line."""
    if label != "":
        caption(ui, label or action_table()[do].label)
    for value in pick(ui, key or key_of(do, fields), current, options, about=(do, fields)):
        ui.send(do, **(fields or {}), **{field: value})
