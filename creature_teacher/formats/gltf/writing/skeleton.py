"""Brings a model's GLB up to date with a skeleton that was fitted or edited. All else in it stays."""

import copy
from dataclasses import replace

import numpy as np

from creature_teacher.derived import derived
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.gltf.accessors import Accessors
from creature_teacher.formats.gltf.container import VERTEX_DATA, Appender, unpack_glb
from creature_teacher.formats.gltf.nodes import read_skeleton
from creature_teacher.formats.gltf.reader import OUR_EXTRAS
from creature_teacher.formats.gltf.schema import DRACO, checked_gltf
from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import Skeleton

_INFLUENCES = ("JOINTS_", "WEIGHTS_")


@derived
def current_glb(model: Model) -> bytes:
    if not model.edited:
        return model.source_glb
    gltf_json, binary = unpack_glb(model.source_glb)
    sound = checked_gltf(gltf_json, Flaws())
    out, before = Appender(gltf_json, binary), read_skeleton(sound, Flaws())[0]
    after = replace(model.skeleton, rest=model.saved_pose or model.skeleton.rest)
    _write_nodes(gltf_json, before, after)
    _write_skins(out, model)
    _write_moved_keys(out, Accessors(sound, binary), before, after)
    if model.fitted:
        extras = gltf_json["asset"].setdefault("extras", {})
        if isinstance(extras, dict):
            extras[OUR_EXTRAS] = {**(extras.get(OUR_EXTRAS) or {}), "fitted_facing": model.forward_hint}
    return out.glb()


def _write_nodes(gltf_json: Json, before: Skeleton, after: Skeleton) -> None:
    nodes, count = gltf_json["nodes"], len(after.names)
    nodes[:] = (nodes + [{} for _ in range(count)])[:count]
    for index, node in enumerate(nodes):
        is_new = index >= len(before.names)
        if is_new or before.names[index] != after.names[index]:
            node["name"] = after.names[index]
        if is_new or not np.array_equal(_transform(before, index), _transform(after, index)):
            node.pop("matrix", None)
            node |= {path: getattr(after.rest, path)[index].tolist() for path in ("translation", "rotation", "scale")}
        _keep_in_order(node, "children", np.flatnonzero(after.parents == index).tolist())
    tops = np.flatnonzero(after.parents < 0).tolist()
    for scene in gltf_json.get("scenes") or ():
        shown = {*(scene.get("nodes") or ()), *(after.joints - before.joints)}
        _keep_in_order(scene, "nodes", [top for top in tops if top in shown])


def _transform(skeleton: Skeleton, node: int) -> Floats:
    rest = skeleton.rest
    return np.concatenate([rest.translation[node], rest.rotation[node], rest.scale[node]])


def _keep_in_order(holder: Json, key: str, wanted: list[int]) -> None:
    kept = [index for index in holder.pop(key, None) or () if index in wanted]
    if wanted:
        holder[key] = list(dict.fromkeys(kept + wanted))


def _write_skins(out: Appender, model: Model) -> None:
    nodes = out.gltf_json["nodes"]
    by_node: dict[int, list[Mesh]] = {}
    for mesh in model.meshes:
        by_node.setdefault(mesh.node, []).append(mesh)
    skins: dict[tuple[int | None, bytes], int] = {}
    for index, meshes in by_node.items():
        node, skin = nodes[index], next((mesh.skin for mesh in meshes if mesh.skin is not None), None)
        if skin is None:
            continue
        if (key := (node.get("skin"), skin.tobytes())) not in skins:
            skins[key] = _write_skin(out, model, skin, None if key[0] in skins.values() else key[0])
        node["skin"] = skins[key]
        # Each node that shows a mesh has weights of its own.
        if sum(other.get("mesh") == node["mesh"] for other in nodes) > 1:
            node["mesh"] = out.add("meshes", copy.deepcopy(out.gltf_json["meshes"][node["mesh"]]))
        skinned = {mesh.primitive: mesh for mesh in meshes if mesh.skin is not None}
        for number, primitive in enumerate(out.gltf_json["meshes"][node["mesh"]]["primitives"]):
            named = primitive["attributes"]
            if "POSITION" in named and (number in skinned or "JOINTS_0" not in named or model.fitted):
                _write_weights(out, primitive, skinned.get(number), skin)


def _write_skin(out: Appender, model: Model, skin: Ints, index: int | None) -> int:
    index = out.add("skins", {}) if index is None else index
    written = out.gltf_json["skins"][index]
    written["joints"] = model.binding_nodes[skin].tolist()
    written["inverseBindMatrices"] = out.add_accessor(model.node_from_bound[skin].mT.reshape(-1, 16))
    return index


def _write_weights(out: Appender, primitive: Json, mesh: Mesh | None, skin: Ints) -> None:
    """A vertex that no triangle shows, as on a line, goes to the first joint."""
    named = primitive["attributes"]
    for listing in (named, (primitive.get("extensions") or {}).get(DRACO, {}).get("attributes", {})):
        for name in [name for name in listing if name.startswith(_INFLUENCES)]:
            del listing[name]
    count = int(out.gltf_json["accessors"][named["POSITION"]]["count"])
    sets = 1 if mesh is None else -(-mesh.weights.shape[1] // 4)
    joints, weights = np.zeros((count, 4 * sets), np.uint16), np.zeros((count, 4 * sets), np.float32)
    weights[:, 0] = 1
    if mesh is not None:
        rows = np.arange(len(mesh.weights)) if mesh.source_vertices is None else mesh.source_vertices
        slots = np.zeros(skin.max() + 1, np.uint16)
        slots[skin] = np.arange(len(skin))
        joints[rows, : mesh.weights.shape[1]] = np.where(mesh.weights > 0, slots[mesh.bindings], 0)
        weights[rows, : mesh.weights.shape[1]] = mesh.weights
    for number in range(sets):
        four = slice(4 * number, 4 * number + 4)
        named[f"JOINTS_{number}"] = out.add_accessor(joints[:, four], target=VERTEX_DATA)
        named[f"WEIGHTS_{number}"] = out.add_accessor(weights[:, four], target=VERTEX_DATA)


def _write_moved_keys(out: Appender, accessors: Accessors, before: Skeleton, after: Skeleton) -> None:
    """A clip that keys a joint's place moves it as far as the joint was moved."""
    for animation in out.gltf_json.get("animations") or ():
        for channel in animation.get("channels") or ():
            node, path = (channel.get("target", {}).get(key) for key in ("node", "path"))
            if path != "translation" or node not in range(len(before.names)):
                continue
            shift = after.rest.translation[node] - before.rest.translation[node]
            if shift.any() and channel.get("sampler") in range(len(samplers := animation.get("samplers") or [])):
                sampler = samplers[channel["sampler"]]
                keys = accessors.floats(sampler["output"])
                keys[slice(1, None, 3) if sampler.get("interpolation") == "CUBICSPLINE" else slice(None)] += shift
                if sum(other.get("sampler") == channel["sampler"] for other in animation["channels"]) > 1:
                    channel["sampler"], sampler = len(samplers), dict(sampler)
                    samplers.append(sampler)
                sampler["output"] = out.add_accessor(keys)
