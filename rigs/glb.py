"""Mirrors a figure and packs it as a skinned binary glTF."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rigs.fields import Array, unit
from rigs.figure import Figure, Finish, Piece, twin

Json = dict[str, Any]
_COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "float32": 5126}
_VERTICES, _INDICES = 34962, 34963


class _Buffer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, values: NDArray[Any], kind: str, target: int | None = None, **fields: Any) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes}
        self.views.append(view | ({"target": target} if target else {}))
        self.data += values.tobytes() + bytes(-values.nbytes % 4)
        accessor = {"bufferView": len(self.views) - 1, "componentType": _COMPONENT_TYPES[values.dtype.name]}
        self.accessors.append(accessor | {"count": len(values), "type": kind} | fields)
        return len(self.accessors) - 1


def encode(name: str, figure: Figure) -> bytes:
    buffer, names = _Buffer(), list(figure.joints)
    finishes = [finish for finish in Finish if any(piece.finish is finish for piece in figure.pieces)]
    primitives = [
        _primitive(buffer, [piece for piece in figure.pieces if piece.finish is finish], names) | {"material": index}
        for index, finish in enumerate(finishes)
    ]
    inverse_binds = np.tile(np.eye(4, dtype=np.float32), (len(names), 1, 1))
    inverse_binds[:, 3, :3] = [-joint.position.round(6) for joint in figure.joints.values()]
    skin = {"joints": list(range(len(names))), "skeleton": 0, "inverseBindMatrices": buffer.add(inverse_binds, "MAT4")}
    gltf_json = {
        "asset": {"version": "2.0", "generator": "Creature Teacher rigs"},
        "scene": 0,
        "scenes": [{"name": name, "nodes": [0, len(names)]}],
        "nodes": [*(_node(figure, joint) for joint in names), {"name": name, "mesh": 0, "skin": 0}],
        "skins": [skin],
        "meshes": [{"name": name, "primitives": primitives}],
        "materials": [_material(finish) for finish in finishes],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(gltf_json, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer.data), b"BIN") + buffer.data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _node(figure: Figure, name: str) -> Json:
    joint = figure.joints[name]
    offset = joint.position - (figure.joints[joint.parent].position if joint.parent else 0)
    children = [index for index, other in enumerate(figure.joints.values()) if other.parent == name]
    return {"name": name, "translation": (offset.round(6) + 0.0).tolist()} | (
        {"children": children} if children else {}
    )


def _material(finish: Finish) -> Json:
    roughness, metalness, glow = finish.value
    surface = {"roughnessFactor": roughness, "metallicFactor": metalness}
    return {"name": finish.name.title(), "pbrMetallicRoughness": surface, "emissiveFactor": [glow] * 3}


def _primitive(buffer: _Buffer, pieces: list[Piece], names: list[str]) -> Json:
    half = sum((piece.surface for piece in pieces[1:]), pieces[0].surface)
    joints, weights = _strongest_four(np.vstack([_weights(piece, names) for piece in pieces]))
    twins = np.array([names.index(twin(name)) for name in names])

    # The two halves share the vertices on the mirror plane.
    off_plane = half.points[:, 0] > 1e-6
    flattened = np.where(off_plane[:, None], 1, [0, 1, 1])
    points, normals = half.points * flattened, unit(half.normals * flattened)
    images = np.where(off_plane, len(points) + np.cumsum(off_plane) - 1, np.arange(len(points)))
    triangles = np.vstack([half.triangles, images[half.triangles][:, ::-1]])

    def whole(left: NDArray[Any], right: NDArray[Any], dtype: type) -> NDArray[Any]:
        return np.vstack([left, right[off_plane]]).astype(dtype)

    positions = whole(points, points * [-1, 1, 1], np.float32)
    bounds = {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
    colours = np.round(65535 * np.column_stack([half.colours.clip(0, 1), np.ones(len(points))]))
    attributes = {
        "POSITION": buffer.add(positions, "VEC3", _VERTICES, **bounds),
        "NORMAL": buffer.add(whole(normals, normals * [-1, 1, 1], np.float32), "VEC3", _VERTICES),
        "COLOR_0": buffer.add(whole(colours, colours, np.uint16), "VEC4", _VERTICES, normalized=True),
        "JOINTS_0": buffer.add(whole(joints, twins[joints], np.uint8), "VEC4", _VERTICES),
        "WEIGHTS_0": buffer.add(whole(weights, weights, np.uint8), "VEC4", _VERTICES, normalized=True),
    }
    return {"attributes": attributes, "indices": buffer.add(triangles.ravel().astype(np.uint16), "SCALAR", _INDICES)}


def _weights(piece: Piece, names: list[str]) -> Array:
    table = np.zeros((len(piece.surface.points), len(names)))
    for name, weight in piece.skin(piece.surface.points).items():
        table[:, names.index(name)] = weight
    return table


def _strongest_four(table: Array) -> tuple[NDArray[np.int64], Array]:
    """Joints and their weights in 255ths, which add up exactly."""
    table = np.pad(table, ((0, 0), (0, 4)))
    joints = np.argsort(-table.round(9), axis=1, kind="stable")[:, :4]
    running = np.take_along_axis(table, joints, axis=1).cumsum(axis=1)
    weights = np.diff(np.round(255 * running / running[:, -1:]), axis=1, prepend=0)
    return np.where(weights > 0, joints, 0), weights
