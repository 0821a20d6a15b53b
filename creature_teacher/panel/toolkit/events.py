"""Hands a device's events to ImGui."""

from collections.abc import Sequence

from imgui_bundle import imgui

from creature_teacher.controls.pointer import KeyPress, PanelEvent, PointerButton, PointerMove, Scroll, Text

_KEYS = {
    **{name: getattr(imgui.Key, name.lower()) for name in "A C V X Y Z F1 Enter Escape Tab Backspace Delete".split()},  # noqa: SIM905
    **{name: getattr(imgui.Key, f"{name.lower()}_arrow") for name in ("Left", "Right", "Up", "Down")},
    **{name: getattr(imgui.Key, f"mod_{name.lower()}") for name in ("Ctrl", "Shift", "Alt")},
    "Home": imgui.Key.home,
    "End": imgui.Key.end,
}


def in_turns(events: Sequence[PanelEvent]) -> list[list[PanelEvent]]:
    """Split so that each of ImGui's frames sees at most one press or release, and a quick click is never lost."""
    turns: list[list[PanelEvent]] = [[]]
    for event in events:
        if turns[-1] and not isinstance(turns[-1][-1], PointerMove):
            turns.append([])
        turns[-1].append(event)
    return turns


def feed(event: PanelEvent, scale: float) -> None:
    io = imgui.get_io()
    match event:
        case PointerMove(x_px, y_px):
            io.add_mouse_pos_event(x_px / scale, y_px / scale)
        case PointerButton(0, down):
            io.add_mouse_button_event(0, down)
        case Scroll(x, y):
            io.add_mouse_wheel_event(x, y)
        case KeyPress(name, down) if name in _KEYS:
            io.add_key_event(_KEYS[name], down)
        case Text(text):
            io.add_input_characters_utf8(text.encode(errors="replace").decode())
