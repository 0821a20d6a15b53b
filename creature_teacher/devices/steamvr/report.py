"""What SteamVR says of itself and its devices, for `doctor`."""

import openvr

from creature_teacher.devices.headset.protocol import SIDES
from creature_teacher.devices.steamvr.controllers import BARE_HAND_TYPES, BUTTON_NAMES
from creature_teacher.devices.steamvr.session import APPLICATION_KEY, PACKAGE_ERRORS, SteamVR

_HEAD = openvr.k_unTrackedDeviceIndex_Hmd


def runtime_lines(session: SteamVR) -> list[tuple[str, str]]:
    maker, model, driver = (
        session.text_property(_HEAD, which)
        for which in (
            openvr.Prop_ManufacturerName_String,
            openvr.Prop_ModelNumber_String,
            openvr.Prop_TrackingSystemName_String,
        )
    )
    (width, height), (left, right) = session.eye_size_px, session.lenses
    apart_mm = 1000 * (right.head_from_eye[0, 3] - left.head_from_eye[0, 3])
    return [
        ("SteamVR", f"{session.system.getRuntimeVersion()} in {openvr.getRuntimePath()}"),
        ("Headset", f"{maker} {model}, driver {driver}"),
        ("Display", f"{width}x{height} an eye at {_refresh_rate(session)}, eyes {apart_mm:.0f} mm apart"),
    ]


def controller_lines(session: SteamVR) -> list[tuple[str, str]]:
    """After some frames have been read, as SteamVR loads bindings in its own time."""
    lines = []
    for index in session.controller_indices():
        kind = session.text_property(index, openvr.Prop_ControllerType_String)
        is_known = kind in BUTTON_NAMES or kind in BARE_HAND_TYPES
        defaults = "default bindings included" if is_known else "no default bindings: make some in SteamVR"
        model = session.text_property(index, openvr.Prop_ModelNumber_String)
        lines.append(("Controller", f"{model} ({kind}), {defaults}"))
    if not lines:
        return [("Controller", "none is switched on")]
    if bare := sorted(session.controllers.bare):
        lines.append(("Bare hands", " and ".join(bare)))
        if len(bare) == len(SIDES):
            return lines
    unbound = session.controllers.unbound()
    state = f"nothing gives {', '.join(unbound)}" if unbound else "every action is bound"
    return [*lines, ("Bindings", f"{APPLICATION_KEY}: {state}")]


def _refresh_rate(session: SteamVR) -> str:
    try:
        return f"{session.system.getFloatTrackedDeviceProperty(_HEAD, openvr.Prop_DisplayFrequency_Float):.0f} Hz"
    except PACKAGE_ERRORS:
        return "an unknown rate"
