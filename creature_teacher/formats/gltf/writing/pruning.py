"""Takes clips out of a glTF document, with their accessors and bytes.

An extension that we do not know may refer to an accessor or a view by its index. So only those that clips alone use are
touched, and one that lies before any other is emptied in place, not removed.
"""

from collections.abc import Iterable
from typing import Any

from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.gltf.schema import MESHOPT

_Reference = tuple[Json, str]  # an object, and its field that holds an index
_EMPTY_ACCESSOR = {"componentType": 5126, "count": 1, "type": "SCALAR"}
_EMPTY_VIEW = {"buffer": 0, "byteLength": 1}
_MOTION_KINDS = ("asset", "scene", "scenes", "nodes", "skins", "accessors", "bufferViews", "buffers", "extras")
_MOTION_FIELDS = ("name", "children", "matrix", "translation", "rotation", "scale", "extras")


def keep_animations(gltf_json: Json, binary: bytes, kept: list[Json]) -> bytes:
    """Frees what only the other animations use, and returns the binary that is left."""
    accessors = gltf_json.get("accessors", [])
    animated = _indices(_key_references(gltf_json["animations"], len(accessors)))
    shared = _indices(_references(gltf_json.get("skins", ()), ["inverseBindMatrices"], len(accessors)))
    for mesh in gltf_json.get("meshes", ()):
        for primitive in mesh.get("primitives") or ():
            for fields in (primitive["attributes"], *(primitive.get("targets") or ())):
                shared |= _indices(_references([fields], fields, len(accessors)))
    fixed = set(range(len(accessors))) - (animated - shared)
    fixed_views = set(range(len(gltf_json.get("bufferViews", ()))))
    fixed_views -= _indices(_view_references(gltf_json, animated))
    fixed_views |= _indices(_view_references(gltf_json, fixed))
    used = _key_references(kept, len(accessors))
    return _sweep(gltf_json, binary, used, fixed, fixed_views)


def keep_only_motion(gltf_json: Json, binary: bytes, animations: dict[int, Json]) -> bytes:
    """Leaves the nodes, the skins and what the animations do to them. An animation left with nothing goes too."""
    compression = {
        listing: [name for name in gltf_json.get(listing, ()) if name in MESHOPT]
        for listing in ("extensionsUsed", "extensionsRequired")
    }
    for kind in [kind for kind in gltf_json if kind not in _MOTION_KINDS]:
        del gltf_json[kind]
    gltf_json |= {listing: names for listing, names in compression.items() if names}
    gltf_json["nodes"] = [{key: node[key] for key in node if key in _MOTION_FIELDS} for node in gltf_json["nodes"]]
    for item in (*gltf_json.get("scenes", ()), *gltf_json.get("skins", ())):
        item.pop("extensions", None)
    for index, animation in list(animations.items()):
        _keep_node_channels(animation)
        if not animation["channels"]:
            del animations[index]
    count = len(gltf_json.get("accessors", ()))
    used = _key_references(animations.values(), count)
    used += _references(gltf_json.get("skins", ()), ["inverseBindMatrices"], count)
    return _sweep(gltf_json, binary, used, set(), set())


def used_views(gltf_json: Json) -> set[int]:
    """Those that hold an accessor or an image."""
    images = _references(gltf_json.get("images", ()), ["bufferView"], len(gltf_json.get("bufferViews", ())))
    return _indices(_view_references(gltf_json, range(len(gltf_json.get("accessors", ())))) + images)


def free_views(gltf_json: Json, binary: bytes, views: set[int]) -> bytes:
    """Empties those of the views that are no longer used, and returns the binary that is left."""
    for view in views - used_views(gltf_json):
        gltf_json["bufferViews"][view] = dict(_EMPTY_VIEW)
    return _repacked(gltf_json, binary)


def _keep_node_channels(animation: Json) -> None:
    samplers = animation.get("samplers") or []
    kept: list[Json] = []
    animation["samplers"] = []
    for channel, _ in _references(animation.get("channels") or (), ["sampler"], len(samplers)):
        target = channel.get("target")
        if isinstance(target, dict) and target.get("path") in ("translation", "rotation", "scale"):
            animation["samplers"].append(dict(samplers[int(channel["sampler"])]))
            kept.append(channel | {"sampler": len(kept)})
    animation["channels"] = kept


def _references(holders: Iterable[Any], fields: Iterable[str], count: int) -> list[_Reference]:
    """The reader lets a damaged index pass where it can do without it, so each is looked at."""
    return [
        (holder, field)
        for holder in holders
        if isinstance(holder, dict)
        for field in fields
        if isinstance(holder.get(field), int | float) and 0 <= holder[field] < count
    ]


def _indices(references: list[_Reference]) -> set[int]:
    return {int(holder[field]) for holder, field in references}


def _key_references(animations: Iterable[Json], count: int) -> list[_Reference]:
    references = []
    for animation in animations:
        references += _references(animation.get("samplers") or (), ("input", "output"), count)
    return references


def _view_references(gltf_json: Json, accessors: Iterable[int]) -> list[_Reference]:
    references, count = [], len(gltf_json.get("bufferViews", ()))
    for index in accessors:
        accessor = gltf_json["accessors"][index]
        sparse = accessor.get("sparse") or {}
        references += _references((accessor, sparse.get("indices"), sparse.get("values")), ["bufferView"], count)
    return references


def _sweep(gltf_json: Json, binary: bytes, used: list[_Reference], fixed: set[int], fixed_views: set[int]) -> bytes:
    _compact(gltf_json, "accessors", used, fixed, _EMPTY_ACCESSOR)
    alive_views = _view_references(gltf_json, range(len(gltf_json.get("accessors", ()))))
    _compact(gltf_json, "bufferViews", alive_views, fixed_views, _EMPTY_VIEW)
    return _repacked(gltf_json, binary)


def _compact(gltf_json: Json, kind: str, used: list[_Reference], fixed: set[int], empty: Json) -> None:
    items, alive, last_fixed = gltf_json.get(kind, []), _indices(used) | fixed, max(fixed, default=-1)
    staying = [index for index in range(len(items)) if index in alive or index < last_fixed]
    gltf_json[kind] = [items[index] if index in alive else dict(empty) for index in staying]
    if not staying:
        del gltf_json[kind]
    new_index = {old: new for new, old in enumerate(staying)}
    for holder, field in used:
        holder[field] = new_index[int(holder[field])]


def _repacked(gltf_json: Json, binary: bytes) -> bytes:
    """Without the bytes that no view covers. Each view keeps its alignment."""
    spans = [
        span
        for view in gltf_json.get("bufferViews", ())
        for span in (view, *(view.get("extensions") or {}).values())
        if isinstance(span, dict) and span.get("buffer") == 0 and isinstance(span.get("byteLength"), int | float)
    ]
    packed, copied_to, shift = bytearray(), 0, 0
    for span in sorted(spans, key=_offset):
        start, stop = _offset(span), _offset(span) + int(span["byteLength"])
        if start >= copied_to:
            packed += bytes((start - len(packed)) % 4)
            copied_to, shift = start, start - len(packed)
        packed += binary[copied_to:stop]
        copied_to = max(copied_to, stop)
        if shift:
            span["byteOffset"] = start - shift
    if packed:
        gltf_json["buffers"][0]["byteLength"] = len(packed)
    else:
        gltf_json.pop("buffers", None)
    return bytes(packed)


def _offset(span: Json) -> int:
    return int(span.get("byteOffset") or 0)
