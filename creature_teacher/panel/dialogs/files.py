"""Asks for a file: with the system's dialog where there is one, and otherwise on the panel."""

import shutil
import sys
from pathlib import Path

from imgui_bundle import portable_file_dialogs as system

from creature_teacher.panel import theme
from creature_teacher.panel.dialogs.browser import Browser
from creature_teacher.panel.dialogs.errand import Errand
from creature_teacher.panel.dialogs.modal import answered, modal
from creature_teacher.panel.text import paragraph
from creature_teacher.panel.ui import Ui

_LINUX_HELPERS = ("zenity", "kdialog", "matedialog", "qarma")


def has_system_dialog() -> bool:
    return sys.platform != "linux" or any(map(shutil.which, _LINUX_HELPERS))


def choose(ui: Ui, errand: Errand) -> None:
    ui.memory.dialog = SystemDialog(errand) if has_system_dialog() and not ui.desk.in_headset else Browser(errand)


class SystemDialog:
    """It runs in a process or thread of its own, so frames go on while the panel waits for it."""

    def __init__(self, errand: Errand) -> None:
        self._errand = errand
        patterns = " ".join(f"*{suffix}" for suffix in errand.suffixes)
        filters = [f"{patterns} files", patterns, "All files", "*"]
        # With a separator at its end, a folder is entered rather than picked out in its parent.
        start = f"{errand.folder / (errand.name or '_')}".removesuffix("_").encode(errors="replace").decode()
        self._dialog: system.save_file | system.open_file = (
            system.save_file(errand.heading, start, filters, system.opt.force_overwrite)  # The shell asks about that.
            if errand.name
            else system.open_file(errand.heading, start, filters)
        )

    def __call__(self, ui: Ui) -> None:
        if self._dialog.ready(0):
            result = self._dialog.result()
            if path := result if isinstance(result, str) else next(iter(result), ""):
                self._errand.finish(ui, Path(path))
            ui.memory.dialog = None
            return
        with modal(ui, "system", self._errand.heading, 420):
            paragraph(ui, "Choose in the window that has opened. It may be behind this one.", theme.DIM)
            answer = answered(ui, [("browse", "Choose here instead"), ("dismiss", "Cancel")])
            if answer is not None or ui.desk.in_headset:
                self.close()
                ui.memory.dialog = None if answer == 1 else Browser(self._errand)

    def close(self) -> None:
        """Dropping one that is still open would wait for its answer."""
        if not self._dialog.ready(0):
            self._dialog.kill()
