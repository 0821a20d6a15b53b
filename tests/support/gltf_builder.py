"""Small glTF files made on the spot, and what a loaded model must always satisfy."""

import base64
import copy
import io
import json

import numpy as np
from PIL import Image

from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.models.reading import model_from_glb
from creature_teacher.model.clips import sample_clip

ARMATURE, SHOULDER, ELBOW, SKIN = range(4)
QUARTER_ABOUT_X = [0.5**0.5, 0, 0, 0.5**0.5]
QUARTER_ABOUT_Z = [0, 0, 0.5**0.5, 0.5**0.5]

_RING = np.array([[0.1, 0, 0.1], [0.1, 0, -0.1], [-0.1, 0, -0.1], [-0.1, 0, 0.1]])
_HEIGHTS = (0, 0.5, 1.5, 2)
POSITIONS = np.concatenate([_RING + np.array([0, height, 0]) for height in _HEIGHTS])
NORMALS = np.tile(_RING / np.linalg.norm(_RING[0]), (len(_HEIGHTS), 1))
UVS = np.column_stack([np.tile(np.arange(4) / 4, 4), POSITIONS[:, 1] / 2])
TRIANGLES = np.array(
    [
        np.add(corners, 4 * ring)
        for ring in range(3)
        for a, b in zip(range(4), (1, 2, 3, 0), strict=True)
        for corners in ([a, b, b + 4], [a, b + 4, a + 4])
    ],
    np.uint16,
)
FOREARM = POSITIONS[:, 1] > 1
# With the elbow turned by QUARTER_ABOUT_Z.
BENT = np.where(
    FOREARM[:, None], np.column_stack([1 - POSITIONS[:, 1], 1 + POSITIONS[:, 0], POSITIONS[:, 2]]), POSITIONS
)


def translation(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def picture(kind="PNG", colour=(200, 40, 40), size=(4, 4)):
    encoded = io.BytesIO()
    Image.new("RGBA" if len(colour) == 4 else "RGB", size, colour).save(encoded, kind)
    return encoded.getvalue()


def data_uri(data, media_type="application/octet-stream"):
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


class Arm(Appender):
    """A square tube, 2 high, on a shoulder at the origin and an elbow at y = 1. Tests bend it out of shape."""

    def __init__(self):
        self.nodes = [
            {"name": "Armature", "children": [SHOULDER]},
            {"name": "Shoulder", "children": [ELBOW]},
            {"name": "Elbow", "translation": [0, 1, 0]},
            {"name": "Skin", "mesh": 0, "skin": 0},
        ]
        self.skin = {"joints": [SHOULDER, ELBOW]}
        self.attributes = {}
        self.primitive = {"attributes": self.attributes}
        super().__init__(
            {
                "asset": {"version": "2.0"},
                "scene": 0,
                "scenes": [{"nodes": [ARMATURE, SKIN]}],
                "nodes": self.nodes,
                "meshes": [{"primitives": [self.primitive]}],
                "skins": [self.skin],
            }
        )
        self.attributes["POSITION"] = self.add_accessor(POSITIONS, bounds=True)
        self.primitive["indices"] = self.add_accessor(TRIANGLES.ravel())
        self.set("NORMAL", NORMALS)
        self.set("TEXCOORD_0", UVS)
        self.set("JOINTS_0", np.outer(FOREARM, [1, 0, 0, 0]).astype(np.uint8))
        self.set("WEIGHTS_0", np.tile([1.0, 0, 0, 0], (len(POSITIONS), 1)))
        self.bind([np.eye(4), translation(0, -1, 0)])

    def set(self, attribute, values, **fields):
        self.attributes[attribute] = self.accessor(values, **fields)

    def accessor(self, values, **fields):
        index = self.add_accessor(np.asarray(values))
        self.gltf_json["accessors"][index] |= fields
        return index

    def bind(self, matrices):
        self.skin["inverseBindMatrices"] = self.add_accessor(np.transpose(matrices, (0, 2, 1)))

    def child(self, parent, **node):
        index = self.add("nodes", node)
        self.nodes[parent].setdefault("children", []).append(index)
        return index

    def clip(self, values, node=ELBOW, path="rotation", times=(0, 1), interpolation="LINEAR", **fields):
        """`values` is the keys, or the index of an accessor that holds them."""
        output = values if isinstance(values, int) else self.accessor(np.array(values, float))
        times = self.add_accessor(np.array(times, float), bounds=True)
        sampler = {"input": times, "output": output, "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.add("animations", {"samplers": [sampler], "channels": [channel], **fields})

    def bend(self, **fields):
        self.clip([[0, 0, 0, 1], QUARTER_ABOUT_Z], **fields)

    def texture(self, image):
        """`image` is encoded bytes or a URI. Returns the material's use of it."""
        fields = (
            {"uri": image} if isinstance(image, str) else {"bufferView": self.add_view(image), "mimeType": "image/png"}
        )
        return {"index": self.add("textures", {"source": self.add("images", fields)})}

    def material(self, **fields):
        self.primitive["material"] = self.add("materials", fields)

    def textured(self, image):
        self.material(pbrMetallicRoughness={"baseColorTexture": self.texture(image)})
        return self

    def gltf(self, buffer_uri=None):
        gltf_json = copy.deepcopy(self.gltf_json)
        gltf_json["buffers"][0]["uri"] = buffer_uri or data_uri(bytes(self.binary))
        return json.dumps(gltf_json, indent=1, ensure_ascii=False).encode()

    def model(self):
        return require_sound(model_from_glb(self.glb(), "arm.glb"))


def posed(model, time_s=None, clip=0):
    """Every vertex in model space: at rest, or at a time of one of the file's clips."""
    skeleton = model.skeleton
    pose = skeleton.rest if time_s is None else sample_clip(skeleton, model.clips[clip], np.array([time_s], float))[0]
    matrices = model.skin_matrices(skeleton.model_from_node(pose))
    return np.concatenate([model.skinned_positions(mesh, matrices, pose.morph) for mesh in model.meshes])


def require_sound(model):
    """What everything past the reader relies on."""
    skeleton = model.skeleton
    assert np.allclose(np.linalg.norm(skeleton.rest.rotation, axis=1), 1)
    assert 0 <= model.binding_nodes.min() <= model.binding_nodes.max() < len(skeleton.names)
    assert np.isfinite(posed(model).astype(np.float32)).all()
    for mesh in model.meshes:
        count = len(mesh.positions)
        assert np.array_equal(np.unique(mesh.triangles), np.arange(count)) and mesh.triangles.dtype == np.uint32
        assert mesh.bindings.shape == mesh.weights.shape and mesh.bindings.dtype == np.int32
        assert 0 <= mesh.bindings.min() <= mesh.bindings.max() < len(model.binding_nodes)
        assert np.allclose(mesh.weights.sum(1), 1, atol=1e-5) and (np.diff(mesh.weights) <= 0).all()
        assert np.allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-5)
        for values in (mesh.positions, mesh.normals, mesh.weights, mesh.uvs, mesh.colours, mesh.tangents):
            assert values is None or (len(values) == count and values.dtype == np.float32 and np.isfinite(values).all())
    for index, clip in enumerate(model.clips):
        assert clip.name.strip() and clip.duration_s >= 0
        assert all((np.diff(track.times_s) >= 0).all() for track in clip.tracks)
        assert np.isfinite(posed(model, clip.duration_s / 3, index)).all()
    assert all(warning.isprintable() for warning in model.warnings)
    return model
