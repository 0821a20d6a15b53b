"""Autosaves: a folder for each open creature, holding its rig, written once, and its edits."""

import json
import shutil
import uuid
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.files.json_text import parse_json_object
from creature_teacher.formats.files.stamps import Stamp
from creature_teacher.formats.files.writing import write_atomically
from creature_teacher.formats.project.archive import decode_edits, decode_project, encode_project

if TYPE_CHECKING:
    from filelock import BaseFileLock

_ABOUT, _RIG, _EDITS = "about.json", "rig.creature", "edits.bin"  # the last two carry the project format's version


@dataclass(frozen=True)
class About:
    """Where the work belongs."""

    title: str = "a creature"
    source: str | None = None  # the model file that it began from
    project: str | None = None  # the file that Save goes to
    stamp: Stamp | None = None  # of that file, as it was opened


class Autosave:
    """Its owner holds a lock, which the system drops if the process dies: that is how a crash is told."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._about: About | None = None  # as last written

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock  # slow to import, and a start with nothing to recover needs none

        return FileLock(self.folder / "lock", blocking=False, thread_local=False)

    @staticmethod
    def new(autosaves: Path) -> "Autosave":
        return Autosave(autosaves / uuid.uuid4().hex)

    @staticmethod
    def abandoned(autosaves: Path) -> "Autosave | None":
        """The newest one that no running studio owns, now owned by the caller."""
        try:
            found = sorted(autosaves.glob(f"*/{_EDITS}"), key=lambda edits: -edits.stat().st_mtime)
        except OSError:
            return None
        return next((autosave for edits in found if (autosave := Autosave(edits.parent))._take()), None)

    def write(self, about: About, rig: Rig, edits: bytes) -> None:
        """The edits go last, so a folder that has them is whole."""
        if about != self._about:
            write_atomically(self.folder / _ABOUT, json.dumps(asdict(about)).encode())
            self._about = about
        if not self._lock.is_locked:
            write_atomically(self.folder / _RIG, encode_project(Document.for_rig(rig)))
            self._take()
        write_atomically(self.folder / _EDITS, edits)

    def about(self) -> About:
        """The work matters more, so damage here is passed over."""
        try:
            fields = parse_json_object(_read(self.folder / _ABOUT))
        except InputError:
            return About()
        title, source, project = (
            text if isinstance(text := fields.get(name), str) else None for name in ("title", "source", "project")
        )
        stamp = fields.get("stamp")
        return About(title or About.title, source, project, tuple(stamp) if isinstance(stamp, list) else None)

    def leave(self) -> None:
        """For a later start to offer back."""
        self._lock.release(force=True)

    def discard(self) -> None:
        """The edits go first, so that a half-removed one is never offered back."""
        with suppress(OSError):
            (self.folder / _EDITS).unlink()
        self.leave()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _take(self) -> bool:
        try:
            self._lock.acquire()
        except OSError:  # as is its Timeout
            return False
        return True


def read_autosave(folder: Path) -> Document:
    rig = decode_project(_read(folder / _RIG), str(folder / _RIG)).rig.with_anatomy(None)
    return decode_edits(rig, _read(folder / _EDITS), str(folder / _EDITS))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})", path) from None
