"""BVH: joint offsets at rest, and a row of angles for each key. It holds no rest rotation, scale or mesh."""

import math
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.formats.files.names import UniqueNames
from creature_teacher.formats.takes.baking import Take
from creature_teacher.formats.takes.joints import Joints
from creature_teacher.maths.arrays import Floats
from creature_teacher.maths.euler import unwrapped_angles

_ANGLES = "Zrotation Xrotation Yrotation"
_PLACES = "Xposition Yposition Zposition"
_LONGEST_NAME = 56  # Blender cuts a bone's name at 63 bytes
_KEYWORDS = ("root", "joint", "end", "offset", "channels", "motion", "hierarchy")
_STILL = 1e-5  # of the creature's size


@dataclass(frozen=True, eq=False)
class _Joint:
    name: str
    parent: int  # among the file's joints
    offset: Floats
    keys: Floats  # (T, 3) angles, or (T, 6) with a position first
    end: Floats | None = None  # of a leaf


def bvh_of(rig: Rig, take: Take) -> bytes:
    joints = _joints(rig, take)
    digits = max(6, 6 - math.floor(math.log10(rig.size)))
    lines = _hierarchy(joints, digits)
    lines += ["MOTION", f"Frames: {take.table.frames + 1}", f"Frame Time: {1 / take.table.fps:.8f}"]
    lines += [_numbers(row, digits) for row in np.hstack([joint.keys for joint in joints])]
    return "\n".join([*lines, ""]).encode()


def _joints(rig: Rig, take: Take) -> list[_Joint]:
    """Readers differ on whether a position replaces a joint's offset or adds to it, so a joint that slides has none.

    Its offset goes to a still joint above it, which keeps the rest pose.
    """
    tree = Joints.of(rig, rig.skeleton.joints | rig.parts.members)
    places, turns = tree.motion(rig, take)
    angles, offsets, inner = np.degrees(unwrapped_angles(turns, "zxy")), tree.offsets, set(tree.parents.tolist())
    slides = np.abs(places - offsets).max((0, 2)) > _STILL * rig.size
    names = joint_names(rig, tree.nodes.tolist())
    unique, rows = UniqueNames(names), {-1: -1}
    joints: list[_Joint] = []
    for index, (node, parent) in enumerate(zip(tree.nodes.tolist(), tree.parents.tolist(), strict=True)):
        above, offset, keys = rows[parent], offsets[index], angles[:, index]
        if slides[index] and index:
            joints.append(_Joint(unique.give(f"{names[index]}_at"), above, offset, np.zeros_like(keys)))
            above = len(joints) - 1
        if slides[index] or not index:
            offset, keys = np.zeros(3), np.hstack([places[:, index] - offset, keys])
        rows[index] = len(joints)
        joints.append(_Joint(names[index], above, offset, keys, None if index in inner else _leaf_end(rig, node)))
    return joints


def _hierarchy(joints: list[_Joint], digits: int) -> list[str]:
    lines = ["HIERARCHY"]
    open_joints: list[int] = []
    for index, joint in enumerate(joints):
        pad = "\t" * len(open_joints)
        channels = f"6 {_PLACES} {_ANGLES}" if joint.keys.shape[1] == 6 else f"3 {_ANGLES}"
        lines += [f"{pad}{'JOINT' if index else 'ROOT'} {joint.name}", pad + "{"]
        lines += [f"{pad}\tOFFSET {_numbers(joint.offset, digits)}", f"{pad}\tCHANNELS {channels}"]
        if joint.end is not None:
            lines += [f"{pad}\tEnd Site", pad + "\t{", f"{pad}\t\tOFFSET {_numbers(joint.end, digits)}", pad + "\t}"]
        open_joints.append(index)
        next_parent = joints[index + 1].parent if index + 1 < len(joints) else -1
        while open_joints and open_joints[-1] != next_parent:
            open_joints.pop()
            lines.append("\t" * len(open_joints) + "}")
    return lines


def _leaf_end(rig: Rig, node: int) -> Floats:
    if node in rig.parts.members:
        return rig.parts.tips[node] - rig.skeleton.model_from_rest_node[node, :3, 3]
    return np.array([0.0, 0.01 * rig.size, 0.0])


def joint_names(rig: Rig, nodes: list[int]) -> list[str]:
    """Unique single words of ASCII: readers split on spaces and braces, and guess the encoding.

    three.js does not animate a joint with a colon in its name.
    """
    names, taken = [], set()
    for node in nodes:
        given = unicodedata.normalize("NFKD", rig.skeleton.names[node] if node >= 0 else "Origin")
        plain = "".join(letter for letter in given if not unicodedata.combining(letter))
        stem = re.sub(r"[^A-Za-z0-9_.-]+", "_", plain)[:_LONGEST_NAME]
        name = stem = stem if stem.strip("_") else f"node_{node}"
        number = 1
        while name in taken or (name.lower() in _KEYWORDS and name.isupper()):
            number += 1
            name = f"{stem}_{number}"
        taken.add(name)
        names.append(name)
    return names


def _numbers(values: Floats, digits: int) -> str:
    return " ".join(f"{value:.{digits}f}" for value in (values.round(digits) + 0.0).tolist())
