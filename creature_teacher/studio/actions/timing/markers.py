"""Moments that the game is told of. A marker is named by its number in the clip, counted from 0 as they were added."""

from dataclasses import replace

from creature_teacher.motion.clips.clip import Clip, Marker
from creature_teacher.motion.clips.timing import beat_at
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.studio.actions.fields import Moment
from creature_teacher.studio.actions.needs import playable
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import Refusal, State


def _marker(state: State, marker: int) -> Marker:
    if not 0 <= marker < len(state.clip.markers):
        raise Refusal(f"This clip has no marker {marker}.")
    return state.clip.markers[marker]


def _name(text: str) -> str:
    if not text.strip():
        raise Refusal("A marker needs a name.")
    return text.strip()


def _beats(clip: Clip, at_s: float) -> float:
    if at_s > clip.duration_s + 0.5 / DEFAULT_FPS:  # An export's length is rounded to frames.
        raise Refusal(f"A marker must lie within the clip, which lasts {clip.duration_s:.2f} s.")
    return beat_at(clip, min(at_s, clip.duration_s))


def _in_place_of(state: State, index: int, *new: Marker) -> State:
    old = state.clip.markers
    return state.with_clip(replace(state.clip, markers=(*old[:index], *new, *old[index + 1 :])))


@action("Add a marker", "Markers", needs=playable)
def add_marker(state: State, name: str, at_s: Moment | None = None) -> State:
    """Marks a moment for your game, such as where damage lands: at a time in the clip, or else at the playhead."""
    at_s = state.playhead.time_s if at_s is None else at_s
    marker = Marker(_name(name), _beats(state.clip, at_s))
    return _in_place_of(state, len(state.clip.markers), marker).saying(f"Marked {marker.name} at {at_s:.2f} s.")


@action("Move marker", "Markers", needs=_marker)
def move_marker(state: State, marker: int, at_s: Moment) -> State:
    """Moves a marker, counted from 0, to another time."""
    return _in_place_of(state, marker, replace(_marker(state, marker), beats=_beats(state.clip, at_s)))


@action("Rename marker", "Markers", needs=_marker)
def rename_marker(state: State, marker: int, name: str) -> State:
    """Names a marker, counted from 0."""
    return _in_place_of(state, marker, replace(_marker(state, marker), name=_name(name)))


@action("Delete marker", "Markers", needs=_marker)
def delete_marker(state: State, marker: int) -> State:
    """Deletes a marker, counted from 0."""
    return _in_place_of(state, marker).saying(f"Deleted the marker {_marker(state, marker).name}.")
