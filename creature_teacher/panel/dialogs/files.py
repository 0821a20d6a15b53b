"""Asks for a file: with the system's dialog where there is one, and otherwise on the panel."""

import shutil
import sys
from pathlib import Path

from imgui_bundle import portable_file_dialogs as system

from creature_teacher.panel.dialogs.browser import Browser
from creature_teacher.panel.dialogs.file_request import FileRequest
from creature_teacher.panel.dialogs.modal import answered, modal
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.text import paragraph
from creature_teacher.panel.toolkit.ui import Ui

_LINUX_HELPERS = ("zenity", "kdialog", "matedialog", "qarma")


def has_system_dialog() -> bool:
    return sys.platform != "linux" or any(map(shutil.which, _LINUX_HELPERS))


def choose(ui: Ui, file_request: FileRequest) -> None:
    ui.memory.dialog = (
        SystemDialog(file_request) if has_system_dialog() and not ui.shell.in_headset else Browser(file_request)
    )


def dialog_start(file_request: FileRequest, platform: str) -> str:
    """With a separator at its end, a folder is entered rather than picked out in its parent."""
    if platform == "darwin" and file_request.name:  # There the library offers whatever is no folder as the name.
        return file_request.name
    return f"{file_request.folder / (file_request.name or '_')}".removesuffix("_").encode(errors="replace").decode()


class SystemDialog:
    """It runs in a process or thread of its own, so frames go on while the panel waits for it."""

    def __init__(self, file_request: FileRequest) -> None:
        self._file_request = file_request
        patterns = " ".join(f"*{suffix}" for suffix in file_request.suffixes)
        filters = [f"{patterns} files", patterns, "All files", "*"]
        start = dialog_start(file_request, sys.platform)
        self._dialog: system.save_file | system.open_file = (
            system.save_file(
                file_request.heading, start, filters, system.opt.force_overwrite
            )  # The shell asks about that.
            if file_request.name
            else system.open_file(file_request.heading, start, filters)
        )

    def __call__(self, ui: Ui) -> None:
        if self._dialog.ready(0):
            result = self._dialog.result()
            if path := result if isinstance(result, str) else next(iter(result), ""):
                self._file_request.finish(ui, Path(path))
            ui.memory.dialog = None
            return
        with modal(ui, "system", self._file_request.heading, 420):
            paragraph(ui, "Choose in the window that has opened. It may be behind this one.", theme.DIM)
            answer = answered(ui, [("browse", "Choose here instead"), ("dismiss", "Cancel")])
            if answer is not None or ui.shell.in_headset:
                self.close()
                ui.memory.dialog = None if answer == 1 else Browser(self._file_request)

    def close(self) -> None:
        """Dropping one that is still open would wait for its answer."""
        if not self._dialog.ready(0):
            self._dialog.kill()
