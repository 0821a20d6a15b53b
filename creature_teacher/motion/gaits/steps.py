"""Reads a step from what a hand did: its size, and the shape of the foot's way through the air."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.maths.arrays import UP, Floats, smoothstep
from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.effects import Effect, Turn
from creature_teacher.motion.ik.legs import Legs
from creature_teacher.motion.ik.reaching import GUIDE_OFFSET, TipPath

PATH_SAMPLES = 48
SWING = np.linspace(0, 1, 33)  # shares of the time in the air
_LEAST_STEP = 0.02  # this and the other lengths are shares of the leg's length
_LEAST_LIFT = 0.09


@dataclass(frozen=True, eq=False)
class Step:
    sweep: float  # from the foot's rearmost place to its foremost, model units
    landing: float  # the share of the performed cycle at which it was foremost
    progress: Floats  # at each of SWING: from 0 to 1, level at both ends
    heights: Floats  # shares of the leg's length, 0 at both ends
    outwards: Floats  # likewise


def plain_step(sweep: float, lift: float) -> Step:
    """An arch. The lift is a share of the leg's length."""
    arch = np.sin(np.pi * SWING)
    return Step(sweep, 0.0, smoothstep(SWING), lift * arch, 0 * arch)


def stepping_legs(legs: Legs, layer: Layer) -> list[int]:
    """The legs that a layer gives a step: none unless it is a loop on legs alone."""
    if not layer.can_be_step:
        return []
    touched = [legs.touched_by(body) for body in legs.tree.connected(layer.parts)]
    return [] if None in touched else sorted({leg for leg in touched if leg is not None})


def sole_path(legs: Legs, leg: int, effects: Sequence[Effect], period_beats: float) -> Floats:
    """(PATH_SAMPLES, 3): where these effects take a sole from rest, through one period."""
    beats = np.arange(PATH_SAMPLES) * (period_beats / PATH_SAMPLES)
    path = np.zeros((PATH_SAMPLES, 3))
    if turns := [effect for effect in effects if isinstance(effect, Turn)]:
        pose = PartPose.at_rest(PATH_SAMPLES, len(legs.tree.carriers))
        for turn in turns:
            turn.apply(pose, beats)
        path += legs.soles_in(posed_from_rest(legs.tree, pose))[:, leg] - legs.soles[leg]
    for effect in effects:
        if isinstance(effect, TipPath) and legs.index_of.get(effect.parts[-1]) == leg:
            path += effect.guide_at(beats)[:, GUIDE_OFFSET]
    return path


def read_step(legs: Legs, leg: int, path: Floats, most_lift: float) -> Step | None:
    """None if the foot hardly moves. Whichever way round it went, the higher half is taken as the swing forward."""
    leg_length = float(legs.lengths[leg])
    path = (np.roll(path, 1, 0) + 2 * path + np.roll(path, -1, 0)) / (4 * leg_length)
    ahead, up = path @ legs.anatomy.forward, path @ UP
    out = path @ legs.anatomy.leftward * legs.sides[leg]
    if np.ptp(ahead) < 0.3 * np.ptp(out):  # It was drawn with a mouse from in front, where forward cannot be shown.
        ahead, out = out, np.zeros(len(path))
    sweep, rise = float(np.ptp(ahead)), float(np.ptp(up))
    if max(sweep, rise) < _LEAST_STEP:
        return None
    arch = np.sin(np.pi * SWING)
    lift = min(max(rise, min(_LEAST_LIFT, 0.5 * sweep)), most_lift)
    if sweep < max(0.15 * rise, _LEAST_STEP / 2):  # marking time
        return replace(plain_step(sweep * leg_length, lift), landing=(up.argmax() / len(up) + 0.25) % 1)

    rear, front = _peak(-ahead), _peak(ahead)
    eased = SWING + 0.25 * (smoothstep(SWING) - SWING)
    tracks = np.column_stack([ahead, up, out])
    onward, backward = (sample_evenly(tracks, rear + eased * ((front - rear) % 1 - lap), True) for lap in (0, 1))
    swing = backward if backward[:, 1].mean() > onward[:, 1].mean() + 0.1 * rise else onward
    swing = swing - swing[0]
    progress = swing[:, 0] / max(swing[-1, 0], 1e-9)
    heights, outwards = (swing[:, 1:] - progress[:, None] * swing[-1, 1:]).T
    # What was performed counts as far as it arches; a flat line or a pendulum's dip gets a plain arch.
    own = float(smoothstep(heights.max() / (0.3 * lift)))
    heights = np.maximum(own * heights / max(heights.max(), 1e-9) + (1 - own) * arch, 0.3 * arch)
    progress += (smoothstep(SWING) - progress) * np.maximum(1 - 2 * arch, 0.25)
    return Step(sweep * leg_length, front % 1, progress, lift * heights / heights.max(), outwards * arch)


def _peak(values: Floats) -> float:
    """The share of the cycle at which they are highest: the middle of the top, so that a pause there does no harm."""
    weights = np.maximum(values - values.max() + 0.03 * np.ptp(values), 0)
    away = (np.arange(len(values)) - values.argmax() + len(values) // 2) % len(values) - len(values) // 2
    weights *= np.abs(away) < len(values) / 4
    return float((values.argmax() + weights @ away / weights.sum()) / len(values))
