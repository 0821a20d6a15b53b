"""The feet's paths in a version 1 gait."""

from collections.abc import Sequence

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Floats, Ints, length, smoothstep
from creature_teacher.motion.gaits.stepping import ANKLE, FOOT_WIDTH, PITCH, PLANTED, TOE_BEND, Stride
from creature_teacher.motion.gaits.steps import SWING, Step
from creature_teacher.motion.gaits.version1.squaring import Squaring
from creature_teacher.motion.ik.legs import Legs

FOOT_PHASES = np.arange(240) / 240
_HEEL_DOWN, _TOE_OFF = 0.045, 0.04  # shares of the cycle in which a planted foot is not flat
_MOST_TILT_RAD = 1.7


def longest_sweep(legs: Legs) -> float:
    """What the shortest leg can cover with the body a quarter lower."""
    heights = (legs.hips - legs.ankles)[:, 1]
    level = np.sqrt(np.maximum(legs.easy_reaches**2 - (0.75 * heights) ** 2, 0))
    return float(np.minimum(2 * level, 1.2 * legs.lengths).min())


def foot_table(
    legs: Legs, stride: Stride, steps: Sequence[Step], lifts: Floats, overreach: Floats, roll: float, squaring: Squaring
) -> Floats:
    """The table of a `Stepping`. `overreach` is how much farther than its sweep each foot goes in the air."""
    since, down = stride.since_landing(FOOT_PHASES), stride.on_ground
    aloft = np.maximum(since - down, 0) / (1 - down)
    progress = _along(steps, "progress", aloft)
    # Behind the body a foot is picked up smartly, and ahead of it skims to its landing.
    early = aloft + (0.6 if legs.biped else 0.25) * aloft * (1 - aloft)
    heights = _along(steps, "heights", early) * lifts * legs.lengths
    forward, leftward = np.array(legs.anatomy.forward), np.array(legs.anatomy.leftward)
    soles = (down / 2 - since + progress)[..., None] * stride.travel + squaring.ankle_offsets
    soles += _drawn_in(legs, stride, squaring.ankle_offsets)
    soles -= (overreach * np.sin(2 * np.pi * aloft) * np.sin(np.pi * aloft))[..., None] * forward
    kick = (aloft / 0.33) ** 2 * ((1 - aloft) / 0.67) ** 4  # A runner's foot flies up behind before it comes forward.
    soles -= (0.25 * stride.flight * down * kick)[..., None] * stride.travel
    soles += (_along(steps, "outwards", aloft) * legs.sides * legs.lengths)[..., None] * leftward

    # A shuffle hardly rolls the foot, and neither does a step to the side.
    onward = max(float(stride.travel @ forward), 0.0) * down / legs.lengths
    vigour = (
        roll * legs.has_foot * np.minimum(onward / 0.4 + 2 * heights.max(0) / legs.lengths, 1 + 0.4 * stride.flight)
    )
    tilt, heel_rise = np.minimum(_roll(legs, squaring.models, since, down, aloft) * vigour, _MOST_TILT_RAD)
    rolled = _ankle_offsets(legs, squaring.models, tilt, heel_rise)
    # A raised heel lengthens the leg, so a foot leaves farther behind the hip than it lands ahead of it.
    leaving = rolled[np.abs(since - down).argmin(0), np.arange(len(down))]
    soles -= np.outer(np.minimum(leaving @ (0.8 * UP + 0.3 * forward), 0.18 * onward * legs.lengths), forward)
    # The hand showed how high the foot goes. A raised heel is part of that height, not more on top of it.
    soles[..., 1] += np.maximum(heights - 0.7 * np.maximum(rolled[..., 1], 0), 0.6 * heights)
    table = np.zeros((*since.shape, FOOT_WIDTH))
    table[..., ANKLE] = soles + rolled
    table[..., PITCH] = tilt + heel_rise + squaring.pitches_rad
    table[..., TOE_BEND] = heel_rise + squaring.toe_bends_rad
    table[..., PLANTED] = 1 - smoothstep(np.minimum(aloft, 1 - aloft) / 0.25)
    return table


def _along(steps: Sequence[Step], track: str, aloft: Floats) -> Floats:
    return np.column_stack([np.interp(aloft[:, leg], SWING, getattr(step, track)) for leg, step in enumerate(steps)])


def _drawn_in(legs: Legs, stride: Stride, ankle_offsets: Floats) -> Floats:
    """(G, 3): a foot that stands far from its hip steps nearer to it, so that it reaches both ends of its sweep."""
    way = legs.ankles + ankle_offsets - legs.hips
    level = way * (1, 0, 1)
    half = stride.on_ground[:, None] * stride.travel / 2
    shares = np.linspace(0, 0.6, 61)[:, None, None]
    farthest = np.maximum(length(level * (1 - shares) + half), length(level * (1 - shares) - half))[..., 0]
    too_far = farthest**2 + (0.95 * way[:, 1]) ** 2 > legs.easy_reaches**2
    too_far &= legs.shuffles == 0
    return -level * shares[np.minimum(too_far.sum(0), len(shares) - 1), 0]


def _roll(legs: Legs, models: Ints, since: Floats, down: Floats, aloft: Floats) -> Floats:
    """(2, K, G) in radians, toes down: the tilt of the whole foot, and the heel's rise above toes that stay flat."""
    rows, biped = legs.rows, legs.biped
    curl = np.full(len(rows), 0.85) if biped else np.where(rows == rows.min(), 1.45, 0.95)
    foot_lengths = (legs.toe_tips + (legs.soles - legs.ankles) @ legs.anatomy.forward)[models]
    most = 0.26 * legs.lengths / np.maximum(foot_lengths, 0.01 * legs.lengths)  # A long foot would lift the knee high.
    has_toes = (legs.toes >= 0) & (legs.toes[models] >= 0)

    leaves = down - np.where(has_toes, 0.0, _TOE_OFF)
    peak = down + (1 - down) * (0.26 if biped else 0.4)
    tilt = (
        np.minimum(curl, most)
        * smoothstep((since - leaves) / (peak - leaves))
        * smoothstep((0.94 - since) / np.maximum(0.94 - peak, 0.02))
    )
    if biped:
        landing = smoothstep((aloft - 0.55) / 0.4) + smoothstep(1 - since / _HEEL_DOWN)
        tilt -= np.minimum(0.25, 0.4 * most) * landing
    rising = np.clip((since / down - 0.6) / 0.4, 0, 1) ** 2 * smoothstep(1 - aloft / 0.45)
    return np.array([tilt, has_toes * np.minimum(0.55 if biped else 0.45, most) * rising])


def _ankle_offsets(legs: Legs, models: Ints, tilt: Floats, heel_rise: Floats) -> Floats:
    """A foot tilts about its toe tip or its heel, whichever is lower, so that neither goes through the floor."""
    leftward, standing, toes = np.array(legs.anatomy.leftward), legs.ankles[models], legs.toes[models]
    balls = np.where((toes >= 0)[:, None], legs.tree.anchors[toes], standing)
    ankles = balls + quat.rotate(quat.from_rotvec(heel_rise[..., None] * leftward), standing - balls)
    ahead = np.where(tilt > 0, legs.toe_tips[models], legs.heels[models])
    pivots = legs.soles[models] + ahead[..., None] * np.array(legs.anatomy.forward)
    return pivots + quat.rotate(quat.from_rotvec(tilt[..., None] * leftward), ankles - pivots) - standing
