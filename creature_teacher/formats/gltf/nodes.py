"""The node tree, and which of its nodes the default scene shows."""

from collections import Counter

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import Flaws, quoted
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import MAX_JOINTS, MAX_MAGNITUDE, MAX_MORPH_WEIGHTS, require_at_most
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, Ints, length
from creature_teacher.model.hierarchy import Hierarchy
from creature_teacher.model.skeleton import NodePose, Skeleton


def read_skeleton(gltf_json: Json, flaws: Flaws, needs_mesh: bool = True) -> tuple[Skeleton, list[int]]:
    """Also the nodes that show a mesh, in order of index."""
    nodes = gltf_json["nodes"]
    parents = _parents(nodes)
    shown = _shown_mesh_nodes(gltf_json, parents)
    if needs_mesh and not shown:
        raise InputError("it has no mesh; open the character itself, with its skin, and borrow this file's motion")
    skins = (
        {nodes[node]["skin"] for node in shown if "skin" in nodes[node]} if shown else range(len(gltf_json["skins"]))
    )
    joints = frozenset(joint for skin in skins for joint in gltf_json["skins"][skin]["joints"])
    require_at_most(len(joints), MAX_JOINTS, "joints")
    morph, spans = _morph_weights(gltf_json)
    names = tuple(node.get("name", "") for node in nodes)
    skeleton = Skeleton(names, parents, NodePose(*_rest_transforms(nodes, flaws), morph), joints, spans)
    if not (np.abs(skeleton.model_from_rest_node) <= MAX_MAGNITUDE).all():
        raise InputError("it is damaged: its nodes are scaled or moved beyond any usable size")
    movable = joints or shown
    for name, count in Counter(names[node] for node in sorted(movable)).items():
        if name and count > 1:
            flaws.note("some parts share a name, which engines that find bones by name may confuse", name)
    return skeleton, shown


def _parents(nodes: list[Json]) -> Ints:
    parents = np.full(len(nodes), -1)
    doubled = None
    for parent, node in enumerate(nodes):
        for child in node.get("children", ()):
            if parents[child] not in (-1, parent):
                doubled = child
            parents[child] = parent
    try:
        _ = Hierarchy(parents).jumps
    except ValueError:
        raise InputError("it is damaged: a node is its own ancestor") from None
    if doubled is not None:
        raise InputError(f"it is damaged: node {doubled} {quoted(nodes[doubled].get('name', ''))} has two parents")
    return parents


def _shown_mesh_nodes(gltf_json: Json, parents: Ints) -> list[int]:
    """Those of the default scene; failing that, of the first scene that has any; failing that, all."""
    nodes, scenes = gltf_json["nodes"], gltf_json["scenes"]
    default = gltf_json.get("scene", 0)
    choices = [scene.get("nodes", []) for scene in scenes[default : default + 1] + scenes]
    seen: set[int] = set()
    for roots in (*choices, np.flatnonzero(parents < 0).tolist()):
        shown, waiting = [], list(roots)
        while waiting:
            index = waiting.pop()
            node = nodes[index]
            if index not in seen and node.get("extensions", {}).get("KHR_node_visibility", {}).get("visible", True):
                seen.add(index)
                waiting += node.get("children", ())
                if "mesh" in node:
                    shown.append(index)
        if shown:
            return sorted(shown)
    return []


def _rest_transforms(nodes: list[Json], flaws: Flaws) -> tuple[Floats, Floats, Floats]:
    translation = np.array([node.get("translation", (0.0, 0.0, 0.0)) for node in nodes])
    rotation = np.array([node.get("rotation", quat.IDENTITY) for node in nodes])
    scale = np.array([node.get("scale", (1.0, 1.0, 1.0)) for node in nodes])
    size = length(rotation)
    rotation = np.where(size > 1e-9, rotation / np.maximum(size, 1e-9), quat.IDENTITY)
    if given := [index for index, node in enumerate(nodes) if "matrix" in node]:
        matrices = np.array([nodes[index]["matrix"] for index in given]).reshape(-1, 4, 4).transpose(0, 2, 1)
        translation[given], rotation[given], scale[given] = parts = transforms.decompose(matrices)
        error = np.abs(transforms.compose(*parts) - matrices)[:, :3, :3].max((1, 2))
        for index in np.array(given)[error > 1e-2 * np.abs(parts[2]).max(1)]:
            flaws.note("some nodes are sheared, and are shown without the shear", nodes[index].get("name", ""))
    return translation, rotation, scale


def _morph_weights(gltf_json: Json) -> tuple[Floats, dict[int, tuple[int, int]]]:
    counts = [
        max((len(primitive.get("targets", ())) for primitive in mesh.get("primitives", ())), default=0)
        for mesh in gltf_json["meshes"]
    ]
    weights: list[float] = []
    spans = {}
    for index, node in enumerate(gltf_json["nodes"]):
        if "mesh" in node and (count := counts[node["mesh"]]):
            spans[index] = (len(weights), len(weights) + count)
            require_at_most(spans[index][1], MAX_MORPH_WEIGHTS, "morph targets")
            given = node.get("weights", gltf_json["meshes"][node["mesh"]].get("weights", []))
            weights += (given + [0.0] * count)[:count]
    return np.array(weights, float), spans
