"""Checks that many actions make. Each refuses, or gives what it looked for, so an action's body can call it too."""

from collections.abc import Callable

from creature_teacher.motion.clips.clip import STANCE_ID, Clip, Kind, Layer
from creature_teacher.studio.state import Refusal, State


def playable(state: State, clip: int | None = None) -> Clip:
    """The named or the current clip, for an action that the stance cannot take."""
    chosen = state.clip if clip is None else state.document.clip_by_id(clip)
    if chosen.id == STANCE_ID:
        raise Refusal("The stance is only a pose. Switch to a clip first.")
    return chosen


def moving(state: State) -> Clip:
    """The current clip, for an action on its time."""
    clip = playable(state)
    if not clip.has_cycle:
        raise Refusal("Nothing moves in this clip yet.")
    return clip


def selection(state: State, parts: tuple[int, ...] | None = None) -> frozenset[int]:
    """The named parts, or else the selected ones."""
    chosen = state.selected if parts is None else frozenset(parts)
    if not chosen:
        raise Refusal("Select the parts first.")
    return chosen


def any_layer(state: State, layer: int | None = None) -> Layer:
    return state.layer(layer)


def layer_of_kind(state: State, kind: type[Kind], layer_id: int | None, otherwise: str) -> Kind:
    """The named layer, or else the newest of this kind."""
    wanted = None if layer_id is None else state.layer(layer_id)
    for layer in reversed(state.clip.layers_of(kind)):
        if wanted in (None, layer):
            return layer
    raise Refusal(otherwise)


def unless(holds: Callable[[State], object], reason: str) -> Callable[[State], None]:
    """A check that refuses unless something holds."""

    def check(state: State) -> None:
        if not holds(state):
            raise Refusal(reason)

    return check
