"""Which clips an export holds, and what they are called there."""

from dataclasses import dataclass

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import quoted
from creature_teacher.motion.clips.clip import Clip, markers_in
from creature_teacher.motion.clips.names import LOOP_SUFFIX, as_played, matching, without_loop_ending


@dataclass(frozen=True)
class Taught:
    clip: Clip
    name: str  # as exported
    replaces: int | None  # the clip of the file whose place it takes: one that we exported, or that the person gave up


@dataclass(frozen=True)
class Choice:
    kept: tuple[int, ...]  # the file's clips that stay as they are
    taught: tuple[Taught, ...]


def choose_clips(document: Document, names: tuple[str, ...] | None) -> Choice:
    """A clip can be asked for by its name in the studio or in the export. Leaving one out renames no other."""
    sources = document.rig.model.clips
    taught = _named(document)
    replaced = {entry.replaces for entry in taught}
    kept = [index for index in range(len(sources)) if index not in replaced]
    if names is None:
        return Choice(tuple(kept), tuple(taught))
    offered = [sources[index].name for index in kept] + [entry.name for entry in taught]
    entries = [*kept, *taught]
    # A clip that was renamed for the export is still known by its name in the studio.
    known = [*offered, *(entry.clip.name for entry in taught)]
    chosen = set()
    for name in names:
        if not (found := matching(name, known)):
            is_empty = matching(name, [clip.name for clip in document.clips])
            fault = f"the clip {quoted(name)} has no motion" if is_empty else f"there is no clip called {quoted(name)}"
            raise InputError(f"{fault}; {_listing(offered)}")
        chosen |= {entries[place if place < len(entries) else place - len(taught)] for place in found}
    return Choice(tuple(index for index in kept if index in chosen), tuple(each for each in taught if each in chosen))


def own_clip(document: Document, index: int) -> Clip:
    """One of the file's own clips as the studio plays it, whether or not it has since been edited there."""
    own = document.rig.model.clips[index]
    listed = next((clip for clip in document.clips if clip.untouched and clip.base is own), None)
    clip_id, loops = (document.next_id + index, own.loops) if listed is None else (listed.id, listed.loops)
    return Clip(id=clip_id, name=own.name, loops=loops, imported=True, markers=markers_in(own)).on_base(own)


def _listing(names: list[str]) -> str:
    return f"the clips are {', '.join(map(quoted, names))}" if names else "it has no clips yet"


def _worth_exporting(document: Document) -> list[Clip]:
    clips = [clip for clip in document.clips if not clip.untouched and (clip.layers or clip.base is not None)]
    if not clips and document.stance.layers:
        return [clip for clip in document.clips if clip.base is None][:1]
    return clips


def _named(document: Document) -> list[Taught]:
    sources = document.rig.model.clips
    listed = {clip.base for clip in document.clips if clip.untouched}
    clips = _worth_exporting(document)
    heirs: dict[int | None, Clip] = {clip.replaces: clip for clip in clips if clip.replaces in range(len(sources))}
    staying = {index: source for index, source in enumerate(sources) if index not in heirs}
    replaceable = {
        as_played(source.name): index for index, source in staying.items() if source.taught and source not in listed
    }
    taken = {as_played(source.name) for source in staying.values()}
    wanted = {as_played(clip.name) for clip in clips}
    moves, names = {move.clip for move in document.move_set.made}, {source.name for source in staying.values()}
    taught = []
    for clip in clips:
        name = stem = without_loop_ending(clip.name) or "Clip"
        is_heir = clip.replaces in heirs and heirs[clip.replaces] is clip
        replaces, number = None if is_heir else replaceable.pop(as_played(stem), None), 1
        # A move keeps the name that games look for, if the file's clip of that name differs from it by the ending.
        is_distinct = clip.id in moves and clip.loops and clip.name == stem + LOOP_SUFFIX and clip.name not in names
        while (
            replaces is None
            and not is_distinct
            and (as_played(name) in taken or (number > 1 and as_played(name) in wanted))
        ):
            number += 1
            name = f"{stem} {number}"
        taken.add(as_played(name))
        names.add(name + LOOP_SUFFIX * clip.loops)
        taught.append(Taught(clip, name + LOOP_SUFFIX * clip.loops, clip.replaces if is_heir else replaces))
    return taught
