"""The ground, and gaits."""

import math
from dataclasses import replace
from typing import Annotated

from creature_teacher.motion.clips.clip import Expansion, Layer
from creature_teacher.motion.gaits.gait import MOST_GAIN, MOST_TURN_RAD, Gait
from creature_teacher.motion.gaits.pace import easy_turn_rad, new_gait, with_default_gait, with_pattern
from creature_teacher.motion.gaits.patterns import Pattern
from creature_teacher.motion.gaits.settings import ON_GROUND_LIMITS
from creature_teacher.motion.gaits.steps import stepping_legs
from creature_teacher.motion.ik.legs import Legs, legs_of
from creature_teacher.studio.actions.body.stance import on_natural_stance
from creature_teacher.studio.actions.editing import select_limb
from creature_teacher.studio.actions.fields import Part, Share, Within
from creature_teacher.studio.actions.layers import retake
from creature_teacher.studio.actions.limbs import given
from creature_teacher.studio.actions.needs import layer_of_kind, playable
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped, with_tools
from creature_teacher.studio.state import Refusal, State

Gain = Annotated[float, Within(0, MOST_GAIN)]
_NO_GAIT = "This clip has no gait yet. Choose one first."


def _legs(state: State) -> Legs:
    legs = legs_of(state.rig)
    if legs is None:
        raise Refusal("No legs were found. If it has some, select each from hip to foot and mark it under Anatomy.")
    return legs


@action("On the ground", "Walking", "Shift+G")
def ground(state: State, on: bool | None = None) -> State:
    """Keeps the feet where they stand while the body moves, and all of the skin above the floor. A leg that is taught
    goes its own way, and the feet let go if the body rolls over."""
    grounded = flipped(state.clip.grounded, on)
    if grounded == state.clip.grounded:
        return state
    stays = "The feet stay on the ground." if state.clip.loops else "The feet stay on the ground, except in a leap."
    status = stays if grounded else "The feet move with the body."
    if not state.anatomy.legs:
        status = "The body stays above the floor." if grounded else "The body may pass through the floor."
    return state.with_clip(replace(state.clip, grounded=grounded, floor_holds=True)).saying(status)


def _step(state: State, layer: int | None) -> Layer | None:
    """The step that a first gait would take: the named layer, or else the newest one. None for the default step."""
    clip, legs = playable(state), _legs(state)
    candidates = clip.playing_layers() if layer is None else [state.layer(layer)]
    steps = [each for each in candidates if stepping_legs(legs, each)]
    if not steps and clip.newest(Gait) is None:
        if not clip.loops:
            raise Refusal("A gait needs a clip that loops.")
        if layer is not None:
            raise Refusal(f"{candidates[0].name} is not a step: a step is a loop on one leg.")
    return steps[-1] if steps else None


@action("Gait", "Walking", "G", needs=_step, finds_layer=True)
def gait(state: State, pattern: Pattern = "walk", layer: int | None = None) -> State:
    """Walks or runs on all legs, with the step taught to one of them or else a default one, and puts the clip on the
    ground. Ask again to change the pattern, and with it the pace."""
    state = on_natural_stance(state)
    clip, legs, step = state.clip, _legs(state), _step(state, layer)
    if old := clip.newest(Gait):
        clip = with_pattern(state.rig, clip, replace(old, muted=False), pattern)
    elif step is None:
        clip = with_default_gait(state.rig, clip, state.document.next_id, pattern)
    else:
        clip = clip.with_layer(new_gait(state.document.next_id, pattern, source=step.id))
    new = clip.layers_of(Gait)[-1]
    taught = new.taught_steps(legs, Expansion(state.rig, clip))
    if new.source is not None and not taught:
        raise Refusal("That step hardly moves the foot. Retake it larger, from the hip down.")
    which = "both legs" if len(legs.soles) == 2 else "every leg"
    status = f"the step goes to {which}." if taught else "for a step of your own, select a leg and draw it with Reach."
    return state.with_clip(replace(clip, grounded=True, floor_holds=True)).saying(f"{new.name}: {status}")


def _gait(state: State) -> Gait:
    return layer_of_kind(state, Gait, None, _NO_GAIT)


def _gait_in(state: State, layer: int | None) -> Gait:
    return layer_of_kind(state, Gait, layer, _NO_GAIT)


@action("Draw a step", "Walking", needs=_gait_in, finds_layer=True)
def draw_step(state: State, layer: int | None = None) -> State:
    """Selects a leg and chooses Reach, so that the next loop you draw becomes the step of every leg. A step that was
    drawn before is retaken."""
    legs = _legs(state)
    state = replace(state, playhead=replace(state.playhead, playing=True))  # Paused, the gesture would be a correction.
    if drawn := _gait_in(state, layer).step_layers(legs, state.clip):
        return retake(state, drawn[min(drawn)][-1].id)
    leg = min(state.anatomy.legs, key=lambda each: (each.side != "left", each.row))
    ready = with_tools(select_limb(state, leg.parts[0]), kind="reach", once=False, mirror_phase=None)
    return ready.saying("Draw the foot's path twice: back along the floor, and forward through the air.")


@action("Shape the gait", "Walking", needs=_gait)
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
    nod: Gain | None = None,
    tail: Gain | None = None,
) -> State:
    """Scales what the gait does; 1 is as it came. The heading turns its travel to the left, in radians."""
    feet = given(stride=stride, lift=lift, foot_roll=foot_roll, heading_rad=heading)
    body = given(bob=bob, pitch=pitch, sway=sway, flex=flex, arms=arms)
    old, ends = _gait(state), given(nod=nod, tail=tail)
    return state.with_layer(replace(old, version=2 if ends else old.version, **feet, **body, **ends))


@action("Turn", "Walking", needs=_gait)
def turn_gait(
    state: State,
    angle: Annotated[float, Within(-MOST_TURN_RAD, MOST_TURN_RAD)] | None = None,
    on_spot: bool | None = None,
) -> State:
    """Makes the gait turn left by an angle, in radians, in each cycle: along a curve, or on the spot. Below 0 it
    turns right. Root motion carries the heading."""
    old = _gait(state)
    if angle is None and on_spot and not old.turn_rad:
        angle = easy_turn_rad(state.rig)
    return state.with_layer(replace(old, version=2, **given(turn_rad=angle, on_spot=on_spot)))


@action("Shape one leg's step", "Walking", needs=_gait)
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
    old, legs = _gait(state), _legs(state)
    if leg not in legs.index_of:
        raise Refusal(f"{state.rig.parts.names[leg]} is not in a leg.")
    foot = int(legs.last_parts[legs.index_of[leg]])
    tuned = replace(old.tuning(foot), **given(landing=phase, on_ground=on_ground, stride=stride, lift=lift))
    return state.with_layer(replace(old, tunings=(*(each for each in old.tunings if each.foot != foot), tuned)))


@action("Reset the gait", "Walking", needs=_gait)
def reset_gait(state: State) -> State:
    """Takes back every adjustment of the gait and its legs."""
    old = _gait(state)
    return state.with_layer(
        new_gait(old.id, old.pattern, name=old.name, source=old.source, step_pattern=old.step_pattern)
    )
