"""A file browser on the panel, for a headset and for systems that have no dialog of their own."""

import os
import string
import sys
from pathlib import Path

import platformdirs
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from creature_teacher.panel.dialogs.file_request import FileRequest, is_folder
from creature_teacher.panel.dialogs.modal import answered, modal
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.menus import item, menu
from creature_teacher.panel.toolkit.panes import packed, scrolling, visible_rows
from creature_teacher.panel.toolkit.text import note, write
from creature_teacher.panel.toolkit.typing_in import TextField
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, beside, press, room

_VERBS = {"open": "Open", "borrow_from": "Open", "save": "Save", "export": "Export", "export_sprites": "Export"}


class Browser:
    def __init__(self, file_request: FileRequest) -> None:
        self._file_request = file_request
        self._entry = TextField(file_request.name)
        self._shows_keyboard = False
        self._places = _places()
        self._go(file_request.folder)

    def __call__(self, ui: Ui) -> None:
        file_request = self._file_request
        with modal(ui, "browser", file_request.heading, 620):
            self._where(ui)
            if self._shows_keyboard and ui.shell.in_headset:
                self._entry.keyboard(ui)
            else:
                self._listing(ui)
            if (file_request.name or not ui.shell.in_headset) and self._entry.field(
                ui, "A file's name, or a whole path"
            ):
                self._shows_keyboard = not self._shows_keyboard
            typed = self._entry.text.strip().strip('"')
            answer = answered(ui, [("ok", _VERBS[file_request.do]), ("dismiss", "Cancel")], ready=bool(typed))
            if answer == 0:
                self._choose(ui, self._folder / os.path.expanduser(typed))  # noqa: PTH111  Path's raises on "~name".
            elif answer == 1:
                ui.memory.dialog = None

    def _go(self, folder: Path) -> None:
        self._folder, self._fault, self._scrolled = folder, "", False
        try:
            with os.scandir(folder) as entries:
                found = [(entry.is_dir(), entry.name) for entry in entries if not entry.name.startswith((".", "$"))]
        except OSError as error:
            found, self._fault = [], f"This folder cannot be read ({error.strerror})."
        wanted = (line for line in found if line[0] or line[1].lower().endswith(self._file_request.suffixes))
        self._lines = sorted(wanted, key=lambda line: (not line[0], line[1].casefold()))

    def _choose(self, ui: Ui, path: Path) -> None:
        if is_folder(path):
            self._entry = TextField(self._file_request.name)
            self._go(Path(os.path.normpath(path)))
        else:
            self._file_request.finish(ui, path)
            ui.memory.dialog = None

    def _where(self, ui: Ui) -> None:
        folder = self._folder
        if press(ui, "up", icon=icons.ICON_FA_ARROW_UP, enabled=folder.parent != folder, tip="The folder above."):
            self._go(folder.parent)
        beside()
        with menu(ui, "places", press(ui, "places", "Places", icon=icons.ICON_FA_HOUSE), 180) as is_open:
            for name, place in self._places.items() if is_open else ():
                if item(ui, f"place:{name}", name, icon=icons.ICON_FA_FOLDER):
                    self._go(place)
        beside(10)
        at = imgui.get_cursor_screen_pos()
        write(ui, str(folder), at.x, at.y + ui.sizes.row / 2, theme.DIM, room())
        imgui.new_line()

    def _listing(self, ui: Ui) -> None:
        height = min(ui.height - 7 * ui.sizes.row - 10, 400)
        clicked = None
        with scrolling(ui, "files", height, theme.WELL), packed(1):
            if not self._scrolled:
                imgui.set_scroll_y(0)
                self._scrolled = True
            if not self._lines:
                note(ui, self._fault or f"No folders or {', '.join(self._file_request.suffixes)} files here.")
            for index in visible_rows(len(self._lines), ui.sizes.row + 1):
                holds_files, name = self._lines[index]
                icon = icons.ICON_FA_FOLDER if holds_files else icons.ICON_FA_CUBE
                if press(ui, f"file:{name}", name, icon=icon, width=FILL, look="row", on=name == self._entry.text):
                    clicked = self._lines[index]
        if imgui.get_io().mouse_clicked_last_count[0] > 1:
            return  # The first click has entered the folder, and the second would land on whatever is in it.
        if clicked and clicked[0]:
            self._go(self._folder / clicked[1])
        elif clicked and self._file_request.name:
            self._entry = TextField(clicked[1])
        elif clicked:
            self._choose(ui, self._folder / clicked[1])


def _places() -> dict[str, Path]:
    places = {
        "Home": Path(os.path.expanduser("~")),  # noqa: PTH111  Path.home() raises where there is no home.
        "Desktop": platformdirs.user_desktop_path(),
        "Documents": platformdirs.user_documents_path(),
        "Downloads": platformdirs.user_downloads_path(),
    }
    if sys.platform == "win32":
        places |= {f"{letter}:": Path(f"{letter}:\\") for letter in string.ascii_uppercase[2:]}
    else:
        places["Computer"] = Path("/")
    return {name: place for name, place in places.items() if is_folder(place)}
