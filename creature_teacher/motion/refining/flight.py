"""A thrown ball's release and flight. Ground space: model space, but staying behind as the creature travels."""

import math
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths.arcs import yawed
from creature_teacher.maths.arrays import UP, Floats, length, unit
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.timing import tempo_at, times_of_shares
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.layers.throw import EARTH_GRAVITY, Throw
from creature_teacher.motion.refining.capturing import tips_at

_BALL_RADIUS = 0.018  # of the creature's size: a tennis ball to a person
_SIZES_IN_METRES = (0.1, 20.0)
_PERSON_M = 2.0
_SPEEDS_A_SECOND, _SPEED_COUNTS = 40, (48, 240)
_FINER_SPEEDS = 12
_AS_FAST = 0.9
_INSTANT_S = 1 / 120


@dataclass(frozen=True, eq=False)
class Flight:
    """Equation 1 of Vicovaro et al.: a steady horizontal velocity, and a vertical one that gravity changes."""

    throw: Throw
    release: float  # a share of the clip's beats
    release_s: float
    start: Floats
    velocity: Floats
    tempo: float  # of the clip at the release
    floor_y: float  # the height of the ball's centre when it lands

    @property
    def horizontal_speed(self) -> float:
        return math.hypot(self.velocity[0], self.velocity[2])

    @property
    def lasts_s(self) -> float:
        rising, height = float(self.velocity[1]), max(float(self.start[1]) - self.floor_y, 0.0)
        return (rising + math.sqrt(rising**2 + 2 * self.throw.gravity * height)) / self.throw.gravity

    @property
    def distance(self) -> float:
        """Over the ground, from the release to the landing."""
        return self.horizontal_speed * self.lasts_s

    def at(self, since_s: Floats) -> Floats:
        """(T, 3). It stays where it lands."""
        flown_s = np.clip(since_s, 0, self.lasts_s)[:, None]
        return self.start + self.velocity * flown_s - UP * (self.throw.gravity / 2 * flown_s**2)


def ball_radius(rig: Rig) -> float:
    return _BALL_RADIUS * rig.size


def gravity_for(rig: Rig) -> float:
    """The Earth's, unless the model cannot be in metres; it is then taken to be the size of a person."""
    in_metres = _SIZES_IN_METRES[0] <= rig.size <= _SIZES_IN_METRES[1]
    return EARTH_GRAVITY if in_metres else EARTH_GRAVITY * rig.size / _PERSON_M


def throws_of(clip: Clip) -> list[Throw]:
    return clip.layers_of(Throw, playing=True)


def held_at(plan: Plan, holder: int, times_s: Floats) -> Floats:
    """(T, 3): where the ball is while the part holds it."""
    return yawed(tips_at(plan, times_s, (holder,))[:, 0], plan.heading_at(times_s)) + plan.travel_at(times_s)


def _held_at_shares(plan: Plan, holder: int, shares: Floats) -> Floats:
    # Just short of the end, where a file's clip that is no loop has yet to jump back.
    return held_at(plan, holder, times_of_shares(plan.clip, shares * (1 - 1e-9)))


@derived
def steps_of(plan: Plan, holder: int) -> Floats:
    """(K, 3): how far the tip goes in each even share of the clip's beats. No warp changes it."""
    count = int(np.clip(plan.clip.span_beats * plan.clip.cycle_s * _SPEEDS_A_SECOND, *_SPEED_COUNTS))
    return np.diff(_held_at_shares(plan, holder, np.linspace(0, 1, count + 1)), axis=0)


def fastest_share(plan: Plan, holder: int) -> float:
    """Where the tip is at its top speed. A swing is as fast back as forth, so of near ties the most forward wins."""
    steps = steps_of(plan, holder)
    speeds = length(steps)[:, 0]
    around = np.pad(speeds, 1, "wrap" if plan.clip.loops else "constant")
    peaks = np.flatnonzero((speeds >= np.maximum(around[:-2], around[2:])) & (speeds >= _AS_FAST * speeds.max()))
    heading = np.array(plan.anatomy.forward) + UP / 2
    peak = peaks[(unit(steps[peaks]) @ heading + speeds[peaks] / (speeds.max() or 1)).argmax()]
    shares = np.clip(peak + np.linspace(-0.5, 1.5, _FINER_SPEEDS + 1), 0, len(speeds)) / len(speeds)
    points = _held_at_shares(plan, holder, shares)
    half = _FINER_SPEEDS // 4
    return float(shares[half + length(points[2 * half :] - points[: -2 * half]).argmax()])


@derived
def flight_of(plan: Plan, throw: Throw) -> Flight:
    clip = plan.clip
    if throw.release_beats is None:
        release = fastest_share(plan, throw.holder)
    else:  # The clip may have been shortened since.
        release = (throw.release_beats - clip.first_beat) / clip.span_beats
        release = release % 1 if clip.loops else min(release, 1.0)
    # Measured against beats and then scaled by the tempo, so that warping time scales it exactly.
    made_s = clip.duration_s * clip.speed
    shares = np.clip(release + np.array([-1, 0, 1]) * _INSTANT_S / made_s, 0, 1)
    before, start, after = _held_at_shares(plan, throw.holder, shares)
    release_s = times_of_shares(clip, np.array([release]))
    tempo = float(tempo_at(clip, release_s)[0])
    scales = np.array([throw.horizontal, throw.vertical, throw.horizontal]) * throw.strength
    velocity = (after - before) / ((shares[2] - shares[0]) * made_s) * tempo * scales
    floor_y = plan.rig.floor_y + ball_radius(plan.rig)
    return Flight(throw, release, float(release_s[0]), start, velocity, tempo, floor_y)
