"""Borrowing motion from another file, and making a loop of a long take."""

from dataclasses import replace
from typing import Annotated

from creature_teacher.document.borrowing import Source, clips_named, with_borrowed, with_loop_of
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.motion.clips.clip import LONGEST_CLIP_S
from creature_teacher.motion.retarget.looping import SHORTEST_CYCLE_S
from creature_teacher.motion.retarget.matching import Match, match_bodies
from creature_teacher.studio.actions.fields import Part, Within
from creature_teacher.studio.actions.needs import playable, unless
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.borrowing import Borrowing, Corrections, begun, previewed, with_correction
from creature_teacher.studio.state import Refusal, State

_LONG_TAKE_S = 5.0
_not_driving = unless(lambda state: state.drive is None, "Stop the test drive to borrow.")


def _borrowing(state: State) -> Borrowing:
    if state.borrowing is None:
        raise Refusal("Choose a file to borrow from first.")
    return state.borrowing


@action("Borrow motion", "Borrow", request=True)
def choose_source() -> None:
    """Asks for a file whose clips this creature is to play: a model, an animation pack, a capture or a project."""


@action("Borrow from", "Borrow", needs=_not_driving)
def borrow_from(state: State, path: str) -> State:
    """Shows a file's clips on this creature, beside the body that they were made for. Nothing is kept yet."""
    source = state.playback.long("Reading the source", state.open_source, path)
    borrowing = state.playback.long("Matching the two bodies", begun, state.document, source)
    return _showing(state.saying(""), borrowing)


@action("Preview", "Borrow", needs=_borrowing)
def preview_borrowed(state: State, clip: int) -> State:
    """Plays one of the source's clips on both bodies."""
    return _previewing(state, replace(_borrowing(state), shown=_offered(state, clip)))


@action("Keep this clip", "Borrow", needs=_borrowing)
def tick_borrowed(state: State, clip: int | None = None, on: bool = True) -> State:
    """Ticks one of the source's clips to be borrowed, or all of them."""
    borrowing = _borrowing(state)
    ids = {each.id for each in borrowing.source.document.moving_clips} if clip is None else {_offered(state, clip)}
    return replace(state, borrowing=replace(borrowing, ticked=borrowing.ticked | ids if on else borrowing.ticked - ids))


@action("Pairs", "Borrow", needs=_borrowing)
def show_pairs(state: State, on: bool = True) -> State:
    """Gives each limb the colour of the source's limb that it follows."""
    return replace(state, borrowing=replace(_borrowing(state), shows_pairs=on))


@action("Follows", "Borrow", needs=_borrowing)
def pair_limb(state: State, limb: Part, follows: int | None = None) -> State:
    """Has the limb with this part follow the source's limb with that one. With none, the limb is left out."""
    return _previewing(state, with_correction(_borrowing(state), limb, follows))


@action("Cancel", "Borrow", needs=_borrowing)
def stop_borrowing(state: State) -> State:
    """Goes back to the creature as it was."""
    return _showing(state, None)


def _can_borrow(state: State, path: str | None = None) -> None:
    if path is None and not _borrowing(state).ticked:
        raise Refusal("Tick the clips to keep.")


@action("Borrow", "Borrow", needs=(_not_driving, _can_borrow))
def borrow(
    state: State,
    path: str | None = None,
    clips: tuple[str, ...] | None = None,
    pairs: tuple[tuple[Part, int | None], ...] = (),
) -> State:
    """Adds the ticked clips to this creature. With a path it takes that file's at once: all, or those named."""
    document = state.document
    if path is None:
        chosen = _borrowing(state)
        work = (chosen.source, chosen.found, chosen.corrections, chosen.ticked)
        after = state.playback.long("Borrowing", _with_ticked, document, *work)
    else:
        source = state.playback.long("Reading the source", state.open_source, path)
        after = state.playback.long("Borrowing", _with_named, document, source, clips, pairs)
    count, clip = len(after.clips) - len(document.clips), after.clip
    words = f"Borrowed {count} clips." if count > 1 else f"Borrowed {clip.name}."
    offers_loop = count == 1 and not clip.loops and clip.duration_s > _LONG_TAKE_S
    return _showing(state.with_document(after), None).saying(words, "make_loop" if offers_loop else None)


def _long_enough(state: State) -> None:
    clip = playable(state)
    if clip.base is None:
        raise Refusal("This makes a loop of a borrowed clip, or of one of the file's own.")
    if clip.duration_s < SHORTEST_CYCLE_S:
        raise Refusal("This clip is too short to hold a cycle.")


@action("Make a loop of it", "Borrow", needs=_long_enough)
def make_loop(state: State, around_s: Annotated[float, Within(0, LONGEST_CLIP_S)] | None = None) -> State:
    """Adds a loop of the take's best cycle, closed, going straight and facing forward. It can be kept to one moment."""
    found = state.playback.long("Finding the best cycle", with_loop_of, state.document, state.clip, around_s)
    if found is None:
        raise Refusal("Nothing moves there, so there is no cycle to find.")
    document, cycle = found
    words = f"Made a loop of the {cycle.length_s:.2f} s that start at {cycle.start_s:.2f} s."
    return state.with_document(document).saying(words)


def _offered(state: State, clip_id: int) -> int:
    if all(clip.id != clip_id for clip in _borrowing(state).source.document.moving_clips):
        raise InputError(f"the source has no clip {clip_id}")
    return clip_id


def _showing(state: State, borrowing: Borrowing | None) -> State:
    return replace(state, borrowing=borrowing, playhead=replace(state.playhead, time_s=0.0, playing=True))


def _previewing(state: State, borrowing: Borrowing) -> State:
    work = (state.document, borrowing.source, borrowing.found, borrowing.corrections, borrowing.shown)
    return _showing(state, replace(borrowing, preview=state.playback.long("Borrowing", previewed, *work)))


def _with_ticked(
    document: Document, source: Source, found: Match, corrections: Corrections, ticked: frozenset[int]
) -> Document:
    clips = [clip for clip in source.document.moving_clips if clip.id in ticked]
    return with_borrowed(document, source.document, found.corrected(corrections), clips)


def _with_named(document: Document, source: Source, names: tuple[str, ...] | None, pairs: Corrections) -> Document:
    try:
        match = match_bodies(source.document.rig, document.rig).corrected(pairs)
        return with_borrowed(document, source.document, match, clips_named(source.document, names))
    except InputError as error:
        raise error.about(source.path) from None
