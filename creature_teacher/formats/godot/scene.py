"""A scene with the model, a collision shape, and an animation tree that the script drives."""

from pathlib import Path
from typing import Any

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.formats.files.names import printable
from creature_teacher.formats.godot.casting import Casting, casting_of, played_name
from creature_teacher.formats.godot.text import Code, made, section, string_name
from creature_teacher.formats.takes.baking import Take
from creature_teacher.motion.clips.names import playable_name

_MOVING = "(moving)"  # as in the script
_CROSS_FADE_S = 0.15
_EVERY_PHYSICS_FRAME = 0
_COLUMN_PX, _ROW_PX = 260, 140


def scene_of(document: Document, takes: list[Take], model: Path, script: Path, root_bone: str, travels: bool) -> str:
    """It names the two files by relative paths, so the three may lie anywhere in a project, side by side."""
    rig, casting, resources = document.rig, casting_of(document, takes), _Resources()
    tree = {
        "root_node": made("NodePath", "../Model"),
        "root_motion_track": made("NodePath", "Skeleton3D:" + root_bone.replace(":", "_").replace("/", "_")),
        "callback_mode_process": _EVERY_PHYSICS_FRAME,
        "tree_root": _blend_tree(resources, casting),
        "anim_player": made("NodePath", "../Model/AnimationPlayer"),
    }
    body = {
        "script": made("ExtResource", "script"),
        "uses_root_motion": travels and casting.gaits_travel,
        "forward": made("Vector3", *map(float, rig.anatomy.forward)),
        "gait_speeds": made("PackedFloat32Array", *(gait.speed for gait in casting.gaits)),
        "gait_lengths": made("PackedFloat32Array", *(gait.length_s for gait in casting.gaits)),
        "loops": made("PackedStringArray", *(played_name(take) for take in takes if take.table.loops)),
        "one_shots": made("PackedStringArray", *casting.one_shots),
        "states": made("PackedStringArray", *casting.states),
        "markers": {
            played_name(take): [[marker.name, float(marker.at_s)] for marker in take.table.markers]
            for take in takes
            if take.table.markers
        },
    }
    instance = {"name": "Model", "parent": ".", "instance": made("ExtResource", "model")}
    nodes = [
        section("node", {"name": playable_name(printable(model.stem)), "type": "CharacterBody3D"}, body),
        section("node", instance, {"transform": _moved(0.0, -rig.floor_y, 0.0)}),
        section("node", {"name": "Shape", "type": "CollisionShape3D", "parent": "."}, _collision(resources, rig)),
        section("node", {"name": "AnimationTree", "type": "AnimationTree", "parent": "."}, tree),
    ]
    heading = [
        section("gd_scene", {"load_steps": len(resources.sections) + 3, "format": 3}),
        section("ext_resource", {"type": "Script", "path": script.name, "id": "script"}),
        section("ext_resource", {"type": "PackedScene", "path": model.name, "id": "model"}),
    ]
    return "\n".join([*heading, *resources.sections, *nodes])


class _Resources:
    def __init__(self) -> None:
        self.sections: list[str] = []

    def add(self, kind: str, properties: dict[str, Any]) -> Code:
        name = f"{kind}_{len(self.sections) + 1}"
        self.sections.append(section("sub_resource", {"type": kind, "id": name}, properties))
        return made("SubResource", name)

    def clip(self, name: str, **properties: Any) -> Code:
        return self.add("AnimationNodeAnimation", {"animation": string_name(name), **properties})


def _blend_tree(resources: _Resources, casting: Casting) -> Code:
    """Moving > Pace > State > OneShot > output. State also takes each state, and OneShot what Action picks."""
    states = {f"State{number}": resources.clip(name) for number, name in enumerate(casting.states, 1)}
    actions = {f"Action{number}": resources.clip(name) for number, name in enumerate(casting.one_shots, 1)}
    columns = [
        {"Moving": _blend_by_speed(resources, casting)},
        {"Pace": resources.add("AnimationNodeTimeScale", {}), **states, **actions},
        {"State": _transition(resources, [_MOVING, *casting.states], xfade_time=_CROSS_FADE_S)},
    ]
    inputs = {"Pace": ["Moving"], "State": ["Pace", *states], "output": ["OneShot" if actions else "State"]}
    if actions:
        columns[-1]["Action"] = _transition(resources, casting.one_shots, allow_transition_to_self=True)
        fades = {"fadein_time": _CROSS_FADE_S / 2, "fadeout_time": _CROSS_FADE_S}
        columns.append({"OneShot": resources.add("AnimationNodeOneShot", fades)})
        inputs |= {"Action": [*actions], "OneShot": ["State", "Action"]}
    properties: dict[str, Any] = {"nodes/output/position": made("Vector2", len(columns) * _COLUMN_PX, 0)}
    for column, nodes in enumerate(columns):
        for row, (name, resource) in enumerate(nodes.items()):
            properties[f"nodes/{name}/node"] = resource
            properties[f"nodes/{name}/position"] = made("Vector2", column * _COLUMN_PX, row * _ROW_PX)
    properties["node_connections"] = [
        item
        for name, sources in inputs.items()
        for port, source in enumerate(sources)
        for item in (string_name(name), port, string_name(source))
    ]
    return resources.add("AnimationNodeBlendTree", properties)


def _blend_by_speed(resources: _Resources, casting: Casting) -> Code:
    points = [(resources.clip(casting.idle), 0.0)] if casting.idle else []
    for number, gait in enumerate(casting.gaits):
        in_step = {"timeline_length": casting.gaits[0].length_s, "stretch_time_scale": True, "loop_mode": 1}
        timeline = {"use_custom_timeline": True, **in_step} if number else {}
        points.append((resources.clip(gait.name, **timeline), gait.speed))
    properties: dict[str, Any] = {}
    for number, (clip, speed) in enumerate(points):
        properties |= {f"blend_point_{number}/node": clip, f"blend_point_{number}/pos": speed}
    top = max((gait.speed for gait in casting.gaits), default=1.0)
    return resources.add("AnimationNodeBlendSpace1D", properties | {"min_space": 0.0, "max_space": top, "sync": True})


def _transition(resources: _Resources, names: list[str], **properties: Any) -> Code:
    inputs = {f"input_{number}/name": name for number, name in enumerate(names)}
    return resources.add("AnimationNodeTransition", properties | inputs)


def _collision(resources: _Resources, rig: Rig) -> dict[str, Any]:
    """An upright capsule from the floor to the creature's top, as wide as its narrowest side."""
    low, high = rig.bounds.tolist()
    height = high[1] - rig.floor_y
    radius = min(high[0] - low[0], high[2] - low[2], height) / 2
    shape = resources.add("CapsuleShape3D", {"radius": radius, "height": height})
    return {"transform": _moved(rig.middle[0], height / 2, rig.middle[2]), "shape": shape}


def _moved(x: float, y: float, z: float) -> Code:
    return made("Transform3D", 1, 0, 0, 0, 1, 0, 0, 0, 1, float(x), float(y), float(z))
