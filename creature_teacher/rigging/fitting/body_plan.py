"""Which pairs of limbs are legs, and which end is the head. Here y is up, and lengths are shares of the size."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.rigging.fitting.curves import CentreLine
from creature_teacher.rigging.fitting.pairing import LimbBranch, Pair

ABOUT_FACE = np.diag([-1.0, 1.0, -1.0])
# Shares of a limb's length.
_TOUCHING, _HANGING = 0.12, 0.35
_SHORTEST_LEG = 0.33  # of the longest; any shorter, and it is a fang or a palp
_CLAW_THICKNESS = 1.35  # times that of the legs
_SOLE_HEIGHT = 0.06
_ON_END = 2.5  # a steepness


@dataclass(frozen=True, eq=False)
class BodyPlan:
    axis: CentreLine
    pairs: tuple[Pair, ...]  # those that are not legs
    singles: tuple[LimbBranch, ...]
    floor: float
    legs: tuple[Pair, ...] = ()

    def moved(self, rotation: Floats) -> "BodyPlan":
        return BodyPlan(
            self.axis.moved(rotation),
            tuple(pair.moved(rotation) for pair in self.pairs),
            tuple(limb.moved(rotation) for limb in self.singles),
            self.floor,
            tuple(pair.moved(rotation) for pair in self.legs),
        )

    @property
    def is_upright(self) -> bool:
        """Whether the trunk stands on end, as a person's does."""
        return len(self.legs) < 2 and self.steepness > (0.9 if self.legs else 1.5)

    @property
    def steepness(self) -> float:
        """The trunk's rise over its run."""
        _, height, depth = np.ptp(self.axis.points[self.axis.radii > 0.35 * self.axis.radii.max()], axis=0)
        return float(height / max(depth, 1e-6))

    def stands_on(self, pair: Pair) -> bool:
        return pair.lower.lowest - self.floor < _TOUCHING * pair.length + 0.01


def with_legs(plan: BodyPlan) -> BodyPlan:
    limbs = [pair for pair in plan.pairs if _could_be_leg(plan, pair)]
    reach = max((pair.length for pair in limbs), default=0.0)
    limbs = [pair for pair in limbs if plan.stands_on(pair) or (pair.length > _SHORTEST_LEG * reach and _hangs(pair))]
    if not limbs:
        return plan
    ground = min(pair.lower.lowest for pair in limbs)
    touching = [pair for pair in limbs if pair.lower.lowest - ground < _TOUCHING * pair.length + 0.01]
    longest = max(touching, key=lambda pair: pair.length)
    if ground - plan.floor > 0.6 * longest.length:
        return plan
    limbs = [pair for pair in limbs if pair.length > _SHORTEST_LEG * longest.length]
    lowest = min((pair for pair in limbs if pair in touching), key=lambda pair: pair.start[1])
    row = [pair for pair in limbs if _hangs(pair) and not _is_arm_over(pair, longest, 0.7)]
    # An insect in flight lets its legs hang to unlike heights.
    legs = row if len(row) > 2 else []
    for pair in limbs:
        if pair not in legs and pair.lower.lowest - ground < _HANGING * pair.length and not _is_arm_over(pair, lowest):
            legs.append(pair)
    if len(legs) == 2 and plan.steepness > _ON_END:  # Its arms reach the floor.
        legs = [lowest]
    legs = [pair for pair in legs if not _is_claw(pair, legs)]
    if len(legs) == 1 and not _balances_on(plan, legs[0]):
        return plan
    return replace(plan, legs=tuple(legs), pairs=tuple(pair for pair in plan.pairs if pair not in legs))


def _hangs(pair: Pair) -> bool:
    return bool(pair.lower.curve.start[1] - pair.lower.curve.end[1] > 0.25 * pair.length)


def _drop(limb: LimbBranch) -> float:
    return float(limb.curve.points[:, 1].max() - limb.lowest)


def _could_be_leg(plan: BodyPlan, pair: Pair) -> bool:
    """A blade is a fin or a wing, unless it is a broad foot that lies on the floor under the body."""
    if not pair.lower.is_flat:
        return True
    curve = pair.lower.curve
    on_floor = np.median(curve.points[:, 1]) - plan.floor < _SOLE_HEIGHT
    return bool(on_floor and plan.axis.points[:, 1].max() - plan.floor > 0.6 and curve.length < 0.5)


def _is_arm_over(pair: Pair, legs: Pair, share: float = 0.35) -> bool:
    _, rise, ahead = pair.start - legs.start
    return bool(rise > max(share * legs.length, 1.2 * abs(ahead)))


def _is_claw(pair: Pair, legs: list[Pair]) -> bool:
    """A crab or a scorpion rests its claws on the ground, but they end far thicker than its legs."""
    thicknesses = [leg.left.curve.part(0.5 * leg.length, leg.length).radii.max() for leg in legs]
    return len(legs) > 3 and thicknesses[legs.index(pair)] > _CLAW_THICKNESS * np.median(thicknesses)


def _balances_on(plan: BodyPlan, pair: Pair) -> bool:
    """Flippers reach outwards, and fangs are far from the middle."""
    curve = pair.lower.curve
    middle = np.average(plan.axis.points, axis=0, weights=plan.axis.radii**2)
    splay = abs(curve.end[0]) - abs(curve.start[0])
    beneath = abs(pair.start[2] - middle[2]) < max(1.2 * (middle[1] - plan.floor), 0.1)
    return bool(beneath and (plan.is_upright or splay < 0.7 * _drop(pair.lower)))


def with_head_last(plan: BodyPlan) -> BodyPlan:
    """With the axis running from tail to head, if the creature faces +z."""
    axis = plan.axis.part(0, plan.axis.length, 101)
    if plan.is_upright:
        backwards = axis.points[:50, 1].mean() > axis.points[50:, 1].mean()
    else:
        backwards = np.average(np.gradient(axis.points[:, 2]), weights=axis.radii**2) < 0
    return replace(plan, axis=axis.reversed() if backwards else axis)


def facing_votes(plan: BodyPlan) -> float:
    """Above zero if the signs say that it faces +z. Each votes from -1 to 1."""
    plan = with_head_last(plan)
    axis = plan.axis
    toes = float(np.mean([_toe_vote(pair.lower.curve) for pair in plan.legs])) if plan.legs else 0.0
    if plan.is_upright:
        # A tail trails behind, and a beak or a snout leads.
        return 2.5 * toes + _vote(axis.at(0.2 * axis.length)[2] - axis.start[2], 0.15) * 0.7
    thicker_end = _vote(np.log(axis.mean_radius(0.78, 0.97) / axis.mean_radius(0.03, 0.22)), 0.5)
    if len(plan.legs) > 2:  # the legs are on the thorax, and the abdomen trails far behind them
        hips = np.mean([axis.nearest(pair.start) for pair in plan.legs])
        return 2 * _vote(hips / axis.length - 0.5, 0.12)
    higher_end = _vote(axis.points[-25:, 1].mean() - axis.points[:25, 1].mean(), 0.15)
    blades = [pair.left.curve for pair in plan.pairs if pair.left.is_flat and pair.length > 0.1]
    swept_back = _vote(sum(curve.start[2] - curve.end[2] for curve in blades), 0.1)
    if not plan.legs:
        return 2 * thicker_end + swept_back
    ears = [pair for pair in plan.pairs if pair.left.curve.end[1] > pair.start[1] and pair.length < 0.3]
    ear_end = _vote(sum(axis.nearest(pair.start) / axis.length - 0.5 for pair in ears), 0.3)
    return thicker_end + 0.8 * higher_end + toes + 1.5 * ear_end + 0.5 * swept_back


def _toe_vote(leg: CentreLine) -> float:
    ankle = leg.points[np.flatnonzero(leg.points[:, 1] >= leg.end[1] + 0.25 * np.ptp(leg.points[:, 1])).max(initial=0)]
    return _vote(leg.end[2] - ankle[2], 0.15 * leg.length)


def _vote(amount: float | np.floating, decisive: float) -> float:
    return float(np.clip(amount / decisive, -1, 1))
