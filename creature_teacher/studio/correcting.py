"""A gesture in a paused clip corrects that moment: how wide the correction is, and what it does for the feet."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import STANCE_ID, Clip, Layer
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.clips.timing import beat_at, time_at
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.studio.state import State
from creature_teacher.teaching.gesture import GestureStart
from creature_teacher.teaching.handle_bar import take_hold

_EASE_S = 0.25  # on each side of the moment
_MOST_OF_A_LOOP = 1 / 3
_FRAME_S = 1 / DEFAULT_FPS
_ON_THE_FLOOR = 0.1  # of a leg's length


def is_ready(state: State) -> bool:
    """Whether a gesture that began now would be a correction."""
    clip = state.clip
    if state.retake is not None:
        return clip.layer(state.retake).is_correction
    return not (state.playhead.playing or state.tools.once) and clip.has_cycle and clip.id != STANCE_ID


def as_correction(state: State, start: GestureStart, plan: Plan) -> GestureStart:
    """Taking hold of the creature as it is at the playhead.

    A leg is guided by its foot, whatever the tool: turning it would take that foot off the ground for the whole clip.
    """
    rig, time_s = state.rig, state.playhead.time_s
    posed = posed_from_rest(rig.parts, plan.parts_at(np.array([time_s]))[0])
    grips = take_hold(rig.parts, posed, state.selected, start.tools, state.placement.scale)
    feet = _feet_of(rig, state.selected)
    old = None if state.retake is None else state.clip.layer(state.retake).once
    return replace(
        start,
        grips=grips,
        tools=replace(start.tools, kind="reach") if feet and old is None else start.tools,
        correction=old or _span(plan, time_s, feet),
        grounds=_would_slide(state, posed),
    )


def _feet_of(rig: Rig, parts: Iterable[int]) -> set[int]:
    legs = legs_of(rig)
    if legs is None:
        return set()
    touched = (legs.touched_by(body) for body in rig.parts.connected(parts))
    return {int(legs.last_parts[leg]) for leg in touched if leg is not None}


def _span(plan: Plan, time_s: float, feet: set[int]) -> Once:
    """Short of a one-shot's ends, which other clips meet."""
    clip, duration_s = plan.clip, plan.clip.duration_s
    before_s = after_s = min(_EASE_S, _MOST_OF_A_LOOP * duration_s)
    if not clip.loops:
        before_s, after_s = (min(_EASE_S, s) if s >= _FRAME_S else _EASE_S for s in (time_s, duration_s - time_s))
    start, at, stop = (beat_at(clip, time_s + by_s) for by_s in (-before_s, 0.0, after_s))
    return _while_in_the_air(plan, Once.around(at, at - start, stop - at), feet)


def between_footfalls(state: State, layer: Layer, once: Once) -> Once:
    """As much of a correction's span as leaves its feet planted."""
    feet = _feet_of(state.rig, layer.parts)
    if not feet:
        return once
    # Known by value, so that a drag plans the clip once and not at every step.
    usual = state.clip.uncorrected
    values = tuple((field.name, getattr(usual, field.name)) for field in fields(usual))
    return _while_in_the_air(
        state.playback.plan(state.document, state.playback.remembered(_clip_of, values)), once, feet
    )


def _clip_of(values: tuple[tuple[str, Any], ...]) -> Clip:
    return Clip(**dict(values))


def _while_in_the_air(plan: Plan, once: Once, feet: set[int]) -> Once:
    """A foot that is corrected in the air must be back on its way by the time it lands."""
    clip, duration_s = plan.clip, plan.clip.duration_s
    time_s, falls = time_at(clip, once.peak_beats), [fall for fall in plan.footfalls() if fall.foot in feet]
    if not falls or any(
        (time_s - f.down_s) % duration_s <= ((f.up_s - f.down_s) % duration_s or duration_s) for f in falls
    ):
        return once
    lifted_s = time_s - max(min((time_s - fall.up_s) % duration_s for fall in falls), _FRAME_S)
    landing_s = time_s + max(min((fall.down_s - time_s) % duration_s for fall in falls), _FRAME_S)
    start, stop = max(once.start_beats, beat_at(clip, lifted_s)), min(once.stop_beats, beat_at(clip, landing_s))
    return once if (start, stop) == (once.start_beats, once.stop_beats) else once.stretched(start, stop)


def _would_slide(state: State, posed: Floats) -> bool:
    """Whether the selection carries feet that stand on the floor. Where a layer already takes them along with the
    body, the person has chosen so, and pinning them would change the rest of the clip."""
    clip, legs = state.clip, legs_of(state.rig)
    if legs is None or clip.grounded or not stands_on_the_floor(state, posed):
        return False
    bearing = {part for leg in state.anatomy.legs for part in legs.tree.lineage(leg.parts[0])[1:]}
    return not bearing.isdisjoint(state.selected) and not _moves(state, clip, bearing)


def _moves(state: State, clip: Clip, parts: set[int]) -> bool:
    return any(not parts.isdisjoint(layer.moved_parts(clip, state.anatomy)) for layer in clip.playing_layers())


def stands_on_the_floor(state: State, posed: Floats) -> bool:
    """Whether a foot is on it in any of these poses, as `posed_from_rest` gives them."""
    legs = legs_of(state.rig)
    if legs is None:
        return False
    heights = legs.soles_in(posed.reshape(-1, *posed.shape[-3:]))[..., 1] - legs.soles[:, 1]
    return bool((heights < _ON_THE_FLOOR * legs.lengths).any())
