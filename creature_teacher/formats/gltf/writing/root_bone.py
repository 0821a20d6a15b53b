"""The root bone that engines expect: on the floor, upright and unscaled, and keyed with travel and heading alone.

An engine takes the root's motion out of the pose and hands it to the game, so any bob or sway on it would be lost.
"""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.names import UniqueNames, printable
from creature_teacher.formats.gltf.accessors import Accessors
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.reader import OUR_EXTRAS, our_extras
from creature_teacher.formats.gltf.schema import checked_gltf
from creature_teacher.formats.gltf.skins import Bindings
from creature_teacher.formats.gltf.writing import pruning
from creature_teacher.formats.gltf.writing.animations import changed_channels
from creature_teacher.formats.takes.baking import Take
from creature_teacher.formats.takes.sizes import bound_sizes
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, unit
from creature_teacher.model.bind_pose import moved_from_saved
from creature_teacher.model.clips import sample_clip
from creature_teacher.model.skeleton import Skeleton
from creature_teacher.motion.evaluation.baking import Table
from creature_teacher.motion.evaluation.nodes import travel_nodes
from creature_teacher.motion.evaluation.sampling import poses_at_once, runs

_NAMES = ("Root", "MotionRoot")
_PATHS = ("translation", "rotation", "scale")
_SAMPLES = 17  # of each of the file's clips
_LEVEL = 1e-4  # of the creature's size
_UNSCALED = 1e-3  # how far from one a scale may be from rounding alone
_EVEN = 1e-5  # how far a scale's three axes may differ, as a share, and still pass through a child's rotation


@dataclass(frozen=True)
class RootBone:
    node: int
    name: str


def add_root_bone(gltf: Appender, rig: Rig, takes: list[Take]) -> RootBone:
    """The document holds one animation for each take, on the spot. No joint changes its place in the model."""
    gltf_json, skeleton = gltf.gltf_json, rig.skeleton
    accessors = Accessors(sound := checked_gltf(gltf_json, Flaws()), bytes(gltf.binary))
    for node, _ in moved_from_saved(rig.model):  # A creature that was saved lying down stands in the editor.
        _place(gltf_json["nodes"][node], {path: getattr(skeleton.rest, path)[node] for path in _PATHS})
    own_root, hung = _what_to_hang(rig, [take.table for take in takes], sound)
    root = gltf.add("nodes", {"name": _free_name(sound)}) if own_root is None else own_root
    floor = np.array([0.0, rig.floor_y, 0.0])
    root_from_model = transforms.compose(-floor, quat.IDENTITY, np.ones(3))
    _rehang(gltf_json, root, hung, set(skeleton.lineage(travel_nodes(rig)[0])))
    _place(gltf_json["nodes"][root], {"translation": floor})
    below = [root]
    for node in below:
        below += gltf_json["nodes"][node].get("children", ())
    _name_apart(gltf_json["nodes"], sorted(below, key=lambda node: node != root and node not in skeleton.joints))
    bone, animations = RootBone(root, gltf_json["nodes"][root]["name"]), gltf_json.get("animations", [])
    old_keys = {"samplers": [dict(sampler) for animation in animations for sampler in animation["samplers"]]}
    sizes = _sizes_to_drop(rig, sound, below[1:])
    _change_spaces(gltf, accessors, skeleton, _new_spaces(skeleton, hung, sizes, root_from_model))
    for animation, take in zip(animations, takes, strict=True):
        _key_root(gltf, animation, bone, take, floor)
    if animations:
        gltf_json["animations"] = [*animations, old_keys]
        gltf.binary = bytearray(pruning.keep_animations(gltf_json, bytes(gltf.binary), animations))
        gltf_json["animations"] = animations
    _join_skins(gltf, rig, Bindings(sound, accessors, Flaws()), below, root_from_model, sizes)
    return bone


def _what_to_hang(rig: Rig, tables: list[Table], sound: Json) -> tuple[int | None, list[int]]:
    """The model's own root if it can serve, and the nodes that are to be the root's children.

    The nodes above the skeleton are passed over where they only place it, as an armature does.
    """
    skeleton, model = rig.skeleton, rig.model
    sizes = np.abs(skeleton.rest.scale)
    needed = _movable(rig, tables) | set(np.flatnonzero(np.ptp(sizes, axis=1) > _EVEN * sizes.max(1)).tolist())
    needed |= set(np.flatnonzero((skeleton.rest.scale <= 0).any(1)).tolist())
    tops = {[n for n in skeleton.lineage(node) if n == node or n in needed][-1] for node in travel_nodes(rig)}
    held = {mesh.node for mesh in model.meshes}
    for mesh in model.meshes:
        held.update(model.binding_nodes[np.unique(mesh.bindings[mesh.weights > 0])].tolist())
    top = min(tops)
    serves = len(tops) == 1 and top in skeleton.joints - needed - held and sound["nodes"][top].get("name")
    return (top, sound["nodes"][top].get("children", [])) if serves else (None, sorted(tops))


def _movable(rig: Rig, tables: list[Table]) -> set[int]:
    """Also by clips that are left out or not yet taught, since an engine needs one skeleton in all of a model's files.

    A file's clip may carry a node over the ground, as that passes to the root.
    """
    skeleton = rig.skeleton
    channels = {
        channel
        for table in tables
        for keys in runs(table.frames + 1, poses_at_once(rig))
        for channel in changed_channels(rig, table.poses[keys])
    }
    above = {node for top in travel_nodes(rig) for node in skeleton.lineage(top)}
    for clip in rig.model.clips:
        own = replace(clip, tracks=tuple(track for track in clip.tracks if track.node in above))
        poses = sample_clip(skeleton, own, np.linspace(0, clip.duration_s, _SAMPLES))
        heights = skeleton.model_from_node(poses, tuple(above))[..., 1, 3]
        bobs = np.ptp(heights, axis=0).max() > _LEVEL * rig.size
        channels |= {(node, path) for node, path in changed_channels(rig, poses) if bobs or path != "translation"}
    return {node for node, path in channels if path in _PATHS} | rig.parts.members


def _free_name(sound: Json) -> str:
    taken = {node.get("name", "").casefold() for node in sound["nodes"]}
    return UniqueNames(taken).give(next((name for name in _NAMES if name.casefold() not in taken), _NAMES[-1]))


def _rehang(gltf_json: Json, root: int, hung: list[int], old_lineage: set[int]) -> None:
    """Adds thrown balls to `hung`, as they go along with the creature."""
    nodes = gltf_json["nodes"]
    tops = {node for scene in gltf_json.get("scenes") or () for node in scene.get("nodes") or ()}
    hung += [node for node in sorted(tops) if isinstance(ours := our_extras(nodes[node]), dict) and "ball" in ours]
    leaving = {root, *hung}
    for node in nodes:
        if children := [child for child in node.pop("children", None) or () if child not in leaving]:
            node["children"] = children
    for scene in gltf_json.get("scenes") or ():
        if not old_lineage.isdisjoint(scene.get("nodes") or ()):
            scene["nodes"] = [*(node for node in scene["nodes"] if node not in leaving), root]
        elif others := [node for node in scene.pop("nodes", None) or () if node not in leaving]:
            scene["nodes"] = others
    if hung:
        nodes[root]["children"] = hung


def _place(node: Json, values: dict[str, Floats]) -> None:
    for key in ("matrix", *_PATHS):
        node.pop(key, None)
    node |= {path: (value + 0.0).tolist() for path, value in values.items()}


def _sizes_to_drop(rig: Rig, sound: Json, nodes: list[int]) -> dict[int, float]:
    """A node that shows a mesh of its own keeps its scale."""
    sizes = bound_sizes(rig.model)[:-1].tolist()
    return {
        node: sizes[node]
        for node in nodes
        if node < len(sizes) and abs(sizes[node] - 1) > _UNSCALED
        if "mesh" not in sound["nodes"][node] or "skin" in sound["nodes"][node]
    }


@dataclass(frozen=True, eq=False)
class _Space:
    """How a node's transform must change for the node to stay where it is."""

    new_from_old_parent: Floats  # (4, 4); it scales all axes alike
    dropped_size: float

    def changed(self, path: str, keys: Floats) -> Floats:
        _, turn, sizes = transforms.decompose(self.new_from_old_parent)
        if path == "translation":
            return transforms.apply(self.new_from_old_parent, keys)
        return unit(quat.mul(turn, keys)) if path == "rotation" else keys * (sizes.mean() / self.dropped_size)


def _new_spaces(
    skeleton: Skeleton, hung: list[int], sizes: dict[int, float], root_from_model: Floats
) -> dict[int, _Space]:
    parents = dict(enumerate(skeleton.parents.tolist()))
    spaces = {
        node: _Space(_scaling(sizes.get(parent, 1.0)), sizes.get(node, 1.0))
        for node, parent in parents.items()
        if node in sizes or parent in sizes
    }
    for node in hung:
        parent = parents.get(node, -1)
        model_from_parent = np.eye(4) if parent < 0 else skeleton.model_from_rest_node[parent]
        spaces[node] = _Space(root_from_model @ model_from_parent, sizes.get(node, 1.0))
    return spaces


def _scaling(size: float) -> Floats:
    return np.diag([size, size, size, 1.0])


def _change_spaces(gltf: Appender, accessors: Accessors, skeleton: Skeleton, spaces: dict[int, _Space]) -> None:
    for node, space in spaces.items():
        if node < len(skeleton.names):
            rest = {path: space.changed(path, getattr(skeleton.rest, path)[node]) for path in _PATHS}
            _place(gltf.gltf_json["nodes"][node], rest)
    for animation in gltf.gltf_json.get("animations", ()):
        for channel in animation["channels"]:
            node, path = channel["target"].get("node"), channel["target"]["path"]
            if node in spaces and path in _PATHS:
                sampler = animation["samplers"][channel["sampler"]]
                keys = accessors.floats(sampler["output"]).astype(float)
                sampler["output"] = gltf.add_accessor(spaces[node].changed(path, keys))


def _name_apart(nodes: list[Json], bones: list[int]) -> None:
    """Engines find a bone by its name."""
    names = UniqueNames()
    for bone in bones:
        nodes[bone]["name"] = names.give(printable(str(nodes[bone].get("name") or f"Node_{bone}")))


def _join_skins(
    gltf: Appender, rig: Rig, bindings: Bindings, below: list[int], root_from_model: Floats, sizes: dict[int, float]
) -> None:
    """`below` is the root and all under it.

    A creature of rigid parts gets a skin that no mesh uses, which makes engines take the parts for bones.
    """
    skeleton, root = rig.skeleton, below[0]
    rest = skeleton.model_from_rest_node
    skins = [skin for skin in gltf.gltf_json.get("skins", ()) if skin["joints"] and set(skin["joints"]) <= set(below)]
    in_use = [gltf.gltf_json["skins"][int(node["skin"])] for node in gltf.gltf_json["nodes"] if "skin" in node]
    for skin in skins:
        if "inverseBindMatrices" not in skin and not any(skin is other for other in in_use):
            # Blender would take matrices that were made up for it as the bind pose.
            skin |= {"joints": list(dict.fromkeys([*skin["joints"], root])), "skeleton": root}
            continue
        joints, matrices = skin["joints"], bindings.inverse_binds(skin)
        top = min(range(len(joints)), key=lambda place: (joints[place] == root, len(skeleton.lineage(joints[place]))))
        root_from_mesh = root_from_model @ rest[joints[top]] @ matrices[top]
        matrices = np.array([_scaling(sizes.get(joint, 1.0)) for joint in joints]) @ matrices
        if root in joints:
            matrices[joints.index(root)] = root_from_mesh
        else:
            skin["joints"], matrices = [*joints, root], np.concatenate([matrices, root_from_mesh[None]])
        skin |= {"skeleton": root, "inverseBindMatrices": gltf.add_accessor(matrices.swapaxes(1, 2))}
    if not skins:
        carrying = {node for part in rig.parts.members for node in skeleton.lineage(part)}
        joints = [node for node in below[1:] if node in carrying]
        unbound = [_scaling(sizes.get(joint, 1.0)) @ transforms.invert(rest[joint]) for joint in joints]
        matrices = np.array([root_from_model, *unbound])
        inverse_binds = gltf.add_accessor(matrices.swapaxes(1, 2))
        gltf.add("skins", {"joints": [root, *joints], "skeleton": root, "inverseBindMatrices": inverse_binds})


def _key_root(gltf: Appender, animation: Json, root: RootBone, take: Take, floor: Floats) -> None:
    samplers, old = animation["samplers"], animation["channels"]
    times = samplers[0]["input"]
    kept = [(each["target"], samplers[each["sampler"]]) for each in old if each["target"].get("node") != root.node]
    travel, heading_rad = take.root_path
    keys = {"translation": floor + travel, "rotation": quat.about_y(heading_rad)}
    for path, values in keys.items():
        sampler = {"input": times, "output": gltf.add_accessor(values + 0.0), "interpolation": "LINEAR"}
        kept.append(({"node": root.node, "path": path}, sampler))
    animation["samplers"] = [sampler for _, sampler in kept]
    animation["channels"] = [{"sampler": number, "target": target} for number, (target, _) in enumerate(kept)]
    animation["extras"][OUR_EXTRAS] |= {
        "root_motion": take.travels,
        "root_motion_nodes": [{"node": root.node, "name": root.name}],
    }
