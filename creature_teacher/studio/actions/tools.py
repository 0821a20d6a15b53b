"""How the hands work. A switch given no `on` flips."""

import math
from dataclasses import replace
from typing import Annotated, Any

from creature_teacher.controls.frame import Side, other_side
from creature_teacher.controls.placement import Placement
from creature_teacher.studio import advice, performing
from creature_teacher.studio.actions.fields import Point, Within
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import State
from creature_teacher.teaching.grabbing import limited_scale
from creature_teacher.teaching.tools import Axis

Angle = Annotated[float, Within(-1000, 1000)]


def flipped(now: bool, on: bool | None) -> bool:
    return not now if on is None else on


def with_tools(state: State, **changes: Any) -> State:
    return replace(state, tools=replace(state.tools, **changes))


@action("Cancel", "Teaching", "Escape")
def cancel(state: State) -> State:
    """Drops the gesture in progress; with none, calls off a retake; with neither, clears the selection."""
    if state.borrowing is not None:
        return replace(state, borrowing=None)
    if state.gesture is not None:
        return performing.dropped(state).saying("Cancelled.")
    if mode := state.skeleton_mode:
        return replace(state, skeleton_mode=mode.let_go() if mode.grip else None)
    if state.tools.both_hands:
        return with_tools(state, both_hands=False).saying("")
    if state.retake is not None:
        return replace(state, retake=None).saying("The layer stays as it was.")
    return with_tools(state.selecting(frozenset()), morphs=(), touches_face=False)


@action("Loop it anyway", "Teaching", "L")
def loop_anyway(state: State) -> State:
    """Turns the last gesture into a loop, though no repeat was found in it."""
    return advice.next_step(performing.looped_anyway(state), advice.is_in_flight(state))


@action("Play once", "Teaching", "O")
def once(state: State, on: bool | None = None) -> State:
    """Keeps gestures as performed, to play once at that moment of the clip: one ear flick in a long idle."""
    return with_tools(state, once=flipped(state.tools.once, on))


@action("Scale", "Teaching")
def scaling(state: State, on: bool | None = None) -> State:
    """Lets a pull along the handle bar grow the selection, and a push shrink it."""
    return with_tools(state, scaling=flipped(state.tools.scaling, on))


@action("Tilt body", "Teaching", "B")
def turn_body(state: State, on: bool | None = None) -> State:
    """Lets one hand tilt a selection that holds the main body, instead of carrying it."""
    return with_tools(state, turn_body=flipped(state.tools.turn_body, on))


@action("Precise", "Teaching", "P")
def precise(state: State, on: bool | None = None) -> State:
    """Quarters the hand's movement, for small things."""
    return with_tools(state, precise=flipped(state.tools.precise, on))


@action("Lock to an axis", "Teaching", {"X": {"axis": "sideways"}, "Y": {"axis": "up"}, "Z": {"axis": "forward"}})
def lock_axis(state: State, axis: Axis | None = None) -> State:
    """Keeps the hand's movement to one of the creature's axes. The same axis again, or none, frees it."""
    axis = None if axis == state.tools.axis else axis
    return with_tools(state, axis=axis).saying(f"Locked to the {axis} axis." if axis else "Free to move any way.")


@action("Dominant hand", "Room")
def dominant(state: State, side: Side | None = None) -> State:
    """Chooses the hand that moves; the other selects."""
    state = performing.dropped(state)
    return replace(state, dominant=side or other_side(state.dominant), selector=state.selector.busy_elsewhere(None))


@action("Spin in the room", "Room", {",": {"by": math.pi / 8}, ".": {"by": -math.pi / 8}})
def turn_creature(state: State, by: Angle) -> State:
    """Spins the creature where it stands, by an angle in radians. Its clips do not change."""
    return _placed(state, state.placement.yaw + by, state.placement.scale)


@action("Resize in the room", "Room", {"=": {"by": 1.25}, "-": {"by": 0.8}})
def resize_creature(state: State, by: Annotated[float, Within(0.01, 100)]) -> State:
    """Makes the creature larger or smaller to work on. Its clips do not change."""
    return _placed(state, state.placement.yaw, limited_scale(state.placement.scale * by, state.rig.size))


@action("Place", "Room")
def place(state: State, centre: Point, facing: Angle = 0.0) -> State:
    """Puts the creature's middle at a point in the room, at a size that arms can span, facing +Z turned by an angle."""
    return replace(state, placement=Placement.within_reach(state.rig, centre, facing))


def _placed(state: State, yaw: float, scale: float) -> State:
    middle = state.rig.middle
    return replace(state, placement=Placement.about(middle, state.placement.to_room(middle), yaw, scale))
