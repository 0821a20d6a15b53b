"""The long work of borrowing, which the window has its worker process do."""

from creature_teacher.document.borrowing import as_sampled, clips_named, with_borrowed
from creature_teacher.document.document import Document
from creature_teacher.document.source import Source
from creature_teacher.errors import InputError
from creature_teacher.motion.retarget.matching import Match, match_bodies
from creature_teacher.studio.borrowing import Borrowing, Corrections, SideBySide


def begun(document: Document, source: Source) -> Borrowing:
    """It shows the clip that was last worked on, or else the first. A lone clip is ticked."""
    match, clips = match_bodies(source.document.rig, document.rig), source.document.moving_clips
    shown = source.document.clip if source.document.clip in clips else clips[0]
    preview = previewed(document, source, match, (), shown.id)
    return Borrowing(source, match, shown.id, preview, frozenset({shown.id} if len(clips) == 1 else ()))


def previewed(document: Document, source: Source, found: Match, corrections: Corrections, clip_id: int) -> SideBySide:
    clip = source.document.clip_by_id(clip_id)
    theirs = as_sampled(source.document, clip)
    try:
        borrowed = with_borrowed(document, source.document, found.corrected(corrections), [clip])
    except InputError as error:
        return SideBySide(theirs, None, error.cause)
    return SideBySide(theirs, as_sampled(borrowed, borrowed.clip))


def with_ticked(
    document: Document, source: Source, found: Match, corrections: Corrections, ticked: frozenset[int]
) -> Document:
    clips = [clip for clip in source.document.moving_clips if clip.id in ticked]
    return with_borrowed(document, source.document, found.corrected(corrections), clips)


def with_named(document: Document, source: Source, names: tuple[str, ...] | None, pairs: Corrections) -> Document:
    try:
        match = match_bodies(source.document.rig, document.rig).corrected(pairs)
        return with_borrowed(document, source.document, match, clips_named(source.document, names))
    except InputError as error:
        raise error.about(source.path) from None
