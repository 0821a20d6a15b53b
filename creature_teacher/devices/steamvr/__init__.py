"""The SteamVR headset. Nothing outside this package knows of OpenVR."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from creature_teacher.errors import InputError

if TYPE_CHECKING:
    from creature_teacher.devices.steamvr.session import SteamVR

NOT_INSTALLED = "SteamVR is not installed. Install it from Steam, and start it once with the headset connected"


def connect(insist: bool) -> "SteamVR":
    """Raises InputError, saying why and what to do. Unless it insists, it starts SteamVR only if a headset is seen."""
    if sys.platform not in ("win32", "linux"):
        raise InputError("SteamVR runs only on Windows and Linux")
    if not insist and not _may_be_installed():
        raise InputError(NOT_INSTALLED)
    try:
        from creature_teacher.devices.steamvr.session import SteamVR
    except (ImportError, OSError) as error:
        raise InputError(f"SteamVR's loader does not run here ({error}). It needs an x86 processor") from None
    return SteamVR(insist)


def _may_be_installed() -> bool:
    """Looks where Valve's loader would, which spares most desktop starts the import of `openvr`."""
    if os.environ.get("VR_OVERRIDE") or os.environ.get("VR_PATHREG_OVERRIDE"):
        return True
    folder = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME")
    try:
        return Path(folder or Path.home() / ".config", "openvr", "openvrpaths.vrpath").exists()
    except (OSError, RuntimeError):  # A home that cannot be found or read: the loader may know better.
        return True
