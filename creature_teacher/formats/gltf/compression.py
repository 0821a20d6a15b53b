"""Draco meshes and meshopt buffer views."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from creature_teacher.errors import InputError
from creature_teacher.formats.files.json_text import Json

# By Draco's number for each. DracoPy widens short integers, which would change what a normalised one stands for.
_DRACO_TYPES = {1: np.int8, 2: np.uint8, 3: np.int16, 4: np.uint16}
# The native decoder aborts the process on any other stride.
_STRIDES = {"ATTRIBUTES": range(4, 257, 4), "TRIANGLES": (2, 4), "INDICES": (2, 4)}
_FILTER_STRIDES = {"OCTAHEDRAL": (4, 8), "QUATERNION": (8,), "COLOR": (4, 8), "EXPONENTIAL": range(4, 257, 4)}


def decode_draco(data: bytes) -> tuple[NDArray[Any], dict[int, NDArray[Any]]]:
    """The triangles, and each attribute by its Draco id."""
    import DracoPy

    try:
        mesh = DracoPy.decode(data)
        attributes = {
            attribute["unique_id"]: np.asarray(attribute["data"], _DRACO_TYPES.get(attribute["data_type"]))
            for attribute in mesh.attributes
        }
        return np.asarray(getattr(mesh, "faces", []), np.uint32).reshape(-1, 3), attributes
    except (DracoPy.FileTypeException, ValueError, TypeError, RuntimeError, IndexError):
        raise InputError("it is damaged: a Draco-compressed mesh does not decode") from None


def decode_meshopt(data: bytes, settings: Json) -> bytes:
    try:
        import meshoptimizer
    except ImportError:
        raise InputError(
            'it is compressed with meshopt, which needs one more package: run "pip install meshoptimizer" '
            "in the environment of Creature Teacher (this needs a C++ compiler), or export the model uncompressed"
        ) from None
    count, stride, mode, kind = settings["count"], settings["byteStride"], settings["mode"], settings.get("filter", "")
    damaged = InputError("it is damaged: meshopt-compressed data does not decode")
    if stride not in _STRIDES[mode] or stride not in _FILTER_STRIDES.get(kind, (stride,)):
        raise damaged
    if mode == "TRIANGLES" and count % 3:
        raise damaged
    try:
        if mode != "ATTRIBUTES":
            decode = meshoptimizer.decode_index_buffer if mode == "TRIANGLES" else meshoptimizer.decode_index_sequence
            return decode(count, 4, data).astype(f"<u{stride}").tobytes()
        raw = meshoptimizer.decode_vertex_buffer(count, stride, data).reshape(-1).view(np.uint8)
    except (RuntimeError, ValueError):
        raise damaged from None
    filters = {
        "OCTAHEDRAL": meshoptimizer.decode_filter_oct,
        "QUATERNION": meshoptimizer.decode_filter_quat,
        "EXPONENTIAL": meshoptimizer.decode_filter_exp,
        "COLOR": _undo_colour_filter,
    }
    return (filters[kind](raw, count, stride) if kind in filters else raw).tobytes()


def _undo_colour_filter(raw: NDArray[np.uint8], count: int, stride: int) -> NDArray[Any]:
    """YCoCg to RGB, which the package does not bind. Alpha's highest set bit tells how many bits are in use."""
    unsigned, signed = f"<u{stride // 4}", f"<i{stride // 4}"
    luma, _, _, alpha = raw.view(unsigned).reshape(count, 4).T.astype(np.int32)
    _, orange, green, _ = raw.view(signed).reshape(count, 4).T.astype(np.int32)
    full = (1 << np.frexp(np.maximum(alpha, 1))[1]) - 1
    channels = [luma + orange - green, luma + green, luma - orange - green, ((alpha << 1) & full) | (alpha & 1)]
    shares = np.clip(np.stack(channels, axis=1) / full[:, None], 0, 1)
    return np.rint(shares * np.iinfo(unsigned).max).astype(unsigned)
