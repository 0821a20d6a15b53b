"""Arrays out of a self-contained GLB: strided, sparse, quantised or compressed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from creature_teacher.errors import InputError
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import MAX_DECODED_BYTES
from creature_teacher.formats.gltf.compression import decode_meshopt
from creature_teacher.formats.gltf.container import COMPONENT_TYPES, WIDTHS
from creature_teacher.maths.arrays import Floats

# Signed 32-bit integers are not glTF, but exporters write them as indices.
_DTYPES = {code: np.dtype(name) for code, name in (COMPONENT_TYPES | {5124: "<i4"}).items()}
_WIDTHS = WIDTHS | {"MAT2": 4, "MAT3": 9}


class Accessors:
    """Reads from a checked document. Every size is held against the bytes present before anything is allocated."""

    def __init__(self, gltf_json: Json, binary: bytes) -> None:
        self._document = gltf_json
        self._binary = memoryview(binary)
        self._decompressed: dict[int, memoryview] = {}
        self._spent_bytes = 0

    def spend(self, size_bytes: int) -> None:
        """Call before allocating anything whose size the file chooses."""
        self._spent_bytes += size_bytes
        if self._spent_bytes > MAX_DECODED_BYTES:
            raise InputError(f"its data unfolds to more than the limit of {MAX_DECODED_BYTES >> 30} GiB")

    def count(self, index: int) -> int:
        return self._document["accessors"][index]["count"]

    def view(self, index: int) -> memoryview:
        view = self._document["bufferViews"][index]
        settings = next(iter(view.get("extensions", {}).values()), None)
        if settings is None or view["buffer"] == 0:
            return self._span(view, index)
        if index not in self._decompressed:
            self.spend(settings["count"] * settings["byteStride"])
            self._decompressed[index] = memoryview(decode_meshopt(bytes(self._span(settings, index)), settings))
        return self._decompressed[index]

    def stored(self, index: int) -> NDArray[Any]:
        """(count, width) in the file's own type. It may be a read-only view of the file."""
        accessor = self._document["accessors"][index]
        dtype, shape = _DTYPES[accessor["componentType"]], (accessor["count"], _WIDTHS[accessor["type"]])
        if "bufferView" in accessor:
            stride = self._document["bufferViews"][accessor["bufferView"]].get("byteStride")
            values = self._rows(index, accessor, dtype, shape, stride)
        else:
            self.spend(shape[0] * shape[1] * dtype.itemsize)
            values = np.zeros(shape, dtype)
        if sparse := accessor.get("sparse"):
            place_type = _DTYPES[sparse["indices"]["componentType"]]
            places = self._rows(index, sparse["indices"], place_type, (sparse["count"], 1))[:, 0]
            if len(places) and places.max() >= len(values):
                raise InputError(f"it is damaged: accessors[{index}] replaces values that it does not have")
            values = np.require(values, requirements="W")
            values[places] = self._rows(index, sparse["values"], dtype, (sparse["count"], shape[1]))
        return values

    def floats(self, index: int, stored: NDArray[Any] | None = None) -> Floats:
        """(count, width) float32, a new array. `stored` stands in for data that was compressed with its mesh."""
        stored = self.stored(index) if stored is None else stored
        self.spend(4 * stored.size)
        values = stored.astype(np.float32)
        if stored.dtype.kind != "f" and self._document["accessors"][index].get("normalized"):
            values /= np.iinfo(stored.dtype).max
            np.maximum(values, -1, out=values)
        return values

    def _span(self, span: Json, index: int) -> memoryview:
        start = span.get("byteOffset", 0)
        if span["buffer"] != 0 or start + span["byteLength"] > len(self._binary):
            raise InputError(f"it is cut short: the data of bufferViews[{index}] is not in the file")
        return self._binary[start : start + span["byteLength"]]

    def _rows(
        self, index: int, place: Json, dtype: np.dtype[Any], shape: tuple[int, int], stride: int | None = None
    ) -> NDArray[Any]:
        if shape[0] == 0:
            return np.zeros(shape, dtype)
        data, offset, row_bytes = self.view(place["bufferView"]), place.get("byteOffset", 0), shape[1] * dtype.itemsize
        stride = max(stride or 0, row_bytes)
        if offset + (shape[0] - 1) * stride + row_bytes > len(data):
            raise InputError(
                f"it is damaged: accessors[{index}] declares {shape[0]:,} values in only {len(data):,} bytes"
            )
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))
