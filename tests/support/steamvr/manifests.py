"""Reads manifests and bindings as strictly as SteamVR's own samples allow, against what each controller really has."""

import json
import re
from pathlib import Path

_BUTTON, _PULLED = {"button": {"click"}}, {"button": {"click"}, "trigger": {"pull", "click"}}
_STICK = {"button": {"click"}, "joystick": {"position", "click"}}
_PAD = {"button": {"click"}, "trackpad": {"position", "click"}}
_LETTERED = {"joystick": _STICK, "left/x": _BUTTON, "left/y": _BUTTON, "right/a": _BUTTON, "right/b": _BUTTON}
# By controller type and input: the modes that it can be bound in, and their slots. Inputs that the system keeps for
# its dashboard are left out, such as the click of a Windows Mixed Reality stick.
CONTROLLERS = {
    "knuckles": {"grip": _PULLED, "thumbstick": _STICK, "trackpad": _PAD, "a": _BUTTON, "b": _BUTTON},
    "oculus_touch": {"grip": _PULLED, **_LETTERED},
    "vive_controller": {"grip": _BUTTON, "trackpad": _PAD, "application_menu": _BUTTON},
    "vive_cosmos_controller": {"grip": _BUTTON, **_LETTERED},
    "holographic_controller": {
        "grip": _BUTTON,
        "joystick": {"joystick": {"position"}},
        "trackpad": _PAD,
        "application_menu": _BUTTON,
    },
    "hpmotioncontroller": {"grip": _PULLED, **_LETTERED},
}
_SLOT_TYPES = {"click": "boolean", "pull": "vector1", "position": "vector2"}
_PLAIN_PATHS = {"poses": (("pose/raw", "pose/tip"), "pose"), "haptics": (("output/haptic",), "vibration")}


def application_key(path):
    (application,) = json.loads(Path(path).read_text())["applications"]
    assert re.fullmatch(r"[a-z0-9_.]{1,127}", application["app_key"])
    assert application["launch_type"] == "url"
    assert application["url"] and application["strings"]["en_us"]["name"]
    return application["app_key"]


def read_actions(path):
    """The one set's name, each action's type, and each controller type's binding file."""
    manifest = json.loads(Path(path).read_text())
    (action_set,) = (entry["name"] for entry in manifest["action_sets"])
    types = {action["name"]: action["type"] for action in manifest["actions"]}
    (words,) = manifest["localization"]
    for name, kind in types.items():
        assert re.fullmatch(rf"{action_set}/{'out' if kind == 'vibration' else 'in'}/[a-z_]+", name), name
        assert words[name]
    files = {entry["controller_type"]: entry["binding_url"] for entry in manifest["default_bindings"]}
    assert not any(Path(url).is_absolute() for url in files.values())
    return action_set, types, {kind: Path(path).parent / url for kind, url in files.items()}


def read_bindings(path, controller_type, action_set, types):
    """(action, side, physical input) for each binding. A physical input is such as "trigger/pull" or "pose/tip"."""
    gltf_json = json.loads(Path(path).read_text())
    assert gltf_json["controller_type"] == controller_type
    assert list(gltf_json["bindings"]) == [action_set]
    bindings, real = gltf_json["bindings"][action_set], {"trigger": _PULLED, **CONTROLLERS[controller_type]}
    bound = []
    for section, (paths, kind) in _PLAIN_PATHS.items():
        for entry in bindings[section]:
            side, name = re.fullmatch(r"/user/hand/(left|right)/(.+)", entry["path"]).groups()
            assert name in paths and types[entry["output"]] == kind, entry
            bound.append((entry["output"], side, name))
    for entry in bindings["sources"]:
        side, name = re.fullmatch(r"/user/hand/(left|right)/input/(\w+)", entry["path"]).groups()
        modes = real.get(name) or real.get(f"{side}/{name}")
        assert modes, f"{controller_type} has no {name} on the {side}"
        assert all(isinstance(value, str) for value in entry.get("parameters", {}).values())
        for slot, target in entry["inputs"].items():
            assert slot in modes[entry["mode"]] and types[target["output"]] == _SLOT_TYPES[slot], entry
            bound.append((target["output"], side, f"{name}/{slot}"))
    return bound
