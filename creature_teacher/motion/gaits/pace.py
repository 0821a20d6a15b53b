"""The tempo, the running pattern and the turn that suit a creature's legs, and gaits that start out with them."""

from dataclasses import replace
from typing import Any

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import TINY, length
from creature_teacher.motion.clips.clip import SHORTEST_CLIP_S, Clip, Layer
from creature_teacher.motion.gaits.cycle import uprightness
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.gaits.patterns import Pattern, pace_of, row_count
from creature_teacher.motion.ik.legs import Legs, legs_of

_WALK_S = 1.05  # a cycle, on legs a metre long
_QUICKEST_S = 0.4  # twelve frames of an export
_BELIEVED_LEGS_M = (0.15, 2.5)  # Files come in any units, so a leg outside these counts as the nearer one.
_LONGEST_LEG_IN_METRES = 10.0  # A longer one is taken to be in centimetres.
_FOLDED = 0.5  # of its full length: a hind leg that stands as short as this is a jumper's
_SIDESTEP = 0.55  # of a leg's length: how far the body goes round a foot in one cycle of an easy turn
_EASY_TURNS_RAD = (0.35, np.pi / 3)


def new_gait(layer_id: int, pattern: Pattern = "walk", **fields: Any) -> Gait:
    return Gait(**{"id": layer_id, "name": pattern.capitalize(), "version": 2, "pattern": pattern, **fields})


def with_default_gait(rig: Rig, clip: Clip, layer_id: int, pattern: Pattern = "walk", **fields: Any) -> Clip:
    """On the ground, with a gait that needs no drawn step. A clip that has a cycle keeps it."""
    cycle_s = clip.cycle_s if clip.has_cycle else natural_period_s(rig, pattern)
    return replace(clip.with_layer(new_gait(layer_id, pattern, **fields)), grounded=True, cycle_s=cycle_s)


def with_pattern(rig: Rig, clip: Clip, gait: Gait, pattern: Pattern) -> Clip:
    """With the gait in another pattern, and the tempo and the step changed as an animal's would be. A file's own clip
    under the layers keeps its tempo."""
    quicker = pace_of(gait.pattern, rig.anatomy).period / pace_of(pattern, rig.anatomy).period
    changed = replace(
        gait,
        version=2,
        name=pattern.capitalize() if gait.name == gait.pattern.capitalize() else gait.name,
        pattern=pattern,
        step_pattern=gait.drawn_for(True) if gait.step_layers(_legs(rig), clip) else None,
        tunings=tuple(replace(tuning, landing=None, on_ground=None) for tuning in gait.tunings),
    )
    cycle_s = max(clip.cycle_s / quicker, SHORTEST_CLIP_S) if clip.base is None else clip.cycle_s
    return replace(clip.with_layer(changed), cycle_s=cycle_s)


def without_default_gait(rig: Rig, clip: Clip, parts: tuple[int, ...]) -> Clip:
    """If a loop on these parts would replace a gait's default step, and so should set the tempo as well."""
    gait, legs = clip.newest(Gait), legs_of(rig)
    if gait is None or legs is None or legs.touched_by(parts) is None or gait.step_layers(legs, clip):
        return clip
    return clip.without_layer(gait.id)


def with_step_as_drawn(rig: Rig, clip: Clip, layer: Layer) -> Clip:
    """If this new or retaken layer is a gait's one step, it keeps its size in the pattern that was playing."""
    gait, legs = clip.newest(Gait), legs_of(rig)
    if gait is None or legs is None or gait.step_pattern is None:
        return clip
    steps = {each.id for own in gait.step_layers(legs, clip).values() for each in own}
    return clip.with_layer(replace(gait, step_pattern=None)) if steps == {layer.id} else clip


def natural_period_s(rig: Rig, pattern: Pattern) -> float:
    """Long legs swing slowly, and many legs scuttle."""
    legs = _legs(rig)
    leg_m = float(legs.lengths.mean())
    leg_m = float(np.clip(leg_m / 100 if leg_m > _LONGEST_LEG_IN_METRES else leg_m, *_BELIEVED_LEGS_M))
    scuttling = 0.8 if row_count(rig.anatomy) > 2 else 1.0
    # A small creature walks slowly enough for its run to be clearly faster.
    walk_s = max(_WALK_S * leg_m**0.22 * scuttling, _QUICKEST_S / pace_of(running_pattern(rig), rig.anatomy).period)
    return max(walk_s * pace_of(pattern, rig.anatomy).period, _QUICKEST_S)


def running_pattern(rig: Rig) -> Pattern:
    legs = _legs(rig)
    if legs.biped:
        return "run"
    hind = legs.rows == legs.rows.max()
    if row_count(rig.anatomy) > 2:
        return "trot"
    if (length(legs.ankles - legs.hips)[:, 0] < _FOLDED * legs.chains.full_lengths)[hind].all():
        return "bound"
    return "gallop" if uprightness(legs).mean() > 0.5 else "trot"


def easy_turn_rad(rig: Rig) -> float:
    """How far it turns on the spot in one cycle of a walk, without straining."""
    legs = _legs(rig)
    radii = length((legs.soles - legs.soles.mean(0)) * (1, 0, 1))[:, 0]
    return float(np.clip((_SIDESTEP * legs.lengths / np.maximum(radii, TINY)).min(), *_EASY_TURNS_RAD))


def _legs(rig: Rig) -> Legs:
    legs = legs_of(rig)
    if legs is None:
        raise InputError("a gait needs legs, and none were found")
    return legs
