"""Which end of a creature is its front."""

import numpy as np

from creature_teacher.creature.figure import BLADE_FLATNESS, Figure
from creature_teacher.creature.hints import named_side
from creature_teacher.creature.legs import Limb
from creature_teacher.creature.symmetry import Plane
from creature_teacher.maths.arrays import Floats, unit

# Each sign below votes from -1 to 1. glTF says that a model faces +Z, and only clear signs outvote that.
_CONVENTION = 1.7


def find_forward(figure: Figure, plane: Plane, twins: dict[int, int], legs: list[Limb]) -> Floats:
    axis = plane.lengthwise
    middle = [part for part in figure.tree.nodes if part not in twins]
    hips = {part for leg in legs for part in figure.tree.lineage(leg.parts[0])}
    others = [part for part in twins if int(figure.tree.carriers[part]) not in twins and part not in hips]
    blades = [part for part in others if figure.flatness(figure.longest_way(part)) > BLADE_FLATNESS]
    tapers = 0 if len(legs) > 6 else 1 if legs else 1.8  # a spider is fattest behind
    votes = (
        2 * _named_ends(figure, axis)
        + _swept_back(figure, blades, axis)
        + 1.5 * _feelers(figure, [part for part in others if part not in blades], axis)
        + _named_sides(figure, plane, twins)
        + 2 * _toes(legs, axis)
        + tapers * _taper(figure, middle, axis)
        + 0.6 * _raised_end(figure, middle, axis)
        + _CONVENTION * axis[2]
    )
    return (axis if votes >= 0 else -axis) + 0.0  # adding zero turns -0.0 into 0.0


def _vote(amount: float | Floats, decisive: float) -> float:
    return float(np.clip(amount / decisive, -1, 1))


def _named_ends(figure: Figure, axis: Floats) -> float:
    """Heads are ahead of the body's middle, and tails behind it."""
    along = (figure.centres - figure.branch_centres[figure.tree.root]) @ axis
    votes = []
    for role, sign in (("head", 1), ("tail", -1)):
        named = [part for part in figure.tree.nodes if role in figure.roles([part])]
        if named:
            votes.append(_vote(sign * along[named].mean(), 0.2 * figure.size))
    return float(np.mean(votes)) if votes else 0.0


def _named_sides(figure: Figure, plane: Plane, twins: dict[int, int]) -> float:
    sides = np.sign(plane.sideways(figure.branch_centres))
    return sum(named_side(figure.tree.names[part]) * sides[part] for part in twins) / max(len(twins), 1)


def _toes(legs: list[Limb], axis: Floats) -> float:
    """Feet stick out ahead of their ankles."""
    votes = []
    for leg in legs:
        low = leg.joints[leg.joints[:, 1] - leg.sole[1] < 0.25 * (leg.hip[1] - leg.sole[1])]
        if len(low) > 1:
            votes.append(_vote((leg.sole - low[0]) @ axis, 0.05 * leg.span))
    return float(np.mean(votes)) if votes else 0.0


def _taper(figure: Figure, middle: list[int], axis: Floats) -> float:
    """A tail is thinner than a head, so the middle of the flesh lies ahead of the middle of the length."""
    fleshy = [part for part in middle if figure.flesh.areas[part] > 0]
    if not fleshy:
        return 0.0
    along = figure.flesh.boxes[fleshy] @ axis
    bulk = (figure.flesh.areas * figure.tree.radii)[fleshy]
    centre = np.average(figure.centres[fleshy] @ axis, weights=bulk)
    return _vote(centre - (along.min() + along.max()) / 2, 0.08 * figure.size)


def _swept_back(figure: Figure, blades: list[int], axis: Floats) -> float:
    """Wings and fins trail behind their roots."""
    if not blades:
        return 0.0
    trails = unit(figure.tree.anchors[blades] - figure.branch_centres[blades]) @ axis
    return _vote(np.average(trails, weights=figure.branch_areas[blades]), 0.4)


def _feelers(figure: Figure, paired: list[int], axis: Floats) -> float:
    """Paired things that are neither legs nor wings are mostly ears, horns, fangs and antennae."""
    if not paired:
        return 0.0
    along = (figure.tree.anchors[paired] - figure.branch_centres[figure.tree.root]) @ axis
    return _vote(along.mean(), 0.15 * figure.size)


def _raised_end(figure: Figure, middle: list[int], axis: Floats) -> float:
    """The head is usually carried higher than the tail."""
    centres = figure.centres[middle]
    front, back = centres[(centres @ axis).argmax()], centres[(centres @ axis).argmin()]
    return _vote(front[1] - back[1], 0.15 * figure.size) * _vote((front - back) @ axis, 0.2 * figure.size)
