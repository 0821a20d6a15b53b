"""Reads manifests and bindings as strictly as SteamVR's own samples allow, against what each controller really has."""

import json
import re
from pathlib import Path

_BUTTON, _ANALOG = "button click", "trigger value"
_POSED = {"pose/raw": "pose", "pose/tip": "pose", "output/haptic": "vibration"}
_SKELETONS = {"left/input/skeleton/left": "skeleton", "right/input/skeleton/right": "skeleton"}
_LETTERS = dict.fromkeys(("left/input/x", "left/input/y", "right/input/a", "right/input/b"), _BUTTON)
_LETTERED = {"input/trigger": _ANALOG, "input/joystick": "joystick click", **_LETTERS, **_POSED}
_WAND = {"input/trigger": _ANALOG, "input/grip": _BUTTON, "input/trackpad": "trackpad click", **_POSED}
# By controller type: each source, with its type and components. Those that the system keeps for its dashboard are left
# out, such as the click of a Windows Mixed Reality stick. docs/headset.md says where each row was read.
CONTROLLERS = {
    "knuckles": {
        "input/trigger": "trigger value click",
        "input/grip": "trigger value force",
        "input/thumbstick": "joystick click",
        "input/trackpad": "trackpad force",
        "input/a": _BUTTON,
        "input/b": _BUTTON,
        **_POSED,
        **_SKELETONS,
    },
    "oculus_touch": {"input/grip": _ANALOG, **_LETTERED, **_SKELETONS},
    "vive_controller": {**_WAND, "input/application_menu": _BUTTON, **_SKELETONS},
    "vive_cosmos_controller": {"input/grip": _BUTTON, **_LETTERED},
    "holographic_controller": {**_WAND, "input/application_menu": _BUTTON, "input/joystick": "joystick"},
    "hpmotioncontroller": {"input/grip": _ANALOG, **_LETTERED},
}
BARE_HANDS = {
    "svl_hand_interaction_augmented": {"input/index_pinch": _ANALOG, "input/grip": _ANALOG, **_POSED, **_SKELETONS},
    "vd_hand_controller": {"pose/raw": "pose", **_SKELETONS},
}
_SLOT_TYPES = {"click": "boolean", "pull": "vector1", "position": "vector2"}
_PLAIN_SECTIONS = {"poses": "pose", "haptics": "vibration", "skeleton": "skeleton"}


def _slots(source, mode):
    """What a source gives in a mode. As a button, an analog trigger clicks at a threshold."""
    kind, *components = source.split()
    clicks = {"click"} & {*components}
    if mode == "button":
        return {"click"} if kind == "trigger" else clicks
    return {"pull" if kind == "trigger" else "position", *clicks} if mode == kind else set()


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
    for action in manifest["actions"]:
        assert (action["type"] == "skeleton") == (
            action.get("skeleton") in ("/skeleton/hand/left", "/skeleton/hand/right")
        )
    files = {entry["controller_type"]: entry["binding_url"] for entry in manifest["default_bindings"]}
    assert not any(Path(url).is_absolute() for url in files.values())
    return action_set, types, {kind: Path(path).parent / url for kind, url in files.items()}


def read_bindings(path, controller_type, action_set, types):
    """(action, side, physical input) for each binding. A physical input is such as "trigger/pull" or "pose/tip"."""
    file = json.loads(Path(path).read_text())
    assert file["controller_type"] == controller_type
    assert list(file["bindings"]) == [action_set]
    bindings, profile = file["bindings"][action_set], (CONTROLLERS | BARE_HANDS)[controller_type]

    def source_of(entry):
        side, name = re.fullmatch(r"/user/hand/(left|right)/(.+)", entry["path"]).groups()
        source = profile.get(name) or profile.get(f"{side}/{name}")
        assert source, f"{controller_type} has no {name} on the {side}"
        return side, name.removeprefix("input/"), source

    bound = []
    for section, kind in _PLAIN_SECTIONS.items():
        for entry in bindings.get(section, ()):
            side, name, source = source_of(entry)
            assert source == types[entry["output"]] == kind, entry
            bound.append((entry["output"], side, name))
    for entry in bindings["sources"]:
        side, name, source = source_of(entry)
        parameters = entry.get("parameters", {})
        assert all(isinstance(value, str) for value in parameters.values())
        assert "force_input" not in parameters or parameters["force_input"] in source.split(), entry
        for slot, target in entry["inputs"].items():
            assert slot in _slots(source, entry["mode"]) and types[target["output"]] == _SLOT_TYPES[slot], entry
            bound.append((target["output"], side, f"{name}/{slot}"))
    return bound
