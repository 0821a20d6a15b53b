"""What a device tells the panel. It is never recorded: the actions that the panel answers with are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PointerMove:
    x_px: float  # from the top left of the panel's texture; far outside it when the pointer has left
    y_px: float


AWAY = PointerMove(-1e6, -1e6)


@dataclass(frozen=True)
class PointerButton:
    button: int  # 0 left or trigger, 1 right, 2 middle
    down: bool


@dataclass(frozen=True)
class Scroll:
    x: float  # notches; positive y scrolls up
    y: float


@dataclass(frozen=True)
class KeyPress:
    name: str  # as in shortcuts: "A", "7", "F1", "Enter", "Escape", "Left", "Backspace", "Ctrl", "Shift", "Alt"...
    down: bool


@dataclass(frozen=True)
class Text:
    text: str


PanelEvent = PointerMove | PointerButton | Scroll | KeyPress | Text
