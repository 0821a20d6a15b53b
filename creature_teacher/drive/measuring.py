"""Times the running controllers under simulated input, as section 4.8 of Normoyle and Jörg does."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass

from creature_teacher.drive.body import Mover
from creature_teacher.drive.controllers import CONTROLLERS, STEP_S, Blend, ControllerName, Intent, shortest_turn
from creature_teacher.drive.repertoire import Behaviour, Repertoire
from creature_teacher.drive.ride import Ride

CHANGES = ("stand_to_jump", "stand_to_jog", "jog_to_jump", "jog_to_stand", "turn_90")
PAPER_S: dict[ControllerName, tuple[float, ...]] = {  # their table 3, in that order
    "switch": (0.03, 0.03, 0.02, 0.03, 0.03),
    "blend": (0.37, 0.36, 0.33, 0.36, 0.31),
    "movetree": (0.10, 1.30, 0.23, 0.24, 1.41),
}
_FRAME_S = 0.005  # as in their application
_TRIALS = 7  # each gives its input at another moment of a step
_SETTLING_S, _PATIENCE_S = 2.0, 10.0
_NEAR_ENOUGH_RAD = math.radians(10)


@dataclass(frozen=True)
class _Change:
    before: Intent
    after: Intent
    is_done: Callable[[Mover], bool]


def response_times_s(repertoire: Repertoire) -> dict[ControllerName, dict[str, float]]:
    """The mean time from an input until the new behaviour has all the weight, or the heading is within 10 degrees."""
    changes = dict(zip(CHANGES, _changes(Ride.starting(repertoire, 0.0).body.heading_rad), strict=True))
    return {
        name: {label: _mean_time_s(CONTROLLERS[name], repertoire, change) for label, change in changes.items()}
        for name in PAPER_S
    }


def _changes(ahead_rad: float) -> list[_Change]:
    def doing(behaviour: Behaviour) -> Callable[[Mover], bool]:
        return lambda body: body.share_of(behaviour) > 1 - 1e-9

    stand, jog, left = Intent(), Intent(ahead_rad, 1.0), Intent(ahead_rad + math.pi / 2, 1.0)
    return [
        _Change(stand, Intent(jump=True), doing("jump")),
        _Change(stand, jog, doing("move")),
        _Change(jog, Intent(ahead_rad, 1.0, jump=True), doing("jump")),
        _Change(jog, stand, doing("stand")),
        _Change(jog, left, lambda body: abs(shortest_turn(body.heading_rad, left.heading_rad)) <= _NEAR_ENOUGH_RAD),
    ]


def _mean_time_s(controller: Blend, repertoire: Repertoire, change: _Change) -> float:
    ride = Ride.starting(repertoire, 0.0)
    for step in range(round(_SETTLING_S / STEP_S) + 1):
        ride = ride.at(step * STEP_S, change.before, controller, repertoire)
    moments_s = (ride.now_s + STEP_S * (trial + 0.5) / _TRIALS for trial in range(_TRIALS))
    return statistics.fmean(_time_s(ride, input_s, controller, repertoire, change) for input_s in moments_s)


def _time_s(ride: Ride, input_s: float, controller: Blend, repertoire: Repertoire, change: _Change) -> float:
    for frame in range(round(_PATIENCE_S / _FRAME_S)):
        ride = ride.at(input_s + frame * _FRAME_S, change.after, controller, repertoire)
        if change.is_done(ride.body):
            return frame * _FRAME_S
    raise RuntimeError("a controller never finished a change")
