"""Gathers a glTF document and its side files into one GLB that needs nothing else."""

import base64
import binascii
from typing import NamedTuple
from urllib.parse import unquote, unquote_to_bytes

from creature_teacher.errors import InputError
from creature_teacher.formats.files import images
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.side_files import SideFiles
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.schema import checked_gltf


class _Place(NamedTuple):
    """Where one of the source's buffers went."""

    buffer: int
    offset: int
    length: int


def self_contained_glb(gltf_json: Json, binary: bytes, side_files: SideFiles) -> bytes:
    """Consumes the document. Only its buffers, the places of its views, and its images change.

    An image that cannot be found keeps its address, so an export placed beside the image still shows it.
    """
    sound = checked_gltf({key: gltf_json.get(key) for key in ("asset", "buffers", "bufferViews", "images")}, Flaws())
    for key in [key for key, value in gltf_json.items() if value is None]:
        del gltf_json[key]
    merged = _merge_buffers(gltf_json, sound, binary, side_files)
    views: dict[str, tuple[int, str] | None] = {}
    for image, sound_image in zip(gltf_json.get("images", []), sound["images"], strict=True):
        uri = sound_image.get("uri")
        if uri is None or "bufferView" in sound_image:
            continue
        if uri not in views:
            data = _inline(uri) if _is_inline(uri) else side_files.image(unquote(uri), uri)
            views[uri] = (merged.add_view(data), images.media_type(data) or "image/png") if data else None
        if embedded := views[uri]:
            del image["uri"]
            image["bufferView"], image["mimeType"] = embedded
    return merged.glb()


def _merge_buffers(gltf_json: Json, sound: Json, binary: bytes, side_files: SideFiles) -> Appender:
    """Buffer 0 takes all the data. A meshopt fallback buffer with none, which stands for decoded views, stays apart."""
    merged = Appender(gltf_json)
    buffers = gltf_json.pop("buffers", [])
    views = sound["bufferViews"]
    needed = {span["buffer"] for view in views for span in list(view.get("extensions", {}).values()) or [view]}
    places: list[_Place] = []
    empty: list[Json] = []
    for index, buffer in enumerate(sound["buffers"]):
        chunk = binary if index == 0 else b""
        if index not in needed and "uri" not in buffer and not chunk:
            empty.append(buffers[index])
            places.append(_Place(len(empty), 0, buffer["byteLength"]))
            continue
        data = _buffer_data(buffer, chunk, side_files)
        if index in needed:
            gltf_json.setdefault("buffers", [{key: value for key, value in buffers[index].items() if key != "uri"}])
        places.append(_Place(0, merged.add_bytes(data), len(data)))
    if "buffers" in gltf_json:
        gltf_json["buffers"] += empty
    for number, (view, sound_view) in enumerate(zip(gltf_json.get("bufferViews", []), views, strict=True)):
        for span in (view, *(view["extensions"][name] for name in sound_view.get("extensions", {}))):
            place, start = places[int(span["buffer"])], int(span.get("byteOffset") or 0)
            if start + span["byteLength"] > place.length:
                raise InputError(f"it is cut short: bufferViews[{number}] runs past the {place.length:,} bytes there")
            span["buffer"] = place.buffer
            if place.offset:
                span["byteOffset"] = start + place.offset
    return merged


def _buffer_data(buffer: Json, binary_chunk: bytes, side_files: SideFiles) -> bytes:
    uri = buffer.get("uri")
    if uri is None:
        data = binary_chunk
    elif _is_inline(uri):
        data = _inline(uri)
    else:
        data = side_files.buffer(unquote(uri), uri)
    if not data:
        raise InputError("it is damaged: one of its buffers holds no readable data")
    # A GLB's chunk is padded, and a length that is wrong by more than that is not to be trusted.
    return data[: buffer["byteLength"]] if 0 <= len(data) - buffer["byteLength"] < 4 else data


def _is_inline(uri: str) -> bool:
    return uri[:5].lower() == "data:"


def _inline(uri: str) -> bytes:
    """The contents of a data URI; empty if it is damaged."""
    header, _, payload = uri.partition(",")
    try:
        data = unquote_to_bytes(payload)
        return base64.b64decode(data + b"==") if header.lower().endswith(";base64") else data
    except (binascii.Error, UnicodeError):
        return b""
