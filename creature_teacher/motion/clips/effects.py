"""The plain things that layers expand into, each taken up by one stage of evaluation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, Ints

ROTVEC, SHIFT, LOG_SCALE = slice(0, 3), slice(3, 6), slice(6, 7)
DELTA_WIDTH = 7


class Effect:
    def mirrored(self, anatomy: Anatomy, delay_beats: float, strength: float) -> "Effect | None":
        """The same on the creature's other side, or None if it has no other side."""
        return None


@dataclass(frozen=True, eq=False)
class Replacement(Effect):
    """Stage 2: these parts take their base pose from elsewhere."""

    parts: Ints
    pose_at: Callable[[Floats], PartPose]  # beats (T,) -> rows for these parts alone, (T, len(parts), ...)
    strength: float | Floats = 1.0  # or one for each time, (T, 1, 1)

    def apply(self, pose: PartPose, beats: Floats) -> None:
        given = self.pose_at(beats)
        pose.rotation[:, self.parts] = quat.slerp(pose.rotation[:, self.parts], given.rotation, self.strength)
        pose.shift[:, self.parts] += (given.shift - pose.shift[:, self.parts]) * self.strength
        pose.scale[:, self.parts] *= (given.scale / pose.scale[:, self.parts]) ** self.strength


@dataclass(frozen=True, eq=False)
class Turn(Effect):
    """Stage 4: moves added to distinct parts, each in its carrier's frame."""

    parts: Ints
    deltas_at: Callable[[Floats], Floats]  # beats (T,) -> (T, len(parts), DELTA_WIDTH)

    def apply(self, pose: PartPose, beats: Floats) -> None:
        deltas = self.deltas_at(beats)
        pose.rotation[:, self.parts] = quat.mul(quat.from_rotvec(deltas[..., ROTVEC]), pose.rotation[:, self.parts])
        pose.shift[:, self.parts] += deltas[..., SHIFT]
        pose.scale[:, self.parts] *= np.exp(deltas[..., LOG_SCALE])

    def mirrored(self, anatomy: Anatomy, delay_beats: float, strength: float) -> "Turn | None":
        twins = np.array([anatomy.opposite(part) for part in self.parts.tolist()])
        paired = twins != self.parts
        if not paired.any():
            return None
        reflection = reflection_of(anatomy)
        across = np.eye(DELTA_WIDTH)
        across[ROTVEC, ROTVEC] = -reflection  # A reflection reverses the sense of a turn.
        across[SHIFT, SHIFT] = reflection
        return Turn(twins[paired], lambda beats: self.deltas_at(beats - delay_beats)[:, paired] @ (strength * across))


def reflection_of(anatomy: Anatomy) -> Floats:
    """(3, 3): swaps left and right in a direction."""
    return np.eye(3) - 2 * np.outer(anatomy.leftward, anatomy.leftward)


@dataclass(frozen=True, eq=False)
class Restyling(Replacement):
    """Applied once it is settled where pinned feet stand, so the legs make up for what it does to the body."""


@dataclass(frozen=True, eq=False)
class Cruise(Effect):
    """Steady travel, for a clip that has no steps to give it any."""

    each_beat: Floats  # (3,) model space
