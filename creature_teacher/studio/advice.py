"""What the status line suggests after a gesture, and when it falls silent."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.document.move_set import has_step_to_share
from creature_teacher.drive.roles import AFLOAT_WORDS, rank_in
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import STANCE_ID
from creature_teacher.motion.clips.trimming import overrun_beats
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.gaits.steps import stepping_legs
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.studio.correcting import stands_on_the_floor
from creature_teacher.studio.state import State
from creature_teacher.teaching import keeping
from creature_teacher.teaching.gesture import PRECISE_GAIN, Gesture
from creature_teacher.teaching.tools import Tools

STATUS_LASTS_S, OFFER_LASTS_S = 8.0, 30.0
_POSES_TRIED = 7
_TO_AND_FRO = 2.0  # a hand that travels this many times its extent has gone there and back
_LOCKED_AWAY = 0.2  # of the hand's movement: an axis lock that leaves less has swallowed it


def faded(state: State, t_s: float) -> State:
    """A retake's words stay, as they are all that shows it is waiting."""
    if not state.status or state.retake is not None:
        return state
    if state.status_since_s is None:
        return replace(state, status_since_s=t_s)
    lasts_s = OFFER_LASTS_S if state.offer else STATUS_LASTS_S
    return state.saying("") if t_s - state.status_since_s > lasts_s else state


def after_gesture(before: State, after: State) -> State:
    """`before` and `after` are the states around one frame of the hands."""
    gesture = before.gesture
    if gesture is None or after.gesture is not None or after.pinch_is_spent:
        return after
    if after.tools.axis is not None and _locked_away(gesture, after.tools):
        return after.saying(f"The drag is locked to the {after.tools.axis} axis, so it did little.", "lock_axis")
    if after.clip.id == STANCE_ID and gesture.detector.loop is not None:
        return after.saying("The stance holds only poses. Teach a loop in a clip.", "new_clip")
    if after.posed is not None and _went_to_and_fro(gesture):
        kept = "It was kept as a pose." if after.posed.layer_ids else "Keep an even pace."
        return after.saying(f"No repeat was found. {kept}", "loop_anyway")
    added = after.clip.layers[len(before.clip.layers) :]
    if before.retake is not None and after.clip is not before.clip:
        return about_overrun(after, before.retake)
    if not added or added[0].is_correction:
        return after
    in_flight = after.rig.parts.root in added[0].parts and is_in_flight(before)
    return about_overrun(next_step(after, in_flight), added[0].id)


def about_overrun(state: State, layer_id: int) -> State:
    """A layer that runs past the end of a one-shot is cut off there, unless the person asks for a longer clip."""
    layer, clip = state.layer(layer_id), state.clip
    over_s = overrun_beats(replace(clip, layers=(layer,))) * clip.beat_s
    if not over_s:
        return state
    return state.saying(f"{layer.name} runs {over_s:.2f} s past the end of the clip.", "lengthen_clip")


def is_in_flight(state: State) -> bool:
    """By the clip's name, by wings that beat in it, or by a base that keeps the feet in the air."""
    clip, anatomy = state.clip, state.anatomy
    wings = {part for chain in anatomy.chains if chain.kind == "wing" for part in chain.parts}
    beating = (layer for layer in clip.playing_layers() if layer.is_loop and state.rig.parts.root not in layer.parts)
    if rank_in(clip.name, AFLOAT_WORDS) is not None or any(not wings.isdisjoint(each.parts) for each in beating):
        return True
    if clip.base is None or legs_of(state.rig) is None:
        return False
    poses = state.plan.parts_at(np.linspace(0, clip.duration_s, _POSES_TRIED))
    return not stands_on_the_floor(state, posed_from_rest(state.rig.parts, poses))


def next_step(state: State, in_flight: bool = False) -> State:
    """What people most often want after the gesture that made the newest layer."""
    clip, anatomy, legs = state.clip, state.anatomy, legs_of(state.rig)
    layer = clip.layers[-1]
    if not layer.can_retake:
        return state
    lifts_feet = legs is not None and state.rig.parts.root in layer.parts and not (clip.grounded or in_flight)
    if lifts_feet and clip.id != STANCE_ID:
        if clip.loops:
            return state.saying("The feet moved with the body. Keep them on the ground?", "ground")
        return state.saying("Keep the feet on the ground in a crouch? It can still leap.", "ground")
    if state.offer is not None:
        return state
    if legs is not None and len(legs.soles) > 1 and len(stepping_legs(legs, layer)) == 1:
        walks = clip.base is not None or clip.newest(Gait)
        if has_step_to_share(state.document):
            return state.saying(f"{state.status} The other gaits too?", "share_step")
        return state if walks else state.saying(f"{state.status} Walk with this step?", "gait")
    if layer.can_mirror and all(anatomy.opposite(part) not in layer.parts for part in layer.parts):
        return state.saying(f"{state.status} The other side too?", "mirror")
    return state


def _extent_m(points_m: Floats) -> float:
    return float(np.linalg.norm(np.ptp(points_m, axis=0)))


def _locked_away(gesture: Gesture, tools: Tools) -> bool:
    hand_m = _extent_m(np.array(gesture.trail_m)) * (PRECISE_GAIN if tools.precise else 1.0)
    return hand_m > keeping.LEAST_MOVEMENT_M and _extent_m(np.array(gesture.samples_m)) < _LOCKED_AWAY * hand_m


def _went_to_and_fro(gesture: Gesture) -> bool:
    samples_m = np.array(gesture.samples_m)
    return bool(np.linalg.norm(np.diff(samples_m, axis=0), axis=1).sum() > _TO_AND_FRO * _extent_m(samples_m))
