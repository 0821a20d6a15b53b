"""Which clips an export holds, and what they are called there."""

import re
from dataclasses import dataclass

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import quoted
from creature_teacher.motion.clips.clip import Clip

LOOP_SUFFIX = "-loop"

# Godot takes any of these endings to mean that a clip loops, and strips it.
_LOOP_ENDING = re.compile(r"([-_](loop|cycle))+$", re.IGNORECASE)
_REPLACED_BY_GODOT = re.compile(r'[.:@/"%,\[]')


@dataclass(frozen=True)
class Taught:
    clip: Clip
    name: str  # as exported
    replaces: int | None  # the clip of the file, exported by us earlier, whose place it takes


@dataclass(frozen=True)
class Choice:
    kept: tuple[int, ...]  # the file's clips that stay as they are
    taught: tuple[Taught, ...]


def choose_clips(rig: Rig, document: Document, names: tuple[str, ...] | None) -> Choice:
    """A clip can be asked for by its name in the studio or in the export. Leaving one out renames no other."""
    sources = rig.model.clips
    taught = _named(rig, document)
    replaced = {entry.replaces for entry in taught}
    kept = [index for index in range(len(sources)) if index not in replaced]
    if names is None:
        return Choice(tuple(kept), tuple(taught))
    offered = [sources[index].name for index in kept] + [entry.name for entry in taught]
    for name in names:
        if name not in offered and all(clip.name != name for clip in document.clips):
            raise InputError(f"there is no clip called {quoted(name)}; {_listing(offered)}")
    return Choice(
        tuple(index for index in kept if sources[index].name in names),
        tuple(entry for entry in taught if entry.name in names or entry.clip.name in names),
    )


def _listing(names: list[str]) -> str:
    return f"the clips are {', '.join(map(quoted, names))}" if names else "it has no clips yet"


def _worth_exporting(document: Document) -> list[Clip]:
    clips = [clip for clip in document.clips if not clip.untouched and (clip.layers or clip.base is not None)]
    if not clips and document.stance.layers:
        return [clip for clip in document.clips if clip.base is None][:1]
    return clips


def _named(rig: Rig, document: Document) -> list[Taught]:
    sources = rig.model.clips
    listed = {clip.base for clip in document.clips if clip.untouched}
    replaceable = {
        _as_played(source.name): index for index, source in enumerate(sources) if source.taught and index not in listed
    }
    clips = _worth_exporting(document)
    taken = {_as_played(source.name) for source in sources}
    wanted = {_as_played(clip.name) for clip in clips}
    taught = []
    for clip in clips:
        name = stem = _LOOP_ENDING.sub("", clip.name.strip()) or "Clip"
        replaces, number = replaceable.pop(_as_played(stem), None), 1
        while replaces is None and (_as_played(name) in taken or (number > 1 and _as_played(name) in wanted)):
            number += 1
            name = f"{stem} {number}"
        taken.add(_as_played(name))
        taught.append(Taught(clip, name + LOOP_SUFFIX * clip.loops, replaces))
    return taught


def _as_played(name: str) -> str:
    """What is left to tell two names apart in the least forgiving engine."""
    return _REPLACED_BY_GODOT.sub("_", _LOOP_ENDING.sub("", name.strip())).casefold()
