"""Baked clips as glTF animations."""

from collections.abc import Iterable

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.reader import OUR_EXTRAS
from creature_teacher.formats.takes.baking import Take
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, unit
from creature_teacher.model.bind_pose import moved_from_saved
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation.nodes import travel_nodes

EXTRAS_VERSION = 1

Channel = tuple[int, str]  # a node, and which of its properties
_UNSEEN = 1e-6  # radians, or a share of the creature's size


def changed_channels(rig: Rig, poses: NodePose) -> set[Channel]:
    """Those that leave their rest value at some key."""
    skeleton, rest = rig.skeleton, rig.skeleton.rest
    stretch = np.append(np.abs(skeleton.model_from_rest_node[:, :3, :3]).max((1, 2)), 1.0)[skeleton.parents]
    changes = {
        "translation": (poses.translation - rest.translation) * stretch[:, None] / rig.size,
        "rotation": quat.nearest(poses.rotation, rest.rotation) - rest.rotation,
        "scale": (poses.scale - rest.scale) / np.maximum(np.abs(rest.scale), _UNSEEN),
    }
    channels = {
        (node, path)
        for path, change in changes.items()
        for node in np.flatnonzero(np.abs(change).max(0).max(1) > _UNSEEN).tolist()
    }
    morphed = (poses.morph != rest.morph).any(0)
    channels |= moved_from_saved(rig.model)
    return channels | {(node, "weights") for node, span in skeleton.morph_spans.items() if morphed[slice(*span)].any()}


def unfold_matrices(gltf_json: Json, saved: NodePose, channels: Iterable[Channel]) -> None:
    """glTF forbids animating a node that is placed by a matrix."""
    for index, _ in channels:
        node = gltf_json["nodes"][index]
        if node.pop("matrix", None) is not None:
            node |= {path: getattr(saved, path)[index].tolist() for path in ("translation", "rotation", "scale")}


class AnimationWriter:
    """Makes one animation. Channels with the same keys, as still ones often have, share an accessor."""

    def __init__(self, gltf: Appender, take: Take) -> None:
        self._gltf = gltf
        self._times = gltf.add_accessor(np.arange(take.table.frames + 1) / take.table.fps, bounds=True)
        self._outputs: dict[bytes, int] = {}
        self.animation: Json = {"name": take.table.name, "channels": [], "samplers": []}

    def add(self, node: int, path: str, keys: Floats) -> None:
        stored = (keys.ravel() if path == "weights" else keys).astype("<f4")
        identity = path.encode() + stored.tobytes()
        if identity not in self._outputs:
            self._outputs[identity] = self._gltf.add_accessor(stored)
        samplers = self.animation["samplers"]
        self.animation["channels"].append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": self._times, "output": self._outputs[identity], "interpolation": "LINEAR"})


def animation_of(gltf: Appender, rig: Rig, take: Take, channels: list[Channel]) -> Json:
    """Adds its keys to the document, and leaves placing the animation to the caller."""
    writer = AnimationWriter(gltf, take)
    for node, path in channels:
        if path == "weights":
            keys = take.poses.morph[:, slice(*rig.skeleton.morph_spans[node])]
        else:
            keys = getattr(take.poses, path)[:, node]
        writer.add(node, path, unit(keys) if path == "rotation" else keys)
    return writer.animation | {"extras": {OUR_EXTRAS: _extras(rig, take)}}


def _extras(rig: Rig, take: Take) -> Json:
    table, names = take.table, rig.skeleton.names
    velocity, turn_rad = table.travel[-1] / table.duration_s, table.heading_rad[-1]
    if turn_rad:  # Along its arc, and in its own axes.
        velocity = take.plan.travel.each_period * (turn_rad / take.plan.travel.turn_rad / table.duration_s)
    return {
        "version": EXTRAS_VERSION,
        "loops": table.loops,
        "fps": table.fps,
        "speed": rounded(np.linalg.norm(velocity)),
        "velocity": [rounded(value) for value in velocity],
        "turn_rad_s": rounded(turn_rad / table.duration_s),
        "root_motion": take.travels,
        "root_motion_nodes": [{"node": node, "name": names[node]} for node in travel_nodes(rig)],
        "footfalls": [
            {"node": int(f.foot), "name": names[f.foot], "down_s": rounded(f.down_s), "up_s": rounded(f.up_s)}
            for f in table.footfalls
        ],
        "markers": [{"name": name, "at_s": rounded(at_s)} for name, at_s in table.markers],
    }


def rounded(value: float | np.floating) -> float:
    return float(f"{value:.6g}") + 0.0
