"""The GLB container, and adding data to a document whose buffer 0 is the container's binary chunk."""

import json
import struct
from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from creature_teacher.errors import InputError
from creature_teacher.formats.files.json_text import Json, parse_json_object

GLB_MAGIC = b"glTF"
VERTEX_DATA, INDEX_DATA = 34962, 34963
COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

_HEADER = struct.Struct("<4sII")
_CHUNK = struct.Struct("<I4s")
_COMPONENT_CODES = {np.dtype(name): code for code, name in COMPONENT_TYPES.items()}
_TYPE_NAMES = {width: name for name, width in WIDTHS.items()}


def unpack_glb(data: bytes) -> tuple[Json, bytes]:
    """The document and the binary chunk, which is empty if there is none."""
    if len(data) < _HEADER.size + _CHUNK.size or data[:4] != GLB_MAGIC:
        raise InputError("it is cut short" if data[:4] == GLB_MAGIC else "it is not a GLB file")
    _, version, declared = _HEADER.unpack_from(data)
    if version != 2:
        raise InputError(f"it is glTF version {version}, and only version 2 can be read; export it again as glTF 2.0")
    chunks: dict[bytes, bytes] = {}
    offset = _HEADER.size
    while offset + _CHUNK.size <= len(data) and (not chunks or offset < declared) and b"BIN\0" not in chunks:
        length, kind = _CHUNK.unpack_from(data, offset)
        start = offset + _CHUNK.size
        offset = start + length
        if offset > len(data):
            raise InputError(f"it is cut short: {len(data):,} of {max(declared, offset):,} bytes are there")
        if kind in (b"JSON", b"BIN\0"):
            chunks.setdefault(kind, data[start:offset])
        elif not chunks or length == 0:
            break
    if b"JSON" not in chunks:
        raise InputError("it is damaged: the GLB has no JSON chunk")
    return parse_json_object(chunks[b"JSON"].rstrip(b"\0")), chunks.get(b"BIN\0", b"")


def pack_glb(gltf_json: Json, binary: bytes | bytearray) -> bytes:
    """The same bytes for the same document and binary."""
    text = json.dumps(gltf_json, separators=(",", ":"), allow_nan=False).encode("ascii")
    text += b" " * (-len(text) % 4)
    pieces: list[bytes | bytearray] = [_CHUNK.pack(len(text), b"JSON"), text]
    if binary:
        padding = bytes(-len(binary) % 4)
        pieces += [_CHUNK.pack(len(binary) + len(padding), b"BIN\0"), binary, padding]
    return b"".join([_HEADER.pack(GLB_MAGIC, 2, _HEADER.size + sum(map(len, pieces))), *pieces])


class Appender:
    """Adds buffer views and accessors to a document, in place, keeping the length of buffer 0 true."""

    def __init__(self, gltf_json: Json, binary: bytes = b"") -> None:
        self.gltf_json = gltf_json
        self.binary = bytearray(binary)

    def add(self, kind: str, item: Json) -> int:
        """Appends to one of the document's top-level lists, and returns the new index."""
        items = self.gltf_json.setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def add_bytes(self, data: bytes) -> int:
        """Returns the offset in buffer 0."""
        self.binary += bytes(-len(self.binary) % 4)
        offset = len(self.binary)
        self.binary += data
        if not self.gltf_json.get("buffers"):
            self.gltf_json["buffers"] = [{}]
        self.gltf_json["buffers"][0]["byteLength"] = len(self.binary)
        return offset

    def add_view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": self.add_bytes(data), "byteLength": len(data)}
        return self.add("bufferViews", view if target is None else view | {"target": target})

    def add_accessor(self, values: NDArray[Any], *, bounds: bool = False, target: int | None = None) -> int:
        """`values` is (count,) or (count, width). Floats are stored as float32, and integers as they are typed.

        glTF requires `bounds` (min and max) of positions and key times.
        """
        rows = values.astype("<f4") if values.dtype.kind == "f" else values
        rows = rows.reshape(len(rows), -1)
        accessor: Json = {
            "bufferView": self.add_view(rows.tobytes(), target),
            "componentType": _COMPONENT_CODES[rows.dtype],
            "count": len(rows),
            "type": _TYPE_NAMES[rows.shape[1]],
        }
        if bounds:
            accessor |= {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        return self.add("accessors", accessor)

    def as_text(self) -> bytes:
        """A `.gltf` with its data inside, so that it is written in one step and does not depend on its name."""
        gltf_json = self.gltf_json
        if self.binary:
            first, *others = gltf_json["buffers"]
            uri = "data:application/octet-stream;base64," + b64encode(self.binary).decode()
            gltf_json = gltf_json | {"buffers": [first | {"uri": uri}, *others]}
        return json.dumps(gltf_json, separators=(",", ":"), allow_nan=False).encode() + b"\n"

    def glb(self) -> bytes:
        return pack_glb(self.gltf_json, self.binary)
