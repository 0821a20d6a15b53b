"""Presses that can be trusted: none begins or ends because a controller, or the runtime, had a fault."""

_PRESS_PULL, _RELEASE_PULL = 0.55, 0.3  # two, so that a wavering finger does not chatter
# A runtime can zero an input one frame before it reports the fault, or one frame after the fault has passed.
READINGS_TO_RELEASE = 2


class Press:
    """A trigger, a button or a pinch. One that is held from the start, or through a fault, waits to be let go."""

    def __init__(self) -> None:
        self.down = self.began = False
        self._spent = True
        self._slack_readings = 0

    def follow(self, pull: float) -> None:
        self._slack_readings = self._slack_readings + 1 if pull < _RELEASE_PULL else 0
        self.began = pull > _PRESS_PULL and not (self.down or self._spent)
        if self.began:
            self.down = True
        elif self._slack_readings >= READINGS_TO_RELEASE:
            self.down = self._spent = False

    def bridge(self, pull: float) -> None:
        """While the hand is out of sight, a press may go on, but may neither begin nor end."""
        self.began = False
        if not self.down or pull < _RELEASE_PULL:
            self.spend()

    def spend(self) -> None:
        self.down = self.began = False
        self._spent, self._slack_readings = True, 0


def pull_between(measure: float, presses_at: float, releases_at: float) -> float:
    """Any measure as a trigger's pull, so that a pinch, a fist and a poke are as steady as one."""
    return _RELEASE_PULL + (_PRESS_PULL - _RELEASE_PULL) * (measure - releases_at) / (presses_at - releases_at)
