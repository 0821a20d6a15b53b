"""Text. None of it passes through an ImGui label or format, so `##` and `%` in a name are only characters."""

from functools import lru_cache

from imgui_bundle import ImVec2, imgui

from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.fonts import Fonts
from creature_teacher.panel.toolkit.scripts import drawable
from creature_teacher.panel.toolkit.ui import Ui

_TEXT = imgui.Col_.text.value


def measure(ui: Ui, words: str, size: float | None = None) -> float:
    return fitted(ui, words, 1e6, size)[1]


def fitted(ui: Ui, words: str, room: float, size: float | None = None) -> tuple[str, float]:
    """The words as they are drawn, cut short if need be, and their width."""
    return _fitted(ui.fonts, words, int(room), size or ui.sizes.font)


@lru_cache(maxsize=4096)
def _fitted(fonts: Fonts, words: str, room: int, size: float) -> tuple[str, float]:
    shown = drawable(words)
    fonts.need(shown)
    imgui.push_font(None, size)
    width = imgui.calc_text_size(shown).x
    # The middle goes, as names tend to differ at their ends: "LeftHandIndex1", "LeftHandIndex2".
    whole, kept = shown, min(len(shown), int(len(shown) * room / max(width, 1)) + 2)
    while width > room and kept > 0:
        kept -= 1
        tail = kept // 3
        shown = f"{whole[: kept - tail]}…{whole[len(whole) - tail :]}"
        width = imgui.calc_text_size(shown).x
    imgui.pop_font()
    return shown, width


def forget_widths() -> None:
    """For when the fonts or their scale have changed."""
    _fitted.cache_clear()


def write(
    ui: Ui,
    words: str,
    x: float,
    middle_y: float,
    colour: int = theme.TEXT,
    room: float = 1e6,
    align: float = 0.0,
    size: float | None = None,
) -> float:
    """Paints one line without moving the layout's cursor, and gives its width. `align` 1 ends it at x."""
    size = size or ui.sizes.font
    shown, width = _fitted(ui.fonts, words, int(room), size)
    at = ImVec2(x - align * width, middle_y - size / 2)
    imgui.get_window_draw_list().add_text(ui.fonts.regular, size, at, colour, shown)
    return width


def paragraph(ui: Ui, words: str, colour: int = theme.TEXT, size: float | None = None, width: float = 0.0) -> None:
    """Wrapped at `width`, or at the edge of the window."""
    shown = drawable(words)
    ui.fonts.need(shown)
    imgui.push_font(None, size or ui.sizes.font)
    imgui.push_style_color(_TEXT, colour)
    imgui.push_text_wrap_pos(width and imgui.get_cursor_pos_x() + width)
    imgui.text_unformatted(shown)
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()
    imgui.pop_font()


def note(ui: Ui, words: str, colour: int = theme.DIM) -> None:
    """A small, quiet paragraph."""
    paragraph(ui, words, colour, ui.sizes.small_font)


def title(ui: Ui, words: str) -> None:
    """For our own words only: the bold font has no other scripts."""
    imgui.push_font(ui.fonts.bold, ui.sizes.title_font)
    imgui.text_unformatted(words)
    imgui.pop_font()


def header(ui: Ui, words: str) -> None:
    """Starts a group of widgets."""
    at, width, size = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x, ui.sizes.small_font
    middle_y = at.y + size / 2 + 6
    used = write(ui, words.upper(), at.x, middle_y, theme.DIM, width, size=size - 1)
    rule = ImVec2(at.x + used + 8, int(middle_y)), ImVec2(at.x + width, int(middle_y) + 1)
    imgui.get_window_draw_list().add_rect_filled(*rule, theme.LINE)
    imgui.dummy(ImVec2(1, size + 7))
