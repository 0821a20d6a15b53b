"""From a file's suffix to what is written there."""

import re
from collections.abc import Callable
from pathlib import Path

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.bvh.writing import bvh_of
from creature_teacher.formats.fbx import blender
from creature_teacher.formats.files.writing import write_atomically
from creature_teacher.formats.gltf.writing import sliced_json
from creature_teacher.formats.gltf.writing.assembly import assembled
from creature_teacher.formats.takes.baking import baked
from creature_teacher.formats.takes.choosing import Choice, Taught, choose_clips
from creature_teacher.formats.takes.options import ExportOptions
from creature_teacher.motion.clips.clip import Clip, base_cycle_s
from creature_teacher.motion.slices import Job, Slices

EXPORT_SUFFIXES = (".glb", ".gltf", ".vrm", ".bvh", ".fbx")

_DEFAULTS = ExportOptions()
_LONGEST_NAME_IN_PATH = 40


def export_document(rig: Rig, document: Document, path: Path, options: ExportOptions = _DEFAULTS) -> None:
    Job(exporting, rig, document, path, options).finish()()


def exporting(
    rig: Rig, document: Document, path: Path, options: ExportOptions = _DEFAULTS
) -> Slices[Callable[[], None]]:
    """Bakes and assembles. The function it returns only writes ready bytes or waits on Blender: a thread may run it."""
    try:
        return (yield from _exporting(rig, document, Path(path), options))
    except InputError as error:
        raise error.about(path) from None


def export_paths(rig: Rig, document: Document, path: Path, options: ExportOptions = _DEFAULTS) -> list[Path]:
    """Every file that the export writes, `path` first. Only BVH, which holds one clip a file, writes several."""
    if path.suffix.lower() != ".bvh":
        return [path]
    try:
        return list(_bvh_files(rig, document, path, options))
    except InputError as error:
        raise error.about(path) from None


def _exporting(rig: Rig, document: Document, path: Path, options: ExportOptions) -> Slices[Callable[[], None]]:
    suffix = path.suffix.lower()
    if suffix not in EXPORT_SUFFIXES:
        raise InputError(f"an export's name must end in {', '.join(EXPORT_SUFFIXES[:-1])} or {EXPORT_SUFFIXES[-1]}")
    if suffix == ".fbx":
        blender.find_blender()  # so that its absence is told before any baking
    if suffix == ".bvh":
        return (yield from _exporting_bvh(rig, document, path, options))
    gltf = yield from assembled(rig, document, choose_clips(rig, document, options.clips), options)
    if suffix == ".vrm" and {"VRM", "VRMC_vrm"}.isdisjoint(gltf.gltf_json.get("extensions", ())):
        raise InputError("only a whole VRM avatar can be exported as .vrm; choose .glb")
    if suffix == ".fbx":
        yield from blender.prepare(gltf)
    pieces = yield from (sliced_json.gltf_pieces if suffix == ".gltf" else sliced_json.glb_pieces)(gltf)
    yield from sliced_json.discarded(gltf.gltf_json)
    if suffix == ".fbx":
        return lambda: blender.write_fbx(path, b"".join(pieces), options.fps)
    return lambda: write_atomically(path, b"".join(pieces))


def _exporting_bvh(rig: Rig, document: Document, path: Path, options: ExportOptions) -> Slices[Callable[[], None]]:
    ready = {}
    for file, entry in _bvh_files(rig, document, path, options).items():
        take = yield from baked(rig, document, entry.clip, entry.name, options)
        ready[file] = yield from bvh_of(rig, take)

    def write() -> None:
        for file, data in ready.items():
            write_atomically(file, data)

    return write


def _bvh_files(rig: Rig, document: Document, path: Path, options: ExportOptions) -> dict[Path, Taught]:
    """The current clip goes to `path`, and the others beside it under their names."""
    choice = choose_clips(rig, document, options.clips)
    if options.clips is None and choice.taught:
        choice = Choice((), choice.taught)
    entries = [*choice.taught, *(_as_it_plays(rig, document, index) for index in choice.kept)]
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


def _as_it_plays(rig: Rig, document: Document, index: int) -> Taught:
    """One of the file's own clips, from its first key to its last."""
    name = rig.model.clips[index].name
    clip_id = next((clip.id for clip in document.clips if clip.untouched and clip.base == index), document.next_id)
    return Taught(Clip(id=clip_id, name=name, base=index, loops=False, cycle_s=base_cycle_s(rig, index)), name, None)
