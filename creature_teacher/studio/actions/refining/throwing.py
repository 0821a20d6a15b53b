"""A ball for a part to throw. An action acts on the clip's newest ball unless it names a layer."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from creature_teacher.maths.arrays import length
from creature_teacher.motion.clips.timing import beats_at
from creature_teacher.motion.layers.throw import GRAVITY_LIMITS, MOST_SCALE, Style, Throw
from creature_teacher.motion.refining.aiming import aimed_by_component, aimed_by_warp
from creature_teacher.motion.refining.flight import flight_of, gravity_for
from creature_teacher.motion.refining.plausibility import hint_for
from creature_teacher.studio.actions.fields import Moment, Part, Within
from creature_teacher.studio.actions.needs import layer_of_kind, playable
from creature_teacher.studio.actions.refining.splicing import chosen_parts
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import Refusal, State

Means = Literal["warp", "horizontal", "vertical"]
Scale = Annotated[float, Within(0, MOST_SCALE)]


def _throw(state: State, layer: int | None) -> Throw:
    return layer_of_kind(state, Throw, layer, "Give a part a ball first.")


def _told(state: State, layer_id: int) -> State:
    flight = flight_of(state.plan, _throw(state, layer_id))
    told = f"Released at {flight.release_s:.2f} s, it flies {flight.distance:.2f} m."
    return state.saying(f"{told} {hint_for(flight)}".strip())


def _ready_to_hold(state: State, part: int | None) -> None:
    clip = playable(state)
    if part is None and not state.selected:
        raise Refusal("Select the part that should hold the ball.")
    if not clip.has_cycle:
        raise Refusal("Teach the throwing movement first.")


@action("Hold a ball", "Throws", needs=_ready_to_hold)
def hold_ball(state: State, part: Part | None = None) -> State:
    """Gives a ball to a part, or to the far end of the selection. It is released where that tip is fastest."""
    tree, selected = state.rig.parts, chosen_parts(state)
    if part is None:
        part = selected[int(length(tree.tips[list(selected)] - tree.anchors[selected[0]]).argmax())]
    gravity = min(max(gravity_for(state.rig), GRAVITY_LIMITS[0]), GRAVITY_LIMITS[1])
    throw = Throw(id=state.document.next_id, name=f"Ball in {tree.names[part]}", holder=part, gravity=gravity)
    return _told(state.with_layer(throw), throw.id)


@action("Release", "Throws", needs=_throw)
def release_ball(state: State, time_s: Moment | None = None, layer: int | None = None) -> State:
    """Lets the ball go at a time in the clip; with none, where the part is fastest."""
    throw, clip = _throw(state, layer), state.clip
    beats = None if time_s is None else float(beats_at(clip, np.array([min(time_s, clip.duration_s)]))[0])
    return state.with_layer(replace(throw, release_beats=beats))


@action("Aim", "Throws", needs=_throw)
def aim_ball(
    state: State, distance: Annotated[float, Within(1e-6, 1e6)], by: Means = "warp", layer: int | None = None
) -> State:
    """Lands the ball this far from its release: by warping the throw, or by scaling one component of its velocity."""
    throw, plan = _throw(state, layer), state.plan
    if by == "warp":
        clip = aimed_by_warp(plan, throw, distance)
    else:
        aimed = aimed_by_component(plan, throw, distance, by)
        clip = None if aimed is None else state.clip.with_layer(aimed)
    if clip is None:
        raise Refusal("The ball cannot land there that way. Try another way, or another moment of release.")
    return _told(state.with_clip(clip), throw.id)


@action("Ball", "Throws", needs=_throw)
def tune_ball(
    state: State,
    horizontal: Scale | None = None,
    vertical: Scale | None = None,
    gravity: Annotated[float, Within(*GRAVITY_LIMITS)] | None = None,
    style: Style | None = None,
    layer: int | None = None,
) -> State:
    """Scales the components of the ball's velocity, sets its gravity, or says which kind of throw it is."""
    old = _throw(state, layer)
    new = replace(
        old,
        horizontal=old.horizontal if horizontal is None else horizontal,
        vertical=old.vertical if vertical is None else vertical,
        gravity=gravity or old.gravity,
        style=style or old.style,
    )
    return state.with_layer(new)
