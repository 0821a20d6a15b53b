"""Morph targets: choosing one to perform, and ready-made blinks and jaws."""

from dataclasses import replace

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import smoothstep
from creature_teacher.model.expressions import blink_names, jaw_names
from creature_teacher.motion.clips.names import free_name
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.clips.trimming import held
from creature_teacher.motion.layers.morph import Morph, curve_of_weights
from creature_teacher.studio import morphing
from creature_teacher.studio.actions.needs import playable, unless
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped, with_tools
from creature_teacher.studio.state import Refusal, State

_has_morphs = unless(lambda state: state.rig.model.expressions, "This model has no morph targets.")
# Seconds to close or open, to stay, and to go back. A lid falls about twice as fast as it rises.
_BLINK_S, _JAW_S = (0.07, 0.04, 0.16), (0.22, 0.12, 0.12)
_BETWEEN_BLINKS_S = 4.0
_SAMPLES = 33


@action("Perform a morph target", "Face", needs=_has_morphs)
def select_morph(state: State, name: str | None = None) -> State:
    """Lets gestures perform a morph target until a part is selected: raising the hand 20 cm takes it from 0 to 1."""
    if name is None:
        return with_tools(state, morphs=()).saying("")
    names = [expression.name for expression in state.rig.model.expressions]
    found = name if name in names else next((each for each in names if each.casefold() == name.casefold()), None)
    if found is None:
        raise InputError(f"the model has no morph target called {name!a}")
    return morphing.chosen(state, (found,))


@action("Touch the face", "Face", needs=_has_morphs)
def touch_face(state: State, on: bool | None = None) -> State:
    """Lets the next place that you select on the creature choose the morph target that moves it."""
    if not flipped(state.tools.touches_face, on):
        return with_tools(state, touches_face=False).saying("")
    return with_tools(state.selecting(frozenset()), touches_face=True).saying("Select the place that should move.")


def _eyelids(state: State) -> tuple[str, ...]:
    if not (names := blink_names(state.rig.model.expressions)):
        raise Refusal("No morph target is named as a blink. Choose the one that shuts the eyes, and perform it.")
    return names


def _mouth(state: State) -> tuple[str, ...]:
    if not (names := jaw_names(state.rig.model.expressions)):
        raise Refusal("No morph target is named as an open mouth. Choose the one that opens it, and perform it.")
    return names


@action("Blink", "Face", needs=(playable, _eyelids))
def blink(state: State) -> State:
    """Adds a blink at the playhead. An empty loop becomes four seconds long, with one blink in it."""
    return _with_ready_made(state, "Blink", _eyelids(state), _BLINK_S)


@action("Open the mouth", "Face", needs=(playable, _mouth))
def open_mouth(state: State) -> State:
    """Opens the mouth at the playhead, and shuts it again."""
    return _with_ready_made(state, "Mouth", _mouth(state), _JAW_S)


def _with_ready_made(state: State, name: str, targets: tuple[str, ...], stages_s: tuple[float, float, float]) -> State:
    clip, lasts_s = state.clip, sum(stages_s)
    times_s = np.linspace(0, lasts_s, _SAMPLES)
    weights = smoothstep(times_s / stages_s[0]) * smoothstep((lasts_s - times_s) / stages_s[2])
    if clip.has_cycle:
        clip, length_beats = held(clip), min(lasts_s / clip.beat_s, clip.span_beats)
        latest = np.inf if clip.loops else clip.first_beat + clip.span_beats - length_beats
        once = Once(min(state.beats, latest), length_beats)
    else:
        clip = replace(clip, cycle_s=_BETWEEN_BLINKS_S if clip.loops else lasts_s)
        once = Once(0.25 * clip.loops, lasts_s / clip.cycle_s)
    layer = Morph(
        id=state.document.next_id,
        name=free_name(name, [each.name for each in clip.layers]),
        grips=(),
        curve=curve_of_weights(weights),
        performed_s=once.length_beats * clip.cycle_s,
        once=once,
        targets=targets,
    )
    return state.with_clip(clip.with_layer(layer)).saying(f"Added {layer.name}. Drag its bar to time it.")
