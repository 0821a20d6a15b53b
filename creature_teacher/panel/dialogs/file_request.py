"""What a file is being chosen for."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from creature_teacher.formats.export.files import EXPORT_SUFFIXES
from creature_teacher.formats.models.reading import MODEL_SUFFIXES
from creature_teacher.formats.models.zipped import ZIP_SUFFIX
from creature_teacher.formats.project.archive import PROJECT_SUFFIX
from creature_teacher.formats.settings import Folders
from creature_teacher.formats.sources.reading import SOURCE_SUFFIXES
from creature_teacher.panel.toolkit.ui import Fields, Ui
from creature_teacher.studio.view.shell_status import ShellStatus


@dataclass
class _LastExport:
    title: str = ""
    path: Path | None = None


@dataclass(frozen=True)
class FileRequest:
    do: str  # the action that is sent with the path
    heading: str
    suffixes: tuple[str, ...]  # of the files to show
    folder: Path
    name: str = ""  # suggested for a file to write; empty for one to read
    fields: Fields = field(default_factory=dict)

    @staticmethod
    def opening(shell: ShellStatus) -> "FileRequest":
        return FileRequest(
            "open", "Open a model or a project", (PROJECT_SUFFIX, *MODEL_SUFFIXES, ZIP_SUFFIX), _first_folder(shell)
        )

    @staticmethod
    def borrowing(shell: ShellStatus) -> "FileRequest":
        return FileRequest("borrow_from", "Borrow motion from", SOURCE_SUFFIXES, _first_folder(shell))

    @staticmethod
    def saving(shell: ShellStatus) -> "FileRequest":
        return FileRequest(
            "save", "Save the project", (PROJECT_SUFFIX,), _first_folder(shell), _stem(shell) + PROJECT_SUFFIX
        )

    @staticmethod
    def exporting(ui: Ui, suffix: str, fields: Fields, do: str = "export") -> "FileRequest":
        """Where the last export went, which is likely to be a game's folder, and never under the model's own name."""
        last, stem = ui.kept(_LastExport), f"{_stem(ui.shell).removesuffix('-animated')}-animated"
        if last.path is None or not is_folder(last.path.parent):
            return FileRequest(do, "Export to", (suffix,), _first_folder(ui.shell), stem + suffix, fields)
        stem = last.path.stem if last.title == _stem(ui.shell) else stem
        return FileRequest(do, "Export to", (suffix,), last.path.parent, stem + suffix, fields)

    def finish(self, ui: Ui, path: Path) -> None:
        known = EXPORT_SUFFIXES if self.do == "export" else self.suffixes
        if self.name and path.suffix.lower() not in known:
            path = Path(f"{path}{self.suffixes[0]}")
        if self.do in ("export", "export_sprites"):
            ui.memory.kept[_LastExport] = _LastExport(_stem(ui.shell), path)
        ui.send(self.do, path=str(path), **self.fields)


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def _stem(shell: ShellStatus) -> str:
    return Path(re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", shell.title)).stem.strip(". ") or "creature"


def _first_folder(shell: ShellStatus) -> Path:
    documents = Folders.of_user().documents
    folders = (*(Path(path).parent for path in shell.recent[:1]), documents, *documents.parents)
    return next(filter(is_folder, folders), Path()).absolute()
