"""Everything a person has made, as one immutable value that shares its arrays with its other versions."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import NO_STANCE, STANCE_ID, Clip, markers_in
from creature_teacher.motion.clips.names import free_name
from creature_teacher.motion.evaluation.plan import Plan, plan_of
from creature_teacher.motion.moves.style import MoveSet

# Of a clip in the test drive.
Role = Literal["stand", "walk", "move", "jump", "turn_left", "turn_right", "fly", "glide", "attack", "hit", "death"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Document:
    rig: Rig  # the model, its parts and its anatomy
    clips: tuple[Clip, ...]
    current: int  # the id of the clip being worked on, or STANCE_ID
    next_id: int  # for the next clip or layer
    stance: Clip = NO_STANCE  # poses that lie under every clip that has no base
    stance_given: bool = False  # it has had its natural stance, whatever has become of that
    hidden: frozenset[int] = frozenset()  # parts; neither of these changes an export
    locked: frozenset[int] = frozenset()
    hidden_meshes: frozenset[int] = frozenset()  # by their nodes
    stored_poses: tuple[Floats, ...] = ()  # each (N, DELTA_WIDTH): waiting to be joined into a clip
    roles: tuple[tuple[Role, int], ...] = ()  # the person's own choices, as clip ids; STANCE_ID leaves a role empty
    move_set: MoveSet = field(default_factory=MoveSet)

    @staticmethod
    def for_rig(rig: Rig) -> "Document":
        """The file's own clips, and an empty one to teach."""
        clips = [
            Clip(id=number, name=own.name, imported=True, loops=own.loops, markers=markers_in(own)).on_base(own)
            for number, own in enumerate(rig.model.clips, 1)
        ]
        first = Clip(id=len(clips) + 1, name=free_name("Clip", [clip.name for clip in clips]))
        return Document(rig=rig, clips=(*clips, first), current=first.id, next_id=first.id + 1)

    @cached_property
    def clip(self) -> Clip:
        return self.clip_by_id(self.current)

    @property
    def moving_clips(self) -> list[Clip]:
        """Those that have something to give, compare or draw."""
        return [clip for clip in self.clips if clip.base is not None or clip.layers]

    @property
    def moves_parts(self) -> bool:
        """Whether there is motion that another skeleton would lose. A bare model's own clips hold none."""
        keyed = {track.node for clip in self.rig.model.clips for track in clip.tracks}
        taught = any(not (clip.imported and clip.untouched) for clip in self.moving_clips)
        return taught or not keyed.isdisjoint(self.rig.parts.members)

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

    def plan(self, clip: Clip | None = None) -> Plan:
        """Of the current clip unless another is given. It is made afresh: the studio asks its playback instead."""
        return plan_of(self.rig, clip or self.clip, self.stance)
