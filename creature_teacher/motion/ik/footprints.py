"""Where the feet of spliced legs go. They keep to their paths over the ground, whatever body now carries them."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, Bools, Floats, Ints, Vec3
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.effects import Effect
from creature_teacher.motion.ik.legs import Feet, Legs

SOLE, ANKLE, TURN, DOWN = slice(0, 3), slice(3, 6), slice(6, 9), 9
_LEVEL = np.array([1.0, 0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Footprints:
    """One run of a donor clip, on the spot, in model space."""

    feet: tuple[int, ...]  # each leg's last part
    samples: Floats  # (K, feet, 10), from its start to its end inclusive; TURN is a rotation vector, DOWN is 0 or 1
    travel: Vec3

    def __post_init__(self) -> None:
        if self.samples.shape[1:] != (len(self.feet), DOWN + 1) or len(self.samples) < 2:
            raise InputError("a splice's footprints do not match its feet")

    def over(self, travel: Floats) -> "Footprints":
        """A loop of them for a body that goes this far in it: steps of that length, and still while they are down."""
        own, samples = np.array(self.travel), self.samples[:-1].copy()
        if not own.any():
            return self
        soles = samples[..., SOLE]
        ahead = (soles - soles.mean(0)) @ own / max(own @ own, TINY)
        moved = ahead[..., None] * (travel - own)
        for foot in range(len(self.feet)):
            moved[:, foot] += _holding(soles[:, foot] + moved[:, foot], samples[:, foot, DOWN] > 0.5, travel)
        samples[..., SOLE] += moved
        samples[..., ANKLE] += moved
        return Footprints(self.feet, np.concatenate([samples, samples[:1]]), (travel[0], 0.0, travel[2]))

    def footfalls(self) -> list[tuple[int, float, float]]:
        """In a loop of them: a foot, and the shares of the loop at which it lands and for which it stays."""
        down, count = self.samples[:-1, :, DOWN] > 0.5, len(self.samples) - 1
        return [
            (foot, run[0] / count, (len(run) - 1) / count)
            for column, foot in enumerate(self.feet)
            for run in footfall_samples(down[:, column])
        ]


@dataclass(frozen=True, eq=False)
class FootTracks(Effect):
    """Stage 5: pinned feet go by footprints."""

    prints: Footprints
    start_beats: float
    period_beats: float
    loops: bool
    strength: float

    def over(self, travel_a_beat: Floats) -> "FootTracks":
        return replace(self, prints=self.prints.over(travel_a_beat * self.period_beats)) if self.loops else self

    def apply(self, legs: Legs, pinned: Bools, beats: Floats, feet: Feet, planted: Floats) -> None:
        """Changes `feet`, and how far each is `planted` (T, G)."""
        phases, share = (beats - self.start_beats) / self.period_beats, min(self.strength, 1)
        samples = sample_evenly(self.prints.samples, phases % 1 if self.loops else phases, closed=False)
        for foot, track in zip(self.prints.feet, samples.swapaxes(0, 1), strict=True):
            if (leg := legs.index_of.get(foot)) is not None and pinned[leg]:
                feet.ankles[:, leg] += share * (track[:, ANKLE] - feet.ankles[:, leg])
                feet.rotations[:, leg] = quat.nlerp(feet.rotations[:, leg], quat.from_rotvec(track[:, TURN]), share)
                planted[:, leg] = track[:, DOWN]


def footfall_samples(down: Bools) -> list[Ints]:
    """The samples of each footfall in a loop, counting on past its end."""
    starts, stops = np.flatnonzero(down & ~np.roll(down, 1)), np.flatnonzero(~down & np.roll(down, 1))
    return [start + np.arange(((stops - start) % len(down)).min()) for start in starts.tolist()]


def _holding(soles: Floats, down: Bools, travel: Floats) -> Floats:
    """(K, 3) that keep a sole at one place on the ground through each footfall, and change smoothly between them."""
    runs, count = footfall_samples(down), len(down)
    if not runs:
        return np.zeros(soles.shape)
    over_ground = [soles[run % count] + np.outer(run / count, travel) for run in runs]
    held = np.vstack([places.mean(0) - places for places in over_ground]) * _LEVEL
    return np.column_stack([np.interp(np.arange(count), np.concatenate(runs), axis, period=count) for axis in held.T])
