"""Asks for a name, or another line of text."""

from collections.abc import Callable
from dataclasses import dataclass

from creature_teacher.panel.dialogs.modal import answered, modal
from creature_teacher.panel.typing_in import Entry
from creature_teacher.panel.ui import Ui
from creature_teacher.panel.widgets import segments


@dataclass
class Naming:
    heading: str
    entry: Entry
    accept: Callable[[Ui, str], None]
    suggestions: tuple[str, ...] = ()  # one click on any of them answers

    def __call__(self, ui: Ui) -> None:
        with modal(ui, "naming", self.heading, 400):
            self.entry.field(ui)
            names = {name: name for name in self.suggestions}
            given = segments(ui, "suggest", None, names, columns=5) if names else []
            if ui.desk.in_headset:
                self.entry.keyboard(ui)
            answer = answered(ui, [("ok", "OK"), ("dismiss", "Cancel")])
            if given or answer == 0:
                self.accept(ui, given[0] if given else self.entry.text)
            if given or answer is not None:
                ui.memory.dialog = None
