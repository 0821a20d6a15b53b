"""Works out a creature's anatomy from its shape."""

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.detect.chains import with_chains
from creature_teacher.anatomy.detect.facing import find_forward
from creature_teacher.anatomy.detect.legs import find_standing_limbs, with_legs
from creature_teacher.anatomy.detect.symmetry import find_plane, find_twins
from creature_teacher.anatomy.measures import Measures
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import UP, Floats, Vec3, cross, unit, vec3

_ON_BELLY = 0.1  # of their length: legs that come down less than this bear no weight


def find_anatomy(measures: Measures, forward: Vec3 | None = None) -> Anatomy:
    """With no `forward`, that is found too."""
    facing = None if forward is None else _level(forward)
    plane = find_plane(measures, None if facing is None else cross(UP, facing))
    twins = find_twins(measures, plane)
    limbs = find_standing_limbs(measures, plane, twins)
    if facing is None:
        facing = find_forward(measures, plane, twins, limbs)
    middle = measures.branch_centres[measures.tree.root]
    leftness = measures.branch_centres @ cross(UP, facing)
    lefts = [
        part
        for part in measures.tree.nodes
        if part in twins and (leftness[part], part) > (leftness[twins[part]], twins[part])
    ]
    on_belly = all(limb.is_flat and limb.hip[1] - limb.sole[1] < _ON_BELLY * limb.span for limb in limbs)
    anatomy = Anatomy(
        forward=vec3(facing),
        ground_y=float(measures.skin.bounds[0, 1] if on_belly else min(limb.sole[1] for limb in limbs)),
        centre=vec3(middle - plane.sideways(middle) * plane.normal),
        pairs=tuple((left, twins[left]) for left in lefts),
    )
    return with_chains(measures, with_legs(anatomy, limbs))


def _level(forward: Vec3) -> Floats:
    level = np.array([forward[0], 0.0, forward[2]])
    if not 1e-9 < np.abs(level).max() < 1e9:
        raise InputError("forward must be a direction along the ground")
    return unit(level)
