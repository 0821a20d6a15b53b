"""Borrowing motion from another file, and making a loop of a long take."""

from dataclasses import replace

from creature_teacher.errors import InputError
from creature_teacher.studio.actions.fields import FilePath, Moment, Part
from creature_teacher.studio.actions.needs import playable, unless
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.borrowing import Borrowing, with_correction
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
def borrow_from(state: State, path: FilePath) -> State:
    """Shows a file's clips on this creature, beside the body that they were made for. Nothing is kept yet."""
    from creature_teacher.studio.borrowing_work import begun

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


def _can_borrow(state: State, path: FilePath | None = None) -> None:
    if path is None and not _borrowing(state).ticked:
        raise Refusal("Tick the clips to keep.")


@action("Borrow", "Borrow", needs=(_not_driving, _can_borrow))
def borrow(
    state: State,
    path: FilePath | None = None,
    clips: tuple[str, ...] | None = None,
    pairs: tuple[tuple[Part, int | None], ...] = (),
) -> State:
    """Adds the ticked clips to this creature. With a path it takes that file's at once: all, or those named."""
    from creature_teacher.studio.borrowing_work import with_named, with_ticked

    document = state.document
    if path is None:
        chosen = _borrowing(state)
        work = (chosen.source, chosen.found, chosen.corrections, chosen.ticked)
        after = state.playback.long("Borrowing", with_ticked, document, *work)
    else:
        source = state.playback.long("Reading the source", state.open_source, path)
        after = state.playback.long("Borrowing", with_named, document, source, clips, pairs)
    count, clip = len(after.clips) - len(document.clips), after.clip
    words = f"Borrowed {count} clips." if count > 1 else f"Borrowed {clip.name}."
    offers_loop = count == 1 and not clip.loops and clip.duration_s > _LONG_TAKE_S
    return _showing(state.with_document(after), None).saying(words, "make_loop" if offers_loop else None)


def _has_base(state: State) -> None:
    clip = playable(state)
    if clip.base is None:
        raise Refusal("This makes a loop of a borrowed clip, or of one of the file's own.")


@action("Make a loop of it", "Borrow", needs=_has_base)
def make_loop(state: State, around_s: Moment | None = None) -> State:
    """Adds a loop of the take's best cycle, closed, going straight and facing forward. It can be kept to one moment."""
    from creature_teacher.document.borrowing import with_loop_of

    found = state.playback.long("Finding the best cycle", with_loop_of, state.document, state.clip, around_s)
    if found is None:
        raise Refusal("There is no cycle there: it is too short, or nothing moves.")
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
    from creature_teacher.studio.borrowing_work import previewed

    work = (state.document, borrowing.source, borrowing.found, borrowing.corrections, borrowing.shown)
    return _showing(state, replace(borrowing, preview=state.playback.long("Borrowing", previewed, *work)))
