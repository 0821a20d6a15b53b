"""The feet's paths. Where they are down is settled first, as the trunk's height follows from it; then their swing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arcs import along_arc, velocities_at, yawed
from creature_teacher.maths.arrays import TINY, UP, Floats, dot, length, smoothstep, unit
from creature_teacher.motion.gaits.cycle import Cycle, uprightness
from creature_teacher.motion.gaits.stepping import ANKLE, FOOT_WIDTH, PITCH, PLANTED, TOE_BEND, YAW
from creature_teacher.motion.gaits.steps import SWING, Step
from creature_teacher.motion.ik.legs import Legs

_LEVEL = np.array([1.0, 0.0, 1.0])
_ROLLING = 0.11  # the share of a footfall, at each end, in which the sole may be off the floor
_PUSHING = 0.22  # and the further share in which a runner with no toes pushes off the tip of its foot
_LEADING = 0.14  # of half its step: how much farther ahead a walking biped lands, and a galloper's forefoot
_DROPS = (0.2, 0.13)  # of the hips' height: how far they may come down to lengthen a step, walking and running
_WIDEST_SPRAWLING_SWEEP = 0.9  # of the leg's length
_TRAILS_AT, _REACHES_AT = 0.26, 0.78  # shares of a runner's time in the air
_TIGHTEST_FOLDS = (0.5, 0.62)  # of a leg's full length: a hind one, and any other
_UNSEEN_DIG = 0.016  # of the creature's size: how far the edge of a foot with no ankle may go into the floor
_PEG_LIFT = 0.075  # of its length: a leg with no knee swings out sideways to lift its foot this far


def longest_sweeps(legs: Legs, flight: float) -> Floats:
    """(G,) how much ground each foot can cover while it is down."""
    heights, reaches = (legs.hips - legs.ankles)[:, 1], legs.planted_reaches
    lowered = heights * (1 - np.interp(flight, (0, 1), _DROPS))
    level = np.sqrt(np.maximum(reaches**2 - lowered**2, (0.2 * legs.lengths) ** 2))
    rolled = 0.5 * np.minimum(legs.toe_tips - legs.heels, 0.5 * legs.lengths) * legs.rolls_foot
    widest = _WIDEST_SPRAWLING_SWEEP * legs.lengths
    return np.minimum(2 * level + rolled, widest + (1.3 * legs.chains.full_lengths - widest) * uprightness(legs))


@dataclass(frozen=True, eq=False)
class Outline:
    """Each foot from the side, as it stands: complex numbers, forward and up from the floor under its ankle."""

    ankle: np.ndarray
    heel: np.ndarray
    ball: np.ndarray  # where its toes bend
    tip: np.ndarray

    @staticmethod
    def of(legs: Legs) -> "Outline":
        under = legs.ankles * _LEVEL + legs.soles * UP
        sideways_on = np.array(legs.anatomy.forward) + 1j * UP
        balls = np.where((legs.toes >= 0)[:, None], legs.tree.anchors[legs.toes], legs.ankles)
        ankle, ball, sole = ((points - under) @ sideways_on for points in (legs.ankles, balls, legs.soles))
        return Outline(ankle, sole + legs.heels, ball, sole + legs.toe_tips)

    def rolled(self, tilt: Floats, heel_rise: Floats) -> np.ndarray:
        """The ankle's move as the heel rises over flat toes, and the whole foot tilts on its tip or its heel."""
        ankle = self.ball + (self.ankle - self.ball) * np.exp(-1j * heel_rise)
        pivot = np.where(tilt > 0, self.tip, self.heel)
        return pivot + (ankle - pivot) * np.exp(-1j * tilt) - self.ankle

    def dip(self, pitch: Floats, toe_bend: Floats) -> Floats:
        """How much farther below the ankle the foot's lowest point is than when it stands."""
        turn = np.exp(-1j * pitch)
        tip = (self.ball - self.ankle + (self.tip - self.ball) * np.exp(1j * toe_bend)) * turn
        return -np.minimum(tip.imag, ((self.heel - self.ankle) * turn).imag) - self.ankle.imag


class FootSwings:
    """Offsets are (K, G, 3), from where each ankle stands."""

    def __init__(self, cycle: Cycle, steps: Sequence[Step], spare_sweeps: Floats) -> None:
        """`spare_sweeps` (G,) is how much longer each step is than its foot's way over the ground."""
        self._cycle, self._legs, self._steps = cycle, cycle.legs, steps
        self._outline, self._spare = Outline.of(cycle.legs), spare_sweeps
        legs, down = cycle.legs, cycle.stride.on_ground
        # A shuffle hardly rolls the foot, and neither does a step to the side.
        forward_sweeps = np.maximum(cycle.velocities @ cycle.forward, 0) * down
        self._roll = cycle.gains.foot_roll * np.minimum((forward_sweeps + cycle.lifts) / legs.lengths / 0.7, 1)
        self._roll *= legs.rolls_foot
        self._tilt, self._heel_rise = self._rolling(cycle.since)
        self._rolled = self._in_space(self._outline.rolled(self._tilt, self._heel_rise))
        self._before_middle = down / 2 - cycle.since + self._progress()  # in cycles: where its footprint is, as a time
        homes = self._homes()
        self._level = self._about(homes + self._kept_apart(self._about(homes)))
        self.yaws = cycle.stride.turn_rad * self._before_middle
        self.on_floor = self._level + yawed(self._rolled, self.yaws) + self._rocked()[..., None] * UP

    def table(self, hips: Floats) -> Floats:
        """For a `Stepping`, given where the hips are (K, G, 3)."""
        cycle, legs, aloft = self._cycle, self._legs, self._cycle.aloft
        heights = self._heights()
        offsets = (
            self.on_floor + (self._along("outwards", aloft) * legs.sides * legs.lengths)[..., None] * cycle.leftward
        )
        offsets -= (self._spare * (1 - cycle.flight) * _to_and_fro(aloft))[..., None] * unit(cycle.velocities)
        # The hand showed how high the foot goes. A raised heel is part of that height, not more on top of it.
        offsets[..., 1] += np.maximum(heights - 0.7 * self._rolled[..., 1], 0.6 * heights)
        offsets = self._within_reach(offsets, hips)
        ceilings = self._ceilings(offsets, hips)
        too_high = _ramp(offsets[..., 1] - ceilings, 0.15 * legs.lengths) * uprightness(legs)
        offsets[..., 1] -= np.minimum(too_high, 0.8 * np.maximum(offsets[..., 1] - self.on_floor[..., 1], 0))
        clearances = np.minimum(
            np.minimum((0.6 + 0.2 * cycle.flight) * heights, 0.25 * legs.lengths), 0.35 * np.maximum(ceilings, 0)
        )
        pitch = self._pitch(legs.ankles + offsets - hips, ceilings - clearances)
        too_low = self._outline.dip(pitch, self._heel_rise) + clearances - offsets[..., 1]
        offsets[..., 1] += _ramp(too_low, 0.2 * heights) * legs.has_foot * (aloft > 0)
        table = np.empty((*aloft.shape, FOOT_WIDTH))
        table[..., ANKLE] = offsets + self._swung_out(offsets, hips, heights)
        table[..., PITCH], table[..., TOE_BEND], table[..., YAW] = pitch, self._heel_rise, self.yaws
        table[..., PLANTED] = 1 - smoothstep(np.minimum(aloft, 1 - aloft) / 0.03)
        return table

    def _about(self, homes: Floats) -> Floats:
        """Level offsets that pass through these (G, 3) in the middle of each footfall."""
        stride = self._cycle.stride
        velocities = velocities_at(self._legs.ankles + homes, stride.travel, stride.turn_rad)
        return homes + along_arc(velocities, stride.turn_rad, self._before_middle)

    def _in_space(self, sideways_on: np.ndarray) -> Floats:
        return sideways_on.real[..., None] * self._cycle.forward + sideways_on.imag[..., None] * UP

    def _along(self, track: str, aloft: Floats) -> Floats:
        return np.column_stack(
            [np.interp(aloft[:, leg], SWING, getattr(step, track)) for leg, step in enumerate(self._steps)]
        )

    def _rolling(self, since: Floats) -> tuple[Floats, Floats]:
        """In radians, toes down: the tilt of the whole foot, and the heel's rise above toes that stay flat. Both die
        away in the air, where the foot goes with the shin."""
        cycle, legs, down = self._cycle, self._legs, self._cycle.stride.on_ground
        borne, aloft = np.minimum(since / down, 1), np.maximum(since - down, 0) / (1 - down)
        most = 0.3 * legs.lengths / np.maximum(self._outline.tip.real, 0.01 * legs.lengths)  # or the knee would jerk up
        has_toes, rolling = legs.toes >= 0, np.minimum(_ROLLING, 0.04 / down)
        heel_rise = has_toes * np.minimum(0.75 if legs.biped else 0.55, most) * (np.maximum(borne - 0.5, 0) / 0.5) ** 2
        pushing = rolling + _PUSHING * cycle.flight
        tilt = np.minimum(0.3 + 0.3 * cycle.flight, most) * (np.maximum(borne - 1 + pushing, 0) / pushing) ** 2
        tilt = ~has_toes * tilt * smoothstep(1 - aloft / 0.6)
        if legs.biped:
            striking = smoothstep((aloft - 0.6) / 0.4) + smoothstep(1 - borne / rolling)
            tilt -= (0.28 - 0.16 * cycle.flight) * striking
        return tilt * self._roll, heel_rise * smoothstep(1 - aloft / 0.5) * self._roll

    def _progress(self) -> Floats:
        """From one footprint to the next. A runner's foot trails far behind, whips through, and reaches ahead."""
        cycle, aloft, down = self._cycle, self._cycle.aloft, self._cycle.stride.on_ground
        drawn = self._along("progress", aloft)
        if not cycle.flight:
            return drawn
        beyond = (0.55 if self._legs.biped else 0.47) * down + self._spare / np.maximum(
            length(cycle.velocities)[:, 0], TINY
        )
        behind = np.where(cycle.rear, 0.6, 0.55) * beyond
        trailing, reaching = np.minimum(aloft / _TRAILS_AT, 1), np.minimum((1 - aloft) / (1 - _REACHES_AT), 1)
        # Against the body. The last terms make it leave and land at the speed of the ground.
        place = (down + beyond) * smoothstep((aloft - _TRAILS_AT) / (_REACHES_AT - _TRAILS_AT))
        place -= behind * smoothstep(trailing) + (beyond - behind) * (1 - smoothstep(reaching))
        place -= (1 - down) * _TRAILS_AT * trailing * (1 - trailing) ** 2
        place += (1 - down) * (1 - _REACHES_AT) * reaching * (1 - reaching) ** 2
        return drawn + cycle.flight * (place + (1 - down) * aloft - drawn)

    def _heights(self) -> Floats:
        """Behind the body a foot is picked up smartly. A walker's skims to its landing, and a runner's stays high."""
        cycle, aloft = self._cycle, self._cycle.aloft
        drawn = self._along("heights", aloft + (0.35 if self._legs.biped else 0.25) * aloft * (1 - aloft))
        drawn /= [step.heights.max() for step in self._steps]
        ramp = 0.21 if self._legs.biped else 0.27
        rising, falling = (np.sin(np.pi / 2 * np.minimum(share / ramp, 1)) for share in (aloft, 1 - aloft))
        later = smoothstep((aloft - 0.25) / 0.35)
        running = rising * falling * np.where(cycle.rear, 1 - 0.42 * later, 0.78 - 0.1 * later)
        return cycle.lifts * (drawn + cycle.flight * (running - drawn))

    def _homes(self) -> Floats:
        """(G, 3): the middle of each foot's way over the ground, so placed that the leg reaches both of its ends."""
        cycle, legs, down = self._cycle, self._legs, self._cycle.stride.on_ground
        half, way = down[:, None] * cycle.velocities / 2, legs.ankles - legs.hips
        # A walker lands on a straight leg, and the one behind is free to bend once the other has taken the weight.
        borne = np.minimum(0.5 / down, 0.92) if legs.biped else np.full(len(down), 0.92)
        rolled = self._in_space(self._outline.rolled(*self._rolling(np.array([0 * down, borne * down]))))
        landing, leaving = way + half + rolled[0], way - half * (2 * borne[:, None] - 1) + rolled[1]
        even = (dot(leaving, leaving) - dot(landing, landing)) / np.maximum(2 * length(landing - leaving), TINY)
        leading = cycle.front * (not cycle.springing if legs.biped else 1.5 * cycle.together)
        even += _LEADING * length(half) * (leading * cycle.onward)[:, None]
        homes = np.clip(even, -0.6 * length(half), 0.6 * length(half)) * unit(half) * uprightness(legs)[:, None]
        # A foot that stands far out from its hip steps nearer to it.
        out = (way + homes) * _LEVEL
        out -= unit(half) * dot(out, unit(half)) * uprightness(legs)[:, None]
        shares = np.linspace(0, 0.6, 31)[:, None, None]
        middles = (way + homes) * _LEVEL - out * shares
        farthest = np.maximum(length(middles + half), length(middles - half))[..., 0]
        too_far = farthest**2 + (0.95 * way[:, 1]) ** 2 > legs.planted_reaches**2
        homes -= out * shares[np.minimum(too_far.sum(0), len(shares) - 1), 0]
        # Legs with no knee must be equally tilted as one takes over from the other, or the body would jolt.
        return np.where(legs.kneeless[:, None], -0.7 * dot(way, cycle.forward) * cycle.forward * cycle.upright, homes)

    def _kept_apart(self, level: Floats) -> Floats:
        """(G, 3): a wider track, where steps to the side would cross the legs."""
        cycle, legs = self._cycle, self._legs
        standing, across = legs.ankles @ cycle.leftward, (legs.ankles + level) @ cycle.leftward
        widening = np.zeros(len(standing))
        for left in np.flatnonzero(legs.sides > 0):
            for right in np.flatnonzero((legs.sides < 0) & (legs.rows == legs.rows[left]))[:1]:
                least = min(0.6 * (standing[left] - standing[right]), 0.3 * legs.lengths[left])
                widening[[left, right]] = max(least - (across[:, left] - across[:, right]).min(), 0) / 2
        return np.outer(widening * legs.sides, cycle.leftward)

    def _rocked(self) -> Floats:
        """(K, G): how far the sole of a broad leg of one piece is raised as it rocks on its heel or its toe."""
        legs = self._legs
        sines = np.minimum(np.abs(self._level @ self._cycle.forward) / legs.lengths, 1)
        digs = np.maximum(legs.toe_tips, -legs.heels) * sines * (legs.kneeless & ~legs.has_foot)
        if legs.biped:  # The swinging one may be the lower.
            drops = np.sqrt(1 - sines**2) * legs.lengths
            digs = ((digs + drops).max(1, keepdims=True) - drops) * digs.any(0)
        return np.maximum(digs - _UNSEEN_DIG * self._cycle.rig.size, 0)

    def _within_reach(self, offsets: Floats, hips: Floats) -> Floats:
        """A foot in the air stops short of locking its leg, and a runner's knee folds as its leg trails."""
        legs, aloft = self._legs, self._cycle.aloft
        way, full = legs.ankles + offsets - hips, legs.chains.full_lengths
        folding = self._cycle.flight * (0.02 + (0.17 if legs.biped else 0.04) * smoothstep((0.65 - aloft) / 0.3))
        easing = smoothstep(np.minimum(aloft, 1 - aloft) / 0.2) * (0.02 + folding)
        spans, reaches = length(way)[..., 0], np.minimum(legs.planted_reaches, (0.99 - easing) * full)
        room = np.maximum((0.99 - 0.6 * easing) * full - reaches, 1e-3 * full)
        wanted = np.minimum(spans, reaches) + room * np.tanh(np.maximum(spans - reaches, 0) / room)
        return offsets + unit(way) * ((wanted - spans) * (aloft > 0) * ~legs.kneeless)[..., None]

    def _ceilings(self, offsets: Floats, hips: Floats) -> Floats:
        """(K, G): how high each ankle may be lifted. It passes well under the hip, or the leg would fold flat."""
        legs = self._legs
        folds = np.where(self._cycle.rear, *_TIGHTEST_FOLDS)
        least = np.minimum(folds * legs.chains.full_lengths, 0.7 * length(legs.ankles - legs.hips)[:, 0])
        under = np.exp(-((length((legs.ankles + offsets - hips) * _LEVEL)[..., 0] / (1.4 * least)) ** 2))
        return (hips - legs.ankles)[..., 1] + least * (0.3 - 1.3 * under)

    def _pitch(self, way: Floats, room: Floats) -> Floats:
        """In the air a foot goes with its leg, curling after it leaves the ground and opening before it lands. A long
        one hangs no lower than the `room` under its ankle allows."""
        cycle, legs, aloft = self._cycle, self._legs, self._cycle.aloft
        ways = np.concatenate([way, (legs.ankles - legs.hips)[None]])
        lean = np.arctan2(-ways @ cycle.forward, -ways[..., 1])
        if legs.biped:
            bend = np.arccos(np.minimum(length(ways)[..., 0] / legs.chains.full_lengths, 1))
            lean += np.maximum(legs.knees_ahead, 0) * bend
            curl = (0.35 + 0.3 * cycle.flight) * _hump(aloft, 0.2 + 0.1 * cycle.flight) - 0.3 * _hump(
                aloft, 0.65 + 0.1 * cycle.flight
            )
        else:
            lean *= uprightness(legs) * (0.5 + 0.4 * cycle.flight)
            curl = np.where(cycle.front, 1.15 - 0.1 * cycle.flight, 0.7) * _hump(aloft, 0.33)
        free = (lean[:-1] - lean[-1] * legs.biped + curl) * self._roll
        fits = np.maximum(room, 0) / np.maximum(self._outline.tip.real, 0.01 * legs.lengths)
        free -= _ramp(free - (0.3 + fits + fits**2), np.array(0.4)) * uprightness(legs)
        leaving = sum(self._rolling(cycle.stride.on_ground[None])) * (1 + 2 * aloft)
        rolled = np.where((aloft > 0) & (aloft < 0.5), leaving, self._tilt + self._heel_rise)
        return rolled + (free - rolled) * smoothstep(aloft / 0.2) * smoothstep((1 - aloft) / 0.2)

    def _swung_out(self, offsets: Floats, hips: Floats, heights: Floats) -> Floats:
        """What takes the foot of a leg with no knee to a place that is as far from the hip as the leg is long."""
        cycle, legs = self._cycle, self._legs
        if not legs.kneeless.any():
            return np.zeros(3)
        narrow = 1 - legs.shuffles  # A broad foot would dig its inner edge in.
        way, outward = legs.ankles + offsets - hips, np.outer(legs.sides, cycle.leftward)
        lifted = heights * np.minimum(_PEG_LIFT * legs.lengths / np.maximum(cycle.lifts, TINY), 1)
        way[..., 1] += self.on_floor[..., 1] - offsets[..., 1] + lifted
        out = dot(way, outward)[..., 0]
        needed = np.sqrt(np.maximum(legs.planted_reaches**2 - dot(way, way)[..., 0] + out**2, 0))
        farther = np.maximum(needed - np.abs(out), 0) * smoothstep(np.minimum(cycle.aloft, 1 - cycle.aloft) / 0.3)
        way += (narrow * farther)[..., None] * outward
        return (way + hips - legs.ankles - offsets) * legs.kneeless[:, None]


def _hump(shares: Floats, peak: float) -> Floats:
    """0 at both ends, and 1 at the peak."""
    return smoothstep(shares / peak) * smoothstep((1 - shares) / (1 - peak))


def _to_and_fro(shares: Floats) -> Floats:
    return np.sin(2 * np.pi * shares) * np.sin(np.pi * shares)


def _ramp(values: Floats, rounding: Floats) -> Floats:
    """As `maximum(values, 0)`, with the corner rounded over this much on each side."""
    rounding = np.maximum(rounding, TINY)
    return np.maximum(values, 0) + np.maximum(rounding - np.abs(values), 0) ** 2 / (4 * rounding)
