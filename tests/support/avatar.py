"""A VRM avatar of sticks, made on the spot, with a morph that is one of its expressions."""

import numpy as np

from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.models.reading import rig_from_glb
from creature_teacher.maths import quat
from tests.support.gltf_builder import NORMALS, POSITIONS, TRIANGLES

_TRUNK = [("hips", None, (0, 1, 0)), ("spine", "hips", (0, 1.2, 0)), ("head", "spine", (0, 1.6, 0))]
_LIMBS = [
    ("UpperArm", "spine", (0.2, 1.45, 0)),
    ("LowerArm", "UpperArm", (0.5, 1.45, 0)),
    ("Hand", "LowerArm", (0.8, 1.45, 0)),
    ("UpperLeg", "hips", (0.1, 0.9, 0)),
    ("LowerLeg", "UpperLeg", (0.1, 0.5, 0.03)),
    ("Foot", "LowerLeg", (0.1, 0.1, 0)),
]


def avatar(version):
    """VRM 1.0 faces +Z, and its bones here are turned at rest. VRM 0.x faces -Z, and its bones are not."""
    bones = _TRUNK + [
        (side + name, side + parent if parent[0].isupper() else parent, (sign * x, y, z))
        for side, sign in (("left", 1), ("right", -1))
        for name, parent, (x, y, z) in _LIMBS
    ]
    names = [name for name, _, _ in bones]
    places = np.array([place for _, _, place in bones], float) * ([1, 1, 1] if version else [-1, 1, -1])
    turns = quat.from_rotvec(version * np.random.default_rng(1).normal(size=(len(bones), 3)))
    out = Appender({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, len(bones)]}], "nodes": []})
    for index, (name, parent, _) in enumerate(bones):
        above = names.index(parent) if parent else None
        back, origin = (quat.inverse(turns[above]), places[above]) if parent else (quat.IDENTITY, 0.0)
        local = {"translation": quat.rotate(back, places[index] - origin), "rotation": quat.mul(back, turns[index])}
        out.add("nodes", {"name": name} | {path: value.tolist() for path, value in local.items()})
        if parent:
            out.gltf_json["nodes"][above].setdefault("children", []).append(index)
    _add_skin(out, places, turns)
    extension = "VRMC_vrm" if version else "VRM"
    out.gltf_json |= {"extensionsUsed": [extension], "extensions": {extension: _extension(version, names)}}
    return rig_from_glb(out.glb(), "avatar.vrm")


def _add_skin(out, places, turns):
    count, each = len(places), len(POSITIONS)
    points = (places[:, None] + (POSITIONS - [0, 1, 0]) * [0.5, 0.1, 0.5]).reshape(-1, 3)
    attributes = {
        "POSITION": out.add_accessor(points, bounds=True),
        "NORMAL": out.add_accessor(np.tile(NORMALS, (count, 1))),
        "JOINTS_0": out.add_accessor(np.outer(np.arange(count).repeat(each), [1, 0, 0, 0]).astype(np.uint8)),
        "WEIGHTS_0": out.add_accessor(np.tile([1.0, 0, 0, 0], (len(points), 1))),
    }
    indices = out.add_accessor((TRIANGLES + each * np.arange(count, dtype=np.uint16)[:, None, None]).ravel())
    targets = [{"POSITION": out.add_accessor(0.01 * points, bounds=True)}]
    out.add("meshes", {"primitives": [{"attributes": attributes, "indices": indices, "targets": targets}]})
    binds = np.tile(np.eye(4), (count, 1, 1))
    binds[:, :3, :3], binds[:, :3, 3] = quat.to_matrix(turns), places
    inverse_binds = np.linalg.inv(binds).swapaxes(1, 2).round(7)
    out.add("skins", {"joints": list(range(count)), "inverseBindMatrices": out.add_accessor(inverse_binds)})
    out.add("nodes", {"name": "Body", "mesh": 0, "skin": 0})


def _extension(version, names):
    if not version:
        group = {"name": "Joy", "presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 50}]}
        return {
            "meta": {},
            "humanoid": {"humanBones": [{"bone": name, "node": node} for node, name in enumerate(names)]},
            "blendShapeMaster": {"blendShapeGroups": [group]},
        }
    return {
        "specVersion": "1.0",
        "meta": {"name": "Sticks", "authors": ["tests"], "licenseUrl": "https://vrm.dev/licenses/1.0/"},
        "humanoid": {"humanBones": {name: {"node": node} for node, name in enumerate(names)}},
        "expressions": {"preset": {"happy": {"morphTargetBinds": [{"node": len(names), "index": 0, "weight": 0.5}]}}},
    }
