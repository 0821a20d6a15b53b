"""When layers play, and where a one-shot begins and ends. Times are the clip's, and may lie outside it."""

from dataclasses import replace
from typing import Annotated

from creature_teacher.motion.clips.clip import LONGEST_CLIP_S, SHORTEST_CLIP_S, Clip
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.clips.timing import beat_at
from creature_teacher.motion.clips.trimming import content_beats, held, overrun_beats, trimmed
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.studio import advice, correcting
from creature_teacher.studio.actions.fields import Within
from creature_teacher.studio.actions.needs import moving
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped
from creature_teacher.studio.state import Refusal, State

Time = Annotated[float, Within(-LONGEST_CLIP_S, LONGEST_CLIP_S)]


def _bar(state: State, layer: int | None) -> Once:
    chosen = state.layer(layer)
    once = chosen.once_in(state.clip)
    if once is None:
        raise Refusal(f"{chosen.name} has no start and end of its own. A loop is moved by its phase.")
    return once


def _movement(state: State, layer: int | None) -> Once:
    once = _bar(state, layer)
    if once.peak:
        raise Refusal("A correction is only a pose. Stretch it to widen it.")
    return once


def _with_bar(state: State, layer_id: int | None, once: Once) -> State:
    old = state.layer(layer_id)
    if once == old.once_in(state.clip):
        return state
    return advice.about_overrun(state.with_clip(held(state.clip).with_layer(replace(old, once=once))), old.id)


def _ends(clip: Clip, once: Once, start_s: float | None, end_s: float | None) -> tuple[float, float]:
    """In beats. They stay a frame apart, or a frame from a correction's moment, and in a loop within one round."""
    frame = 1 / DEFAULT_FPS / clip.beat_s
    longest = clip.span_beats if clip.loops else LONGEST_CLIP_S / clip.beat_s
    start = once.start_beats if start_s is None else beat_at(clip, start_s)
    stop = once.stop_beats if end_s is None else beat_at(clip, end_s)
    if end_s is None:
        start = min(max(start, stop - longest), stop - frame)
    else:
        stop = max(min(stop, start + longest), start + frame)
    return (min(start, once.peak_beats - frame), max(stop, once.peak_beats + frame)) if once.peak else (start, stop)


@action("Move in time", "Timeline", needs=_bar)
def move_layer(state: State, start_s: Time, layer: int | None = None) -> State:
    """Makes a layer that plays once start at this time. The clip keeps its length."""
    clip, once = state.clip, _bar(state, layer)
    lead = once.peak_beats - once.start_beats  # A correction is placed by its moment.
    at = beat_at(clip, start_s) + lead
    at = at % clip.span_beats if clip.loops else max(at, min(clip.first_beat, 0.0))
    return _with_bar(state, layer, replace(once, start_beats=at - lead))


@action("Stretch", "Timeline", needs=_bar)
def stretch_layer(
    state: State, start_s: Time | None = None, end_s: Time | None = None, layer: int | None = None
) -> State:
    """Plays the same movement slower or faster, between two times. A correction eases in and out between them."""
    once = _bar(state, layer)
    wanted = once.stretched(*_ends(state.clip, once, start_s, end_s))
    allowed = correcting.between_footfalls(state, state.layer(layer), wanted) if once.peak else wanted
    after = _with_bar(state, layer, allowed)
    return after if allowed is wanted else after.saying("It stops at the footfall, so that the foot stays planted.")


@action("Trim", "Timeline", needs=_movement)
def trim_layer(state: State, start_s: Time | None = None, end_s: Time | None = None, layer: int | None = None) -> State:
    """Plays only what a layer does between two times, at the same pace. What is cut off can be brought back."""
    once = _movement(state, layer)
    return _with_bar(state, layer, once.trimmed(*_ends(state.clip, once, start_s, end_s)))


@action("Then go back", "Timeline", needs=_movement)
def go_back(state: State, on: bool | None = None, layer: int | None = None) -> State:
    """Lets a layer ease away after its end, instead of holding its last pose. In a looping clip it always does."""
    once = _movement(state, layer)
    return _with_bar(state, layer, replace(once, returns=flipped(once.returns, on)))


def _one_shot(state: State) -> Clip:
    clip = moving(state)
    if clip.loops:
        raise Refusal("A loop that was trimmed would not close. Set its length, or switch Loops off first.")
    return clip


@action("Trim the clip", "Timeline", needs=_one_shot)
def trim_clip(state: State, start_s: Time | None = None, end_s: Time | None = None) -> State:
    """Starts or ends a one-shot at another time, sooner or later. With neither, it fits all of its layers."""
    clip = state.clip
    first, last = clip.first_beat, clip.first_beat + clip.span_beats
    shortest = SHORTEST_CLIP_S / clip.beat_s
    if end_s is not None:
        first = first if start_s is None else beat_at(clip, start_s)
        last = max(beat_at(clip, end_s), first + shortest)
    elif start_s is not None:
        first = min(beat_at(clip, start_s), last - shortest)
    else:
        first, last = content_beats(held(clip))
        last = max(last, first + shortest)
    return state if (first, last) == clip.trim else state.with_clip(trimmed(clip, first, last))


def _overrun(state: State) -> float:
    if not (beats := overrun_beats(state.clip)):
        raise Refusal("No layer runs past the end of this clip.")
    return beats


@action("Lengthen the clip", "Timeline", needs=_overrun)
def lengthen_clip(state: State) -> State:
    """Lets a one-shot go on until its last layer has ended."""
    clip = state.clip
    return state.with_clip(trimmed(clip, clip.first_beat, clip.first_beat + clip.span_beats + _overrun(state)))
