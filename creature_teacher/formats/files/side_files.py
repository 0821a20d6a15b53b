"""Finds the files that a model refers to, and decides which of them it may have."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from creature_teacher.errors import InputError
from creature_teacher.formats.files import images
from creature_teacher.formats.files.flaws import quoted
from creature_teacher.formats.files.limits import MAX_FILE_BYTES, require_file_size

# A scheme of two letters or more (one letter is a Windows drive), or a network share.
_REMOTE = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
_TEXTURE_FOLDERS = ("", "textures/", "texture/", "tex/", "images/", "../textures/")


class SideFiles:
    """References are paths as the model spells them, with either kind of slash."""

    def __init__(self, model: Path) -> None:
        self._folder = model.absolute().parent.resolve()
        self._texture_folders = (*_TEXTURE_FOLDERS, f"{model.stem}.fbm/")
        self._total_bytes = 0

    def buffer(self, *spellings: str) -> bytes:
        """Raw data, which must lie in the model's folder: a model could otherwise take any file into an export."""
        name = quoted(spellings[0])
        if _REMOTE.match(_forward(spellings[0])):
            raise InputError(f"its data is at {name}, and nothing is ever downloaded; save that file beside the model")
        path = next(self._existing(spellings), None)
        if path is None:
            raise InputError(f"it needs the file {name}, which is missing; keep a model together with its side files")
        if not path.is_relative_to(self._folder):
            raise InputError(f"it takes data from {name}, outside its own folder, which is allowed only for images")
        try:
            return self._read(path)
        except OSError as error:
            raise InputError(f"its file {name} cannot be read ({error.strerror})") from None

    def image(self, *spellings: str) -> bytes | None:
        """Looks where the model says, then by name in the usual folders, as paths often lead to the author's disk."""
        names = dict.fromkeys(_forward(spelling).rpartition("/")[2] for spelling in spellings)
        guesses = [folder + name for name in names for folder in self._texture_folders]
        for path in self._existing((*spellings, *guesses)):
            inside = path.is_relative_to(self._folder)
            try:
                if not inside and path.stat().st_size > MAX_FILE_BYTES:
                    continue
                data = self._read(path)
            except OSError:
                continue
            if (inside and images.media_type(data)) or images.is_readable(data, decode=not inside):
                return data
        return None

    def _read(self, path: Path) -> bytes:
        self._total_bytes += path.stat().st_size
        require_file_size(self._total_bytes)
        return path.read_bytes()

    def _existing(self, spellings: tuple[str, ...]) -> Iterator[Path]:
        """Plain files only, links followed: a pipe or a device would never end."""
        for spelling in dict.fromkeys(map(_forward, spellings)):
            if not spelling or _REMOTE.match(spelling) or (os.name == "nt" and spelling.startswith("/")):
                continue
            try:
                path = self._folder / spelling
                path = (path if path.exists() else self._ignoring_case(spelling)).resolve()
                if path.is_file():
                    yield path
            except (OSError, ValueError, RuntimeError):  # too long, a NUL in the name, or a loop of links
                continue

    def _ignoring_case(self, spelling: str) -> Path:
        """Models made on Windows or macOS may spell a name in another case, or compose its accents otherwise."""
        path = self._folder
        for step in spelling.split("/"):
            if not (path / step).exists():
                step = min(
                    (entry.name for entry in path.iterdir() if _folded(entry.name) == _folded(step)), default=step
                )
            path /= step
        return path


def _forward(spelling: str) -> str:
    return spelling.replace("\\", "/")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
