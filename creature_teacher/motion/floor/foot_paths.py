"""Moves the places where pinned feet stand: for a step, a kick, or a leap."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.posing import rotations_of
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.effects import Effect
from creature_teacher.motion.ik.legs import Legs

OFFSET = slice(0, 3)  # model space
HEEL_RAISE = 3  # radians about the tip of the toes; below 0 the toes rise instead
CARRIED = 4  # from 0, where it stands on the ground, to 1, where it goes with the body
FOOT_PATH_WIDTH = 5


@dataclass(frozen=True, eq=False)
class FootPaths(Effect):
    """Stage 5. Paths of one foot add."""

    feet: tuple[int, ...]  # a part of each leg
    at: Callable[[Floats], Floats]  # beats (T,) -> (T, len(feet), FOOT_PATH_WIDTH)


def summed(legs: Legs, effects: Sequence[FootPaths], beats: Floats) -> Floats:
    """(T, G, FOOT_PATH_WIDTH). A foot that is no longer in a leg, as the anatomy was corrected, is passed over."""
    total = np.zeros((len(beats), len(legs.lengths), FOOT_PATH_WIDTH))
    for effect in effects:
        for foot, path in zip(effect.feet, effect.at(beats).swapaxes(0, 1), strict=True):
            if foot in legs.index_of:
                total[:, legs.index_of[foot]] += path
    return total


def with_feet_moved(legs: Legs, standing: Floats, posed: Floats, paths: Floats, floor_y: float) -> Floats:
    """The matrices `standing`, with those of the feet following their paths. `posed` is the body that carries them."""
    feet = legs.chains.point_parts[:, -1]
    carriers = legs.tree.carriers[legs.chains.bones[:, 0]]
    ridden = posed[:, carriers] @ transforms.invert(standing[:, carriers])
    carried = np.clip(paths[..., CARRIED, None], 0, 1)
    heel_rad = paths[..., HEEL_RAISE, None] * legs.has_foot[:, None]
    forward, soles = np.array(legs.anatomy.forward), transforms.apply(standing[:, feet], legs.soles)
    pivots = soles + forward * np.where(heel_rad > 0, legs.toe_tips[:, None], legs.heels[:, None])
    stepped = pivots + paths[..., OFFSET]
    places = stepped + carried * (transforms.apply(ridden, stepped) - stepped)
    places[..., 1] = np.maximum(places[..., 1], np.minimum(soles[..., 1], np.maximum(legs.soles[:, 1], floor_y)))
    turns = quat.mul(
        quat.from_rotvec(carried * quat.to_rotvec(rotations_of(ridden))),
        quat.from_rotvec(heel_rad * np.array(legs.anatomy.leftward)),
    )
    moved = standing.copy()
    moved[:, feet] = transforms.compose(places - quat.rotate(turns, pivots), turns, np.ones(1)) @ standing[:, feet]
    return moved
