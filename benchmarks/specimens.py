"""Made-up creatures of any size, and layers for them."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.models.reading import rig_from_glb
from creature_teacher.maths.arrays import Floats, Ints, unit
from creature_teacher.motion.clips.curve import CHANNELS, OFFSET, Curve
from creature_teacher.motion.layers.performed import Swing
from creature_teacher.teaching.handle_bar import take_hold
from creature_teacher.teaching.tools import Tools

_LIMB_JOINTS, _BRANCHES = 4, 4
_SAMPLES_A_LOOP = 90
JOINTS_A_LAYER = 4


def _skinned_glb(parents: Ints, places: Floats, vertices: dict[str, Floats | Ints], corners: Ints) -> bytes:
    out = Appender({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, len(parents)]}]})
    for joint, offset in enumerate(places - np.where(parents[:, None] < 0, 0, places[parents])):
        children = np.flatnonzero(parents == joint).tolist()
        out.add("nodes", {"translation": offset.tolist(), **({"children": children} if children else {})})
    binds = np.tile(np.eye(4), (len(parents), 1, 1))
    binds[:, 3, :3] = -places
    attributes = {name: out.add_accessor(values, bounds=name == "POSITION") for name, values in vertices.items()}
    primitive = {"attributes": attributes, "indices": out.add_accessor(corners.ravel().astype(np.uint32))}
    skin = out.add("skins", {"joints": list(range(len(parents))), "inverseBindMatrices": out.add_accessor(binds)})
    out.add("nodes", {"mesh": out.add("meshes", {"primitives": [primitive]}), "skin": skin})
    return out.glb()


def tube_glb(vertex_count: int, joint_count: int = 64, around: int = 200) -> bytes:
    """A tube on a chain of joints one unit apart, with normals, texture coordinates and four weights a vertex."""
    ring, step = np.divmod(np.arange(vertex_count), around)
    height, angle = ring / (ring[-1] + 1) * joint_count, step / around * 2 * np.pi
    normals = np.column_stack([np.cos(angle), np.zeros(vertex_count), np.sin(angle)])
    here = np.arange(vertex_count - around)
    beside = (here - step[here]) + (step[here] + 1) % around
    corners = np.column_stack([here, here + around, beside, beside, here + around, beside + around])
    joints = np.minimum(height.astype(int), joint_count - 4)[:, None] + np.arange(4)
    weights = np.exp(-np.square(joints + 0.5 - height[:, None]))
    vertices = {
        "POSITION": normals + np.outer(height, [0, 1, 0]),
        "NORMAL": normals,
        "TEXCOORD_0": np.column_stack([angle, height]),
        "JOINTS_0": joints.astype(np.min_scalar_type(joint_count)),
        "WEIGHTS_0": weights / weights.sum(1, keepdims=True),
    }
    chain = np.arange(joint_count)
    return _skinned_glb(chain - 1, np.outer(chain, [0.0, 1.0, 0.0]), vertices, corners)


def bush(joint_count: int) -> Rig:
    """Limbs of four joints, each forking into four more: 12 levels deep at 60 joints, and 20 at 1,024."""
    random, joints = np.random.default_rng(0), np.arange(joint_count)
    limb, along = np.divmod(joints, _LIMB_JOINTS)
    parents = np.where(along > 0, joints - 1, ((limb - 1) // _BRANCHES + 1) * _LIMB_JOINTS - 1)
    bones = unit(random.normal((0, 1, 0), size=(limb[-1] + 1, 3)))[limb]
    places = np.zeros((joint_count, 3))
    for joint in joints[1:]:
        places[joint] = places[parents[joint]] + bones[parents[joint]]
    spikes = np.concatenate([random.normal(0, 0.1, (joint_count, 3, 3)), bones[:, None]], axis=1)
    vertices = {
        "POSITION": (places[:, None] + spikes).reshape(-1, 3),
        "JOINTS_0": np.outer(joints.repeat(4), [1, 0, 0, 0]).astype(np.uint16),
        "WEIGHTS_0": np.tile([1.0, 0, 0, 0], (4 * joint_count, 1)),
    }
    corners = np.arange(4 * joint_count).reshape(-1, 4)[:, [0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3]]
    return rig_from_glb(_skinned_glb(parents, places, vertices, corners), "bush")


def swinging(rig: Rig, layer_count: int) -> Document:
    """A clip of one-second loops, each of which turns a few joints chosen at random."""
    random, document = np.random.default_rng(1), Document.for_rig(rig)
    at_rest = np.tile(np.eye(4), (len(rig.skeleton.parents), 1, 1))
    angles = np.linspace(0, 2 * np.pi, _SAMPLES_A_LOOP, endpoint=False)[:, None]
    layers = []
    for index in range(layer_count):
        parts = random.choice(rig.parts.nodes[1:], JOINTS_A_LAYER, replace=False).tolist()
        grips = tuple(take_hold(rig.parts, at_rest, [part], Tools(), 1.0)[0] for part in parts)
        samples = np.zeros((_SAMPLES_A_LOOP, CHANNELS))
        samples[:, OFFSET] = random.normal(0, 0.15, 3) * np.sin(angles) + random.normal(0, 0.15, 3) * np.cos(angles)
        layers.append(Swing(id=document.next_id + index, name=f"Swing {index}", grips=grips, curve=Curve(samples)))
    return document.with_clip(replace(document.clip, layers=tuple(layers)))
