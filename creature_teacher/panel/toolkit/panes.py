"""The windows that widgets sit in."""

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import ImVec2, imgui

from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.ui import Box, Ui

_W = imgui.WindowFlags_
_FIXED = (_W.no_title_bar | _W.no_resize | _W.no_move | _W.no_saved_settings | _W.no_nav).value
_BEHIND = _FIXED | (_W.no_focus_on_appearing | _W.no_bring_to_front_on_focus).value
_UNSCROLLED = (_W.no_scrollbar | _W.no_scroll_with_mouse).value
_FLOATING = _FIXED | _UNSCROLLED | (_W.always_auto_resize | _W.no_focus_on_appearing).value
_NO_INPUTS = _W.no_inputs.value
_PADDING, _ROUNDING = imgui.StyleVar_.window_padding.value, imgui.StyleVar_.window_rounding.value
_PADDED = imgui.ChildFlags_.always_use_window_padding.value
_BORDER = imgui.StyleVar_.window_border_size.value
_BACKGROUND = imgui.Col_.window_bg.value


@contextmanager
def pane(
    ui: Ui, name: str, box: Box, padding: tuple[float, float], *, colour: int = theme.PANE, scrolls: bool = False
) -> Iterator[None]:
    """A window at a fixed place."""
    imgui.set_next_window_pos(ImVec2(box[0], box[1]))
    imgui.set_next_window_size(ImVec2(max(box[2] - box[0], 1), max(box[3] - box[1], 1)))
    imgui.push_style_var(_PADDING, ImVec2(*padding))
    imgui.push_style_color(_BACKGROUND, colour)
    imgui.begin(name, None, _BEHIND if scrolls else _BEHIND | _UNSCROLLED)
    imgui.pop_style_color()
    imgui.pop_style_var()
    ui.solid.append(box)
    yield
    imgui.end()


@contextmanager
def floating(
    ui: Ui,
    name: str,
    at: tuple[float, float],
    pivot: tuple[float, float],
    padding: tuple[float, float],
    *,
    width: float = 0.0,
    solid: bool = True,
) -> Iterator[None]:
    """A card over the scene, as large as what it holds. Presses go through one that is not solid."""
    imgui.set_next_window_pos(ImVec2(*at), 0, ImVec2(*pivot))
    imgui.set_next_window_size(ImVec2(width, 0))
    imgui.push_style_var(_PADDING, ImVec2(*padding))
    imgui.push_style_var(_ROUNDING, 8.0)
    imgui.push_style_var(_BORDER, 1.0)
    imgui.push_style_color(_BACKGROUND, theme.GLASS)
    imgui.begin(name, None, _FLOATING if solid else _FLOATING | _NO_INPUTS)
    imgui.pop_style_color()
    imgui.pop_style_var(3)
    if solid:
        corner, size = imgui.get_window_pos(), imgui.get_window_size()
        ui.solid.append((corner.x, corner.y, corner.x + size.x, corner.y + size.y))
    yield
    imgui.end()


@contextmanager
def card(colour: int = theme.CARD, padding: float = 8.0) -> Iterator[None]:
    """A background for the widgets made inside it, as wide as the line. Cards do not nest."""
    draw, at, width = imgui.get_window_draw_list(), imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    window = imgui.internal.get_current_window()
    draw.channels_split(2)
    draw.channels_set_current(1)
    imgui.indent(padding)
    window.content_region_rect.max.x -= padding
    window.work_rect.max.x -= padding
    imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + padding / 2)
    yield
    window.content_region_rect.max.x += padding
    window.work_rect.max.x += padding
    imgui.unindent(padding)
    imgui.dummy(ImVec2(1, max(padding - theme.GAP, 0)))
    draw.channels_set_current(0)
    draw.add_rect_filled(at, ImVec2(at.x + width, imgui.get_item_rect_max().y), colour, 7.0)
    draw.channels_merge()


@contextmanager
def scrolling(ui: Ui, name: str, height: float = 0.0, colour: int = theme.CLEAR) -> Iterator[None]:
    """A part of a window that scrolls by itself. With no height, it takes the rest of the window."""
    imgui.push_style_color(imgui.Col_.child_bg, colour)
    imgui.push_style_var(_PADDING, ImVec2(4, 4))
    imgui.begin_child(name, ImVec2(0, height and max(height, ui.sizes.row)), _PADDED if colour else 0, _W.no_nav.value)
    imgui.pop_style_var()
    imgui.pop_style_color()
    at, size = imgui.get_window_pos(), imgui.get_window_size()
    ui.placed["page"] = (at.x, at.y, at.x + size.x, at.y + size.y)
    yield
    imgui.end_child()


def visible_rows(count: int, row: float) -> Iterator[int]:
    """Of many rows, each this high with its gap, those that are in sight."""
    clipper = imgui.ListClipper()
    clipper.begin(count, row)
    while clipper.step():
        yield from range(clipper.display_start, clipper.display_end)


@contextmanager
def packed(gap: float = 2.0) -> Iterator[None]:
    """For lists, whose rows lie closer than other widgets."""
    imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(theme.GAP, gap))
    yield
    imgui.pop_style_var()
