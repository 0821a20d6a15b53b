"""The clips of a sheet, sampled at its frame rate."""

from dataclasses import dataclass

from creature_teacher import progress
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.files.names import UniqueNames
from creature_teacher.formats.sprites.options import SpriteOptions
from creature_teacher.formats.takes.baking import require_room_for
from creature_teacher.formats.takes.choosing import choose_clips, own_clip
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.names import without_loop_ending
from creature_teacher.motion.evaluation.baking import Table, bake, frames_in

MOST_SPRITES = 10_000


@dataclass(frozen=True, eq=False)
class SpriteClip:
    name: str
    table: Table
    duration_s: float  # the clip's own, which the table rounds to whole frames

    @property
    def count(self) -> int:
        """A loop's last pose is its first, so it is left out."""
        return self.table.frames + (not self.table.loops)

    @property
    def frame_s(self) -> float:
        return self.duration_s / self.table.frames


def sprite_clips(document: Document, options: SpriteOptions) -> list[SpriteClip]:
    named = _named(document, options)
    if not named:
        raise InputError("it has no clip to draw. Teach it one, or give it a move set with Bring to life or `animate`")
    count = options.directions * sum(frames_in(clip, options.fps) + (not clip.loops) for clip in named.values())
    if count > MOST_SPRITES:
        raise InputError(
            f"that is {count:,} sprites, and a sheet holds {MOST_SPRITES:,} at most. "
            "Choose fewer clips or directions, or a lower frame rate"
        )
    clips = []
    for number, (name, clip) in enumerate(named.items()):
        require_room_for(clip.name, clip.duration_s, options.fps, document.rig.skeleton)
        with progress.part(number / len(named), (number + 1) / len(named)):
            clips.append(SpriteClip(name, bake(document.plan(clip), options.fps), clip.duration_s))
    return clips


def _named(document: Document, options: SpriteOptions) -> dict[str, Clip]:
    choice, names = choose_clips(document, options.clips), UniqueNames()
    own = [own_clip(document, index) for index in choice.kept]
    listed = [*((entry.name, entry.clip) for entry in choice.taught), *((clip.name, clip) for clip in own)]
    return {names.give(without_loop_ending(name) or "Clip"): clip for name, clip in listed}
