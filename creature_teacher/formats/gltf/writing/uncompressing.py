"""Undoes what an engine would refuse a glTF file for: Draco, meshopt, quantised vertices and WebP textures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from creature_teacher.formats.files import images
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.gltf.accessors import Accessors
from creature_teacher.formats.gltf.compression import decode_draco
from creature_teacher.formats.gltf.container import INDEX_DATA, VERTEX_DATA, Appender
from creature_teacher.formats.gltf.schema import DRACO, MESHOPT, checked_gltf
from creature_teacher.formats.gltf.writing import pruning
from creature_teacher.maths.arrays import UP, length

QUANTISATION = "KHR_mesh_quantization"
COMPRESSIONS = (
    {DRACO: "Draco compression"} | dict.fromkeys(MESHOPT, "meshopt compression") | {QUANTISATION: "quantised vertices"}
)

_WEBP = "EXT_texture_webp"
_UNDONE = (*COMPRESSIONS, _WEBP)
_READ_EVERYWHERE = ("KHR_texture_transform", "KHR_materials_unlit", "KHR_lights_punctual")
_MAY_BE_QUANTISED = ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_")


def left_unread(required: list[str]) -> list[str]:
    """The required extensions that cannot be undone, and whose absence shows."""
    return [name for name in required if not name.startswith((*_UNDONE, *_READ_EVERYWHERE, "KHR_materials_"))]


def uncompress(gltf: Appender) -> None:
    """Everything keeps its index. Any other extension that an engine may not know stays, but is no longer required."""
    gltf_json = gltf.gltf_json
    listed = {*(gltf_json.get("extensionsUsed") or ()), *(gltf_json.get("extensionsRequired") or ())}
    if not listed.isdisjoint(_UNDONE):
        sound = checked_gltf(gltf_json, Flaws())
        accessors, used = Accessors(sound, bytes(gltf.binary)), pruning.used_views(gltf_json)
        _decode_views(gltf, sound, accessors)
        for mesh in gltf_json.get("meshes", ()):
            for primitive in mesh.get("primitives") or ():
                used |= _decode_primitive(gltf, primitive, accessors)
        _convert_webp(gltf, sound, accessors)
        gltf.binary = bytearray(pruning.free_views(gltf_json, bytes(gltf.binary), used))
    kept = {
        "extensionsUsed": [name for name in gltf_json.pop("extensionsUsed", None) or () if name not in _UNDONE],
        "extensionsRequired": [n for n in gltf_json.pop("extensionsRequired", None) or () if n in _READ_EVERYWHERE],
    }
    gltf_json |= {listing: names for listing, names in kept.items() if names}


def _decode_views(gltf: Appender, sound: Json, accessors: Accessors) -> None:
    for index, view in enumerate(sound["bufferViews"]):
        for name in view.get("extensions", ()):
            data, own = bytes(accessors.view(index)), gltf.gltf_json["bufferViews"][index]
            _without(own, name)
            own |= {"buffer": 0, "byteOffset": gltf.add_bytes(data), "byteLength": len(data)}
    del gltf.gltf_json.get("buffers", [])[1:]


def _decode_primitive(gltf: Appender, primitive: Json, accessors: Accessors) -> set[int]:
    """Returns the views that held its Draco data."""
    named, decoded = primitive["attributes"], {}
    if draco := _without(primitive, DRACO):
        triangles, by_id = decode_draco(bytes(accessors.view(draco["bufferView"])))
        decoded = {name: by_id[n] for name, n in draco["attributes"].items() if name in named and n in by_id}
        primitive["mode"] = 4
        if "indices" not in primitive:
            primitive["indices"] = gltf.add("accessors", {})
        _store(gltf, primitive["indices"], triangles.ravel(), INDEX_DATA)
        _balance_weights(decoded)
    for attributes in (named, *(primitive.get("targets") or ())):
        for name, index in attributes.items():
            values = decoded.get(name) if attributes is named else None
            may_be_quantised = name.startswith(_MAY_BE_QUANTISED)
            if values is None and not (may_be_quantised and _is_whole(gltf.gltf_json["accessors"][index])):
                continue
            if values is None or may_be_quantised or values[:1].nbytes % 4:
                values = accessors.floats(index, values)
            if attributes is named and name in ("NORMAL", "TANGENT"):
                size = length(values[:, :3])
                values[:, :3] = np.where(size > 0, values[:, :3] / np.where(size > 0, size, 1), UP)
                values[:, 3:] = np.copysign(1, values[:, 3:])
            _store(gltf, index, values, VERTEX_DATA, bounds=name == "POSITION")
    return {draco["bufferView"]} if draco else set()


def _is_whole(accessor: Json) -> bool:
    return accessor["componentType"] != 5126


def _balance_weights(decoded: dict[str, NDArray[Any]]) -> None:
    """Draco rounds each weight by itself, and glTF requires their sum to be one."""
    sets = {n: np.maximum(own, 0) for n, own in decoded.items() if n.startswith("WEIGHTS_") and own.dtype.kind == "f"}
    totals = np.maximum(sum(own.sum(1, keepdims=True, dtype=float) for own in sets.values()), 1e-12)
    decoded |= {name: own / totals for name, own in sets.items()}


def _store(gltf: Appender, index: int, values: NDArray[Any], target: int, *, bounds: bool = False) -> None:
    """In place of an accessor's data."""
    gltf.add_accessor(values, bounds=bounds, target=target)
    accessors = gltf.gltf_json["accessors"]
    staying = ("name", "extras") if values.dtype.kind == "f" else ("name", "extras", "normalized")
    stored = accessors.pop()
    accessors[index] = stored | {key: value for key, value in accessors[index].items() if key in staying}


def _convert_webp(gltf: Appender, sound: Json, accessors: Accessors) -> None:
    converted = set()
    for texture, own in zip(sound["textures"], gltf.gltf_json.get("textures", ()), strict=True):
        _without(own, _WEBP)
        if "source" not in texture and "source" in (webp := texture.get("extensions", {}).get(_WEBP, {})):
            own["source"] = webp["source"]
            converted.add(webp["source"])
    for index in sorted(converted):
        view = sound["images"][index].get("bufferView")
        if view is not None and (data := images.as_png_or_jpeg(bytes(accessors.view(view)))):
            gltf.gltf_json["images"][index] |= {"bufferView": gltf.add_view(data), "mimeType": images.media_type(data)}


def _without(holder: Json, extension: str) -> Any:
    """Takes an extension off, and returns it."""
    extensions = holder.get("extensions")
    if not isinstance(extensions, dict):
        return None
    found = extensions.pop(extension, None)
    if not extensions:
        del holder["extensions"]
    return found
