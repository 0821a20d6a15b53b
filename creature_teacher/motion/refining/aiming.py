"""The two ways in which Vicovaro et al. make a throw land elsewhere. Each gives None for a distance out of reach."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from creature_teacher.maths.arrays import length
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.timing import tempo_at, times_of_shares
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.layers.throw import MOST_SCALE, Throw
from creature_teacher.motion.refining.flight import Flight, flight_of, steps_of
from creature_teacher.motion.refining.warping import Stretch

Component = Literal["horizontal", "vertical"]

_TEMPO_LIMITS = (0.2, 5.0)
_SLOW = 0.5  # of the speed at release: a dip in speed that ends the throwing action is at least this low
_HALVINGS, _NEAR_ENOUGH = 20, 1e-4


def aimed_by_component(plan: Plan, throw: Throw, distance: float, component: Component) -> Throw | None:
    """The thrower moves as before, and the other component is the thrower's own."""
    throw = replace(throw, horizontal=1.0, vertical=1.0)
    flight = flight_of(plan, throw)
    if flight.horizontal_speed == 0 or distance == 0:
        return None
    if component == "horizontal":
        scale = distance / flight.distance if flight.distance else math.inf
    else:
        lasts_s = distance / flight.horizontal_speed
        rising = throw.gravity * lasts_s / 2 - _height(flight) / lasts_s
        scale = rising / float(flight.velocity[1]) if flight.velocity[1] else math.inf
    if not 0 <= scale <= MOST_SCALE:
        return None
    return replace(throw, horizontal=scale) if component == "horizontal" else replace(throw, vertical=scale)


def aimed_by_warp(plan: Plan, throw: Throw, distance: float) -> Clip | None:
    """The throwing action speeds up or slows down, and the ball's velocity with it. The rest keeps its speed."""
    throw = replace(throw, horizontal=1.0, vertical=1.0)
    flight, clip = flight_of(plan, throw), plan.clip.with_layer(throw)
    if flight.horizontal_speed == 0:
        return None
    drop = _height(flight) + float(flight.velocity[1]) * distance / flight.horizontal_speed
    if drop <= 0:
        return None
    tempo = flight.tempo * distance / flight.horizontal_speed * math.sqrt(throw.gravity / (2 * drop))
    if not _TEMPO_LIMITS[0] <= tempo <= _TEMPO_LIMITS[1]:
        return None
    return _hurried(clip, *throwing_action(plan, flight), flight.release, tempo)


def _hurried(clip: Clip, start: float, end: float, release: float, tempo: float) -> Clip | None:
    """With the stretch at whatever speed gives this tempo at the release. It crosses the seam if it starts last."""
    wraps, (first, last) = start > end, sorted((start, end))
    if last - first == 1:
        return replace(clip, warp=(), speed=tempo)
    taken = float(np.diff(times_of_shares(clip, np.array([first, last])))[0]) / clip.duration_s
    elsewhere = clip.speed * ((last - first) / taken if wraps else (1 - (last - first)) / (1 - taken))
    # The curve eases in and out, so the tempo at the release is not quite the stretch's.
    low, high = tempo / elsewhere / 4, tempo / elsewhere * 4
    for _ in range(_HALVINGS):
        ratio = math.sqrt(low * high)
        stretch = Stretch(first, last, 1 / ratio if wraps else ratio)
        warped = replace(clip, warp=stretch.warp, speed=elsewhere * (ratio if wraps else 1) / stretch.lasts)
        reached = float(tempo_at(warped, times_of_shares(warped, np.array([release])))[0])
        if math.isclose(reached, tempo, rel_tol=_NEAR_ENOUGH):
            return warped
        low, high = (ratio, high) if reached < tempo else (low, ratio)
    return None


def throwing_action(plan: Plan, flight: Flight) -> tuple[float, float]:
    """Shares of the beats: the dips in the tip's speed before and after the release, or else the clip's ends."""
    speeds, loops = length(steps_of(plan, flight.throw.holder))[:, 0], plan.clip.loops
    shares = (np.arange(len(speeds)) + 0.5) / len(speeds)
    around = np.pad(speeds, 1, "wrap" if loops else "constant")
    slow = speeds < _SLOW * np.interp(flight.release, shares, speeds)
    dips = shares[slow & (speeds <= np.minimum(around[:-2], around[2:]))]
    before, after = dips[dips < flight.release], dips[dips > flight.release]
    if loops and len(dips) > 1:
        return float((before if len(before) else dips)[-1]), float((after if len(after) else dips)[0])
    return float(before.max(initial=0.0)), float(after.min(initial=1.0))


def _height(flight: Flight) -> float:
    return max(float(flight.start[1]) - flight.floor_y, 0.0)
