"""A borrowing in progress: the source, its pairs, the ticked clips and the one on show. None of it is saved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from creature_teacher.document.source import Source
from creature_teacher.errors import InputError
from creature_teacher.model.clips import SampledClip

if TYPE_CHECKING:  # Retargeting is loaded when something is first borrowed.
    from creature_teacher.motion.retarget.matching import Match

Corrections = tuple[tuple[int, int | None], ...]
SourceOpener = Callable[[str], Source]  # from a path. The shell gives the studio one, as the studio reads no files.


@dataclass(frozen=True, eq=False)
class SideBySide:
    """One clip on each of the two bodies."""

    theirs: SampledClip
    ours: SampledClip | None  # None if it cannot be borrowed
    fault: str = ""  # and why


@dataclass(frozen=True, eq=False)
class Borrowing:
    source: Source
    found: Match  # before the person's corrections
    shown: int  # the id of one of the source's clips
    preview: SideBySide
    ticked: frozenset[int]
    corrections: Corrections = ()
    shows_pairs: bool = False

    @cached_property
    def match(self) -> Match:
        return self.found.corrected(self.corrections)


def no_files(path: str) -> Source:
    raise InputError("no file can be read here", path)


def with_correction(borrowing: Borrowing, limb: int, follows: int | None) -> Borrowing:
    """Raises InputError if there are no such limbs, or the one cannot follow the other."""
    borrowing.match.corrected([(limb, follows)])
    kept = (each for each in borrowing.corrections if each[0] != limb)
    return replace(borrowing, corrections=(*kept, (limb, follows)))
