"""The humanoid map of a VRM avatar or a VRM animation: which node is which bone of a person."""

from typing import Any

from creature_teacher.formats.files.json_text import Json

ANIMATION_EXTENSION = "VRMC_vrm_animation"

_EXTENSIONS = ("VRM", "VRMC_vrm", ANIMATION_EXTENSION)
# VRM 0.x counts a thumb's bones as it does a finger's.
_RENAMED = {
    f"{side}Thumb{old}": f"{side}Thumb{new}"
    for side in ("left", "right")
    for old, new in (("Proximal", "Metacarpal"), ("Intermediate", "Proximal"))
}


def human_bones(gltf_json: Json) -> dict[str, int]:
    """Nodes by VRM 1.0's bone names (`hips`, `leftUpperArm`); empty for any other glTF. Faulty entries are left out."""
    listed = [_field(gltf_json, "extensions", name, "humanoid", "humanBones") for name in _EXTENSIONS]
    entries: dict[str, Any] = {}
    for bones in listed:
        if isinstance(bones, dict):
            entries |= bones
        elif isinstance(bones, list):
            named = {name: bone for bone in bones if isinstance(name := _field(bone, "bone"), str)}
            entries |= {_RENAMED.get(name, name): bone for name, bone in named.items()}
    nodes = {name: _field(entry, "node") for name, entry in entries.items()}
    return {name: node for name, node in nodes.items() if type(node) is int and 0 <= node < len(gltf_json["nodes"])}


def _field(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
