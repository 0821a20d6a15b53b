"""Buttons and switches. Those that take `do` send that action, with the table's label, help and shortcut,
and are greyed while the table says that it does not apply.

A widget's key is what `Panel.locate` finds it by: the action's name, then its fields' values, as in "mute:12".
"""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.text import measure, write
from creature_teacher.panel.toolkit.ui import Box, Fields, Tip, Ui
from creature_teacher.studio.actions.table import action_table, why_not

Value = TypeVar("Value")
Look = Literal["plain", "primary", "quiet", "row", "tile"]
CAPTION_EMS = 6.0
FILL = -1.0  # as a width: the rest of the line

_FILLS = {  # at rest, and under the pointer
    "plain": (theme.RAISED, theme.HOVER),
    "primary": (theme.ACCENT_FILL, theme.ACCENT_HOVER),
    "on": (theme.CHOSEN, theme.CHOSEN_HOVER),
}
_UNFILLED = (theme.CLEAR, theme.RAISED)


def key_of(do: str, fields: Fields | None) -> str:
    return ":".join([do, *(str(value) for value in fields.values())]) if fields else do


def room() -> float:
    """What is left of the line."""
    return imgui.get_content_region_avail().x


def share(count: int) -> float:
    """The width of each of this many widgets that fill the rest of the line, with `beside()` between them."""
    return (room() - theme.GAP * (count - 1)) / count


def beside(gap: float = theme.GAP) -> None:
    """Puts the next widget on the same line."""
    imgui.same_line(0.0, gap)


def area(ui: Ui, key: str, width: float, height: float) -> tuple[Box, bool, bool]:
    """A place to click or drag, for the caller to paint: its box, whether it is hovered, and whether clicked."""
    at = imgui.get_cursor_screen_pos()
    x, y = at.x, at.y
    width = max(room() if width == FILL else width, 1.0)
    clicked = imgui.invisible_button(ascii(key).replace("#", "#."), ImVec2(width, height))
    if clicked:
        # The first click of a double one may have opened a card, and brought another button under the pointer.
        clicked = imgui.get_io().mouse_clicked_last_count[0] < 2 or key == ui.memory.clicked
        ui.memory.clicked = key if clicked else ui.memory.clicked
    middle = ImVec2(x + width / 2, y + height / 2)
    box = (x, y, x + width, y + height)
    if imgui.is_rect_visible(middle, middle):
        ui.placed[key] = box
    return box, imgui.is_item_hovered(), clicked


def fill(box: Box, colour: int, rounding: float = theme.ROUNDING) -> None:
    if colour:
        imgui.get_window_draw_list().add_rect_filled(ImVec2(box[0], box[1]), ImVec2(box[2], box[3]), colour, rounding)


def applies(ui: Ui, about: tuple[str, Fields | None] | None) -> bool:
    return about is None or why_not(ui.state, {"do": about[0], **(about[1] or {})}) is None


def explain(ui: Ui, key: str, box: Box, do: str | None, fields: Fields | None = None, tip: str | None = None) -> None:
    """Gives the hovered widget its tooltip. That of an action that does not apply says why."""
    if do is None:
        ui.tip = Tip(key, "", tip, "", box) if tip else None
        return
    entry, given = action_table()[do], fields or {}
    keys = next((keys for keys, sent in entry.keys.items() if sent.items() <= given.items()), "")
    ui.tip = Tip(
        key,
        entry.label,
        why_not(ui.state, {"do": do, **given}) or tip or entry.help,
        "" if ui.shell.in_headset else keys,
        box,
    )


def press(
    ui: Ui,
    key: str,
    label: str = "",
    *,
    icon: str = "",
    width: float | None = None,
    height: float | None = None,
    look: Look = "plain",
    on: bool = False,
    enabled: bool = True,
    ink: int | None = None,
    aside: str = "",
    tip: str | None = None,
    about: tuple[str, Fields | None] | None = None,
) -> bool:
    """A button that sends nothing. A "row" starts at the left and ends in `aside`; a "tile" has its icon on top."""
    height = height or ui.sizes.row
    if width is None:
        width = measure(ui, label) + 20 + (ui.sizes.font + 6 if icon else 0) if label else height
    box, hovered, clicked = area(ui, key, width, height)
    if hovered:
        do, fields = about or (None, None)
        explain(ui, key, box, do, fields, tip)
    if key in ui.placed or imgui.is_item_visible():
        enabled = enabled and applies(ui, about)
        fills = _FILLS.get("on" if on else look if enabled or look != "primary" else "plain", _UNFILLED)
        fill(box, fills[hovered and enabled])
        if not enabled:
            ink = theme.FAINT
        elif ink is None:
            ink = theme.WHITE if on or look == "primary" else theme.TEXT
        _face(ui, box, look, label, icon, aside, ink, theme.ACCENT if on and enabled else ink)
    return clicked and enabled


def _face(ui: Ui, box: Box, look: Look, label: str, icon: str, aside: str, ink: int, icon_ink: int) -> None:
    left, top, right, bottom = box
    x, y, sizes = (left + right) / 2, (top + bottom) / 2, ui.sizes
    icon_room = sizes.font + 6 if icon else 0
    if not label:
        write(ui, icon, x, y, icon_ink, align=0.5)
    elif look == "tile":
        write(ui, icon, x, y - sizes.font * 0.5, icon_ink, align=0.5, size=sizes.font + 1)
        write(ui, label, x, y + sizes.font * 0.7, ink, right - left, 0.5, sizes.small_font - 1)
    elif look == "row":
        if aside:
            right -= write(ui, aside, right - 8, y, theme.DIM, (right - left) / 2, 1, sizes.small_font) + 6
        if icon:
            write(ui, icon, left + 8 + sizes.font / 2, y, theme.DIM if icon_ink == theme.TEXT else icon_ink, align=0.5)
        write(ui, label, left + 8 + icon_room, y, ink, right - left - 14 - icon_room)
    else:
        used = write(ui, label, x + icon_room / 2, y, ink, right - left - icon_room - 4, 0.5)
        if icon:
            write(ui, icon, x - (used + icon_room - sizes.font) / 2, y, icon_ink, align=0.5)


def button(
    ui: Ui, do: str, fields: Fields | None = None, *, label: str | None = None, key: str | None = None, **style: Any
) -> bool:
    """Takes `press`'s keywords. With `label=""` it is only its icon."""
    label = action_table()[do].label if label is None else label
    clicked = press(ui, key or key_of(do, fields), label, about=(do, fields), **style)
    if clicked:
        ui.send(do, **(fields or {}))
    return clicked


def switch(
    ui: Ui,
    key: str,
    label: str,
    on: bool,
    *,
    enabled: bool = True,
    tip: str | None = None,
    about: tuple[str, Fields | None] | None = None,
) -> bool:
    """A line with a switch at its right, that sends nothing. Whether it was clicked."""
    box, hovered, clicked = area(ui, key, FILL, ui.sizes.row - 2)
    if hovered:
        do, fields = about or (None, None)
        explain(ui, key, box, do, fields, tip)
    enabled = enabled and applies(ui, about)
    left, top, right, bottom = box
    y, radius = (top + bottom) / 2, round(ui.sizes.row * 0.31)
    write(ui, label, left, y, theme.TEXT if enabled else theme.FAINT, right - left - 4 * radius - 4)
    track = _FILLS["primary"][hovered] if on and enabled else theme.FAINT if hovered and enabled else theme.HOVER
    fill((right - 3.6 * radius, y - radius, right, y + radius), track, radius)
    knob = ImVec2(right - (radius if on else 2.6 * radius), y)
    imgui.get_window_draw_list().add_circle_filled(knob, radius - 2.5, theme.TEXT if enabled else theme.FAINT)
    return clicked and enabled


def toggle(
    ui: Ui,
    do: str,
    on: bool,
    fields: Fields | None = None,
    *,
    label: str | None = None,
    key: str | None = None,
    **style: Any,
) -> None:
    """A switch for an action that has an `on` field. Takes `switch`'s keywords."""
    if switch(ui, key or key_of(do, fields), label or action_table()[do].label, on, about=(do, fields), **style):
        ui.send(do, **(fields or {}), on=not on)


def caption(ui: Ui, label: str) -> None:
    """A name at the left of the line, with the next widget beside it."""
    at, width = imgui.get_cursor_screen_pos(), round(ui.sizes.font * CAPTION_EMS)
    write(ui, label, at.x, at.y + ui.sizes.row / 2, theme.DIM, width)
    imgui.dummy(ImVec2(width, ui.sizes.row))
    beside()


def segments(
    ui: Ui,
    key: str,
    current: Value | None,
    options: Mapping[Value, str],
    *,
    columns: int | None = None,
    about: tuple[str, str] | None = None,
) -> list[Value]:
    """Buttons that fill the line, keyed "key:value", one of them on. Gives the value clicked, if any, in a list."""
    columns = columns or len(options)
    width, x = (room() - 3 * (columns - 1)) / columns, imgui.get_cursor_pos_x()
    clicked = []
    for index, (value, label) in enumerate(options.items()):
        if index % columns:
            beside(3)
        elif index:
            imgui.set_cursor_pos(ImVec2(x, imgui.get_cursor_pos_y() - 3))
        told = about and (about[0], {about[1]: value})
        if press(ui, f"{key}:{value}", label, width=width, on=value == current, about=told):
            clicked.append(value)
    return clicked


def choice(
    ui: Ui,
    do: str,
    field: str,
    current: Value | None,
    options: Mapping[Value, str],
    fields: Fields | None = None,
    *,
    label: str = "",
    columns: int | None = None,
    key: str | None = None,
) -> None:
    """A few values of one field, side by side. For many, see `menus.dropdown`."""
    if label:
        caption(ui, label)
    for value in segments(ui, key or key_of(do, fields), current, options, columns=columns, about=(do, field)):
        ui.send(do, **(fields or {}), **{field: value})


def fold(ui: Ui, key: str, label: str, *, start_open: bool = False, aside: str = "", tip: str | None = None) -> bool:
    """A heading, keyed "fold:key", that opens and closes. Whether what lies under it is to be shown."""
    is_open = ui.memory.unfolded.get(key, start_open)
    icon = icons.ICON_FA_ANGLE_DOWN if is_open else icons.ICON_FA_ANGLE_RIGHT
    at = imgui.get_cursor_screen_pos()
    fill((at.x, at.y, at.x + room(), at.y + ui.sizes.row), theme.faded(theme.RAISED, 0.5))
    if press(ui, f"fold:{key}", label, icon=icon, width=FILL, look="row", aside=aside, tip=tip):
        ui.memory.unfolded[key] = is_open = not is_open
        if is_open and at.y > imgui.get_window_pos().y + imgui.get_window_height() / 2:
            imgui.set_scroll_here_y(0.0)  # What it opens would otherwise lie out of sight.
    return is_open
