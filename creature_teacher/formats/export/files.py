"""From a file's suffix to what is written there."""

import json
import re
from base64 import b64encode
from pathlib import Path

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.bvh.writing import bvh_of
from creature_teacher.formats.fbx import blender
from creature_teacher.formats.files.writing import write_all
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.writing.assembly import assembled
from creature_teacher.formats.takes.baking import baked
from creature_teacher.formats.takes.choosing import Choice, Taught, choose_clips
from creature_teacher.formats.takes.options import ExportOptions
from creature_teacher.motion.clips.clip import Clip

EXPORT_SUFFIXES = (".glb", ".gltf", ".vrm", ".bvh", ".fbx")

_DEFAULTS = ExportOptions()
_LONGEST_NAME_IN_PATH = 40


def export_document(document: Document, path: Path, options: ExportOptions = _DEFAULTS) -> list[Path]:
    files = exported_files(document, Path(path), options)
    write_all(files)
    return list(files)


def exported_files(document: Document, path: Path, options: ExportOptions = _DEFAULTS) -> dict[Path, bytes]:
    """What an export holds, `path` first. Nothing is written."""
    try:
        return _files(document, path, options)
    except InputError as error:
        raise error.about(path) from None
    except MemoryError:
        raise InputError("there is not enough memory to export it; choose fewer or shorter clips", path) from None


def why_not_written(suffix: str) -> str | None:
    """What this machine lacks for a format, so that it can be told before a file is chosen."""
    try:
        if suffix == ".fbx":
            blender.find_blender()
    except InputError as error:
        return f"{error.cause[0].upper()}{error.cause[1:]}."
    return None


def export_paths(document: Document, path: Path, options: ExportOptions = _DEFAULTS) -> list[Path]:
    """Every file that the export writes, `path` first. Only BVH, which holds one clip a file, writes several."""
    if path.suffix.lower() != ".bvh":
        return [path]
    try:
        return list(_bvh_files(document, path, options))
    except InputError as error:
        raise error.about(path) from None


def _files(document: Document, path: Path, options: ExportOptions) -> dict[Path, bytes]:
    suffix = path.suffix.lower()
    if suffix not in EXPORT_SUFFIXES:
        raise InputError(f"an export's name must end in {', '.join(EXPORT_SUFFIXES[:-1])} or {EXPORT_SUFFIXES[-1]}")
    if suffix == ".fbx":
        blender.find_blender()  # so that its absence is told before any baking
    if suffix == ".bvh":
        files = _bvh_files(document, path, options).items()
        return {file: bvh_of(document.rig, baked(document, entry.clip, entry.name, options)) for file, entry in files}
    gltf = assembled(document, choose_clips(document, options.clips), options)
    if suffix == ".vrm" and {"VRM", "VRMC_vrm"}.isdisjoint(gltf.gltf_json.get("extensions", ())):
        raise InputError("only a whole VRM avatar can be exported as .vrm; choose .glb")
    if suffix == ".fbx":
        blender.prepare(gltf)
        return {path: blender.converted(blender.find_blender(), gltf.glb(), options.fps)}
    return {path: _with_data_inside(gltf) if suffix == ".gltf" else gltf.glb()}


def _with_data_inside(gltf: Appender) -> bytes:
    """One file, so that it is written in one step and does not depend on its name."""
    if gltf.binary:
        gltf.gltf_json["buffers"][0]["uri"] = "data:application/octet-stream;base64," + b64encode(gltf.binary).decode()
    return json.dumps(gltf.gltf_json, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def _bvh_files(document: Document, path: Path, options: ExportOptions) -> dict[Path, Taught]:
    """The current clip goes to `path`, and the others beside it under their names."""
    choice = choose_clips(document, options.clips)
    if options.clips is None and choice.taught:
        choice = Choice((), choice.taught)
    entries = [*choice.taught, *(_as_it_plays(document, index) for index in choice.kept)]
    if not entries:
        raise InputError("a BVH file holds only motion, and there is no clip to put in it")
    first, *others = sorted(entries, key=lambda entry: entry.clip.id != document.current)
    files, taken = {path: first}, set()
    for entry in others:
        label = re.sub(r"[^\w-]+", "_", entry.name)[:_LONGEST_NAME_IN_PATH]
        while label.casefold() in taken:
            label += "_"
        taken.add(label.casefold())
        files[path.with_name(f"{path.stem}.{label}{path.suffix}")] = entry
    return files


def _as_it_plays(document: Document, index: int) -> Taught:
    """One of the file's own clips, from its first key to its last."""
    own = document.rig.model.clips[index]
    clip_id = next((clip.id for clip in document.clips if clip.untouched and clip.base is own), document.next_id)
    return Taught(Clip(id=clip_id, name=own.name, loops=False).on_base(own), own.name, None)
