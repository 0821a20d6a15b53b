"""Which end of a creature is its front."""

import numpy as np

from creature_teacher.anatomy.detect.legs import StandingLimb
from creature_teacher.anatomy.detect.symmetry import Plane
from creature_teacher.anatomy.measures import BLADE_FLATNESS, Measures
from creature_teacher.anatomy.names import named_side
from creature_teacher.maths.arrays import Floats, unit

# Each sign below votes from -1 to 1. glTF says that a model faces +Z, and only clear signs outvote that.
_CONVENTION = 1.0
_BLADE_AREA = 0.03  # of all the skin: a smaller flat thing is an ear or a feeler


def find_forward(measures: Measures, plane: Plane, twins: dict[int, int], legs: list[StandingLimb]) -> Floats:
    axis = plane.lengthwise
    middle = [part for part in measures.tree.nodes if part not in twins]
    hips = {part for leg in legs for part in measures.tree.lineage(leg.parts[0])}
    others = [part for part in twins if int(measures.tree.carriers[part]) not in twins and part not in hips]
    blades = [part for part in others if measures.flatness(measures.longest_way(part)) > BLADE_FLATNESS]
    blades = [part for part in blades if measures.branch_areas[part] > _BLADE_AREA * measures.skin.areas.sum()]
    feelers = [part for part in others if part not in blades] if legs else []  # a swimmer's are its hind fins
    tapers = 0 if len(legs) > 6 else 1 if legs else 1.8  # a spider is fattest behind
    votes = (
        2 * _named_ends(measures, axis)
        + _swept_back(measures, blades, axis)
        + 1.5 * _feelers(measures, feelers, axis)
        + _named_sides(measures, plane, twins)
        + 2 * _toes(legs, axis)
        + tapers * _taper(measures, middle, axis)
        + 1.5 * _detail(measures, middle, axis)
        + 0.6 * _raised_end(measures, middle, axis)
        + _CONVENTION * axis[2]
    )
    return (axis if votes >= 0 else -axis) + 0.0  # adding zero turns -0.0 into 0.0


def _vote(amount: float | Floats, decisive: float) -> float:
    return float(np.clip(amount / decisive, -1, 1))


def _named_ends(measures: Measures, axis: Floats) -> float:
    """Heads are ahead of the body's middle, and tails behind it."""
    along = (measures.centres - measures.branch_centres[measures.tree.root]) @ axis
    votes = []
    for role, sign in (("head", 1), ("tail", -1)):
        named = [part for part in measures.tree.nodes if role in measures.roles([part])]
        if named:
            votes.append(_vote(sign * along[named].mean(), 0.2 * measures.size))
    return float(np.mean(votes)) if votes else 0.0


def _named_sides(measures: Measures, plane: Plane, twins: dict[int, int]) -> float:
    sides = np.sign(plane.sideways(measures.branch_centres))
    return sum(named_side(measures.tree.names[part]) * sides[part] for part in twins) / max(len(twins), 1)


def _toes(legs: list[StandingLimb], axis: Floats) -> float:
    """Feet stick out ahead of their ankles."""
    votes = []
    for leg in legs:
        low = leg.joints[leg.joints[:, 1] - leg.sole[1] < 0.25 * (leg.hip[1] - leg.sole[1])]
        if len(low) > 1:
            votes.append(_vote((leg.sole - low[0]) @ axis, 0.05 * leg.span))
        elif len(leg.parts) == 1:  # a toy's leg is all foot
            votes.append(_vote((leg.sole - leg.hip) @ axis, 0.2 * leg.span))
    return float(np.mean(votes)) if votes else 0.0


def _taper(measures: Measures, middle: list[int], axis: Floats) -> float:
    """A tail is thinner than a head, so the middle of the skin lies ahead of the middle of the length."""
    fleshy = [part for part in middle if measures.skin.areas[part] > 0]
    if not fleshy:
        return 0.0
    along = measures.skin.boxes[fleshy] @ axis
    bulk = (measures.skin.areas * measures.tree.radii)[fleshy]
    centre = np.average(measures.centres[fleshy] @ axis, weights=bulk)
    return _vote(centre - (along.min() + along.max()) / 2, 0.08 * measures.size)


def _detail(measures: Measures, middle: list[int], axis: Floats) -> float:
    """A face takes more triangles for its area than a rump or a tail does."""
    skin = measures.skin
    on_midline = np.isin(skin.parts[skin.triangles[:, 0], 0], middle)
    along, areas = (skin.positions @ axis)[skin.triangles[on_midline]].mean(1), skin.triangle_areas[on_midline]
    if areas.sum() <= 0 or np.ptp(along) <= 0:
        return 0.0
    return _vote((along.mean() - np.average(along, weights=areas)) / np.ptp(along), 0.1)


def _swept_back(measures: Measures, blades: list[int], axis: Floats) -> float:
    """Wings and fins trail behind their roots."""
    if not blades:
        return 0.0
    trails = unit(measures.tree.anchors[blades] - measures.branch_centres[blades]) @ axis
    return _vote(np.average(trails, weights=measures.branch_areas[blades]), 0.4)


def _feelers(measures: Measures, paired: list[int], axis: Floats) -> float:
    """Paired things that are neither legs nor wings are mostly ears, horns, fangs and antennae."""
    if not paired:
        return 0.0
    along = (measures.tree.anchors[paired] - measures.branch_centres[measures.tree.root]) @ axis
    return _vote(along.mean(), 0.15 * measures.size)


def _raised_end(measures: Measures, middle: list[int], axis: Floats) -> float:
    """The head is usually carried higher than the tail."""
    centres = measures.centres[middle]
    front, back = centres[(centres @ axis).argmax()], centres[(centres @ axis).argmin()]
    return _vote(front[1] - back[1], 0.15 * measures.size) * _vote((front - back) @ axis, 0.2 * measures.size)
