"""The ground, and gaits."""

import math
from dataclasses import replace
from typing import Annotated

from creature_teacher.motion.clips.clip import Expansion
from creature_teacher.motion.gaits.gait import MOST_GAIN, ON_GROUND_LIMITS, Gait
from creature_teacher.motion.gaits.patterns import Pattern
from creature_teacher.motion.gaits.steps import stepping_legs
from creature_teacher.motion.ik.legs import Legs, legs_of
from creature_teacher.studio.actions.fields import Part, Share, Within
from creature_teacher.studio.actions.limbs import given
from creature_teacher.studio.actions.needs import layer_of_kind, playable
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped
from creature_teacher.studio.state import Refusal, State

Gain = Annotated[float, Within(0, MOST_GAIN)]
_NO_GAIT = "This clip has no gait yet. Teach one leg a step, then choose a gait."


def _legs(state: State) -> Legs:
    legs = legs_of(state.rig)
    if legs is None:
        raise Refusal("No legs were found. If it has some, select each from hip to foot and mark it under Anatomy.")
    return legs


@action("On the ground", "Walking", "Shift+G")
def ground(state: State, on: bool | None = None) -> State:
    """Keeps the feet where they stand while the body moves. A leg that is taught goes its own way."""
    grounded = flipped(state.clip.grounded, on)
    if grounded == state.clip.grounded:
        return state
    if grounded:
        _legs(state)
    stays = "The feet stay on the ground." if state.clip.loops else "The feet stay on the ground, except in a leap."
    status = stays if grounded else "The feet move with the body."
    return state.with_clip(replace(state.clip, grounded=grounded)).saying(status)


def _gait(state: State, layer: int | None) -> Gait:
    return playable(state).newest(Gait) or _first_gait(state, _legs(state), layer)


@action("Gait", "Walking", "G", needs=_gait, finds_layer=True)
def gait(state: State, pattern: Pattern = "walk", layer: int | None = None) -> State:
    """Spreads the step taught to one leg over all legs, and puts the clip on the ground. Ask again to change it."""
    clip, legs = playable(state), _legs(state)
    new = _gait(state, layer)
    tunings = tuple(replace(tuning, landing=None, on_ground=None) for tuning in new.tunings)
    name = pattern.capitalize() if new.name == new.pattern.capitalize() else new.name
    new = replace(new, name=name, pattern=pattern, tunings=tunings, muted=False)
    clip = replace(clip.with_layer(new), grounded=True)
    if not new.taught_steps(legs, Expansion(state.rig, clip, state.document.stance)):
        raise Refusal("That step hardly moves the foot. Retake it larger, from the hip down.")
    which = "both legs" if len(legs.soles) == 2 else "every leg"
    return state.with_clip(clip).saying(f"{name}: the step goes to {which}.")


def _first_gait(state: State, legs: Legs, layer_id: int | None) -> Gait:
    candidates = state.clip.playing_layers() if layer_id is None else [state.layer(layer_id)]
    steps = [each for each in candidates if stepping_legs(legs, each)]
    if steps:
        return Gait(id=state.document.next_id, name="Walk", source=steps[-1].id)
    if not state.clip.loops:
        raise Refusal("A gait needs a clip that loops.")
    raise Refusal("Teach a step first: select one leg, switch Reach on, and move its foot round twice.")


@action("Shape the gait", "Walking")
def tune_gait(
    state: State,
    stride: Gain | None = None,
    lift: Gain | None = None,
    foot_roll: Gain | None = None,
    bob: Gain | None = None,
    pitch: Gain | None = None,
    sway: Gain | None = None,
    flex: Gain | None = None,
    arms: Gain | None = None,
    heading: Annotated[float, Within(-math.pi, math.pi)] | None = None,
) -> State:
    """Scales what the gait does; 1 is as it came. The heading turns its travel to the left, in radians."""
    feet = given(stride=stride, lift=lift, foot_roll=foot_roll, heading_rad=heading)
    body = given(bob=bob, pitch=pitch, sway=sway, flex=flex, arms=arms)
    return state.with_layer(replace(layer_of_kind(state, Gait, None, _NO_GAIT), **feet, **body))


@action("Shape one leg's step", "Walking")
def tune_leg(
    state: State,
    leg: Part,
    phase: Share | None = None,
    on_ground: Annotated[float, Within(*ON_GROUND_LIMITS)] | None = None,
    stride: Gain | None = None,
    lift: Gain | None = None,
) -> State:
    """Sets when a leg lands and how long it stays down, as shares of the cycle, and scales its stride and lift.
    Name the leg by any of its parts."""
    old, legs = layer_of_kind(state, Gait, None, _NO_GAIT), _legs(state)
    if leg not in legs.index_of:
        raise Refusal(f"{state.rig.parts.names[leg]} is not in a leg.")
    foot = int(legs.last_parts[legs.index_of[leg]])
    tuned = replace(old.tuning(foot), **given(landing=phase, on_ground=on_ground, stride=stride, lift=lift))
    return state.with_layer(replace(old, tunings=(*(each for each in old.tunings if each.foot != foot), tuned)))


@action("Reset the gait", "Walking")
def reset_gait(state: State) -> State:
    """Takes back every adjustment of the gait and its legs."""
    old = layer_of_kind(state, Gait, None, _NO_GAIT)
    return state.with_layer(Gait(id=old.id, name=old.name, source=old.source, pattern=old.pattern))
