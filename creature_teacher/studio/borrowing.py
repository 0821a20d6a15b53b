"""A borrowing in progress: the source, its pairs, the ticked clips and the one on show. None of it is saved."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from creature_teacher.document.borrowing import Source, as_sampled, with_borrowed
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.model.clips import SampledClip
from creature_teacher.motion.retarget.matching import Match, match_bodies

Corrections = tuple[tuple[int, int | None], ...]
SourceOpener = Callable[[str], Source]  # from a path. The shell gives the studio one, as the studio reads no files.


@dataclass(frozen=True, eq=False)
class Preview:
    """One clip on each of the two bodies."""

    theirs: SampledClip
    ours: SampledClip | None  # None if it cannot be borrowed
    fault: str = ""  # and why


@dataclass(frozen=True, eq=False)
class Borrowing:
    source: Source
    found: Match  # before the person's corrections
    shown: int  # the id of one of the source's clips
    preview: Preview
    ticked: frozenset[int]
    corrections: Corrections = ()
    shows_pairs: bool = False

    @cached_property
    def match(self) -> Match:
        return self.found.corrected(self.corrections)


def no_files(path: str) -> Source:
    raise InputError("no file can be read here", path)


def begun(document: Document, source: Source) -> Borrowing:
    """It shows the clip that was last worked on, or else the first. A lone clip is ticked."""
    match, clips = match_bodies(source.document.rig, document.rig), source.document.moving_clips
    shown = source.document.clip if source.document.clip in clips else clips[0]
    preview = previewed(document, source, match, (), shown.id)
    return Borrowing(source, match, shown.id, preview, frozenset({shown.id} if len(clips) == 1 else ()))


def previewed(document: Document, source: Source, found: Match, corrections: Corrections, clip_id: int) -> Preview:
    clip = source.document.clip_by_id(clip_id)
    theirs = as_sampled(source.document, clip)
    try:
        borrowed = with_borrowed(document, source.document, found.corrected(corrections), [clip])
    except InputError as error:
        return Preview(theirs, None, error.cause)
    return Preview(theirs, as_sampled(borrowed, borrowed.clip))


def with_correction(borrowing: Borrowing, limb: int, follows: int | None) -> Borrowing:
    """Raises InputError if there are no such limbs, or the one cannot follow the other."""
    borrowing.match.corrected([(limb, follows)])
    kept = (each for each in borrowing.corrections if each[0] != limb)
    return replace(borrowing, corrections=(*kept, (limb, follows)))
