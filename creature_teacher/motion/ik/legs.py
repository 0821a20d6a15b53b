"""The leg solver: puts all of a creature's feet where they should be, level unless told otherwise."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy, Leg
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.posing import PartPose, posed_from_rest, rotations_of
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import UP, Bools, Floats, Ints, length
from creature_teacher.motion.ik.chains import STRAIGHTEST, Aim, Chains, Limb

PLANTED_GIVE = 0.05  # these two are shares of a leg's length; see `Aim`
PLANTED_SINK = 0.5
_ANKLE_HEIGHT = 0.3  # of the hip's: a joint below this is in the foot
_HARMLESS_OVERHANG = 0.12
_SPRAWLING = 0.6  # the hip's height as a share of the leg's length


@dataclass(frozen=True, eq=False)
class Feet:
    """Model space. A leg with no foot of its own has its ankle at its sole, and its rotation is not used."""

    ankles: Floats  # (T, G, 3)
    rotations: Floats  # (T, G, 4)

    def moved(self, offsets: Floats) -> "Feet":
        return replace(self, ankles=self.ankles + offsets)


@dataclass(frozen=True, eq=False)
class Legs:
    """Arrays have a row for each of the anatomy's G legs, in its order. Model space, at rest."""

    tree: PartTree
    anatomy: Anatomy
    chains: Chains  # hip to ankle
    has_foot: Bools
    toes: Ints  # the part that stays flat while the heel rises, or -1
    last_parts: Ints
    soles: Floats  # (G, 3)
    lengths: Floats  # hip to sole
    heels: Floats  # how far the foot's underside goes behind the sole (not above 0)
    toe_tips: Floats  # and ahead of it
    least_reaches: Floats | float  # shares of their full lengths to which they are known to go easily

    @property
    def hips(self) -> Floats:
        return self.chains.points[:, 0]

    @property
    def ankles(self) -> Floats:
        return self.chains.points[:, -1]

    @cached_property
    def sides(self) -> Floats:
        """1 for a left leg and -1 for a right one."""
        return np.array([1.0 if leg.side == "left" else -1.0 for leg in self.anatomy.legs])

    @cached_property
    def knees_ahead(self) -> Floats:
        """1 where the main joint juts forwards, and -1 where it juts back, as a bird's does."""
        return np.sign([np.dot(leg.knee_towards, self.anatomy.forward) for leg in self.anatomy.legs])

    @cached_property
    def rows(self) -> Ints:
        return np.array([leg.row for leg in self.anatomy.legs])

    @property
    def biped(self) -> bool:
        return bool(self.rows.min() == self.rows.max())

    @cached_property
    def index_of(self) -> dict[int, int]:
        """The leg that each part from a hip to a foot is in."""
        return {part: index for index, leg in enumerate(self.anatomy.legs) for part in leg.parts}

    @cached_property
    def easy_reaches(self) -> Floats:
        """How far from hip to ankle each leg goes without looking locked."""
        standing, full = length(self.ankles - self.hips)[:, 0], self.chains.full_lengths
        least = np.maximum(standing, self.least_reaches * full)
        return np.maximum(least, np.minimum(standing + 0.75 * (full - standing), 0.97 * full))

    @cached_property
    def planted_reaches(self) -> Floats:
        """The same, as far as a foot can be placed exactly."""
        exact = np.minimum(self.easy_reaches, STRAIGHTEST * self.chains.full_lengths)
        return np.where(self.kneeless, self.easy_reaches, exact)

    @cached_property
    def kneeless(self) -> Bools:
        return self.chains.real.sum(1) == 1

    @cached_property
    def rolls_foot(self) -> Bools:
        """Rolling raises the ankle, which needs a knee to give way."""
        return self.has_foot & ~self.kneeless

    @cached_property
    def shuffles(self) -> Floats:
        """For `Aim.carried`. A broad leg of one piece mostly slides, as a toy's does: tilted, it would dig in."""
        overhangs = np.maximum(self.toe_tips, -self.heels) / self.lengths
        return (self.kneeless & ~self.has_foot) * (1 - _HARMLESS_OVERHANG / np.maximum(overhangs, _HARMLESS_OVERHANG))

    def touched_by(self, parts: tuple[int, ...]) -> int | None:
        """The one leg that these parts are a piece of, or None if they are in no leg or in several."""
        touched = {self.index_of[part] for part in parts if part in self.index_of}
        return touched.pop() if len(touched) == 1 and self.tree.root not in parts else None

    def soles_in(self, posed: Floats) -> Floats:
        """(T, G, 3), from matrices as `posed_from_rest` gives them."""
        return transforms.apply(posed[:, self.last_parts], self.soles)

    def feet_in(self, posed: Floats) -> Feet:
        feet = posed[:, self.chains.point_parts[:, -1]]
        return Feet(transforms.apply(feet, self.ankles), rotations_of(feet))

    def lowering(self, posed: Floats, ankles: Floats, reaches: Floats) -> Floats:
        """(T, G): how far the body must come down for each leg to reach its ankle; negative if it need not."""
        hips = posed[:, self.chains.bones[:, 0]]
        way = transforms.apply(hips, self.hips) - ankles
        reaches = reaches * length(hips[..., :3, 0])[..., 0]
        least = np.maximum(0.6 * (self.hips - self.ankles)[:, 1], 0)
        return way[..., 1] - np.sqrt(np.maximum(reaches**2 - way[..., 0] ** 2 - way[..., 2] ** 2, least**2))

    def solve(self, pose: PartPose, posed: Floats, aim: Aim, rotations: Floats, active: Bools) -> None:
        """Changes the active legs in `pose`, whose matrices are `posed`. The aim is for the ankles."""
        turned = self.chains.solve(pose, posed, aim, active)
        if (active & self.has_foot).any():
            self.chains.hold(pose, posed, turned, rotations, active & self.has_foot)

    def bend_toes(self, pose: PartPose, angles_rad: Floats, active: Bools) -> None:
        """Turns toes up against their feet by (T, G) angles."""
        bent = active & (self.toes >= 0)
        turns = quat.from_rotvec(-angles_rad[:, bent, None] * np.array(self.anatomy.leftward))
        pose.rotation[:, self.toes[bent]] = quat.mul(turns, pose.rotation[:, self.toes[bent]])

    def planted(self, pose: PartPose, soles: Floats, active: Bools | None = None) -> PartPose:
        """Poses (T, ...) with soles at these places (T, G, 3) and feet turned as they were. The body stays put."""
        posed, solved = posed_from_rest(self.tree, pose), pose.copy()
        feet = self.feet_in(posed).moved(soles - self.soles_in(posed))
        aim = Aim(feet.ankles, give=PLANTED_GIVE * self.lengths[:, None], sink=PLANTED_SINK * self.lengths[:, None])
        self.solve(solved, posed, aim, feet.rotations, np.ones(len(self.soles), bool) if active is None else active)
        return solved


@derived
def legs_of(rig: Rig) -> Legs | None:
    """None for a creature with no legs."""
    return _legs(rig, None) if rig.anatomy.legs else None


@derived
def legs_judged_by(stood: Legs, rig: Rig) -> Legs:
    """The rig's legs, divided into leg and foot as they are when they stand: one that was modelled in the air may
    look as if it had no foot."""
    return _legs(rig, stood)


def _legs(rig: Rig, stood: Legs | None) -> Legs:
    tree, anatomy, legs = rig.parts, rig.anatomy, rig.anatomy.legs
    soles = np.array([leg.sole for leg in legs])
    lengths = np.maximum(length(tree.anchors[[leg.parts[0] for leg in legs]] - soles)[:, 0], 1e-3 * rig.size)
    feet = [_foot_of(tree, leg, span) for leg, span in zip(legs, lengths.tolist(), strict=True)]
    if stood is not None:
        ankles = zip(legs, stood.chains.point_parts[:, -1].tolist(), stood.has_foot.tolist(), strict=True)
        feet = [leg.parts[leg.parts.index(ankle) :] if has_foot else () for leg, ankle, has_foot in ankles]
    undersides = np.array([_underside(rig, anatomy, *each) for each in zip(legs, feet, lengths.tolist(), strict=True)])
    return Legs(
        tree,
        anatomy,
        Chains.of(tree, [_limb_of(tree, leg, foot) for leg, foot in zip(legs, feet, strict=True)]),
        has_foot=np.array([bool(foot) for foot in feet]),
        toes=np.array([foot[1] if len(foot) > 1 else -1 for foot in feet]),
        last_parts=np.array([leg.parts[-1] for leg in legs]),
        soles=soles,
        lengths=lengths,
        heels=undersides[:, 0],
        toe_tips=undersides[:, 1],
        least_reaches=0.0 if stood is None else np.minimum(stood.easy_reaches / stood.chains.full_lengths, 1),
    )


def _foot_of(tree: PartTree, leg: Leg, leg_length: float) -> tuple[int, ...]:
    """The parts from the ankle on. The claw of a sprawling leg is no foot: held level, it would twist."""
    offsets = tree.anchors[list(leg.parts)] - leg.sole
    heights = offsets[:, 1]
    for index in range(1, len(leg.parts)):
        is_knee = index == 1 and len(leg.parts) > 2
        if heights[index] < _ANKLE_HEIGHT * heights[0] and not is_knee:
            is_claw = heights[0] < _SPRAWLING * leg_length and length(offsets[index]) < 0.25 * leg_length
            return () if is_claw else leg.parts[index:]
    return leg.parts[-1:] if leg.booted and len(leg.parts) > 2 else ()


def _limb_of(tree: PartTree, leg: Leg, foot: tuple[int, ...]) -> Limb:
    juts = np.array(leg.knee_towards)
    if foot:
        return Limb.of(tree, leg.parts[: -len(foot)], foot[0], tree.anchors[foot[0]], juts, zigzags=True)
    parts, sole = list(leg.parts), np.array(leg.sole)
    leg_length = length(tree.anchors[parts[0]] - sole)
    while len(parts) > 2 and length(tree.anchors[parts[-1]] - sole) < 0.1 * leg_length:
        parts.pop()
    upright = (tree.anchors[parts[0]] - sole) @ UP >= _SPRAWLING * leg_length
    return Limb.of(tree, parts, leg.parts[-1], sole, juts, zigzags=bool(upright))


def _underside(rig: Rig, anatomy: Anatomy, leg: Leg, foot: tuple[int, ...], leg_length: float) -> tuple[float, float]:
    offsets = np.vstack([rig.skin.held_by(part) for part in rig.parts.carried_by((foot or leg.parts[-1:])[0])])
    offsets = offsets - leg.sole
    ahead = offsets[offsets[:, 1] < 0.06 * leg_length] @ anatomy.forward
    return float(ahead.min(initial=0.0)), float(ahead.max(initial=0.0))
