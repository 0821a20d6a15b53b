"""Presses that can be trusted: none begins or ends because a controller, or the runtime, had a fault."""

from creature_teacher.devices.headset.protocol import Controller, Ray
from creature_teacher.teaching.tracking import BRIDGED_LOSS_S

_PRESS_PULL, _RELEASE_PULL = 0.55, 0.3  # two, so that a wavering finger does not chatter
# A runtime can zero an input one frame before it reports the fault, or one frame after the fault has passed.
_READINGS_TO_RELEASE = 2


class Press:
    """A trigger, a grip or a button. One that is held from the start, or through a fault, waits to be let go."""

    def __init__(self) -> None:
        self.down = self.began = False
        self._spent = True
        self._slack_readings = 0

    def follow(self, pull: float) -> None:
        self._slack_readings = self._slack_readings + 1 if pull < _RELEASE_PULL else 0
        self.began = pull > _PRESS_PULL and not (self.down or self._spent)
        if self.began:
            self.down = True
        elif self._slack_readings >= _READINGS_TO_RELEASE:
            self.down = self._spent = False

    def bridge(self, pull: float) -> None:
        """While the hand is out of sight, a press may go on, but may neither begin nor end."""
        self.began = False
        if not self.down or pull < _RELEASE_PULL:
            self.spend()

    def spend(self) -> None:
        self.down = self.began = False
        self._spent, self._slack_readings = True, 0


class TrackedHand:
    def __init__(self) -> None:
        self.trigger, self.grip = Press(), Press()
        self.ray: Ray | None = None  # from the cursor; None while the studio must treat the hand as lost
        self.stick = (0.0, 0.0)
        self._seen_s = 0.0
        self._broke_off = False

    def follow(self, controller: Controller | None, t_s: float, offset_m: float, teaching: bool) -> None:
        """`teaching` says that this hand holds a gesture."""
        self._broke_off &= teaching
        if controller is None or controller.tip is None:
            self._follow_unseen(controller, t_s)
            return
        self._seen_s, self.stick = t_s, controller.stick
        if self._broke_off:
            # Shown with its trigger up, it would commit the gesture. It stays lost until the studio has dropped that.
            return
        self.trigger.follow(controller.trigger)
        self.grip.follow(controller.grip)
        self.ray = Ray(controller.tip.at(offset_m), controller.tip.aim)

    def _follow_unseen(self, controller: Controller | None, t_s: float) -> None:
        was_pinching = self.trigger.down
        if controller is not None and t_s - self._seen_s <= BRIDGED_LOSS_S:
            self.trigger.bridge(controller.trigger)
            self.grip.bridge(controller.grip)
        else:
            self.trigger.spend()
            self.grip.spend()
        self._broke_off |= was_pinching and not self.trigger.down
        self.ray, self.stick = None, controller.stick if controller else (0.0, 0.0)
