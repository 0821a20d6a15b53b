"""What the source's legs do, measured so that legs of another size and build can do it too."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Bools, Floats, length
from creature_teacher.motion.ik.legs import Legs
from creature_teacher.motion.retarget.placed import Placed

# Lengths are shares of a leg's.
_STRAIGHT = 0.85  # of its full length: a leg of a pair that reaches this far down at rest is a person's
_SPRAWLING = 0.6  # the hip's height
_SPRAWLING_STRIDE = 0.7  # a leg that reaches out sideways has less of its length left to step with
_FLOOR_ERROR = 0.12  # a foot that never comes nearer the floor than this is meant to be off it
_LOW = 0.04
_CREEP_PER_S = 0.4
_UNEVEN = 0.6  # of the ground's speed: how far a planted foot's speed may differ from it
_FEWEST_FRAMES = 2


@dataclass(frozen=True, eq=False)
class Build:
    """How a creature's G legs stand. A person's are taken as straight down, however the file has them spread."""

    rig: Rig
    legs: Legs
    hip_to_ankle: Floats  # (G, 3)
    hip_heights: Floats  # (G,) above the floor
    lengths: Floats  # (G,) what a stride is in proportion to

    @staticmethod
    def of(rig: Rig, legs: Legs) -> "Build":
        down, full = legs.ankles - legs.hips, legs.chains.full_lengths
        has_knee = np.array([leg.knee_towards for leg in rig.anatomy.legs]) @ rig.anatomy.forward > 0
        straight = legs.biped & legs.has_foot & has_knee & (-down[:, 1] > _STRAIGHT * full)
        down = np.where(straight[:, None], -UP * full[:, None], down)
        heights = (legs.ankles - legs.soles - down)[:, 1]
        sprawls = heights < _SPRAWLING * legs.lengths
        lengths = np.where(straight, heights, legs.lengths * np.where(sprawls, _SPRAWLING_STRIDE, 1.0))
        return Build(rig, legs, down, heights, lengths)

    def foot(self, leg: int) -> tuple[int, ...]:
        """The parts from the ankle on, or the last part of a leg that has no foot."""
        parts = self.legs.anatomy.legs[leg].parts
        return parts[parts.index(self.legs.chains.point_parts[leg, -1]) :]

    def hips(self, placed: Placed) -> Floats:
        return placed.points(self.legs.chains.bones[:, 0], self.legs.hips)

    def ankles(self, placed: Placed) -> Floats:
        return placed.points(self.legs.chains.point_parts[:, -1], self.legs.ankles)

    def soles(self, placed: Placed) -> Floats:
        return placed.points(self.legs.last_parts, self.legs.soles)

    def undersides(self, placed: Placed) -> Floats:
        """(T, G) the height of the lowest point of each foot: the heel, the toe or whatever it may be."""
        feet = zip(self.legs.has_foot, self.soles(placed)[..., 1].T, strict=True)
        lows = [
            placed.lowest(self.rig, self.rig.parts.carried_by(self.foot(leg)[0])) if has_foot else sole
            for leg, (has_foot, sole) in enumerate(feet)
        ]
        return np.column_stack(lows)


@dataclass(frozen=True, eq=False)
class Strides:
    """(T, G, ...) in the source's units, facing as the target does, with the floor at a height of zero."""

    hips: Floats
    ankles: Floats
    soles: Floats
    clearances: Floats  # (T, G) between the foot and the floor, never negative
    planted: Bools

    @staticmethod
    def of(build: Build, placed: Placed, facing: Floats, frame_s: float) -> "Strides":
        heights = build.undersides(placed) - build.rig.anatomy.ground_y
        # Artists' and captured feet stand a little above the floor or in it, each by an amount of its own.
        errors = np.array([_standing_height(*each) for each in zip(heights.T, build.lengths, strict=True)])
        standing = np.abs(errors) < _FLOOR_ERROR * build.lengths
        floor = build.rig.anatomy.ground_y + (errors[standing].mean() if standing.any() else 0.0)
        clearances = np.maximum(heights - errors * standing, 0.0)
        hips, ankles, soles = (
            quat.rotate(facing, points(placed) - floor * UP) for points in (build.hips, build.ankles, build.soles)
        )
        return Strides(hips, ankles, soles, clearances, _planted(build, soles, clearances, frame_s))


def _standing_height(heights: Floats, leg_length: float) -> float:
    """Where a low foot stays. It is not its lowest, as a toe may well dip through the floor in its swing."""
    low = np.flatnonzero(heights <= np.quantile(heights, 0.1) + _FLOOR_ERROR * leg_length)
    calmest = low[np.abs(np.gradient(heights))[low].argsort(kind="stable")[: len(low) // 3 + 1]]
    return float(np.quantile(heights[calmest], 0.3))


def _planted(build: Build, soles: Floats, clearances: Floats, frame_s: float) -> Bools:
    """Low, and going as the ground does: not at all, or backwards under a clip that walks on the spot."""
    low = clearances < _LOW * build.lengths
    if not low.any() or frame_s <= 0:
        return low
    velocities = np.diff(soles, axis=0) * (1, 0, 1) / frame_s
    down = low[1:] & low[:-1]
    ground = np.median(velocities[down], axis=0) if down.any() else np.zeros(3)
    down &= length(velocities - ground)[..., 0] < _CREEP_PER_S * build.lengths + _UNEVEN * np.linalg.norm(ground)
    edge = np.zeros_like(down[:1])
    return np.concatenate([down, edge]) | np.concatenate([edge, down])


def with_level_feet(build: Build, turns: Floats, planted: Bools) -> Floats:
    """The source's turns (T, N, 4), with feet that are not rolled on their sides while planted. A skeleton with
    no mesh need not rest with its feet flat: where its legs are spread, its feet are spread with them."""
    turns, leftward = turns.copy(), np.array(build.rig.anatomy.leftward)
    for leg in np.flatnonzero(build.legs.has_foot & (planted.sum(0) >= _FEWEST_FRAMES)).tolist():
        foot = list(build.foot(leg))
        up = np.median(quat.rotate(quat.inverse(turns[planted[:, leg], foot[0]]), UP), axis=0)
        if up[1] > 0.5:
            turns[:, foot] = quat.mul(turns[:, foot], quat.between(UP, UP * up[1] + leftward * (up @ leftward)))
    return turns
