"""Writes `--record`'s file as the person works."""

import contextlib
import gzip
from pathlib import Path
from typing import Any

from creature_teacher.document.source import Source
from creature_teacher.errors import InputError
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import MAX_RECORDING_S
from creature_teacher.formats.files.writing import free_path
from creature_teacher.formats.recording.lines import header_of, line_of
from creature_teacher.formats.recording.sources import pieces_of
from creature_teacher.studio.state import State

_FLUSH_S = 1.0
SUFFIXES = (".jsonl.gz", ".jsonl")


def recording_suffix(path: Path) -> str:
    for suffix in SUFFIXES:
        if path.name.lower().endswith(suffix):
            return path.name[-len(suffix) :]
    raise InputError(f"a recording's name must end in {' or '.join(reversed(SUFFIXES))}", path)


class Recorder:
    """It appends, so a crash loses at most the last second."""

    def __init__(self, path: Path, state: State, rig_name: str) -> None:
        self.path = path
        self._first_s: float | None = None
        self._flushed_s = 0.0
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            packed = recording_suffix(path).lower().endswith(".gz")
            self._file: Any = gzip.open(path, "wb", compresslevel=1) if packed else path.open("wb")  # noqa: SIM115
            self._file.write(line_of(header_of(state, rig_name)))
        except OSError as error:
            raise self._failure(error) from None

    def add(self, frame: Json) -> None:
        self._first_s = frame["t"] if self._first_s is None else self._first_s
        if frame["t"] - self._first_s > MAX_RECORDING_S:
            raise InputError(f"recording stopped at the limit of {MAX_RECORDING_S / 3600:g} hours", self.path)
        try:
            self._file.write(line_of(frame))
            if frame["t"] - self._flushed_s >= _FLUSH_S:
                self._file.flush()
                self._flushed_s = frame["t"]
        except OSError as error:
            raise self._failure(error) from None

    def add_source(self, source: Source) -> None:
        """Before the frame that borrows from it."""
        try:
            self._file.writelines(map(line_of, pieces_of(source)))
        except OSError as error:
            raise self._failure(error) from None

    def close(self) -> None:
        with contextlib.suppress(OSError):  # A full disk was reported when it filled.
            self._file.close()

    def _failure(self, error: OSError) -> InputError:
        return InputError(f"the recording cannot be written ({error.strerror})", self.path)


def set_aside(path: Path) -> Path | None:
    """Renames a recording that is already there, and gives its new name."""
    suffix = recording_suffix(path)
    try:
        if not path.is_file() or not path.stat().st_size:
            return None
        return path.rename(free_path(path.parent, f"{path.name.removesuffix(suffix)}-earlier", suffix))
    except OSError as error:
        raise InputError(f"the recording that is there cannot be set aside ({error.strerror})", path) from None
