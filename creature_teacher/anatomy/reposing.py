"""A creature's parts, skin and anatomy as they would be had it been modelled in another pose."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.skin import RestSkin
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, length, unit, vec3

# `posed` is (N, 4, 4): for each node, what takes a point that it carries from rest to its posed place.


def reposed_parts(tree: PartTree, posed: Floats) -> PartTree:
    anchors, tips = transforms.apply(posed, tree.anchors), transforms.apply(posed, tree.tips)
    return replace(tree, anchors=anchors, tips=tips, radii=tree.radii * length(posed[:, :3, 0])[:, 0])


def reposed_skin(skin: RestSkin, posed: Floats) -> RestSkin:
    return replace(skin, positions=skin.posed_positions(posed))


def reposed_anatomy(anatomy: Anatomy, posed: Floats) -> Anatomy:
    """Soles and knees go with their legs. The floor and the facing stay."""
    legs = tuple(
        replace(
            leg,
            sole=vec3(transforms.apply(posed[leg.parts[-1]], np.array(leg.sole))),
            knee_towards=vec3(unit(posed[leg.parts[0], :3, :3] @ leg.knee_towards)),
        )
        for leg in anatomy.legs
    )
    return replace(anatomy, legs=legs)
