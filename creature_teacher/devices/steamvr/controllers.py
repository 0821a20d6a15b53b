"""SteamVR Input. It calls the function table itself: the package's wrappers make a new struct for every reading,
and raise even for codes that are routine."""

import ctypes
import time
from pathlib import Path
from typing import NamedTuple, get_args

import openvr

from creature_teacher.controls.frame import Side
from creature_teacher.devices.headset.protocol import SIDES, Button, Controller, Ray
from creature_teacher.devices.steamvr.codes import name_of
from creature_teacher.devices.steamvr.poses import PoseAction
from creature_teacher.devices.steamvr.skeletons import HandSkeleton
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats

MANIFESTS = Path(__file__).resolve().parent / "manifests"
COLD_START_S, _RETRY_S = 8.0, 0.1
_SET = "/actions/studio"
_BUTTONS: tuple[Button, ...] = get_args(Button)
_EITHER_HAND = openvr.k_ulInvalidInputValueHandle
_FRAMES_BETWEEN_LOOKS = 45  # for a bare hand behind a controller, which a driver may swap in with no event
_SET_SIZE = ctypes.sizeof(openvr.VRActiveActionSet_t)
_ANALOG_SIZE, _DIGITAL_SIZE = map(ctypes.sizeof, (openvr.InputAnalogActionData_t, openvr.InputDigitalActionData_t))
BARE_HAND_TYPES = ("svl_hand_interaction_augmented", "vd_hand_controller")  # Steam Link's and Virtual Desktop's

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


class Hands(NamedTuple):
    controllers: dict[Side, Controller]
    bare: dict[Side, Floats | None]
    buttons: frozenset[Button]


class Controllers:
    """Make it before the first event is polled, or SteamVR takes the program for one with no manifest."""

    def __init__(self) -> None:
        inputs = openvr.VRInput()
        self._calls = calls = inputs.function_table
        _load_manifest(inputs)
        self._actions = {name: inputs.getActionHandle(f"{_SET}/in/{name}") for name in ("trigger", "grip", "stick")}
        self._buttons = {button: inputs.getActionHandle(f"{_SET}/in/{button}") for button in _BUTTONS}
        self._tip, self._raw = (
            PoseAction(inputs, inputs.getActionHandle(f"{_SET}/in/{name}")) for name in ("tip", "pose")
        )
        self._haptic = inputs.getActionHandle(f"{_SET}/out/haptic")
        self._hands = {side: inputs.getInputSourceHandle(f"/user/hand/{side}") for side in SIDES}
        self._skeletons = {side: HandSkeleton(inputs, _SET, side) for side in SIDES}
        self.bare: set[Side] = set()  # the hands that were bare when they were last seen
        self._frames_to_look = 0
        self._sets = (openvr.VRActiveActionSet_t * 1)()
        self._sets[0].ulActionSet = inputs.getActionSetHandle(_SET)
        self._analog, self._digital = openvr.InputAnalogActionData_t(), openvr.InputDigitalActionData_t()
        self._get_analog, self._analog_pointer = calls.getAnalogActionData, ctypes.pointer(self._analog)
        self._get_digital, self._digital_pointer = calls.getDigitalActionData, ctypes.pointer(self._digital)

    def read(self) -> Hands | None:
        """Once a frame, after the poses have been waited for. None if the input has failed."""
        if self._calls.updateActionState(self._sets, _SET_SIZE, 1):
            return None
        looks, self._frames_to_look = not self._frames_to_look, (self._frames_to_look or _FRAMES_BETWEEN_LOOKS) - 1
        controllers, bare_hands = {}, {}
        for side, hand in self._hands.items():
            controller = self._controller(hand)
            if (looks or controller is None or side in self.bare) and self._skeletons[side].is_bare():
                self.bare.add(side)
                bare_hands[side] = self._skeletons[side].joints_m()
            elif side in self.bare and (controller is None or controller.tip is None):
                bare_hands[side] = None
            elif controller is not None:
                self.bare.discard(side)
                controllers[side] = controller
        if not controllers:
            return Hands(controllers, bare_hands, frozenset())
        # A driver that passes a bare hand off as a controller has its fingers press buttons.
        source = self._hands[next(iter(controllers))] if bare_hands else _EITHER_HAND
        held = [button for button, action in self._buttons.items() if self._held(action, source)]
        return Hands(controllers, bare_hands, frozenset(held))

    def look_for_bare_hands(self) -> None:
        """On the next frame, as a device has changed."""
        self._frames_to_look = 0

    def unbound(self) -> list[str]:
        """The actions that no control gives, as of the last `read`."""
        active = {"tip": self._tip.read(_EITHER_HAND) is not None}
        active |= {name: self._pushed(self._actions[name], _EITHER_HAND) is not None for name in ("trigger", "stick")}
        digital = (("grip", self._actions["grip"]), *self._buttons.items())
        active |= {name: self._held(action, _EITHER_HAND) is not None for name, action in digital}
        return [name for name, is_active in active.items() if not is_active]

    def vibrate(self, side: Side, duration_s: float, frequency_hz: float, amplitude: float) -> None:
        """A controller that cannot is no fault."""
        hand = self._hands[side]
        self._calls.triggerHapticVibrationAction(self._haptic, 0.0, duration_s, frequency_hz, amplitude, hand)

    def _controller(self, hand: int) -> Controller | None:
        actions = self._actions
        trigger = self._pushed(actions["trigger"], hand)
        # Every driver has a raw pose; a few name no tip.
        pose = trigger and (self._tip.read(hand) or self._raw.read(hand))
        if not (trigger and pose and pose.is_connected):
            return None
        _, _, ax, x, _, _, ay, y, _, _, az, z = pose.matrix
        tip = Ray((x, y, z), (-ax, -ay, -az)) if pose.is_tracked else None
        grip, stick = self._held(actions["grip"], hand), self._pushed(actions["stick"], hand)
        return Controller(tip, trigger[0], bool(grip), stick or (0.0, 0.0))

    def _pushed(self, action: int, hand: int) -> tuple[float, float] | None:
        data = self._analog
        failed = self._get_analog(action, self._analog_pointer, _ANALOG_SIZE, hand)
        return None if failed or not data.bActive else (data.x, data.y)

    def _held(self, action: int, hand: int) -> bool | None:
        data = self._digital
        failed = self._get_digital(action, self._digital_pointer, _DIGITAL_SIZE, hand)
        return None if failed or not data.bActive else bool(data.bState)


def _load_manifest(inputs: openvr.IVRInput) -> None:
    """SteamVR reports success for a file that is not there, and an IPC error for a sound one while it is starting."""
    manifest, give_up_s = MANIFESTS / "actions.json", time.monotonic() + COLD_START_S
    cause = "it is missing"
    while manifest.is_file():
        code = inputs.function_table.setActionManifestPath(str(manifest).encode())
        if code == openvr.VRInputError_None:
            return
        if code != openvr.VRInputError_IPCError or time.monotonic() >= give_up_s:
            cause = name_of("VRInputError", code)
            break
        time.sleep(_RETRY_S)
    raise InputError(f"SteamVR cannot load the controls ({cause}). Restart it, or reinstall", manifest)
