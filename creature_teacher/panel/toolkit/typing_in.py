"""Text fields, and the keyboard that a headset has to point at."""

from dataclasses import dataclass

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.text import write
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, area, beside, fill, press, room

_ROWS = ("1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm_.")
_KEY_GAP = 3


def text_field(ui: Ui, key: str, text: str, hint: str = "", *, focus: bool = False, width: float = FILL) -> str:
    """For a real keyboard. Gives the text as it now is."""
    at, width = imgui.get_cursor_screen_pos(), room() if width == FILL else width
    text = text.encode(errors="replace").decode()
    ui.fonts.need(text)
    ui.placed[key] = (at.x, at.y, at.x + width, at.y + ui.sizes.row)
    imgui.set_next_item_width(width)
    if focus:
        imgui.set_keyboard_focus_here()
    return imgui.input_text_with_hint(f"##{key}", hint, text, imgui.InputTextFlags_.auto_select_all)[1]


@dataclass
class TextField:
    """A line of text in a dialog. It starts selected, so that the first key replaces it."""

    text: str
    selected: bool = True
    capitals: bool = False

    def field(self, ui: Ui, hint: str = "") -> bool:
        """Keyed "text". Whether it was clicked."""
        if not ui.shell.in_headset:
            idle = not (imgui.is_any_item_active() or imgui.is_mouse_down(0) or imgui.is_key_down(imgui.Key.enter))
            self.text = text_field(ui, "text", self.text, hint, focus=idle)
            return False
        box, _, clicked = area(ui, "text", FILL, ui.sizes.row)
        left, top, right, bottom = box
        fill(box, theme.WELL)
        ink = theme.FAINT if not self.text else theme.ACCENT if self.selected else theme.TEXT
        end = left + 9 + write(ui, self.text or hint, left + 8, (top + bottom) / 2, ink, right - left - 20)
        if self.text and not self.selected:
            fill((end, top + 8, end + 1.5, bottom - 8), theme.ACCENT, 0)
        return clicked

    def keyboard(self, ui: Ui) -> None:
        """Its keys are "key:a" and so on, with "key:space", "key:shift" and "key:backspace"."""
        width, height = (room() - 9 * _KEY_GAP) / 10, ui.sizes.row + 6
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(_KEY_GAP, _KEY_GAP))
        for row in _ROWS:
            for index, letter in enumerate(row):
                if index:
                    beside(_KEY_GAP)
                shown = letter.upper() if self.capitals else letter
                if press(ui, f"key:{letter}", shown, width=width, height=height):
                    self._put(self._kept() + shown)
        beside(_KEY_GAP)
        if press(ui, "key:backspace", icon=icons.ICON_FA_DELETE_LEFT, width=width, height=height):
            self._put(self._kept()[:-1])
        if press(ui, "key:shift", "Shift", width=2 * width + _KEY_GAP, height=height, on=self.capitals):
            self.capitals = not self.capitals
        beside(_KEY_GAP)
        if press(ui, "key:space", "Space", width=FILL, height=height):
            self._put(self._kept() + " ")
        imgui.pop_style_var()

    def _kept(self) -> str:
        return "" if self.selected else self.text

    def _put(self, text: str) -> None:
        self.text, self.selected, self.capitals = text, False, False
