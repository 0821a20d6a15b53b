"""Sorts branches into pairs of limbs, left with right, and single ones. Toes and feathers go with their limb."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.maths.arrays import Floats, length
from creature_teacher.rigging.fitting.branches import Branch
from creature_teacher.rigging.fitting.curves import CentreLine
from creature_teacher.rigging.solid import Solid

MIRROR = np.diag([-1.0, 1.0, 1.0])
FLAT = 2.6  # width over thickness, past which a limb is a blade
_STRIDING_LEG = 0.25  # of the size: two like limbs this long are a pair, even with one behind the other
_OWN_SHARE = 0.6  # of its length; a branch that shares the rest with a longer one is a toe or a finger


@dataclass(frozen=True, eq=False)
class LimbBranch:
    branch: Branch
    ribs: tuple[CentreLine, ...] = ()  # the other lines through the same blade

    def moved(self, matrix: Floats) -> "LimbBranch":
        return LimbBranch(self.branch.moved(matrix), tuple(rib.moved(matrix) for rib in self.ribs))

    @property
    def curve(self) -> CentreLine:
        return self.branch.curve

    @property
    def is_flat(self) -> bool:
        return self.branch.flatness > FLAT

    @property
    def lowest(self) -> float:
        return min(float((line.points[:, 1] - line.radii).min()) for line in (self.curve, *self.ribs))


@dataclass(frozen=True, eq=False)
class Pair:
    left: LimbBranch
    right: LimbBranch
    mirrored: bool  # the right is the left's exact reflection

    def moved(self, rotation: Floats) -> "Pair":
        left, right = self.left.moved(rotation), self.right.moved(rotation)
        return Pair(*((left, right) if rotation[0, 0] > 0 else (right, left)), self.mirrored)

    @property
    def lower(self) -> LimbBranch:
        return min(self.left, self.right, key=lambda limb: limb.lowest)

    @property
    def length(self) -> float:
        return (self.left.curve.length + self.right.curve.length) / 2

    @property
    def start(self) -> Floats:
        """On the mirror plane."""
        return (self.left.curve.start + self.right.curve.start) / 2


def pair_up(
    axis: CentreLine, branches: list[Branch], solid: Solid, symmetric: bool
) -> tuple[CentreLine, list[Pair], list[LimbBranch]]:
    """On a `symmetric` body, a limb found on one side only gets its reflection. On a posed one, the axis is mended."""
    waiting = sorted(_limbs(branches, solid.step), key=lambda limb: -limb.curve.length)
    pairs, singles = [], []
    while waiting:
        limb = waiting.pop(0)
        side, image = _side(limb.curve, solid.step), limb.moved(MIRROR)
        others = [other for other in waiting if side and _side(other.curve, solid.step) == -side]
        twin = min(others, key=lambda other: _unlikeness(image.curve, other.curve), default=None)
        if twin is not None and _unlikeness(image.curve, twin.curve) > 1:
            twin = None
        if twin is not None:
            waiting.remove(twin)
        mirrored = bool(side) and symmetric and _lies_in(image.curve, solid)
        if mirrored:
            twin = image
        if twin is None:
            singles.append(limb)
        else:
            pairs.append(Pair(*((limb, twin) if side > 0 else (twin, limb)), mirrored))
    for _ in range(2):
        axis = _between_lobes(_continued(_out_of_limb(axis, pairs, singles), singles), singles).reversed()
    return axis, pairs, singles


def _out_of_limb(axis: CentreLine, pairs: list[Pair], singles: list[LimbBranch]) -> CentreLine:
    """Where two legs lie close together, the axis may end down one of them. That end is the other's twin."""
    for limb in singles:
        station = axis.nearest(limb.curve.start)
        end, x = axis.part(station, axis.length), limb.curve.end[0]
        alike = 0.7 < end.mean_radius(0.3, 0.9) / limb.curve.mean_radius(0.3, 0.9) < 1.4
        across = (
            end.points[len(end.points) // 2 :, 0].mean() * x < 0 and abs(x) > limb.curve.mean_radius(0.3, 0.9) + 0.01
        )
        if alike and (across or end.length > _STRIDING_LEG) and _unlikeness(limb.curve.moved(MIRROR), end) < 0.9:
            singles.remove(limb)
            twin = LimbBranch(replace(limb.branch, curve=end))
            is_left = limb.curve.points[:, 0].mean() > end.points[:, 0].mean()
            pairs.append(Pair(*((limb, twin) if is_left else (twin, limb)), mirrored=False))
            return axis.part(0, station, 101)
    return axis


def _continued(axis: CentreLine, singles: list[LimbBranch]) -> CentreLine:
    """A tail or a neck that curls away from the mirror plane was found as a limb with no twin."""
    for limb in singles:
        station = axis.nearest(limb.curve.start)
        stub = axis.length - station
        if not limb.is_flat and stub < 2.5 * axis.radius_at(station) + 0.03 and limb.curve.length > 1.2 * stub:
            singles.remove(limb)
            kept = axis.part(0, max(station - 0.5 * axis.radius_at(station), 0), 101)
            return CentreLine(np.vstack([kept.points, limb.curve.points]), np.append(kept.radii, limb.curve.radii))
    return axis


def _between_lobes(axis: CentreLine, singles: list[LimbBranch]) -> CentreLine:
    """A fish's backbone ends in the fork of its tail, and not at the tip of the longer lobe."""
    for limb in singles:
        station = axis.nearest(limb.curve.start)
        end = axis.part(station, axis.length)
        is_lobe = limb.is_flat and 0.4 < end.length / limb.curve.length < 2.5 and station > 0.7 * axis.length
        if is_lobe and end.radii.mean() < 0.3 * axis.radii.max():
            singles.remove(limb)
            kept, fork = axis.part(0, station, 101), 0.35 * (end.end + limb.curve.end) + 0.3 * end.start
            line = CentreLine(np.vstack([kept.points, fork]), np.append(kept.radii, end.radii.mean()))
            return line.part(0, line.length, 101)
    return axis


def _limbs(branches: list[Branch], step: float) -> list[LimbBranch]:
    limbs: list[LimbBranch] = []
    for branch in branches:
        side = _side(branch.curve, step)
        joined = [limb for limb in limbs if limb.branch.mass == branch.mass and _side(limb.curve, step) == side]
        blade = next((limb for limb in joined if limb.is_flat), None)
        if blade is not None and branch.flatness > FLAT:
            limbs[limbs.index(blade)] = replace(blade, ribs=(*blade.ribs, branch.curve))
        elif branch.own_length > _OWN_SHARE * branch.curve.length:
            limbs.append(LimbBranch(branch))
    return limbs


def _side(curve: CentreLine, step: float) -> int:
    """1 or -1 along x, and 0 for a limb on the mirror plane."""
    outer = curve.part(0.3 * curve.length, curve.length)
    x = outer.points[:, 0].mean()
    return int(np.sign(x)) if abs(x) > 0.5 * outer.radii.mean() + step else 0


def _unlikeness(one: CentreLine, other: CentreLine) -> float:
    """Under 1 for twins, which start at the same place and are as long, however each is posed."""
    starts, ends = length(np.array([one.start - other.start, one.end - other.end]))[:, 0]
    return float((starts + 0.25 * ends + abs(one.length - other.length)) / (0.6 * one.length + 0.03))


def _lies_in(curve: CentreLine, solid: Solid) -> bool:
    nudges = solid.step * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])
    return bool(solid.holds(curve.points[:, None] + nudges).any(1).mean() > 0.95)
