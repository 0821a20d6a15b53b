"""A file that motion is borrowed from."""

from dataclasses import dataclass

from creature_teacher.document.document import Document


@dataclass(frozen=True, eq=False)
class Source:
    path: str
    file: bytes  # all that was read, side files included, for a recording to hold
    document: Document
