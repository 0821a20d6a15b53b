"""Runs a controller in fixed steps, whatever the display's rate."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from creature_teacher.drive.acts import Act
from creature_teacher.drive.body import Mover
from creature_teacher.drive.controllers import STEP_S, Blend, Intent
from creature_teacher.drive.motions import yaw_of
from creature_teacher.drive.repertoire import Repertoire

_MOST_STEPS = 15  # for one frame; the rest of a longer one is skipped
_JUMP_KEPT_STEPS = 8  # a press waits this long for a landing, or for a transition to end
_SAME_TIME_S = 2e-5  # recordings round their times


@dataclass(frozen=True, eq=False)
class Ride:
    """The step under way. It was worked out when it began, so drawing it part done adds no delay."""

    start: Mover
    end: Mover
    began_s: float  # when the first step began, by the frames' clock
    now_s: float
    steps: int = 0  # how many have begun
    intent: Intent = field(default_factory=Intent)
    jump_steps: int = 0
    act: Act | None = None  # for the next step

    @staticmethod
    def starting(repertoire: Repertoire, t_s: float) -> "Ride":
        heading_rad = yaw_of(repertoire.anatomy.forward)
        body = Mover(heading_rad, heading_rad)
        return Ride(body, body, t_s, t_s)

    @cached_property
    def body(self) -> Mover:
        """As it is now."""
        share = (self.now_s - self.began_s) / STEP_S - (self.steps - 1)
        return self.start.towards(self.end, min(max(share, 0.0), 1.0))

    def at(self, t_s: float, intent: Intent, controller: Blend, repertoire: Repertoire) -> "Ride":
        """A wish holds from its own time until the next is given."""
        ride = replace(self, steps=max(self.steps, int((t_s - self.began_s) / STEP_S) - _MOST_STEPS))
        ride = ride._stepped_until(t_s - _SAME_TIME_S, controller, repertoire)
        jump_steps = _JUMP_KEPT_STEPS if intent.jump and not self.intent.jump else ride.jump_steps
        ride = replace(ride, intent=intent, jump_steps=jump_steps, now_s=t_s)
        return ride._stepped_until(t_s + _SAME_TIME_S, controller, repertoire)

    def _stepped_until(self, t_s: float, controller: Blend, repertoire: Repertoire) -> "Ride":
        ride = self
        for _ in range(_MOST_STEPS + 1):
            if ride.began_s + ride.steps * STEP_S >= t_s:
                break
            intent = replace(ride.intent, jump=ride.jump_steps > 0, act=ride.act)
            start = controller.decided(ride.end, intent, repertoire)
            jumped = start.track.behaviour == "jump" and start.track.age_frames == 0
            end, jump_steps = (
                controller.advanced(start, intent, repertoire),
                0 if jumped else max(ride.jump_steps - 1, 0),
            )
            ride = replace(ride, start=start, end=end, steps=ride.steps + 1, jump_steps=jump_steps, act=None)
        return ride
