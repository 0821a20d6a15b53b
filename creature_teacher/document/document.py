"""Everything a person has made, as one immutable value that shares its arrays with its other versions."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import STANCE_ID, Clip, base_cycle_s, free_name

Role = Literal["stand", "walk", "move", "jump", "turn_left", "turn_right"]  # of a clip in the test drive


_NO_STANCE = Clip(id=STANCE_ID, name="Stance")


@dataclass(frozen=True, eq=False, kw_only=True)
class Document:
    clips: tuple[Clip, ...]
    current: int  # the id of the clip being worked on, or STANCE_ID
    next_id: int  # for the next clip or layer
    stance: Clip = _NO_STANCE  # poses that lie under every clip that has no base
    anatomy: Anatomy | None = None  # the person's correction of what was found
    hidden: frozenset[int] = frozenset()  # parts; neither of these changes an export
    locked: frozenset[int] = frozenset()
    stored_poses: tuple[Floats, ...] = ()  # each (N, DELTA_WIDTH): waiting to be joined into a clip
    roles: tuple[tuple[Role, int], ...] = ()  # the person's own choices, as clip ids; STANCE_ID leaves a role empty

    @staticmethod
    def for_rig(rig: Rig) -> "Document":
        """The file's own clips, and an empty one to teach."""
        clips = [
            Clip(id=index + 1, name=source.name, base=index, imported=True, cycle_s=base_cycle_s(rig, index))
            for index, source in enumerate(rig.model.clips)
        ]
        first = Clip(id=len(clips) + 1, name=free_name("Clip", [clip.name for clip in clips]))
        return Document(clips=(*clips, first), current=first.id, next_id=first.id + 1)

    @cached_property
    def clip(self) -> Clip:
        return self.clip_by_id(self.current)

    def clip_by_id(self, clip_id: int) -> Clip:
        for clip in (self.stance, *self.clips):
            if clip.id == clip_id:
                return clip
        raise InputError(f"there is no clip {clip_id}")

    def with_clip(self, clip: Clip) -> "Document":
        """With this clip in place of the one with its id, or else as the last; ids that it uses are taken."""
        next_id = max([self.next_id, clip.id + 1, *(layer.id + 1 for layer in clip.layers)])
        if clip.id == STANCE_ID:
            return replace(self, stance=clip, next_id=next_id)
        if all(old.id != clip.id for old in self.clips):
            return replace(self, clips=(*self.clips, clip), next_id=next_id)
        return replace(self, clips=tuple(clip if old.id == clip.id else old for old in self.clips), next_id=next_id)

    def anatomy_of(self, rig: Rig) -> Anatomy:
        return self.anatomy or rig.anatomy
