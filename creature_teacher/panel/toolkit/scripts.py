"""Prepares any text for ImGui, which draws one character after another from left to right."""

import re
import unicodedata
from functools import cache, lru_cache

_LONGEST = 1000
_RIGHT_TO_LEFT = "\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RUN = re.compile(f"[{_RIGHT_TO_LEFT}](?:[{_RIGHT_TO_LEFT} _-]*[{_RIGHT_TO_LEFT}])?")
_FORMS = {(False, False): "<isolated>", (False, True): "<initial>", (True, True): "<medial>", (True, False): "<final>"}
_LAM_ALEF = re.compile("\u0644[\u0622\u0623\u0625\u0627]|.")


@lru_cache(maxsize=2048)
def drawable(text: str) -> str:
    """On one line, with accents composed, Arabic letters joined, and right-to-left runs in the order they are seen."""
    composed = unicodedata.normalize("NFC", text[:_LONGEST])
    return _RUN.sub(lambda run: _joined(run[0])[::-1], "".join(map(_visible, composed)))


def _visible(character: str) -> str:
    if "\ufe00" <= character <= "\ufe0f":  # It picks a style for the emoji before it.
        return ""
    return {"Cc": " ", "Zl": " ", "Zp": " ", "Cf": "", "Cs": "?"}.get(unicodedata.category(character), character)


def _joined(run: str) -> str:
    forms = _arabic_forms()
    letters = _LAM_ALEF.findall("".join(character for character in run if not unicodedata.combining(character)))
    shaped = []
    for before, letter, after in zip(["", *letters], letters, [*letters[1:], ""], strict=False):
        joins_before = (before, "<initial>") in forms and (letter, "<final>") in forms
        joins_after = (letter, "<initial>") in forms and (after, "<final>") in forms
        shaped.append(forms.get((letter, _FORMS[joins_before, joins_after]), letter))
    return "".join(shaped)


@cache
def _arabic_forms() -> dict[tuple[str, str], str]:
    """Unicode's presentation forms, by the letters they stand for and their place in a word."""
    forms = {}
    for code in (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEFD)):
        if parts := unicodedata.decomposition(chr(code)).split():
            forms["".join(chr(int(part, 16)) for part in parts[1:]), parts[0]] = chr(code)
    return forms
