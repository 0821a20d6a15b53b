"""The binary container: a tree of named records, each with a list of typed values."""

import struct
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from creature_teacher.errors import InputError

VERSION = 7400
# Autodesk's reader checks the file's id and the footer's against the time of creation, so the three go together.
CREATION_TIME = "1970-01-01 10:00:00:000"
FILE_ID = bytes.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1")
_FOOTER_ID = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e")

_MAGIC = b"Kaydara FBX Binary  \0\x1a\0"
_LAST_BYTES = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")
_HEADER = struct.Struct("<IIIB")
_END_OF_CHILDREN = bytes(_HEADER.size)
_ALWAYS_NESTED = ("AnimationStack", "AnimationLayer", "References")
_ARRAY_CODES = {"<f4": b"f", "<f8": b"d", "<i4": b"i", "<i8": b"l"}
_SMALLEST_DEFLATED_BYTES = 256
_MOST_BYTES = 2**31


class Long(int):
    """Stored in 64 bits: an object's id, or a time."""


@dataclass
class Record:
    name: str
    values: tuple[Any, ...] = ()
    children: list["Record"] = field(default_factory=list)

    def add(self, name: str, *values: Any) -> "Record":
        self.children.append(Record(name, values))
        return self.children[-1]

    def fields(self, **values: Any) -> "Record":
        """Adds a child with one value for each keyword."""
        self.children += [Record(name, (value,)) for name, value in values.items()]
        return self


def encode(top: Record) -> bytes:
    """The file whose records are the children of `top`."""
    out = bytearray(_MAGIC + struct.pack("<I", VERSION))
    for record in top.children:
        _write(record, out)
    out += _END_OF_CHILDREN + _FOOTER_ID + bytes(4)
    out += bytes(16 - len(out) % 16) + struct.pack("<I", VERSION) + bytes(120) + _LAST_BYTES
    return bytes(out)


def _write(record: Record, out: bytearray) -> None:
    start, values = len(out), b"".join(map(_encoded, record.values))
    out += _END_OF_CHILDREN + record.name.encode() + values
    for child in record.children:
        _write(child, out)
    if record.children or not record.values or record.name in _ALWAYS_NESTED:
        out += _END_OF_CHILDREN
    if len(out) > _MOST_BYTES:
        raise InputError(f"it would pass the limit of {_MOST_BYTES >> 30} GiB for FBX; leave some clips out")
    _HEADER.pack_into(out, start, len(out), len(record.values), len(values), len(record.name))


def _encoded(value: Any) -> bytes:
    match value:
        case str():
            text = value.encode()
            return struct.pack("<cI", b"S", len(text)) + text
        case Long():
            return struct.pack("<cq", b"L", value)
        case bool():
            return b"CT" if value else b"CF"
        case int():
            return struct.pack("<ci", b"I", value)
        case float():
            return struct.pack("<cd", b"D", value)
        case bytes():
            return struct.pack("<cI", b"R", len(value)) + value
    array = np.asarray(value)
    deflated = array.nbytes >= _SMALLEST_DEFLATED_BYTES
    data = zlib.compress(array.tobytes(), 1) if deflated else array.tobytes()
    return struct.pack("<cIII", _ARRAY_CODES[array.dtype.str], array.size, deflated, len(data)) + data
