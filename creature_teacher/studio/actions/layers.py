"""Edits of a layer. Each acts on the newest layer of the current clip unless it names another."""

from dataclasses import replace
from typing import Annotated

from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.clips.ratios import MOST_REPEATS, SLOWER_CYCLES, fits
from creature_teacher.motion.layers.performed import Performed
from creature_teacher.studio import morphing
from creature_teacher.studio.actions.editing import select
from creature_teacher.studio.actions.fields import Share, Within
from creature_teacher.studio.actions.needs import any_layer, layer_of_kind
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped, with_tools
from creature_teacher.studio.state import Refusal, State

MOST_STRENGTH = 3.0


def _performed(state: State, layer: int | None) -> Performed:
    chosen = state.layer(layer)
    return layer_of_kind(state, Performed, chosen.id, f"{chosen.name} holds no performance of its own.")


def _with_tempo(state: State, layer: int | None) -> Performed:
    leader = _performed(state, layer)
    if not leader.keeps_time:
        raise Refusal("A pose has no tempo.")
    return leader


def _loop(state: State, layer: int | None) -> Layer:
    chosen = state.layer(layer)
    if not chosen.is_loop:
        raise Refusal(f"{chosen.name} is not a loop of its own.")
    return chosen


def _to_retake(state: State, layer: int | None) -> Layer:
    origin = origin_of(state.clip, state.layer(layer))
    if not origin.can_retake:
        raise Refusal(f"{origin.name} holds no performance of its own.")
    return origin


def origin_of(clip: Clip, layer: Layer) -> Layer:
    """What a mirror or a gait is derived from; any other layer itself."""
    return origin_of(clip, clip.layer(layer.sources[0])) if layer.sources else layer


@action("Mute", "Layers", needs=any_layer)
def mute(state: State, on: bool | None = None, layer: int | None = None) -> State:
    """Silences a layer, or brings it back."""
    old = state.layer(layer)
    return state.with_layer(replace(old, muted=flipped(old.muted, on)))


@action("Solo", "Layers", needs=any_layer)
def solo(state: State, on: bool | None = None, layer: int | None = None) -> State:
    """Plays only the soloed layers."""
    old = state.layer(layer)
    return state.with_layer(replace(old, solo=flipped(old.solo, on)))


@action("Strength", "Layers", needs=any_layer)
def strength(state: State, value: Annotated[float, Within(0, MOST_STRENGTH)], layer: int | None = None) -> State:
    """Makes a layer's movement smaller or larger."""
    return state.with_layer(replace(state.layer(layer), strength=value))


@action("Phase", "Layers", needs=any_layer)
def phase(state: State, value: Share, layer: int | None = None) -> State:
    """Delays a loop by a share of its period. A gesture played once starts at this share of the clip."""
    old = state.layer(layer)
    if old.once:
        span_beats = state.clip.span_beats if state.clip.loops or state.clip.trim else state.clip.set_beats or 1
        start_beats = state.clip.first_beat + value * span_beats
        return state.with_layer(replace(old, once=replace(old.once, start_beats=start_beats)))
    return state.with_layer(replace(old, phase=value))


@action("Ratio", "Layers", needs=_loop)
def ratio(
    state: State,
    repeats: Annotated[int, Within(1, MOST_REPEATS)] = 1,
    cycles: Annotated[int, Within(1, max(SLOWER_CYCLES))] = 1,
    layer: int | None = None,
) -> State:
    """Plays a loop a whole number of times a cycle, or once in 2, 3 or 4 cycles."""
    old = _loop(state, layer)
    if repeats > 1 and cycles > 1:
        raise Refusal("A loop plays a whole number of times a cycle, or once in a few cycles.")
    if not fits(state.clip.with_layer(replace(old, cycles=1)), cycles):
        raise Refusal("That would make the clip too long.")
    return state.with_layer(replace(old, repeats=repeats, cycles=cycles))


@action("Use its tempo", "Layers", needs=_with_tempo)
def use_tempo(state: State, layer: int | None = None) -> State:
    """Speeds the clip up or slows it down until this layer plays exactly as it was performed."""
    leader = _with_tempo(state, layer)
    beats = leader.once.whole.length_beats if leader.once else leader.period_beats
    return state.with_clip(replace(state.clip, cycle_s=leader.performed_s / beats, speed=1.0))


@action("Smoothing", "Layers", needs=_performed)
def smoothing(state: State, value: Share, layer: int | None = None) -> State:
    """Evens out a shaky performance. The performance itself is kept."""
    return state.with_layer(replace(_performed(state, layer), smoothing=value))


@action("Rename layer", "Layers", needs=any_layer)
def rename_layer(state: State, name: str, layer: int | None = None) -> State:
    """Names a layer."""
    old = state.layer(layer)
    return state.with_layer(replace(old, name=name.strip() or old.name))


@action("Select its parts", "Layers", needs=any_layer)
def select_layer_parts(state: State, layer: int | None = None) -> State:
    """Selects the parts that a layer was taught on."""
    chosen = state.layer(layer)
    if chosen.expressions:
        return morphing.chosen(state, chosen.expressions)
    sources = [state.clip.layer(source) for source in chosen.sources]
    return select(state, chosen.parts or tuple(part for source in sources for part in source.parts))


@action("Retake", "Layers", "Ctrl+R", needs=_to_retake)
def retake(state: State, layer: int | None = None) -> State:
    """Lets the next gesture replace a layer's performance. Its mirror and gait follow the new one."""
    old = _to_retake(state, layer)
    waiting = replace(with_tools(state.selecting(frozenset(old.parts)), morphs=old.expressions), retake=old.id)
    return waiting.saying(f"Perform {old.name}. Your next gesture takes its place.")


@action("Delete layer", "Layers", "Delete", needs=any_layer)
def delete_layer(state: State, layer: int | None = None) -> State:
    """Deletes a layer and what is derived from it."""
    old = state.layer(layer)
    return state.with_clip(state.clip.without_layer(old.id)).saying(f"Deleted {old.name}.")
