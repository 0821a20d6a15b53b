"""Divides a body's axis into tail, spine, neck and head. It faces +z with y up, and lengths are shares of the size."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import UP, Bools, Floats, length
from creature_teacher.rigging.fitting.body_plan import BodyPlan
from creature_teacher.rigging.fitting.curves import CentreLine

_BACKBONE_RISE = 0.52  # of the trunk's radius: a backbone lies nearer the back than the belly
_SHORTEST_TAIL = 0.04
# In radii of the head.
_NECK_NARROWING, _SLENDER_NECK, _LONGEST_HEAD = 0.88, 0.65, 3.5


@dataclass(frozen=True, eq=False)
class TrunkLine:
    """The numbers are distances along the line, which starts at the tip of the tail."""

    line: CentreLine
    tail: float  # where the tail starts; 0 for none
    pelvis: float
    neck: float
    head: float  # the same as `neck` where there is no neck
    nose: Floats  # the far end of the head's bone
    jaw: CentreLine | None


def trunk_of(plan: BodyPlan, hips: list[Floats], shoulders: list[Floats]) -> TrunkLine:
    """`hips` has a point for each pair of legs, front first. `shoulders` has one for each other pair, longest first."""
    line = _backbone(plan)
    if hips:
        pelvis = _level_with(line, hips[-1]) if plan.is_upright else line.nearest(hips[-1])
    else:
        pelvis = line.length * (0.2 if plan.is_upright else 0.55)
    pelvis = min(pelvis, 0.7 * line.length)
    girdles = [line.nearest(point) for point in (hips[:1] if len(hips) > 1 else shoulders[:1])]
    chest = min(max(pelvis, *girdles, 0), pelvis + 0.75 * (line.length - pelvis))
    skull = _skull(line, chest)
    radius = line.radius_at(skull)
    head = max(skull - 0.75 * radius, chest + 0.1 * (line.length - chest), pelvis + 0.3 * (line.length - pelvis))
    neck = min(max(chest + 0.4 * line.radius_at(chest), pelvis + 0.6 * (head - pelvis)), head)
    if head - neck < 0.02:
        neck = head
    nose = line.end
    if plan.is_upright or line.length - skull < 1.7 * radius:  # a round head's line ends at any bump on it
        nose = line.at(max(skull, head)) + radius * (UP if plan.is_upright else np.array([0.0, 0.0, 1.0]))
    return TrunkLine(line, _tail(plan, line, pelvis), pelvis, neck, head, nose, _jaw(plan, line, head))


def _backbone(plan: BodyPlan) -> CentreLine:
    axis = plan.axis.straight_at_end().reversed().straight_at_end().reversed()
    line = axis.smoothed(12)
    points = line.points.copy()
    # Only what strays clearly from the mirror plane, as a curled tail does, is left off it.
    points[:, 0] *= np.clip((np.abs(points[:, 0]) - 0.6 * line.radii - 0.01) / 0.02, 0, 1)
    if plan.legs and not plan.is_upright:
        level = np.abs(np.gradient(points[:, 2], line.along))
        points[:, 1] += _BACKBONE_RISE * np.maximum(line.radii - 0.4 * line.radii.max(), 0) / 0.6 * level
    return CentreLine(CentreLine(points, line.radii).smoothed(12).points, axis.radii)


def _level_with(line: CentreLine, hip: Floats) -> float:
    """Or higher, if at that height the line has turned off into a tail."""
    over_hips = np.abs(line.points[:, 2] - hip[2]) < 0.7 * line.radii
    level = line.along[np.flatnonzero(line.points[:, 1] <= hip[1] + 0.02).max(initial=0)]
    return float(np.clip(line.along[over_hips.argmax()], level, level + 0.15 * line.length))


def is_neck(line: CentreLine, least_bulge: float = 0.0) -> Bools:
    """For each of its points, whether it is clearly thinner than a bulge farther on, of more than that radius."""
    thickest_ahead = np.maximum.accumulate(line.radii[::-1])[::-1]
    return (line.radii < _NECK_NARROWING * thickest_ahead) & (thickest_ahead > least_bulge)


def _skull(line: CentreLine, chest: float) -> float:
    """The middle of the head: the bulge past a neck, or else as far behind the nose as a head is long."""
    front = line.part(chest, line.length)
    necks = np.flatnonzero(is_neck(front, least_bulge=0.45 * front.radii.max()))
    behind_nose = front.length - front.along
    if len(necks):
        bulge = necks[-1] + front.radii[necks[-1] :].argmax()
        is_slender = front.radii[:bulge].min() < _SLENDER_NECK * front.radii[bulge]
        if is_slender or behind_nose[bulge] < _LONGEST_HEAD * front.radii[bulge]:  # or else it is a bird's breast
            return chest + float(front.along[bulge])
    behind_beak = (front.along - front.radii)[front.radii >= 0.7 * np.median(front.radii)].max()
    return chest + max(min(front.along[(behind_nose <= 2.6 * front.radii).argmax()], behind_beak), 0.5 * front.length)


def _tail(plan: BodyPlan, line: CentreLine, pelvis: float) -> float:
    """Behind the pelvis the line may only run on to the rump's skin."""
    radius = line.radius_at(pelvis)
    if not plan.legs and not plan.is_upright:
        return pelvis - min(0.06, 0.3 * pelvis)
    behind = line.at(pelvis)[2] - line.start[2] if plan.is_upright else pelvis
    return pelvis - 0.7 * radius if behind - 1.5 * radius > _SHORTEST_TAIL and pelvis > radius else 0.0


def _jaw(plan: BodyPlan, line: CentreLine, head: float) -> CentreLine | None:
    """The lower jaw of an open mouth."""
    for limb in plan.singles:
        curve = limb.curve
        reach = curve.end - curve.start
        ahead = reach[2] > 0.6 * length(reach)[0] and abs(curve.end[0]) < 0.02
        if ahead and line.nearest(curve.end) > head and curve.end[1] < line.end[1] and not plan.is_upright:
            return curve.after((curve.start + line.at(head)) / 2)
    return None
