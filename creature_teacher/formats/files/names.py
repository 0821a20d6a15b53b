"""Names from a model, made fit for a format that tells things apart by name."""

import re
from collections.abc import Iterable

_LONGEST_IN_PATH = 40


def printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else "_" for letter in name)


def in_file_name(name: str) -> str:
    """As a part of a file's name, on any system."""
    return re.sub(r"[^\w-]+", "_", name)[:_LONGEST_IN_PATH]


class UniqueNames:
    """Numbers a name that was given before. Case is ignored, as it is by Unreal and by some file systems."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}
        self._last_numbers: dict[str, int] = {}

    def give(self, wanted: str) -> str:
        name = wanted
        while name.casefold() in self._taken:
            self._last_numbers[wanted] = self._last_numbers.get(wanted, 1) + 1
            name = f"{wanted}_{self._last_numbers[wanted]}"
        self._taken.add(name.casefold())
        return name


def in_double_quotes(text: str) -> str:
    """With the escapes that YAML and Godot share, so that whatever it holds reads back as text."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(letter if letter.isprintable() else _escape(ord(letter)) for letter in escaped) + '"'


def _escape(code: int) -> str:
    return f"\\u{code if 0 < code < 0xD800 else 0xFFFD:04x}"
