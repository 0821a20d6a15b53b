"""A clip as a VRM animation: a glTF skeleton of human bones alone, which plays on any VRM avatar."""

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.gltf.container import Appender, unpack_glb
from creature_teacher.formats.gltf.expressions import vrm_expressions
from creature_teacher.formats.gltf.humanoid import ANIMATION_EXTENSION, human_bones
from creature_teacher.formats.gltf.writing.animations import AnimationWriter
from creature_teacher.formats.takes.baking import Take
from creature_teacher.formats.takes.joints import Joints
from creature_teacher.maths.arrays import Floats, unit

# The format leaves these bones and expressions to the avatar's gaze.
_NOT_ANIMATED = ("leftEye", "rightEye", "lookUp", "lookDown", "lookLeft", "lookRight")
_RENAMED_PRESETS = {
    **{"joy": "happy", "sorrow": "sad", "fun": "relaxed", "blink_l": "blinkLeft", "blink_r": "blinkRight"},
    **{"a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh"},
    **{name.lower(): name for name in _NOT_ANIMATED},
}
_PRESETS = (*_RENAMED_PRESETS.values(), "angry", "surprised", "blink", "neutral")


def vrma_of(rig: Rig, take: Take) -> bytes:
    source = unpack_glb(rig.model.source_glb)[0]
    names = _bone_names(rig, source)
    joints = Joints.of(rig, names)
    places, turns = joints.motion(rig, take)
    # A VRM 0.x avatar faces -Z, and an animation +Z. A half turn negates x and z, of a rotation as of a place.
    facing = np.array([1, 1, 1, 1] if "VRMC_vrm" in source["extensions"] else [-1, 1, -1, 1])
    offsets = np.vstack([joints.positions[:1], joints.offsets[1:]]) * facing[:3] + 0.0
    nodes: list[Json] = [
        {"name": names[node], "translation": offset.tolist()}
        for node, offset in zip(joints.nodes, offsets, strict=True)
    ]
    for child, parent in enumerate(joints.parents.tolist()[1:], 1):
        nodes[parent].setdefault("children", []).append(child)
    extension: Json = {
        "specVersion": "1.0",
        "humanoid": {"humanBones": {node["name"]: {"node": index} for index, node in enumerate(nodes)}},
    }
    gltf = Appender(
        {
            "asset": {"version": "2.0", "generator": "Creature Teacher"},
            "extensionsUsed": [ANIMATION_EXTENSION],
            "extensions": {ANIMATION_EXTENSION: extension},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": nodes,
        }
    )
    writer = AnimationWriter(gltf, take)
    writer.add(0, "translation", places[:, 0] * facing[:3])
    for index in range(len(nodes)):
        writer.add(index, "rotation", unit(turns[:, index] * facing))
    for name, weights in _expression_weights(rig, source, take).items():
        node = gltf.add("nodes", {"name": f"expression_{len(nodes)}"})
        gltf.gltf_json["scenes"][0]["nodes"].append(node)
        group = extension.setdefault("expressions", {}).setdefault("preset" if name in _PRESETS else "custom", {})
        group[name] = {"node": node}
        writer.add(node, "translation", np.outer(weights, [1, 0, 0]))
    gltf.add("animations", writer.animation)
    return gltf.glb()


def _expression_weights(rig: Rig, source: Json, take: Take) -> dict[str, Floats]:
    """The mix of the avatar's expressions that comes nearest to the clip's morphs at each key, by VRM 1.0's names."""
    changes, expressions = take.poses.morph - rig.skeleton.rest.morph, vrm_expressions(source, rig.skeleton)
    if not expressions or not changes.any():
        return {}
    from scipy.optimize import nnls

    shapes = np.zeros((changes.shape[1], len(expressions)))
    for column, expression in enumerate(expressions):
        shapes[list(expression.slots), column] = expression.weights
    weights = np.array([nnls(shapes, change)[0] for change in changes]).clip(0, 1).round(6)
    renamed = {} if "VRMC_vrm" in source["extensions"] else _RENAMED_PRESETS
    named = {renamed.get(each.name, each.name): keys for each, keys in zip(expressions, weights.T, strict=True)}
    return {name: keys for name, keys in named.items() if keys.any() and name not in _NOT_ANIMATED}


def _bone_names(rig: Rig, source: Json) -> dict[int, str]:
    """By node, for the hips and the bones below them."""
    bones = human_bones(source)
    if "hips" not in bones:
        raise InputError("only a VRM avatar has the map of human bones that a .vrma needs; choose .glb or .bvh")
    return {
        node: name
        for name, node in sorted(bones.items(), key=lambda bone: bone[0] == "hips")
        if name not in _NOT_ANIMATED and bones["hips"] in rig.skeleton.lineage(node)
    }
