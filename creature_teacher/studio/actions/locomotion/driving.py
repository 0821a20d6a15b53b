"""The test drive."""

from dataclasses import replace

from creature_teacher.document.document import Role
from creature_teacher.drive.acts import Act
from creature_teacher.drive.controllers import ControllerName
from creature_teacher.drive.ride import Ride
from creature_teacher.drive.roles import LONGEST_S
from creature_teacher.studio import performing
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped
from creature_teacher.studio.driving import prepared, repertoire_in
from creature_teacher.studio.state import Refusal, State


@action("Test drive", "Test drive", "F5")
def drive(state: State, on: bool | None = None) -> State:
    """Steers the creature like a game character, or goes back to teaching. Driving never changes a clip."""
    wanted = flipped(state.drive is not None, on)
    if wanted == (state.drive is not None):
        return state
    if not wanted:
        return replace(state, drive=None, pinch_is_spent=True).saying("Back to teaching.")
    state = prepared(replace(performing.dropped(state), selector=state.selector.busy_elsewhere(None)), starting=True)
    return _announced(replace(state, drive=Ride.starting(repertoire_in(state), 0.0)))


@action("Controller", "Test drive")
def drive_controller(state: State, name: ControllerName) -> State:
    """Chooses how the creature answers the stick. It can be changed while driving."""
    return replace(state, drive_setup=replace(state.drive_setup, controller_name=name))


def _can(state: State, act: Act) -> None:
    if state.drive is None:
        raise Refusal("Start the test drive first.")
    if act not in repertoire_in(state).buttons:
        raise Refusal(f"No clip has the role {act.capitalize()}. Bring to life makes one, if the body suits it.")


@action("Act", "Test drive", needs=_can)
def drive_act(state: State, act: Act) -> State:
    """In the test drive, plays the attack, the hit or the death, or takes off and lands."""
    assert state.drive is not None
    return replace(state, drive=replace(state.drive, act=act))


@action("Role", "Test drive")
def drive_role(state: State, role: Role, clip: int | None = None) -> State:
    """Gives a clip a role in the test drive. Clip 0 leaves the role empty, and no clip has it found again."""
    if clip is not None and state.document.clip_by_id(clip).duration_s > LONGEST_S:
        raise Refusal(f"A clip for the test drive must last at most {LONGEST_S:g} seconds.")
    others = tuple(choice for choice in state.document.roles if choice[0] != role)
    chosen = others if clip is None else (*others, (role, clip))
    if dict(chosen) == dict(state.document.roles):
        return state
    state = state.with_document(replace(state.document, roles=chosen))
    return state if state.drive is None else _announced(prepared(state))


def _announced(state: State) -> State:
    cast = repertoire_in(state).cast
    move = cast.get("move") or cast.get("walk")
    if move is None:
        return state.saying("No clip moves it, so it glides. Teach it a gait.")
    return state.saying(f"Driving with {move.name.rpartition('|')[2]}.")
