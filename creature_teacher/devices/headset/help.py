"""The controllers' controls, in words."""

from collections.abc import Mapping

from creature_teacher.devices.headset.protocol import Button
from creature_teacher.studio.state import State
from creature_teacher.studio.view.shell_status import Control

_SELECT = Control("Blue trigger", "select a part")
_TEACH = Control("Orange trigger", "move it; twice over makes a loop")
_CARRY = Control("Grip", "carry the creature")
_ROLL = Control("Hold blue trigger", "circle to roll")
_CANCEL = Control("Tap blue trigger", "cancel")
_STEER = Control("Stick", "steer")
_BUTTONS: dict[Button, str] = {
    "undo": "undo; attack in the test drive",
    "redo": "redo; take off and land in the test drive",
    "accept": "take the status line's offer; jump in the test drive",
    "cancel": "cancel, clear the selection, or leave the test drive",
    "precise": "precise movement, on or off",
    "recentre": "recentre, when held",
}


def controls(names: Mapping[Button, str]) -> tuple[Control, ...]:
    return (
        Control("Blue trigger", "select what it touches or points at; hold and sweep for more"),
        Control("Tap blue trigger on nothing", "clear the selection"),
        Control("Orange trigger, anywhere", "move the selection; twice over makes a loop"),
        Control("Blue trigger while moving", "circle to roll; tap to cancel"),
        _CARRY,
        Control("Both grips", "spin and resize it"),
        Control("Point at the panel", "trigger clicks, stick scrolls, grip carries it"),
        *(Control(names[button], does) for button, does in _BUTTONS.items() if button in names),
    )


def hints(names: Mapping[Button, str], state: State) -> tuple[Control, ...]:
    """The few that matter just now."""

    def on(button: Button, does: str) -> tuple[Control, ...]:
        return (Control(names[button], does),) if button in names else ()

    if state.drive is not None:
        return (_STEER, *on("accept", "jump"), *on("undo", "attack"), *on("cancel", "back to teaching"))
    if state.borrowing is not None:
        return (_CARRY, Control("Both grips", "spin and resize them"))
    if state.skeleton_mode is not None:
        return (Control("Either trigger", state.skeleton_mode.drag_does), *on("cancel", "back to teaching"))
    if state.gesture is not None:
        return (Control("Let go", "keep it"), _ROLL, _CANCEL)
    return (_TEACH, *on("undo", "undo")) if state.selected else (_SELECT, _CARRY)
