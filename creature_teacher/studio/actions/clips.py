"""Clips, their length and their tempo. An action acts on the current clip unless it names another."""

import math
from dataclasses import replace
from typing import Annotated

from creature_teacher.errors import InputError
from creature_teacher.motion.clips.clip import LONGEST_CLIP_S, SHORTEST_CLIP_S, STANCE_ID, Clip
from creature_teacher.motion.clips.names import free_name, matching
from creature_teacher.studio.actions.fields import Within
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped
from creature_teacher.studio.state import Refusal, State

Speed = Annotated[float, Within(0.05, 20)]


def named_clip(state: State, clip_id: int | None, name: str | None) -> Clip:
    """By its number, or else by its name."""
    if clip_id is not None:
        return state.document.clip_by_id(clip_id)
    clips = state.document.clips
    if name is not None and (found := matching(name, [clip.name for clip in clips])):
        return clips[found[0]]
    raise InputError("name a clip, or give its number" if name is None else f"there is no clip called {name!a}")


def playable(state: State, clip_id: int | None = None) -> Clip:
    """The named or the current clip, for an action that the stance cannot take."""
    clip = state.clip if clip_id is None else state.document.clip_by_id(clip_id)
    if clip.id == STANCE_ID:
        raise Refusal("The stance is only a pose. Switch to a clip first.")
    return clip


def opened(state: State, clip: Clip) -> State:
    """With the clip added under a free name, and made current."""
    name = free_name(clip.name.strip() or "Clip", [other.name for other in state.document.clips])
    clip = replace(clip, id=max(state.document.next_id, clip.id), name=name)
    return state.with_document(replace(state.document.with_clip(clip), current=clip.id))


def _making_way_for(state: State, name: str, heir: Clip) -> State:
    """Without the clip of that name, if it came from an earlier export: the next export then replaces it."""
    for clip in state.document.clips:
        ours = clip.untouched and clip.base is not None and clip.base.taught
        if ours and clip.id != heir.id and free_name(name, [clip.name]) != name:
            return delete_clip(state, clip.id).saying(f"This clip takes the place of {clip.name}.")
    return state


@action("New clip", "Clips", "Ctrl+N")
def new_clip(state: State, name: str = "Clip", loops: bool = True) -> State:
    """Starts an empty clip. One that does not loop keeps gestures as performed, for a jump or an attack."""
    after = opened(state, Clip(id=STANCE_ID, name=name, loops=loops))
    return after if name.strip() in ("", "Clip") else rename_clip(after, name)


@action("Duplicate clip", "Clips", "Ctrl+D")
def duplicate_clip(state: State, clip: int | None = None) -> State:
    """Copies a clip with its layers, to make a variation."""
    return opened(state, replace(playable(state, clip), imported=False))


@action("Rename clip", "Clips")
def rename_clip(state: State, name: str, clip: int | None = None) -> State:
    """Names a clip. The export adds "-loop" to a looping one."""
    old = playable(state, clip)
    if not name.strip():
        raise Refusal("A clip needs a name.")
    if old.name == name.strip():
        return state
    state = _making_way_for(state, name.strip(), old)
    taken = [other.name for other in state.document.clips if other.id != old.id]
    return state.with_clip(replace(old, name=free_name(name.strip(), taken), imported=False))


@action("Delete clip", "Clips")
def delete_clip(state: State, clip: int | None = None) -> State:
    """Deletes a clip. The file's own clips stay in the export unless they are left out there."""
    gone, document = playable(state, clip), state.document
    left = tuple(other for other in document.clips if other.id != gone.id)
    left = left or (Clip(id=document.next_id, name="Clip"),)
    current = (
        left[min(document.clips.index(gone), len(left) - 1)].id if gone.id == document.current else document.current
    )
    return state.with_document(replace(document, clips=left, current=current, next_id=document.next_id + 1))


@action("Switch clip", "Clips", undoable=False)
def switch_clip(state: State, clip: int | None = None, name: str | None = None) -> State:
    """Makes a clip current, by its number or its name. Clip 0 is the stance, a pose that all clips share."""
    wanted = named_clip(state, clip, name)
    if wanted is state.clip:
        return state
    status = "What you pose here lies under every clip you teach." if wanted.id == STANCE_ID else ""
    return state.with_document(replace(state.document, current=wanted.id)).saying(status)


@action("Base", "Clips")
def base(state: State, source: int | None = None) -> State:
    """Plays one of the file's own clips, counted from 0, under the layers. With none, they lie on the stance."""
    clip = playable(state)
    if source is not None and not 0 <= source < len(state.rig.model.clips):
        raise InputError(f"the file has no clip {source}")
    own = None if source is None else state.rig.model.clips[source]
    if own is clip.base:
        return state
    return state.with_clip(replace(clip, imported=False).on_base(own))


@action("Loops", "Clips")
def looping(state: State, on: bool | None = None) -> State:
    """Makes the clip a loop, or a one-shot that keeps each gesture as performed."""
    clip = playable(state)
    return state.with_clip(replace(clip, loops=flipped(clip.loops, on), imported=False))


@action("Retime", "Clips", {"[": {"speed": 0.8}, "]": {"speed": 1.25}})
def retime(state: State, speed: Speed) -> State:
    """Plays the clip this many times as fast as it does now."""
    return set_speed(state, min(max(playable(state).speed * speed, 0.05), 20))


@action("Speed", "Clips")
def set_speed(state: State, speed: Speed) -> State:
    """Plays the clip this many times as fast as it was made."""
    return state.with_clip(replace(playable(state), speed=speed))


@action("Length", "Clips")
def length(state: State, seconds: Annotated[float, Within(SHORTEST_CLIP_S, LONGEST_CLIP_S)] | None = None) -> State:
    """Sets the clip's length. Its loops repeat to fill it, at the nearest tempo that fits. With none, they set it."""
    clip = playable(state)
    if seconds is None:
        return state.with_clip(replace(clip, set_beats=None))
    together = math.lcm(*(layer.cycles for layer in clip.layers))
    beats = together * max(1, round(seconds / clip.beat_s / together))
    return state.with_clip(replace(clip, set_beats=beats, cycle_s=seconds * clip.speed / beats))
