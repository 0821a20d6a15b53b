"""The files that a recording borrows motion from. It holds them, so that it replays wherever it is sent."""

import base64
from collections.abc import Iterator
from pathlib import Path

from creature_teacher.document.source import Source
from creature_teacher.errors import InputError
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import require_file_size
from creature_teacher.formats.sources.reading import open_source, source_from

_PIECE_BYTES = 1 << 19  # as text, well within the longest line


def pieces_of(source: Source) -> Iterator[Json]:
    for start in range(0, len(source.file), _PIECE_BYTES):
        data = base64.b64encode(source.file[start : start + _PIECE_BYTES]).decode()
        yield {"source": source.path, "start": start, "data": data}


class HeldSources:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, bytearray] = {}

    def takes(self, line: Json) -> bool:
        """Whether the line is a piece of a source, and no frame."""
        if "t" in line or not isinstance(path := line.get("source"), str):
            return False
        if line.get("start") == 0:
            self._files[path] = bytearray()
        try:
            if line["start"] != len(self._files[path]):
                raise ValueError
            self._files[path] += base64.b64decode(line["data"], validate=True)
        except (KeyError, TypeError, ValueError):
            raise InputError("a piece of the file that it borrows from is damaged or missing") from None
        require_file_size(len(self._files[path]))
        return True

    def open(self, path: str) -> Source:
        """One that is not held is read from the disk, where a relative path starts at the recording."""
        if path in self._files:
            return source_from(path, bytes(self._files[path]))
        return open_source(path if path in BUILT_IN_CREATURES else str(self._folder / path))
