"""Clips, their length and their tempo. An action acts on the current clip unless it names another."""

import math
import re
from dataclasses import replace
from typing import Annotated

from creature_teacher.errors import InputError
from creature_teacher.motion.clips.clip import LONGEST_CLIP_S, SHORTEST_CLIP_S, STANCE_ID, Clip
from creature_teacher.motion.clips.names import as_played, free_name, matching, without_loop_ending
from creature_teacher.studio.actions.fields import Within
from creature_teacher.studio.actions.needs import playable
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped
from creature_teacher.studio.state import Refusal, State

SPEED_LIMITS = (0.05, 20)
Speed = Annotated[float, Within(*SPEED_LIMITS)]


def named_clip(state: State, clip_id: int | None, name: str | None) -> Clip:
    """By its number, or else by its name."""
    if clip_id is not None:
        return state.document.clip_by_id(clip_id)
    clips = state.document.clips
    if name is not None and (found := matching(name, [clip.name for clip in clips])):
        return clips[found[0]]
    raise InputError("name a clip, or give its number" if name is None else f"there is no clip called {name!a}")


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


@action("Duplicate clip", "Clips", "Ctrl+D", needs=playable)
def duplicate_clip(state: State, clip: int | None = None) -> State:
    """Copies a clip with its layers, to make a variation."""
    return opened(state, replace(playable(state, clip), imported=False, replaces=None))


@action("Rename clip", "Clips", needs=playable)
def rename_clip(state: State, name: str, clip: int | None = None) -> State:
    """Names a clip. The export adds "-loop" to a looping one."""
    old = playable(state, clip)
    if not name.strip():
        raise Refusal("A clip needs a name.")
    if old.name == name.strip():
        return state
    state = _making_way_for(state, name.strip(), old)
    taken = [other.name for other in state.document.clips if other.id != old.id]
    new = replace(old, name=free_name(name.strip(), taken), imported=False)
    if new.name == name.strip():
        return state.with_clip(new)
    if namesake_in_file(state, new) is None or new.id != state.clip.id:
        return state.with_clip(new).saying(f"Another clip is called {name.strip()}, so this one is {new.name}.")
    return state.with_clip(new).saying(f"The file has its own {name.strip()}, so this is {new.name}.", "replace_own")


def namesake_in_file(state: State, clip: Clip) -> int | None:
    """The file's clip that keeps this one from having its name: its `Walk` makes ours `Walk 2`."""
    document = state.document
    names = {as_played(clip.name), as_played(re.sub(r" \d+$", "", clip.name))}
    given_up = {other.replaces for other in document.clips}
    found = (n for n, own in enumerate(state.rig.model.clips) if as_played(own.name) in names and n not in given_up)
    return None if clip.untouched or clip.replaces is not None else next(found, None)


def _namesake(state: State, clip: int | None) -> int:
    source = namesake_in_file(state, playable(state, clip))
    if source is None:
        raise Refusal("The file has no clip of this name.")
    return source


@action("Replace the file's", "Clips", needs=_namesake)
def replace_own(state: State, clip: int | None = None) -> State:
    """Gives a clip the name and, in exports, the place of the file's own clip of that name. The file is not changed."""
    heir, source = playable(state, clip), _namesake(state, clip)
    own = state.rig.model.clips[source]
    for other in state.document.clips:
        if other.untouched and other.base is own:
            state = delete_clip(state, other.id)
    name = free_name(without_loop_ending(own.name), [each.name for each in state.document.clips if each is not heir])
    after = state.with_clip(replace(heir, name=name, imported=False, replaces=source))
    return after.saying(f"This clip takes the place of the file's {own.name}.")


@action("Export the file's clip as", "Clips")
def export_own_as(state: State, source: int, name: str | None = None, loops: bool | None = None) -> State:
    """Renames one of the file's own clips, counted from 0, or says whether it loops. Exports hold it in its place."""
    if not 0 <= source < len(state.rig.model.clips):
        raise InputError(f"the file has no clip {source}")
    own, document = state.rig.model.clips[source], state.document
    standing_for_it = (c for c in document.clips if c.replaces == source or (c.untouched and c.base is own))
    clip = next(standing_for_it, Clip(id=document.next_id, name=own.name, loops=own.loops).on_base(own))
    taken = [other.name for other in document.clips if other is not clip]
    name = free_name(without_loop_ending(name or "") or without_loop_ending(clip.name), taken)
    loops = clip.loops if loops is None else loops
    return state.with_clip(replace(clip, name=name, loops=loops, imported=False, replaces=source))


@action("Delete clip", "Clips", needs=playable)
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


@action("Base", "Clips", needs=playable)
def base(state: State, source: int | None = None) -> State:
    """Plays one of the file's own clips, counted from 0, under the layers. With none, they lie on the stance."""
    clip = playable(state)
    if source is not None and not 0 <= source < len(state.rig.model.clips):
        raise InputError(f"the file has no clip {source}")
    own = None if source is None else state.rig.model.clips[source]
    if own is clip.base:
        return state
    return state.with_clip(replace(clip, imported=False).on_base(own))


@action("Loops", "Clips", needs=playable)
def looping(state: State, on: bool | None = None, clip: int | None = None) -> State:
    """Makes the clip a loop, or a one-shot that keeps each gesture as performed."""
    old = playable(state, clip)
    return state.with_clip(replace(old, loops=flipped(old.loops, on), imported=False))


@action("Retime", "Clips", {"[": {"speed": 0.8}, "]": {"speed": 1.25}}, needs=playable)
def retime(state: State, speed: Speed) -> State:
    """Plays the clip this many times as fast as it does now."""
    return set_speed(state, min(max(playable(state).speed * speed, SPEED_LIMITS[0]), SPEED_LIMITS[1]))


@action("Speed", "Clips", needs=playable)
def set_speed(state: State, speed: Speed) -> State:
    """Plays the clip this many times as fast as it was made."""
    return state.with_clip(replace(playable(state), speed=speed))


@action("Length", "Clips", needs=playable)
def length(state: State, seconds: Annotated[float, Within(SHORTEST_CLIP_S, LONGEST_CLIP_S)] | None = None) -> State:
    """Sets the clip's length. Its loops repeat to fill it, at the nearest tempo that fits. With none, they set it."""
    clip = playable(state)
    if seconds is None:
        return state.with_clip(replace(clip, set_beats=None, trim=None))
    if clip.trim and not clip.loops:
        return state.with_clip(replace(clip, cycle_s=seconds * clip.speed / clip.span_beats))
    together = math.lcm(*(layer.cycles for layer in clip.layers))
    beats = together * max(1, round(seconds / clip.beat_s / together))
    return state.with_clip(replace(clip, set_beats=beats, cycle_s=seconds * clip.speed / beats))
