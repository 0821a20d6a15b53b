"""Prepares any text for ImGui, which draws one character after another from left to right."""

import unicodedata
from functools import lru_cache

_LONGEST = 1000


@lru_cache(maxsize=2048)
def drawable(text: str) -> str:
    """On one line, with accents composed, Arabic letters joined, and right-to-left runs in the order they are seen."""
    line = "".join(map(_visible, unicodedata.normalize("NFC", text[:_LONGEST])))
    if not any(unicodedata.bidirectional(character) in ("R", "AL") for character in line):
        return line
    from arabic_reshaper import reshape
    from bidi import get_display

    return str(get_display(reshape(line), base_dir="L"))


def _visible(character: str) -> str:
    if "\ufe00" <= character <= "\ufe0f":  # It picks a style for the emoji before it.
        return ""
    return {"Cc": " ", "Zl": " ", "Zp": " ", "Cf": "", "Cs": "?"}.get(unicodedata.category(character), character)
