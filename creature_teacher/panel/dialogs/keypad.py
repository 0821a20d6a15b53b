"""Digits to point at, for typing a slider's value in a headset."""

from dataclasses import dataclass

from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.dialogs.modal import answered, modal
from creature_teacher.panel.toolkit.text import title
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import segments

_BACKSPACE = "backspace"
_KEYS = {key: icons.ICON_FA_DELETE_LEFT if key == _BACKSPACE else key for key in (*"789", _BACKSPACE, *"456-123.0")}


@dataclass
class _Digits:
    text: str = ""


def keypad(ui: Ui, key: str) -> None:
    """The slider with this key finds the answer in `memory.typed`."""
    digits = ui.kept(_Digits)
    with modal(ui, "keypad", "Type a value", 320):
        title(ui, f"{digits.text}_")
        for pressed in segments(ui, "key", None, _KEYS, columns=4):
            digits.text = digits.text[:-1] if pressed == _BACKSPACE else digits.text + pressed
        answer = answered(ui, [("ok", "OK"), ("dismiss", "Cancel")], ready=bool(digits.text))
        if answer is not None:
            ui.memory.typed = (key, digits.text) if answer == 0 else None
            ui.memory.typing, digits.text = None, ""
