"""The test drive's part of the step: the stick steers, the hands rest, and the clips cannot change."""

import math
from dataclasses import replace

import numpy as np

from creature_teacher.controls.frame import Action, Frame, Head
from creature_teacher.drive.controllers import Intent
from creature_teacher.drive.repertoire import Repertoire, repertoire_of
from creature_teacher.drive.ride import Ride
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import unit
from creature_teacher.studio.state import State

NO_EDITS = "Stop the test drive to make changes."


def repertoire_in(state: State) -> Repertoire:
    """During a drive."""
    assert state.repertoire is not None
    return state.repertoire


def prepared(state: State, starting: bool = False) -> State:
    """With the clips that the drive needs, baked."""
    have, wanted = state.repertoire, (state.document, state.drive_setup.controller.live_springs)
    if (state.drive is None and not starting) or (have is not None and (have.document, have.live_springs) == wanted):
        return state
    return replace(state, repertoire=state.playback.long("Preparing the test drive", repertoire_of, *wanted))


def driven(state: State, ride: Ride, frame: Frame) -> State:
    repertoire = repertoire_in(state)
    if ride.steps == 0:  # The action that began it did not know this frame's time.
        ride = replace(Ride.starting(repertoire, frame.t_s), act=ride.act)
    ride = ride.at(frame.t_s, _intent(state, frame), state.drive_setup.controller, repertoire)
    return replace(state, drive=ride, last_frame=frame)


def edits(before: State, after: State) -> bool:
    """Whether an action made a change, or began one, in the middle of a drive. Only roles may change then."""
    changed = after.document is not before.document and after.document.roles == before.document.roles
    return after.drive is not None and (changed or after.retake != before.retake)


def carried_over(state: State) -> list[Action]:
    """What a newly opened creature is told first, to keep the controller and go on driving."""
    name = state.drive_setup.controller_name
    if state.drive is None and name == type(state.drive_setup).controller_name:
        return []
    return [{"do": "drive_controller", "name": name}, {"do": "drive", "on": state.drive is not None}]


def looking_yaw(head: Head | None) -> float:
    """The heading in the room that is away from the viewer. It holds when they look straight down."""
    if head is None:
        return math.pi
    right = quat.rotate(unit(np.array(head.rotation)), np.array([1.0, 0.0, 0.0]))
    return math.atan2(right[2], -right[0])


def _intent(state: State, frame: Frame) -> Intent:
    stick = frame.stick
    if stick is None:
        return Intent()
    heading_rad = looking_yaw(frame.head) - math.atan2(stick.x, stick.y) - state.placement.yaw
    return Intent(heading_rad, min(math.hypot(stick.x, stick.y), 1.0), stick.jump)
