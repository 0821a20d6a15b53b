"""Collects what is wrong with a model that still opens: one warning for each kind of flaw."""

_SHOWN_SUBJECTS = 3
_SHOWN_CHARACTERS = 60


def quoted(text: str) -> str:
    """Text from a file, made short and harmless enough for a message in a terminal."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:_SHOWN_CHARACTERS])
    return f'"{shown}{"..." * (len(text) > _SHOWN_CHARACTERS)}"'


class Flaws:
    def __init__(self) -> None:
        self._subjects: dict[str, dict[str, None]] = {}

    def note(self, flaw: str, subject: str = "") -> None:
        """`flaw` says what is wrong and what we do about it; `subject` names the mesh, file or clip."""
        subjects = self._subjects.setdefault(flaw, {})
        if subject:
            subjects[subject] = None

    def warnings(self) -> tuple[str, ...]:
        return tuple(flaw + listed(list(subjects)) for flaw, subjects in self._subjects.items())


def listed(subjects: list[str]) -> str:
    if not subjects:
        return ""
    others = len(subjects) - _SHOWN_SUBJECTS
    return f" ({', '.join(map(quoted, subjects[:_SHOWN_SUBJECTS]))}{f' and {others} more' * (others > 0)})"
