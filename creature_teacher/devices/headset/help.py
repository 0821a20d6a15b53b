"""The controls in a headset, in words: of controllers or bare hands, two or one."""

from collections.abc import Mapping
from typing import NamedTuple

from creature_teacher.devices.headset.protocol import Button
from creature_teacher.studio.state import State
from creature_teacher.studio.view.shell_status import Control

_BUTTONS: dict[Button, str] = {
    "undo": "undo; attack in the test drive",
    "redo": "redo; take off and land in the test drive",
    "accept": "take the status line's offer; jump in the test drive",
    "cancel": "cancel, clear the selection, or leave the test drive",
    "precise": "precise movement, on or off",
    "recentre": "recentre, when held",
}
_PALM_MENU = Control("Palm to your face", "menu")
_KEEP = Control("Let go", "keep it")


class Equipment(NamedTuple):
    """What the person has to work with."""

    button_names: Mapping[Button, str]
    bare: bool
    alone: bool  # one hand does the work of both

    @property
    def press(self) -> str:
        return "pinch" if self.bare else "trigger"

    @property
    def grip(self) -> str:
        return "fist" if self.bare else "grip"


def controls(has: Equipment) -> tuple[Control, ...]:
    press, grip = has.press, has.grip
    teaching: tuple[Control, ...]
    if has.alone:
        teaching = (
            Control(f"{press.capitalize()} on a part", "select it; hold and sweep for more"),
            Control(f"{press.capitalize()} anywhere else", "move the selection; twice over makes a loop"),
            Control("Tap", "deselect a part, or on nothing clear the selection"),
            Control(grip.capitalize(), "carry the creature"),
        )
    else:
        teaching = (
            Control(f"Blue {press}", "select what it touches or points at; hold and sweep for more"),
            Control(f"Tap blue {press} on nothing", "clear the selection"),
            Control(f"Orange {press}, anywhere", "move the selection; twice over makes a loop"),
            Control(f"Blue {press} while moving", "circle to roll; tap to cancel"),
            Control(f"{grip.capitalize()}, both {grip}s", "carry the creature; spin and resize it"),
        )
    if has.bare:
        return (
            *teaching,
            Control("Poke or pinch the panel", "click; up and down scrolls; a fist carries it"),
            Control("Palm to your face", "a menu for the other hand to poke: undo, cancel and more"),
            Control("Pinch in the test drive", "move the hand to steer, and lift it to jump"),
        )
    names = has.button_names
    return (
        *teaching,
        Control("Point at the panel", "trigger clicks, stick scrolls, grip carries it"),
        *(Control(names[button], does) for button, does in _BUTTONS.items() if button in names),
    )


def hints(has: Equipment, state: State) -> tuple[Control, ...]:
    """The few that matter just now."""
    press, grip = has.press, has.grip

    def on(button: Button, does: str) -> tuple[Control, ...]:
        is_there = button in has.button_names and not (has.bare or has.alone)
        return (Control(has.button_names[button], does),) if is_there else ()

    menu = (_PALM_MENU,) if has.bare and not has.alone else ()
    if state.drive is not None:
        if has.bare:
            return (Control("Pinch and move", "steer"), Control("Lift", "jump"), *menu)
        return (
            Control("Stick", "steer"),
            *on("accept", "jump"),
            *on("undo", "attack"),
            *on("cancel", "back to teaching"),
        )
    if state.borrowing is not None:
        return (Control(grip.capitalize(), "carry the creature"), Control(f"Both {grip}s", "spin and resize them"))
    if state.skeleton_mode is not None:
        return (Control(f"Either {press}", state.skeleton_mode.drag_does), *on("cancel", "back to teaching"), *menu)
    if state.gesture is not None:
        if has.alone or state.gesture.start.other_grips:
            return (_KEEP,)
        return (_KEEP, Control(f"Hold blue {press}", "circle to roll"), Control(f"Tap blue {press}", "cancel"))
    if state.tools.both_hands:
        return (Control("Both hands", "take hold, and move them together"), *on("cancel", "cancel"), *menu)
    if state.selected:
        moves = press.capitalize() if has.alone else f"Orange {press}"
        loops = state.clip.loops and not state.tools.once
        return (Control(moves, "move it; twice over makes a loop" if loops else "move it"), *on("undo", "undo"), *menu)
    selects = press.capitalize() if has.alone else f"Blue {press}"
    return (Control(selects, "select a part"), Control(grip.capitalize(), "carry the creature"), *menu)
