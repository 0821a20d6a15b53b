"""The formats that hold one clip a file, and no model."""

from dataclasses import replace
from pathlib import Path

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.bvh.writing import bvh_of
from creature_teacher.formats.files.names import UniqueNames, in_file_name
from creature_teacher.formats.takes.baking import baked
from creature_teacher.formats.takes.choosing import Taught, choose_clips, own_clip
from creature_teacher.formats.takes.options import ExportOptions
from creature_teacher.formats.vrma.writing import vrma_of
from creature_teacher.progress import over

CLIP_WRITERS = {".bvh": bvh_of, ".vrma": vrma_of}


def clip_files(document: Document, path: Path, options: ExportOptions) -> dict[Path, bytes]:
    write, entries = CLIP_WRITERS[path.suffix.lower()], list(clips_by_file(document, path, options).items())
    return {
        file: write(document.rig, baked(document, entry.clip, entry.name, options)) for file, entry in over(entries)
    }


def clips_by_file(document: Document, path: Path, options: ExportOptions) -> dict[Path, Taught]:
    """The current clip goes to `path`, and the others beside it under their names."""
    choice = choose_clips(document, options.clips)
    own = [] if options.clips is None and choice.taught else [own_clip(document, index) for index in choice.kept]
    entries = [*choice.taught, *(Taught(replace(clip, loops=False), clip.name, None) for clip in own)]
    if not entries:
        raise InputError(f"a {path.suffix} file holds only motion, and there is no clip to put in it")
    first, *others = sorted(entries, key=lambda entry: entry.clip.id != document.current)
    labels = UniqueNames()
    return {path: first} | {
        path.with_name(f"{path.stem}.{labels.give(in_file_name(entry.name))}{path.suffix}"): entry for entry in others
    }
