"""What every part of the panel is handed while it is built."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from creature_teacher.controls.frame import Action
from creature_teacher.panel.toolkit.fonts import Fonts
from creature_teacher.panel.toolkit.theme import Sizes
from creature_teacher.studio.state import State
from creature_teacher.studio.view.shell_status import ShellStatus

Fields = Mapping[str, Any]
Kept = TypeVar("Kept")
Box = tuple[float, float, float, float]  # left, top, right, bottom, in points


@dataclass(frozen=True)
class Tip:
    key: str
    title: str
    text: str
    keys: str
    box: Box


@dataclass
class Memory:
    """What the panel keeps between frames. None of it is part of the work, so none is saved or undone."""

    tab: str = "layers"
    dialog: "Callable[[Ui], None] | None" = None  # builds the open dialog; it sets this to None to close
    modal: str | None = None  # the name of the window that ImGui has open for a dialog
    drag: int = 0  # the number of the latest drag
    clicked: str | None = None  # the key of the widget last clicked
    typing: str | None = None  # the key of the slider whose value is being typed
    typed: tuple[str, str] | None = None  # such a key, and what the headset's keypad gave for it
    unfolded: dict[str, bool] = field(default_factory=dict)
    kept: dict[type, Any] = field(default_factory=dict)


@dataclass
class Ui:
    state: State
    shell: ShellStatus
    memory: Memory
    fonts: Fonts
    sizes: Sizes
    width: float  # of the whole texture, in points
    height: float
    actions: list[Action] = field(default_factory=list)
    placed: dict[str, Box] = field(default_factory=dict)  # the widgets that can be clicked
    solid: list[Box] = field(default_factory=list)  # where a press belongs to the panel
    tip: Tip | None = None  # of the widget under the pointer

    def send(self, do: str, **fields: Any) -> None:
        self.actions.append({"do": do, **fields})

    def kept(self, kind: type[Kept]) -> Kept:
        """A section's own settings: the one instance of a class, made on first use and kept between frames."""
        if kind not in self.memory.kept:
            self.memory.kept[kind] = kind()
        found: Kept = self.memory.kept[kind]
        return found

    def begin_drag(self) -> None:
        """Actions sent with `drag=ui.memory.drag` from now until the next call undo as one step."""
        self.memory.drag = max(self.memory.drag, self.state.history.drag or 0) + 1
