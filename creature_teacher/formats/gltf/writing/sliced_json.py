"""Reads and writes a glTF document a little at a time. In one call, a rig with many clips takes several frames."""

import base64
import json
import re
import struct

from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.gltf.container import GLB_MAGIC, Appender, unpack_glb
from creature_teacher.motion.slices import Slices

_CHARACTERS_A_SLICE = 30_000
_BASE64_BYTES_A_SLICE = 3 << 17
_DATA_URI = "data:application/octet-stream;base64,"
_JSON_START = 20
_BETWEEN = re.compile(r"[\s,:]*")
_value_at = json.JSONDecoder().raw_decode
_text_of = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def unpacked(glb: bytes) -> Slices[tuple[Json, bytes]]:
    """As `unpack_glb`, for a file that has been read once and so is known to be sound."""
    length, kind = struct.unpack_from("<I4s", glb, _JSON_START - 8)
    text, rest = glb[_JSON_START : _JSON_START + length], memoryview(glb)[_JSON_START + length :]
    if kind != b"JSON" or not text.startswith(b'{"') or rest[4:8] != b"BIN\0":
        return unpack_glb(glb)  # not as we pack it: someone has put another file into a project
    gltf_json = yield from _parsed(text.decode(errors="replace"))
    return gltf_json, bytes(rest[8 : 8 + int.from_bytes(rest[:4], "little")])


def _parsed(text: str) -> Slices[Json]:
    def token_after(end: int) -> int:
        between = _BETWEEN.match(text, end)
        return between.end() if between else end

    gltf_json: Json = {}
    end = paused_at = 1
    while text[start := token_after(end)] != "}":
        key, end = _value_at(text, start)
        if text[start := token_after(end)] != "[":
            gltf_json[key], end = _value_at(text, start)
            continue
        gltf_json[key], end = [], start + 1
        while text[start := token_after(end)] != "]":
            item, end = _value_at(text, start)
            gltf_json[key].append(item)
            if end - paused_at > _CHARACTERS_A_SLICE:
                paused_at = end
                yield
        end = start + 1
    return gltf_json


def _pieces(gltf_json: Json) -> Slices[list[bytes]]:
    pieces: list[bytes] = []
    since_pause = 0
    for key, value in gltf_json.items():
        pieces.append(f"{',' if pieces else '{'}{_text_of(key)}:".encode())
        if not isinstance(value, list) or not value:
            pieces.append(_text_of(value).encode())
            continue
        step = 1 if key in ("animations", "meshes") else 100
        for start in range(0, len(value), step):
            pieces.append((("," if start else "[") + _text_of(value[start : start + step])[1:-1]).encode())
            since_pause += len(pieces[-1])
            if since_pause > _CHARACTERS_A_SLICE:
                since_pause = 0
                yield
        pieces.append(b"]")
    return [*pieces, b"}"]


def glb_pieces(gltf: Appender) -> Slices[list[bytes | bytearray]]:
    """Joined, they are what `pack_glb` gives."""
    text = b"".join((yield from _pieces(gltf.gltf_json)))
    spaces, zeros = b" " * (-len(text) % 4), bytes(-len(gltf.binary) % 4)
    pieces: list[bytes | bytearray] = [struct.pack("<I4s", len(text) + len(spaces), b"JSON"), text, spaces]
    if gltf.binary:
        pieces += [struct.pack("<I4s", len(gltf.binary) + len(zeros), b"BIN\0"), gltf.binary, zeros]
    return [struct.pack("<4sII", GLB_MAGIC, 2, 12 + sum(map(len, pieces))), *pieces]


def gltf_pieces(gltf: Appender) -> Slices[list[bytes | bytearray]]:
    """One file with its data inside, so that it is written in one step and does not depend on its name."""
    gltf_json = dict(gltf.gltf_json)
    first, *others = gltf_json.pop("buffers", [{}])
    pieces: list[bytes | bytearray] = [*(yield from _pieces(gltf_json))]
    if gltf.binary:
        fields = {key: value for key, value in first.items() if key != "uri"}
        pieces[-1] = f',"buffers":[{_text_of(fields)[:-1]},"uri":"{_DATA_URI}'.encode()
        for start in range(0, len(gltf.binary), _BASE64_BYTES_A_SLICE):
            pieces.append(base64.b64encode(gltf.binary[start : start + _BASE64_BYTES_A_SLICE]))
            yield
        pieces.append(('"}' + "".join("," + _text_of(buffer) for buffer in others) + "]}").encode())
    return [*pieces, b"\n"]


def discarded(gltf_json: Json) -> Slices[None]:
    """Empties it: freeing a hundred thousand objects at once would also cost a frame."""
    for key, value in gltf_json.items():
        while isinstance(value, list) and value:
            del value[-(4 if key == "animations" else 2000) :]
            yield
