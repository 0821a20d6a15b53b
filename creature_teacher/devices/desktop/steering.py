"""The keyboard and a gamepad as the test drive's stick, and the camera that goes with it."""

import math
from dataclasses import dataclass

import numpy as np

from creature_teacher.controls.frame import Action, Stick
from creature_teacher.devices.desktop.camera import Camera
from creature_teacher.drive.controllers import CONTROLLERS
from creature_teacher.studio.actions.table import action_table
from creature_teacher.studio.state import State
from creature_teacher.studio.view.shell_status import Control

_FLY = Control("F", "fly")
HINTS = (
    Control("WASD or arrows", "steer"),
    Control("Shift", "walk"),
    Control("Space", "jump"),
    Control("J K L", "attack, hit, death"),
    _FLY,
    Control("1 to 5", "controller"),
    Control("Drag", "orbit"),
    Control("Esc", "back to teaching"),
)
HINTS_WITHOUT_WINGS = tuple(hint for hint in HINTS if hint is not _FLY)
CONTROLS = (
    *HINTS,
    Control("Gamepad sticks", "left steers, right orbits"),
    Control("Gamepad A, B", "jump, back to teaching"),
    Control("Gamepad X, Y", "attack, fly"),
    Control("Gamepad bumpers", "change controller"),
)

# Keys are named by their print, so Z and Q are where a French keyboard has W and A.
_RIGHT, _LEFT, _AWAY, _NEARER = {"D", "Right"}, {"A", "Q", "Left"}, {"W", "Z", "Up"}, {"S", "Down"}
_WALKING_PUSH = 0.5
_STOP: Action = {"do": "drive", "on": False}
_KEYS: dict[str, Action] = {
    "Escape": _STOP,
    **{
        key: {"do": "drive_act", "act": act} for key, act in zip("JKLF", ("attack", "hit", "death", "fly"), strict=True)
    },
    **{str(number): {"do": "drive_controller", "name": name} for number, name in enumerate(CONTROLLERS, 1)},
}
_BUTTONS = {"X": _KEYS["J"], "Y": _KEYS["F"], "B": _STOP}
_PULLED_BACK, _RAISED, _LEAST_PITCH_RAD, _EASING_S = 1.9, 0.1, math.radians(20), 0.15
_ORBIT_HEIGHTS_A_SECOND = 0.6


@dataclass(frozen=True)
class Gamepad:
    left: tuple[float, float] = (0.0, 0.0)  # x to the right, y away from the player
    right: tuple[float, float] = (0.0, 0.0)
    buttons: frozenset[str] = frozenset()


def read_gamepad() -> Gamepad:
    """The first that is plugged in, or one that is left alone. A window must be open."""
    import glfw  # Not before the window has chosen which build to load.

    for joystick in range(glfw.JOYSTICK_LAST + 1):
        if glfw.joystick_is_gamepad(joystick) and (pad := glfw.get_gamepad_state(joystick)):
            names = ("A", "B", "X", "Y", "LEFT_BUMPER", "RIGHT_BUMPER")
            return Gamepad(
                (pad.axes[glfw.GAMEPAD_AXIS_LEFT_X], -pad.axes[glfw.GAMEPAD_AXIS_LEFT_Y]),
                (pad.axes[glfw.GAMEPAD_AXIS_RIGHT_X], -pad.axes[glfw.GAMEPAD_AXIS_RIGHT_Y]),
                frozenset(name for name in names if pad.buttons[getattr(glfw, f"GAMEPAD_BUTTON_{name}")]),
            )
    return Gamepad()


class Steering:
    def __init__(self) -> None:
        self._tapped: set[str] = set()  # pressed since the stick was last read, so that a slow frame loses no tap
        self._pad = Gamepad()

    def pressed(self, name: str, held: frozenset[str], shortcut: Action | None) -> Action | None:
        """What a key does in a drive. Of the usual shortcuts, only those for files and the view still work."""
        if held.isdisjoint({"Ctrl", "Alt"}):
            if name in _RIGHT | _LEFT | _AWAY | _NEARER | {"Space"}:
                self._tapped.add(name)
                return None
            if name in _KEYS:
                return _KEYS[name]
        entry = shortcut and action_table()[shortcut["do"]]
        return shortcut if entry and (entry.is_request or entry.name == "drive") else None

    def follow_gamepad(self, pad: Gamepad, state: State, camera: Camera, elapsed_s: float) -> list[Action]:
        pressed, self._pad = pad.buttons - self._pad.buttons, pad
        look = Stick.pushed(*pad.right)
        px = _ORBIT_HEIGHTS_A_SECOND * camera.size_px[1] * elapsed_s
        camera.orbit(look.x * px, -look.y * px)
        if change := ("RIGHT_BUMPER" in pressed) - ("LEFT_BUMPER" in pressed):
            names = list(CONTROLLERS)
            name = names[(names.index(state.drive_setup.controller_name) + change) % len(names)]
            return [{"do": "drive_controller", "name": name}]
        return [action for button, action in _BUTTONS.items() if button in pressed]

    def stick(self, held: frozenset[str]) -> Stick:
        keys = self._tapped | (held if held.isdisjoint({"Ctrl", "Alt"}) else set())
        self._tapped = set()
        x, y = bool(keys & _RIGHT) - bool(keys & _LEFT), bool(keys & _AWAY) - bool(keys & _NEARER)
        jump = "Space" in keys or "A" in self._pad.buttons
        if not (x or y):
            return Stick.pushed(*self._pad.left, jump)
        gain = (_WALKING_PUSH if "Shift" in held else 1.0) / math.hypot(x, y)
        return Stick(x * gain, y * gain, jump)


class FollowView:
    """Eases the camera back for a drive, and afterwards returns it to where teaching had it."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._teaching: tuple[float, ...] | None = None
        self._goal: tuple[float, ...] = ()
        self._easing_s = 0.0

    def follow(self, state: State, elapsed_s: float) -> None:
        camera = self._camera
        if state.drive is not None and self._teaching is None:
            self._teaching = now = self._view
            camera.look("all", state)
            x, y, z, _, pitch, distance_m = self._view
            raised_m = _RAISED * state.rig.size * state.placement.scale
            self._goal = (x, y + raised_m, z, now[3], max(pitch, _LEAST_PITCH_RAD), distance_m * _PULLED_BACK)
            self._view, self._easing_s = now, 4 * _EASING_S
        elif state.drive is None and self._teaching is not None:
            self._view, self._teaching, self._easing_s = self._teaching, None, 0.0
        if self._easing_s > 0:
            self._easing_s -= elapsed_s
            share = 1 - math.exp(-elapsed_s / _EASING_S)
            self._view = tuple(now + (goal - now) * share for now, goal in zip(self._view, self._goal, strict=True))

    @property
    def _view(self) -> tuple[float, ...]:
        return (*self._camera.target_m.tolist(), self._camera.yaw, self._camera.pitch, self._camera.distance_m)

    @_view.setter
    def _view(self, view: tuple[float, ...]) -> None:
        camera = self._camera
        camera.target_m = np.array(view[:3])
        camera.yaw, camera.pitch, camera.distance_m = view[3:]
