"""BVH: joint offsets at rest, and a row of angles for each key. It holds no rest rotation, scale or mesh."""

import math
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.formats.takes.baking import Take
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Bools, Floats, Ints
from creature_teacher.motion.evaluation.sampling import poses_at_once, runs

_ANGLES = "Zrotation Xrotation Yrotation"
_PLACES = "Xposition Yposition Zposition"
_LONGEST_NAME = 56  # Blender cuts a bone's name at 63 bytes
_KEYWORDS = ("root", "joint", "end", "offset", "channels", "motion", "hierarchy")
_STILL = 1e-5  # of the creature's size


@dataclass(frozen=True, eq=False)
class _Joints:
    """Depth first. Where the rig has several roots, the first is an added one, at node -1."""

    nodes: Ints
    parents: Ints  # among these; -1 for the first
    offsets: Floats  # (J, 3) from the parent at rest, model axes


def bvh_of(rig: Rig, take: Take) -> bytes:
    joints = _joints(rig)
    count = take.table.frames + 1
    places, angles = np.empty((2, count, len(joints.nodes), 3))
    for keys in runs(count, poses_at_once(rig)):
        places[keys], angles[keys] = _local_motion(rig, joints, take, keys)
    for key in range(1, count):
        angles[key] = _nearest_angles(angles[key], angles[key - 1])
    slides = np.abs(places - joints.offsets).max((0, 2)) > _STILL * rig.size
    slides[0] = True
    digits = max(6, 6 - math.floor(math.log10(rig.size)))
    lines = _hierarchy(rig, joints, slides, digits)
    lines += ["MOTION", f"Frames: {count}", f"Frame Time: {1 / take.table.fps:.8f}"]
    written = np.repeat(np.column_stack([slides, np.ones_like(slides)]), 3, axis=1)
    for row in np.concatenate([places, np.degrees(angles)], axis=2):
        lines.append(_numbers(row[written], digits))
    return "\n".join([*lines, ""]).encode()


def _joints(rig: Rig) -> _Joints:
    skeleton, chosen = rig.skeleton, rig.skeleton.joints | rig.parts.members
    children: dict[int, list[int]] = {node: [] for node in (-1, *chosen)}
    for node in sorted(chosen):
        children[next((above for above in skeleton.lineage(node)[1:] if above in chosen), -1)].append(node)
    order, waiting = [], [(children[-1][0] if len(children[-1]) == 1 else -1, -1)]
    while waiting:
        order.append(waiting.pop())
        waiting += [(child, len(order) - 1) for child in reversed(children[order[-1][0]])]
    nodes, parents = np.array(order).T
    positions = np.where(nodes[:, None] < 0, 0.0, skeleton.model_from_rest_node[nodes, :3, 3])
    # Readers differ on whether the root's position replaces its offset or adds to it, so that offset is zero.
    return _Joints(nodes, parents, positions - positions[np.maximum(parents, 0)])


def _local_motion(rig: Rig, joints: _Joints, take: Take, keys: slice) -> tuple[Floats, Floats]:
    """Each joint's position in its parent's frame, and its angles. At rest, every frame has the model's axes."""
    posed = rig.skeleton.model_from_node(take.poses[keys])[:, joints.nodes]
    posed_from_rest = posed @ transforms.invert(rig.skeleton.model_from_rest_node[joints.nodes])
    turns, positions = transforms.decompose(posed_from_rest)[1], posed[..., :3, 3]
    if joints.nodes[0] < 0:
        turns[:, 0] = quat.about_y(take.table.heading_rad[keys] * take.travels)
        positions[:, 0] = 0.0 if take.poses is take.table.poses else take.table.travel[keys]
    to_parent, origins = quat.inverse(turns[:, joints.parents]), positions[:, joints.parents]
    to_parent[:, 0], origins[:, 0] = quat.IDENTITY, 0.0
    return quat.rotate(to_parent, positions - origins), _zxy_angles(quat.to_matrix(quat.mul(to_parent, turns)))


def _zxy_angles(m: Floats) -> Floats:
    """The angles of Rz Rx Ry. The last is found from the first, so the rotation is right even in gimbal lock."""
    z = np.arctan2(-m[..., 0, 1], m[..., 1, 1])
    x = np.arctan2(m[..., 2, 1], np.hypot(m[..., 0, 1], m[..., 1, 1]))
    first_row = np.cos(z)[..., None] * m[..., 0, :] + np.sin(z)[..., None] * m[..., 1, :]
    return np.stack([z, x, np.arctan2(first_row[..., 2], first_row[..., 0])], axis=-1)


def _nearest_angles(angles: Floats, before: Floats) -> Floats:
    """Of all angles that give the same rotations, those nearest the key before, so that in-betweens do not spin."""
    both = np.stack([angles, np.pi + angles * [1, -1, 1]])
    steps = (both - before + np.pi) % (2 * np.pi) - np.pi
    sizes = np.abs(steps).sum(-1, keepdims=True)
    return before + np.where(sizes[0] <= sizes[1], steps[0], steps[1])


def _hierarchy(rig: Rig, joints: _Joints, slides: Bools, digits: int) -> list[str]:
    lines, parents = ["HIERARCHY"], joints.parents.tolist()
    inner = set(parents)
    open_joints: list[int] = []
    for index, name in enumerate(joint_names(rig, joints.nodes.tolist())):
        pad = "\t" * len(open_joints)
        channels = f"6 {_PLACES} {_ANGLES}" if slides[index] else f"3 {_ANGLES}"
        lines += [f"{pad}{'JOINT' if index else 'ROOT'} {name}", pad + "{"]
        lines += [f"{pad}\tOFFSET {_numbers(joints.offsets[index], digits)}", f"{pad}\tCHANNELS {channels}"]
        if index not in inner:
            end = _numbers(_leaf_end(rig, int(joints.nodes[index])), digits)
            lines += [f"{pad}\tEnd Site", pad + "\t{", f"{pad}\t\tOFFSET {end}", pad + "\t}"]
        open_joints.append(index)
        next_parent = parents[index + 1] if index + 1 < len(parents) else -1
        while open_joints and open_joints[-1] != next_parent:
            open_joints.pop()
            lines.append("\t" * len(open_joints) + "}")
    return lines


def _leaf_end(rig: Rig, node: int) -> Floats:
    if node in rig.parts.members:
        return rig.parts.tips[node] - rig.skeleton.model_from_rest_node[node, :3, 3]
    return np.array([0.0, 0.01 * rig.size, 0.0])


def joint_names(rig: Rig, nodes: list[int]) -> list[str]:
    """Unique single words of ASCII: readers split on spaces and braces, and guess the encoding."""
    names, taken = [], set()
    for node in nodes:
        given = unicodedata.normalize("NFKD", rig.skeleton.names[node] if node >= 0 else "Origin")
        plain = "".join(letter for letter in given if not unicodedata.combining(letter))
        stem = re.sub(r"[^A-Za-z0-9_.:-]+", "_", plain)[:_LONGEST_NAME]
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
