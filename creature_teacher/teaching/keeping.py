"""Turns a gesture into a layer of a clip."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import SHORTEST_CLIP_S, Clip, Layer
from creature_teacher.motion.clips.curve import Curve
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.clips.ratios import nearest_ratio
from creature_teacher.motion.kinds import layer_kinds
from creature_teacher.motion.layers.mirror import Mirror
from creature_teacher.motion.layers.morph import FULL_RISE_M, Morph
from creature_teacher.motion.layers.performed import Performed
from creature_teacher.motion.loops import Loop, trim_gesture
from creature_teacher.teaching.gesture import Gesture, GestureStart

LEAST_MOVEMENT_M = 0.003
_CAME_BACK = 0.1  # of its extent: a hand that ends this near its start has made a movement, not a pose


@dataclass(frozen=True, eq=False)
class Kept:
    """A layer, its clip (which does not hold it yet) with the cycle it needs, and where playing should go on from."""

    layer: Performed
    clip: Clip
    beats: float


def layer_name(tree: PartTree, start: GestureStart) -> str:
    most = max(len(tree.nodes) / 2, 1)
    tops = list(start.tools.morphs) + [
        "Body" if grip.parts[0] == tree.root and len(grip.parts) > most else tree.names[grip.parts[0]]
        for grip in start.grips
    ]
    return ", ".join(tops[:2]) + (f" and {len(tops) - 2} more" if len(tops) > 2 else "")


def held_still(start: GestureStart, sample: Floats, layer_id: int, name: str = "") -> Performed:
    """The layer that holds one sample: a pose, and also what is shown while the hand is still at work."""
    curve, once = Curve(sample[None, start.channels]), start.correction
    if targets := start.tools.morphs:
        full_rise = FULL_RISE_M / start.placement.scale
        return Morph(id=layer_id, name=name, grips=(), curve=curve, once=once, targets=targets, full_rise=full_rise)
    kind = cast(type[Performed], layer_kinds()[start.tools.kind])
    return kind(id=layer_id, name=name, grips=start.grips, curve=curve, once=once)


def with_twin(layer: Layer, start: GestureStart, anatomy: Anatomy, twin_id: int) -> list[Layer]:
    """The layer, and its mirror if the other side is being taught too and is not in hand already."""
    phase = start.tools.mirror_phase
    if phase is None or all(anatomy.opposite(part) in layer.parts for part in layer.parts):
        return [layer]
    return [layer, Mirror(id=twin_id, name=f"{layer.name} mirrored", source=layer.id, phase=phase)]


def period_beats(start: GestureStart, loop: Loop, clip: Clip) -> float:
    return loop.period_s * start.clip_rate / clip.beat_s


def as_loop(still: Performed, start: GestureStart, loop: Loop, clip: Clip, now_s: float, now_beats: float) -> Kept:
    """At this moment it plays what the hand would be doing, so it keeps its place against the other layers."""
    performed_s = loop.period_s * start.clip_rate * clip.speed
    curve = Curve(loop.samples[:, start.channels] / start.metres_per_channel)
    layer = replace(still, curve=curve, once=None, performed_s=performed_s)
    hand_phase = (now_s - loop.start_s) / loop.period_s % 1
    if not clip.has_cycle:
        return Kept(layer, replace(clip, cycle_s=max(performed_s, SHORTEST_CLIP_S)), hand_phase)
    repeats, cycles = nearest_ratio(clip, period_beats(start, loop, clip))
    phase = (now_beats * repeats / cycles - hand_phase) % 1
    return Kept(replace(layer, repeats=repeats, cycles=cycles, phase=phase), clip, now_beats)


def as_performed(still: Performed, start: GestureStart, gesture: Gesture, clip: Clip, now_beats: float) -> Kept:
    """Played once, from the moment in the clip at which the hand set out."""
    start_s, lasted_s, samples_m = trim_gesture(np.array(gesture.times_s), np.array(gesture.samples_m))
    performed_s = max(lasted_s * start.clip_rate * clip.speed, SHORTEST_CLIP_S)
    curve = Curve(samples_m[:, start.channels] / start.metres_per_channel, closed=False)
    layer = replace(still, curve=curve, performed_s=performed_s)
    if not clip.has_cycle:
        return Kept(replace(layer, once=Once(0.0, 1.0)), replace(clip, cycle_s=performed_s), 0.0)
    waited_s = 0.0 if start.correction else max(start_s - start.start_s, 0.0) * start.clip_rate
    start_beats = clip.first_beat + (start.start_beats - clip.first_beat + waited_s / clip.beat_s) % clip.span_beats
    return Kept(replace(layer, once=Once(start_beats, performed_s / clip.cycle_s)), clip, now_beats)


def as_pose(still: Performed, gesture: Gesture, clip: Clip, now_beats: float) -> Kept | None:
    """None if the hand ended where it began."""
    if np.abs(gesture.samples_m[-1]).max() < LEAST_MOVEMENT_M:
        return None
    return Kept(replace(still, name=f"{still.name} {'corrected' if still.is_correction else 'pose'}"), clip, now_beats)


def moved(gesture: Gesture) -> bool:
    return bool(np.ptp(np.array(gesture.samples_m), axis=0).max() >= LEAST_MOVEMENT_M)


def _came_back(gesture: Gesture) -> bool:
    samples_m = np.abs(np.array(gesture.samples_m))
    return bool(samples_m[-1].max() < _CAME_BACK * samples_m.max())


def keep(
    gesture: Gesture, start: GestureStart, still: Performed, clip: Clip, now_s: float, now_beats: float
) -> Kept | None:
    """A loop if one was found, otherwise a pose; None if the hand did nothing. `start` says which hand."""
    loop = gesture.detector.loop
    if loop is not None:
        return as_loop(still, start, loop, clip, now_s, now_beats)
    if start.tools.once and (start.correction is None or _came_back(gesture)):
        return as_performed(still, start, gesture, clip, now_beats) if moved(gesture) else None
    return as_pose(still, gesture, clip, now_beats)
