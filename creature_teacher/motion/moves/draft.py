"""A move being made: a pose at every moment, built up one named layer at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, smoothstep, unit
from creature_teacher.motion.clips.clip import Clip, Layer
from creature_teacher.motion.clips.curve import Curve, sample_evenly
from creature_teacher.motion.clips.deltas import deltas_of
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.floor.foot_paths import CARRIED, FOOT_PATH_WIDTH, HEEL_RAISE, OFFSET
from creature_teacher.motion.layers.generated import Bending, Cruising, Footwork, Squashing, Tool
from creature_teacher.motion.layers.morph import Morph, curve_of_weights
from creature_teacher.motion.moves.physique import Parts, Physique
from creature_teacher.motion.moves.posing import Amount, Poser
from creature_teacher.motion.moves.style import MoveStyle

_SAMPLES_A_SECOND, _MOST_SAMPLES = 60, 120
_CATCHES_UP_S = 0.3  # what lags in a one-shot makes up for it over the last stretch, to end at rest
_STILL = 1e-6
_SINKS_TO_REACH = 0.5  # of a deep crouch: a foot that needs the body lower than this steps instead


class Draft(Poser):
    """Times are seconds at the usual tempo; the style's slowness is put on the clip as a whole."""

    def __init__(self, body: Physique, style: MoveStyle, duration_s: float, loops: bool = False) -> None:
        count = min(round(duration_s * _SAMPLES_A_SECOND), _MOST_SAMPLES) + 1
        super().__init__(body, count)
        self.style, self.duration_s, self.loops = style, duration_s, loops
        self.times_s = np.linspace(0, duration_s, count)
        self.layers: list[Layer] = []
        self.impact_s: float | None = None  # when an attack lands, or a dying body goes limp
        self._feet = np.zeros((count, len(body.anatomy.legs), FOOT_PATH_WIDTH))

    def keys(self, *keys: tuple[float, float]) -> Floats:
        """A curve through (seconds, value) that never overshoots them. Unless keyed, both ends are 0."""
        from scipy.interpolate import PchipInterpolator

        values = {0.0: 0.0, self.duration_s: 0.0} | dict(keys)
        times_s = sorted(values)
        held = [values[time_s] for time_s in (times_s[0], *times_s, times_s[-1])]
        return np.asarray(PchipInterpolator([-1, *times_s, times_s[-1] + 1], held)(self.times_s))

    def ramp(self, start_s: float, stop_s: float) -> Floats:
        """From 0 to 1."""
        return smoothstep((self.times_s - start_s) / (stop_s - start_s))

    def wave(self, cycles: int, lag: Amount = 0.0) -> Floats:
        """A sine with a whole number of cycles in the move. With P lags, in cycles, it is (T, P)."""
        return np.sin(np.subtract.outer(cycles * self.times_s / self.duration_s, lag) * 2 * np.pi)

    def wobble(self, start_s: float, period_s: float, fades_s: float) -> Floats:
        """The ringing after a jolt, dead by the end."""
        since_s = np.maximum(self.times_s - start_s, 0)
        ringing = np.sin(2 * np.pi * since_s / period_s) * np.exp(-since_s / fades_s)
        return ringing * (1 - self.ramp(self.duration_s - _CATCHES_UP_S, self.duration_s))

    def delayed(self, values: Floats, lag_s: float) -> Floats:
        if not lag_s or values.shape[:1] != self.times_s.shape:
            return values
        if self.loops:
            return sample_evenly(values[:-1], (self.times_s - lag_s) / self.duration_s, closed=True)
        lags_s = lag_s * (1 - self.ramp(self.duration_s - _CATCHES_UP_S - lag_s, self.duration_s))
        return sample_evenly(values, (self.times_s - lags_s) / self.duration_s, closed=False)

    @contextmanager
    def layer(self, name: str, handles: Parts = (), tool: Tool = "turn") -> Iterator[None]:
        """What is done to the pose meanwhile becomes a layer, if anything is. A hand retakes it with this tool, by
        the `handles` or else by the whole body."""
        parts = list(self.body.tree.nodes)
        before = self._rows(parts)
        yield
        after = self._rows(parts)
        turns = quat.mul(after.rotation, quat.inverse(before.rotation))
        change = PartPose(turns, after.shift - before.shift, after.scale / before.scale)
        deltas = deltas_of(self.body.standing.change_to_rest(parts, change))
        changed = (np.abs(deltas) / (1, 1, 1, *[self.body.size] * 3, 1)).max((0, 2)) > _STILL
        if changed.any():
            samples, once = self._tight(deltas[:, changed])
            moved, handles = tuple(np.array(parts)[changed].tolist()), handles or (self.body.tree.root,)
            self.layers.append(
                Bending(id=0, name=name, once=once, samples=samples, handles=handles, tool=tool, moved=moved)
            )

    def clip(self, name: str, grounded: bool) -> Clip:
        """Its layers are numbered from 1, and it has no id of its own yet."""
        layers = tuple(replace(layer, id=number) for number, layer in enumerate(self.layers, 1))
        clip = Clip(id=-1, name=name, layers=layers, loops=self.loops, grounded=grounded, floor_holds=True)
        return replace(clip, cycle_s=self.duration_s * self.style.slowness, set_beats=1)

    def foot(self, leg: int, offset: Floats | None = None, heel_rad: Amount = 0.0, carried: Amount = 0.0) -> None:
        """Moves it from where it stands; while it is `carried`, from where the body takes it."""
        self._feet[:, leg, OFFSET] += 0 if offset is None else offset
        self._feet[:, leg, HEEL_RAISE] += heel_rad * self._heel_gain(leg)
        self._feet[:, leg, CARRIED] = np.maximum(self._feet[:, leg, CARRIED], carried)

    def step(self, leg: int, offset: Floats, start_s: float, stop_s: float) -> None:
        """Lifts the foot, and puts it down this far from where it was."""
        assert self.body.legs is not None
        share = np.clip((self.times_s - start_s) / (stop_s - start_s), 0, 1)
        arc = np.sin(np.pi * share**0.8) ** 1.5 * (share < 1)
        height = min(
            0.4 * float(np.linalg.norm(offset)), (0.09 if self.body.upright else 0.2) * self.body.legs.lengths[leg]
        )
        self.foot(leg, smoothstep(share)[:, None] * offset + self.way(up=height * arc), 0.5 * arc)

    def leave_the_ground(self) -> Floats:
        """Each foot goes with the body once its hip has risen beyond its reach. Gives how fully (T, G)."""
        legs = self.body.legs
        assert legs is not None
        risen = (self.places(legs.chains.bones[:, 0].tolist(), legs.hips) - legs.hips)[..., 1]
        slack = legs.easy_reaches - np.linalg.norm(legs.hips - legs.ankles, axis=1)
        carried = smoothstep(risen / (0.12 * legs.lengths + 2 * np.minimum(slack, 0.15 * legs.lengths)))
        self._feet[..., CARRIED] = np.maximum(self._feet[..., CARRIED], carried)
        return carried

    def keep_feet(self, name: str = "Feet") -> None:
        """What has been done with the feet becomes a layer, with a step for any other that the body leaves behind."""
        self._catch_up()
        moved = np.flatnonzero(np.abs(self._feet).max((0, 2), initial=0) > _STILL)
        if len(moved):
            legs = [self.body.anatomy.legs[leg].parts for leg in moved]
            samples, once = self._tight(self._feet[:, moved])
            feet = tuple(leg[-1] for leg in legs)
            self.layers.append(
                Footwork(id=0, name=name, once=once, samples=samples, handles=legs[0], tool="reach", feet=feet)
            )
        self._feet = np.zeros_like(self._feet)

    def squash(self, log_height: Floats, name: str = "Squash") -> None:
        """Flattens the whole body onto the ground, or stretches it upwards, keeping its volume."""
        samples, once = self._tight(log_height[:, None])
        self.layers.append(Squashing(id=0, name=name, once=once, samples=samples, handles=(self.body.tree.root,)))

    def express(self, name: str, targets: tuple[str, ...], weights: Floats) -> None:
        """Plays these of the model's morph targets, if it has any."""
        if targets:
            samples, once = self._tight(np.clip(weights, 0, 1)[:, None])
            curve, lasts_s = curve_of_weights(samples[:, 0]), self.duration_s * (once.length_beats if once else 1)
            curve = curve if once else Curve(curve.samples[:-1])
            self.layers.append(
                Morph(id=0, name=name, grips=(), curve=curve, once=once, performed_s=lasts_s, targets=targets)
            )

    def travel(self, distance: float) -> None:
        """Forwards, in each cycle of the clip."""
        self.layers.append(Cruising(id=0, name="Travel", distance=distance))

    def _catch_up(self) -> None:
        legs = self.body.legs
        assert legs is not None
        ways = self.places(legs.chains.bones[:, 0].tolist(), legs.hips) - legs.ankles
        heights = np.maximum(np.abs(ways[..., 1]) - _SINKS_TO_REACH * self.body.crouch, 0)
        ways[..., 1] = 0
        beyond = np.linalg.norm(ways, axis=2) - np.sqrt(np.maximum(legs.easy_reaches**2 - heights**2, 0))
        beyond = (beyond - np.maximum(beyond[0], 0)) * (self._feet[..., CARRIED] == 0)
        unused = ~np.abs(self._feet[..., OFFSET]).any((0, 2))
        for leg in np.flatnonzero(unused & (beyond.max(0) > 0.005 * legs.lengths) & ~legs.kneeless).tolist():
            first_s, last_s = self.times_s[beyond[:, leg] > 0][[0, -1]]
            worst = beyond[:, leg].argmax()
            offset = unit(ways[worst, leg]) * (beyond[worst, leg] + 0.05 * legs.lengths[leg])
            self.step(leg, offset, max(first_s - 0.08, 0.0), first_s + 0.05)
            back_s = min(max(last_s, first_s + 0.1), self.duration_s - 0.18)
            self.step(leg, -offset, back_s, back_s + 0.16)

    def _rows(self, parts: list[int]) -> PartPose:
        """A file may have a hundred nodes for each part."""
        return PartPose(self.pose.rotation[:, parts], self.pose.shift[:, parts], self.pose.scale[:, parts])

    def _heel_gain(self, leg: int) -> float:
        """A foot that is long for its leg tips less, or its heel would rise past the hip."""
        legs = self.body.legs
        assert legs is not None
        foot = np.linalg.norm(legs.ankles[leg] - legs.soles[leg]) + legs.toe_tips[leg]
        return float(np.clip(0.45 * self.body.hip_heights[leg] / max(foot, 1e-9), 0.2, 1.0))

    def _tight(self, samples: Floats) -> tuple[Floats, Once | None]:
        """Without the stillness before and after, so that its bar on the timeline shows when it acts."""
        changes = np.flatnonzero(np.abs(np.diff(samples, axis=0)).reshape(len(samples) - 1, -1).max(1) > _STILL / 100)
        if not len(changes):
            return samples[:1].copy(), None
        if self.loops:
            return samples.copy(), None
        first, last, steps = int(changes[0]), int(changes[-1]) + 1, len(samples) - 1
        return samples[first : last + 1].copy(), Once(first / steps, (last - first) / steps)
