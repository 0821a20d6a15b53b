"""What the buttons and sticks mean."""

import math
from collections.abc import Iterable
from typing import get_args

from creature_teacher.controls.frame import Action, Stick
from creature_teacher.devices.headset.presses import READINGS_TO_RELEASE, Press
from creature_teacher.devices.headset.protocol import Button, Reading
from creature_teacher.studio.state import State

_PLAIN: tuple[Button, ...] = ("undo", "redo", "cancel", "precise")  # each sends the action of its name
_DRIVING: dict[Button, Action] = {
    "undo": {"do": "drive_act", "act": "attack"},
    "redo": {"do": "drive_act", "act": "fly"},
    "cancel": {"do": "drive", "on": False},
}
_RECENTRE_HOLD_S = 0.5  # it shares a stick or a pad with scrolling, where a stray click is easy


class Buttons:
    def __init__(self) -> None:
        self._presses: dict[Button, Press] = {button: Press() for button in get_args(Button)}
        self._recentre_at_s = math.inf
        self._idle_readings = 0

    def follow(self, reading: Reading, t_s: float, state: State) -> list[Action]:
        self._idle_readings = 0 if reading.buttons or not reading.controllers else self._idle_readings + 1
        if self._idle_readings > READINGS_TO_RELEASE:  # Every press is over, as in nearly all frames.
            return []
        for button, press in self._presses.items():
            if reading.controllers:
                press.follow(button in reading.buttons)
            else:
                press.spend()
        if state.drive is not None:
            return [action for button, action in _DRIVING.items() if self._presses[button].began]
        names: list[str] = [button for button in _PLAIN if self._presses[button].began]
        if self._presses["accept"].began and state.offer is not None:
            names.append(state.offer)
        if self._recentres(t_s):
            names.append("recentre")
        return [{"do": name} for name in names]

    def stick(self, pushes: Iterable[tuple[float, float]]) -> Stick:
        """For the test drive: whichever is pushed further."""
        x, y = max(pushes, key=lambda push: math.hypot(*push), default=(0.0, 0.0))
        return Stick.pushed(x, y, self._presses["accept"].down)

    def _recentres(self, t_s: float) -> bool:
        press = self._presses["recentre"]
        if press.began:
            self._recentre_at_s = t_s + _RECENTRE_HOLD_S
        if not press.down or t_s < self._recentre_at_s:
            return False
        press.spend()
        return True
