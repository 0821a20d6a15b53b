"""Feet in a gait. Their paths are in ground space, which travels with the creature but never bobs."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.effects import Effect
from creature_teacher.motion.ik.legs import Legs

ANKLE, PITCH, TOE_BEND, PLANTED, YAW = slice(0, 3), 3, 4, 5, 6
FOOT_WIDTH = 7


@dataclass(frozen=True, eq=False)
class Stride:
    """A gait's timing and size. Arrays have a row for each leg; times are shares of the cycle."""

    landings: Floats
    on_ground: Floats
    travel: Floats  # (3,) the velocity of the model's origin, in units a cycle and the creature's own axes
    turn_rad: float = 0.0  # to the left, in one cycle

    @property
    def flight(self) -> float:
        """From 0, where some foot is always down, to 1 in a full run."""
        return float(np.clip((0.5 - self.on_ground.mean()) / 0.17, 0, 1))

    def since_landing(self, phases: Floats) -> Floats:
        """(K, G)"""
        return (phases[:, None] - self.landings) % 1


@dataclass(frozen=True, eq=False)
class Stepping(Effect):
    """Stage 5: every foot leaves the place where it stands."""

    legs: Legs  # as they are to be solved
    stride: Stride
    period_beats: float
    start: float  # the share of the period by which the stride's cycle is late
    table: Floats  # (phases, G, FOOT_WIDTH)
    keeps_sockets: bool = True  # no leg slides at its hip to reach its foot

    def phases(self, beats: Floats) -> Floats:
        return beats / self.period_beats - self.start

    def at(self, beats: Floats) -> Floats:
        return sample_evenly(self.table, self.phases(beats), closed=True)
