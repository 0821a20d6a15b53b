"""SteamVR Input. It calls the function table itself: the package's wrappers make a new struct for every reading,
and raise even for codes that are routine."""

import ctypes
import math
from pathlib import Path
from typing import get_args

import openvr

from creature_teacher.controls.frame import Side
from creature_teacher.devices.headset.protocol import SIDES, Button, Controller, Ray
from creature_teacher.devices.steamvr.codes import name_of
from creature_teacher.errors import InputError

MANIFESTS = Path(__file__).resolve().parent / "manifests"
SPACE = openvr.TrackingUniverseStanding
_SET = "/actions/studio"
_BUTTONS: tuple[Button, ...] = get_args(Button)
_EITHER_HAND = openvr.k_ulInvalidInputValueHandle

_STICK_CLICKS: dict[Button, str] = {"recentre": "Left stick click", "precise": "Right stick click"}
_LETTERED: dict[Button, str] = {"undo": "X", "redo": "Y", "accept": "A", "cancel": "B", **_STICK_CLICKS}
_WAND: dict[Button, str] = {
    "undo": "Left menu",
    "redo": "Right menu",
    "accept": "Right pad click",
    "recentre": "Left pad click",
}
# By controller type, as the files in `manifests` bind them.
BUTTON_NAMES: dict[str, dict[Button, str]] = {
    "knuckles": {"undo": "Left A", "redo": "Left B", "accept": "Right A", "cancel": "Right B", **_STICK_CLICKS},
    "oculus_touch": _LETTERED,
    "vive_cosmos_controller": _LETTERED,
    "hpmotioncontroller": _LETTERED,
    "vive_controller": _WAND,
    "holographic_controller": _WAND,
}


def is_tracked(pose: openvr.TrackedDevicePose_t) -> bool:
    """A pose can be called valid while only its rotation is known."""
    return bool(pose.bPoseIsValid and pose.eTrackingResult == openvr.TrackingResult_Running_OK)


class Controllers:
    """Make it before the first event is polled, or SteamVR takes the program for one with no manifest."""

    def __init__(self) -> None:
        inputs = openvr.VRInput()
        self._calls = inputs.function_table
        manifest = MANIFESTS / "actions.json"
        # SteamVR reports success for a file that is not there.
        code = self._calls.setActionManifestPath(str(manifest).encode()) if manifest.is_file() else None
        if code != openvr.VRInputError_None:
            cause = "it is missing" if code is None else name_of("VRInputError", code)
            raise InputError(f"SteamVR cannot load the controls ({cause}). Restart it, or reinstall", manifest)
        names = ("tip", "pose", "trigger", "grip", "stick", *_BUTTONS)
        self._actions = {name: inputs.getActionHandle(f"{_SET}/in/{name}") for name in names}
        self._haptic = inputs.getActionHandle(f"{_SET}/out/haptic")
        self._hands = {side: inputs.getInputSourceHandle(f"/user/hand/{side}") for side in SIDES}
        self._sets = (openvr.VRActiveActionSet_t * 1)()
        self._sets[0].ulActionSet = inputs.getActionSetHandle(_SET)
        self._pose = openvr.InputPoseActionData_t()
        self._analog = openvr.InputAnalogActionData_t()
        self._digital = openvr.InputDigitalActionData_t()

    def read(self) -> tuple[dict[Side, Controller], frozenset[Button]]:
        """Once a frame, after the poses have been waited for."""
        if self._calls.updateActionState(self._sets, ctypes.sizeof(openvr.VRActiveActionSet_t), len(self._sets)):
            return {}, frozenset()
        found = {side: controller for side, hand in self._hands.items() if (controller := self._controller(hand))}
        return found, frozenset(button for button in _BUTTONS if self._held(button, _EITHER_HAND))

    def unbound(self) -> list[str]:
        """The actions that no control gives, as of the last `read`."""
        active = {"tip": self._posed("tip", _EITHER_HAND)}
        active |= {name: self._pushed(name, _EITHER_HAND) is not None for name in ("trigger", "stick")}
        active |= {name: self._held(name, _EITHER_HAND) is not None for name in ("grip", *_BUTTONS)}
        return [name for name, is_active in active.items() if not is_active]

    def vibrate(self, side: Side, duration_s: float, frequency_hz: float, amplitude: float) -> None:
        """A controller that cannot is no fault."""
        hand = self._hands[side]
        self._calls.triggerHapticVibrationAction(self._haptic, 0.0, duration_s, frequency_hz, amplitude, hand)

    def _controller(self, hand: int) -> Controller | None:
        trigger = self._pushed("trigger", hand)
        # Every driver has a raw pose; a few name no tip.
        if trigger is None or not (self._posed("tip", hand) or self._posed("pose", hand)):
            return None
        pose, tip = self._pose.pose, None
        if not pose.bDeviceIsConnected:
            return None
        if is_tracked(pose):
            (_, _, ax, x), (_, _, ay, y), (_, _, az, z) = (row[:] for row in pose.mDeviceToAbsoluteTracking.m)
            tip = Ray((x, y, z), (-ax, -ay, -az)) if math.isfinite(x + y + z + ax + ay + az) else None
        return Controller(tip, trigger[0], bool(self._held("grip", hand)), self._pushed("stick", hand) or (0.0, 0.0))

    def _posed(self, name: str, hand: int) -> bool:
        data = self._pose
        failed = self._calls.getPoseActionDataForNextFrame(self._actions[name], SPACE, data, ctypes.sizeof(data), hand)
        return not failed and bool(data.bActive)

    def _pushed(self, name: str, hand: int) -> tuple[float, float] | None:
        data = self._analog
        failed = self._calls.getAnalogActionData(self._actions[name], data, ctypes.sizeof(data), hand)
        return None if failed or not data.bActive else (data.x, data.y)

    def _held(self, name: str, hand: int) -> bool | None:
        data = self._digital
        failed = self._calls.getDigitalActionData(self._actions[name], data, ctypes.sizeof(data), hand)
        return None if failed or not data.bActive else bool(data.bState)
