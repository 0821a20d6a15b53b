"""Key poses: reducing a motion to a few, and making a motion from a few."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.maths.interpolation import Method
from creature_teacher.motion.clips.clip import LONGEST_CLIP_S, SHORTEST_CLIP_S, Clip
from creature_teacher.motion.clips.effects import DELTA_WIDTH
from creature_teacher.motion.layers.keyed import Keyed, keyable
from creature_teacher.motion.layers.pose_runs import BaseKeys, PoseToPose, Splice
from creature_teacher.motion.refining import keying, pose_to_pose
from creature_teacher.motion.refining.capturing import as_loop, captured, differ
from creature_teacher.studio.actions.clips import opened
from creature_teacher.studio.actions.fields import Moment, Within
from creature_teacher.studio.actions.needs import layer_of_kind, playable, unless
from creature_teacher.studio.actions.refining.splicing import chosen_parts, feet_held
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import Refusal, State

LEAST_TOLERANCE, USUAL_TOLERANCE, MOST_TOLERANCE = 0.005, 0.08, 0.5
MOST_STORED_POSES = 64
_CHOOSING = "Choosing key poses"
Tolerance = Annotated[float, Within(LEAST_TOLERANCE, MOST_TOLERANCE)]
Seconds = Annotated[float, Within(SHORTEST_CLIP_S, LONGEST_CLIP_S)]


def _keyed(state: State, layer: int | None) -> Keyed:
    chosen = state.layer(layer)
    keyed = keyable(chosen)
    if keyed is None:
        raise Refusal(f"{chosen.name} holds no movement of its own.")
    return keyed


def _with_take(state: State, layer: int | None) -> Keyed:
    keyed = _keyed(state, layer)
    if not keyed.has_take:
        raise Refusal(f"{keyed.name} has only its key poses.")
    return keyed


def _with_key(state: State, layer: int | None, key: int | None) -> Keyed:
    keyed = _keyed(state, layer)
    if key is None:
        raise Refusal("Click a key pose on the timeline first.")
    if not 0 <= key < len(keyed.keys):
        raise Refusal(f"{keyed.name} has no key pose {key}.")
    return keyed


def _with_spare_key(state: State, layer: int | None, key: int | None) -> Keyed:
    keyed = _with_key(state, layer, key)
    if len(keyed.keys) == 2:
        raise Refusal("A movement needs two key poses.")
    return keyed


def _reduced(tree: PartTree, layer: Keyed, tolerance: float) -> Keyed:
    keyed = keying.reduced(tree, layer, tolerance)
    if keyed is None:
        raise Refusal(f"{layer.name} does not move.")
    return keyed


def _with_keys(state: State, keyed: Keyed) -> State:
    return state.with_layer(keyed).saying(f"{len(keyed.keys)} key poses. Drag them on the timeline.")


@action("Interpolation", "Key poses", needs=_keyed)
def interpolation(state: State, method: Method, layer: int | None = None) -> State:
    """Chooses how a layer goes from one key pose to the next. Squad has no corners; the other two have one at each."""
    return state.with_layer(replace(_keyed(state, layer), interpolation=method))


@action("Reduce to key poses", "Key poses", needs=_with_take)
def reduce_to_keys(state: State, tolerance: Tolerance = USUAL_TOLERANCE, layer: int | None = None) -> State:
    """Plays a layer through a few key poses, straying by at most this share of its movement. Its take is kept."""
    take = _with_take(state, layer)
    return _with_keys(state, state.playback.long(_CHOOSING, _reduced, state.rig.parts, take, tolerance))


@action("Key the file's motion", "Key poses")
def reduce_base_to_keys(state: State, tolerance: Tolerance = USUAL_TOLERANCE) -> State:
    """Makes a layer of key poses from the file's own clip: for the selected parts, or for all if none is selected."""
    clip = playable(state)
    if clip.played_base is None:
        raise Refusal("This clip does not lie on one of the file's own.")
    layer = state.playback.long(_CHOOSING, _base_keys, state.document, chosen_parts(state), tolerance)
    return _with_keys(state.with_clip(feet_held(state, clip, layer.parts)), layer)


def _base_keys(document: Document, selected: tuple[int, ...], tolerance: float) -> Keyed:
    rig, clip, parts = document.rig, document.clip, selected or document.rig.parts.nodes
    plan = document.plan(Clip(id=clip.id, name=clip.name).on_base(clip.played_base))
    deltas = captured(plan, parts)
    loop = as_loop(plan, deltas)
    spliced = [part for old in clip.layers_of(Splice, playing=True) for part in old.parts]
    moving = differ(deltas, deltas[0], rig.size).any(0) & ~np.isin(parts, spliced)
    if not moving.any():
        raise Refusal("The file's clip does not move those parts.")
    layer = BaseKeys(
        id=document.next_id,
        name=f"{rig.parts.names[parts[0]]} keys" if selected else "Key poses",
        moved=tuple(np.array(parts)[moving].tolist()),
        deltas=(deltas if loop is None else loop)[:, moving],
        closed=loop is not None,
    )
    return _reduced(rig.parts, layer, tolerance)


@action("Move key pose", "Key poses", needs=_with_key)
def move_key(state: State, key: int, time_s: Moment, layer: int | None = None) -> State:
    """Moves a key pose, counted from 0, to a time in the clip. It stops short of its neighbours."""
    return state.with_layer(keying.with_key_moved(state.clip, _with_key(state, layer, key), key, time_s))


@action("Remove key pose", "Key poses", needs=_with_spare_key)
def remove_key(state: State, key: int, layer: int | None = None) -> State:
    """Removes a key pose, counted from 0."""
    old = _with_spare_key(state, layer, key)
    return state.with_layer(replace(old, keys=old.keys[:key] + old.keys[key + 1 :]))


@action("Back to the take", "Key poses", needs=_with_take)
def clear_keys(state: State, layer: int | None = None) -> State:
    """Drops a layer's key poses, and plays all of its take again."""
    old = _with_take(state, layer)
    return state.with_layer(replace(old, keys=(), tolerance=0.0)) if old.keys else state


@action("Store pose", "Key poses")
def store_pose(state: State) -> State:
    """Stores the creature's pose at the playhead, in any clip. Two or more can be joined into a new clip."""
    stored = state.document.stored_poses
    if len(stored) >= MOST_STORED_POSES:
        raise Refusal(f"At most {MOST_STORED_POSES} poses can be stored.")
    time_s = min(state.playhead.time_s, state.clip.duration_s * (1 - 1e-9))
    pose = pose_to_pose.pose_at(state.plan, time_s)
    status = "Store more, or join them." if stored else "Pose the creature again, and store that."
    after = state.with_document(replace(state.document, stored_poses=(*stored, pose)))
    return after.saying(f"Stored pose {len(stored) + 1}. {status}")


@action("Forget poses", "Key poses")
def forget_poses(state: State) -> State:
    """Forgets the stored poses."""
    return state.with_document(replace(state.document, stored_poses=())) if state.document.stored_poses else state


@action(
    "Join poses",
    "Key poses",
    needs=unless(lambda state: len(state.document.stored_poses) > 1, "Store at least two poses first."),
)
def join_poses(state: State, loops: bool = True, seconds: Seconds = 1.0) -> State:
    """Makes a clip that goes through the stored poses: round and round, or once from the first to the last."""
    stored, clip = state.document.stored_poses, state.clip
    if any(pose.shape != (len(state.rig.parts.names), DELTA_WIDTH) for pose in stored):
        raise InputError("the stored poses do not fit this creature")
    # An unnamed clip that was only used for posing has served its purpose, and would be exported as a still.
    is_spent = not clip.has_cycle and clip.name.rstrip("0123456789 ") == "Clip"
    name = clip.name if is_spent else "Pose cycle" if loops else "Transition"
    empty = Clip(id=clip.id if is_spent else state.document.next_id + 1, name=name, loops=loops, cycle_s=seconds)
    joined = pose_to_pose.through_poses(
        state.rig, state.document.stance, np.array(stored), empty, state.document.next_id
    )
    if joined is None:
        raise Refusal("The stored poses are all the same.")
    after = forget_poses(state.with_clip(joined) if is_spent else opened(state, joined))
    after = replace(after, playhead=replace(after.playhead, playing=True))
    return after.saying("Drag the key poses on the timeline to change their timing.")


@action("Time", "Key poses")
def pose_time(state: State, seconds: Seconds, layer: int | None = None) -> State:
    """Sets how long a cycle or a transition through poses takes. The whole clip follows."""
    chosen, clip = state.layer(layer), playable(state)
    layer_of_kind(state, PoseToPose, chosen.id, f"{chosen.name} was not made from stored poses.")
    return state.with_clip(replace(clip, cycle_s=seconds * clip.speed / chosen.period_beats))
