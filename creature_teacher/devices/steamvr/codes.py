"""OpenVR's error codes, in words."""

import openvr
from openvr.error_code import ErrorCode, InitError

from creature_teacher.devices.steamvr import NOT_INSTALLED
from creature_teacher.errors import InputError

NO_HEADSET = "SteamVR finds no headset. Connect it and switch it on; for a Quest, start Steam Link or Quest Link first"
_REINSTALL = "SteamVR's files are damaged or missing. Reinstall it from Steam"
_ADVICE = {
    openvr.VRInitError_Init_PathRegistryNotFound: NOT_INSTALLED,
    openvr.VRInitError_Init_InstallationNotFound: NOT_INSTALLED,
    openvr.VRInitError_Init_InstallationCorrupt: _REINSTALL,
    openvr.VRInitError_Init_VRClientDLLNotFound: _REINSTALL,
    openvr.VRInitError_Init_HmdNotFound: NO_HEADSET,
    openvr.VRInitError_Init_HmdNotFoundPresenceFailed: NO_HEADSET,
    openvr.VRInitError_Init_InterfaceNotFound: "SteamVR is older than version 2.12. Update it in Steam",
}
_OTHERWISE = "SteamVR did not start. Start it from Steam, wait until it shows the headset, and try again"


def name_of(family: str, code: int) -> str:
    """Such as `VRCompositorError_RequestFailed`. A newer runtime may give a code that the package has no name for."""
    names = (name for name, value in vars(openvr).items() if name.startswith(f"{family}_") and value == code)
    return next(names, f"{family} {code}")


def start_failure(error: Exception) -> InputError:
    """The package raises KeyError for a code that it does not know, and no code at all for a missing interface."""
    if isinstance(error, ErrorCode) and not isinstance(error, InitError):
        return InputError(f"{_OTHERWISE} ({type(error).__name__})")
    unnamed = error.args[0] if isinstance(error, KeyError) else openvr.VRInitError_Init_InterfaceNotFound
    code = getattr(error, "error_value", unnamed)
    return InputError(f"{_ADVICE.get(code, _OTHERWISE)} ({name_of('VRInitError', code)})")
