"""Asks for a name, or another line of text."""

from collections.abc import Callable
from dataclasses import dataclass

from creature_teacher.motion.clips.clip import Clip
from creature_teacher.panel.dialogs.modal import answered, modal
from creature_teacher.panel.toolkit.typing_in import TextField
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import segments

LOOP_NAMES = ("Idle", "Walk", "Run", "Fly", "Swim")
ONE_SHOT_NAMES = ("Jump", "Attack", "Hit", "Death", "Greet")


@dataclass
class Naming:
    heading: str
    entry: TextField
    accept: Callable[[Ui, str], None]
    suggestions: tuple[str, ...] = ()  # one click on any of them answers
    back_to: Callable[[Ui], None] | None = None  # the dialog that it was opened from

    def __call__(self, ui: Ui) -> None:
        with modal(ui, "naming", self.heading, 400):
            self.entry.field(ui)
            names = {name: name for name in self.suggestions}
            given = segments(ui, "suggest", None, names, columns=5) if names else []
            if ui.shell.in_headset:
                self.entry.keyboard(ui)
            answer = answered(ui, [("ok", "OK"), ("dismiss", "Cancel")])
            if given or answer == 0:
                self.accept(ui, given[0] if given else self.entry.text)
            if given or answer is not None:
                ui.memory.dialog = self.back_to


def naming_clip(clip: Clip, back_to: Callable[[Ui], None] | None = None) -> Naming:
    def rename(ui: Ui, name: str) -> None:
        if any(each.id == clip.id for each in ui.state.document.clips):  # A controller's button can undo it meanwhile.
            ui.send("rename_clip", name=name, clip=clip.id)

    return Naming("Name the clip", TextField(clip.name), rename, LOOP_NAMES + ONE_SHOT_NAMES, back_to)
