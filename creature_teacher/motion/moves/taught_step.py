"""A step that the person has taught, in the form in which other gaits can take it."""

from dataclasses import dataclass, replace

from creature_teacher.anatomy.rig import Rig
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.gaits.pace import with_pattern
from creature_teacher.motion.gaits.patterns import Pattern
from creature_teacher.motion.gaits.steps import stepping_legs
from creature_teacher.motion.ik.legs import legs_of


@dataclass(frozen=True, eq=False)
class TaughtStep:
    layers: tuple[Layer, ...]  # each plays once a beat
    period_s: float
    pattern: Pattern  # that it was drawn for


def step_in(rig: Rig, clip: Clip) -> TaughtStep | None:
    legs = legs_of(rig)
    steps = [layer for layer in clip.layers if legs and not layer.muted and stepping_legs(legs, layer)]
    if not steps or not clip.loops or clip.base is not None:
        return None
    gait, period_s = clip.newest(Gait), steps[-1].period_beats * clip.beat_s
    layers = tuple(replace(layer, repeats=1, cycles=1, solo=False) for layer in steps)
    if gait is None:
        return TaughtStep(layers, period_s, "walk")
    as_drawn = with_pattern(rig, replace(clip, cycle_s=period_s), gait, gait.drawn_for(True))
    return TaughtStep(layers, as_drawn.cycle_s, gait.drawn_for(True))
