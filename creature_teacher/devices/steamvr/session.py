"""A connection to SteamVR, as a `Headset`."""

import os
from collections.abc import Mapping, Sequence

import openvr
from openvr.error_code import OpenVRError

from creature_teacher.controls.frame import Side
from creature_teacher.devices.headset.protocol import Button, HeadsetLost, Lens, Reading
from creature_teacher.devices.steamvr.codes import NO_HEADSET, start_failure
from creature_teacher.devices.steamvr.compositor import Compositor
from creature_teacher.devices.steamvr.controllers import BUTTON_NAMES, MANIFESTS, Controllers
from creature_teacher.devices.steamvr.lenses import EYES, read_hidden_area, read_lens
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats

APPLICATION_KEY = "creature_teacher.studio"
PACKAGE_ERRORS = (OpenVRError, KeyError)  # the second for a code that it does not know
_BINDING_FAULTS = (openvr.VREvent_Input_BindingLoadFailed, openvr.VREvent_Input_ActionManifestLoadFailed)
_DEVICE_CHANGES = (openvr.VREvent_TrackedDeviceActivated, openvr.VREvent_TrackedDeviceDeactivated)


class SteamVR:
    def __init__(self, insist: bool) -> None:
        if not insist and openvr.isRuntimeInstalled() and not openvr.isHmdPresent():
            raise InputError(NO_HEADSET)
        self._warnings: list[str] = []
        self._is_open = True
        try:
            self.system = openvr.init(openvr.VRApplication_Scene)
            self._identify(openvr.VRApplications())
            self.controllers, self._compositor = Controllers(), Compositor()
        except (*PACKAGE_ERRORS, InputError) as error:
            self.close()
            raise (error if isinstance(error, InputError) else start_failure(error)) from None
        self.eye_size_px: tuple[int, int] = self.system.getRecommendedRenderTargetSize()
        self._hidden_areas = [read_hidden_area(self.system, eye) for eye in EYES]
        self.lenses = self._read_lenses()
        self.button_names = self._read_button_names()
        self._event = openvr.VREvent_t()
        self._room_from_head: Floats | None = None
        self._swapped = self._recentred = False

    def wait(self) -> None:
        while self.system.pollNextEvent(self._event):
            self._heed(self._event.eventType)
        self._room_from_head = self._compositor.wait()

    def read(self) -> Reading:
        hands, head = self.controllers.read(), self._room_from_head
        focused = bool(self.system.isInputAvailable() and not self.system.shouldApplicationPause())
        recentred, swapped = self._recentred, self._swapped
        self._swapped = self._recentred = False
        if hands is None or recentred or not focused:
            return Reading(head, {}, {}, frozenset(), focused, recentred)
        controllers, bare_hands, buttons = hands
        if swapped:  # A bare hand stays itself, and a driver may give up its role whenever it loses sight of it.
            controllers, buttons = {}, frozenset()
        if head is None:  # The person cannot see what their hands would do.
            controllers = {side: controller._replace(tip=None) for side, controller in controllers.items()}
            bare_hands = dict.fromkeys(bare_hands)
        return Reading(head, controllers, bare_hands, buttons, focused, recentred)

    def submit(self, textures: Sequence[int]) -> None:
        self._compositor.submit(textures)

    def vibrate(self, side: Side, duration_s: float, frequency_hz: float, amplitude: float) -> None:
        self.controllers.vibrate(side, duration_s, frequency_hz, amplitude)

    def take_warnings(self) -> list[str]:
        warnings, self._warnings = self._warnings, []
        return warnings

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            openvr.shutdown()

    def controller_indices(self) -> list[int]:
        system = self.system
        return [
            index
            for index in range(openvr.k_unMaxTrackedDeviceCount)
            if system.getTrackedDeviceClass(index) == openvr.TrackedDeviceClass_Controller
            and system.isTrackedDeviceConnected(index)
        ]

    def text_property(self, index: int, which: int) -> str:
        try:
            return str(self.system.getStringTrackedDeviceProperty(index, which))
        except (*PACKAGE_ERRORS, UnicodeDecodeError):
            return "unknown"

    def _identify(self, applications: openvr.IVRApplications) -> None:
        """Otherwise SteamVR keeps one set of bindings for every program that is called python."""
        try:
            applications.addApplicationManifest(str(MANIFESTS / "application.vrmanifest"), True)
            applications.identifyApplication(os.getpid(), APPLICATION_KEY)
        except PACKAGE_ERRORS as error:
            self._warnings.append(
                f"SteamVR did not register the studio ({type(error).__name__}), so it may use the controller "
                "bindings of another Python program."
            )

    def _heed(self, event: int) -> None:
        if event == openvr.VREvent_Quit:
            self.system.acknowledgeQuit_Exiting()
            raise HeadsetLost("SteamVR has closed the headset's session. Press F11 to go back in.")
        if event == openvr.VREvent_IpdChanged:
            self.lenses = self._read_lenses()
        elif event == openvr.VREvent_LensDistortionChanged:
            self._hidden_areas = [read_hidden_area(self.system, eye) for eye in EYES]
            self.lenses = self._read_lenses()
        elif event in (openvr.VREvent_SeatedZeroPoseReset, openvr.VREvent_StandingZeroPoseReset):
            self._recentred = True
        elif event == openvr.VREvent_TrackedDeviceRoleChanged:
            self._swapped = True
            self.controllers.look_for_bare_hands()
        elif event in _DEVICE_CHANGES:
            self.button_names = self._read_button_names()
            self.controllers.look_for_bare_hands()
        elif event in _BINDING_FAULTS:
            self._warnings.append(
                "SteamVR could not load the controller bindings. Choose the default in its Settings, under Controllers."
            )

    def _read_lenses(self) -> tuple[Lens, Lens]:
        left, right = (read_lens(self.system, eye, area) for eye, area in zip(EYES, self._hidden_areas, strict=True))
        return left, right

    def _read_button_names(self) -> Mapping[Button, str]:
        kinds = (self.text_property(index, openvr.Prop_ControllerType_String) for index in self.controller_indices())
        return next((BUTTON_NAMES[kind] for kind in kinds if kind in BUTTON_NAMES), {})
