"""A model with its body parts worked out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.measures import Measures
from creature_teacher.anatomy.outer_skin import OuterSkin
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.reposing import reposed_anatomy, reposed_parts, reposed_skin
from creature_teacher.anatomy.skin import RestSkin
from creature_teacher.anatomy.surface import Surface, sample_surface
from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import NodePose, Skeleton


@dataclass(frozen=True, eq=False)
class PartLayout:
    """All that was judged about a model rather than read from it.

    A project stores this, so that its layers mean the same after a later release has learnt to judge better.
    """

    parts: PartTree
    anatomy: Anatomy
    binding_parts: Ints  # (B,) the part that each of the model's bindings belongs to, or -1
    scenery: frozenset[int]  # nodes whose meshes are not the creature's
    rest: NodePose | None = None  # in place of the file's default pose, if that is unusable


@dataclass(frozen=True, eq=False)
class Rig:
    model: Model
    layout: PartLayout
    skin: RestSkin
    correction: Anatomy | None = None  # the person's, in place of what was found

    @cached_property
    def parts(self) -> PartTree:
        return self.layout.parts

    @cached_property
    def anatomy(self) -> Anatomy:
        return self.correction or self.layout.anatomy

    def with_anatomy(self, correction: Anatomy | None) -> "Rig":
        """None goes back to what was found. All that does not depend on the anatomy is shared."""
        rig = replace(self, correction=correction)
        vars(rig).update(
            {name: vars(self)[name] for name in ("measures", "surface", "outer_skin") if name in vars(self)}
        )
        return rig

    def reposed(self, posed: Floats) -> "Rig":
        """Parts, skin and anatomy as if modelled in this pose (N, 4, 4). The model is still the file's."""
        parts, anatomy = reposed_parts(self.parts, posed), reposed_anatomy(self.anatomy, posed)
        return Rig(self.model, replace(self.layout, parts=parts, anatomy=anatomy), reposed_skin(self.skin, posed))

    @cached_property
    def bounds(self) -> Floats:
        """(2, 3) lowest and highest corner of the mesh at rest, model space."""
        return self.skin.bounds

    @cached_property
    def binding_parts(self) -> Ints:
        """(B,) the part whose tint each of the model's bindings takes."""
        nodes, owners = self.model.binding_nodes, self.layout.binding_parts
        return np.where(owners < 0, np.where(np.isin(nodes, list(self.layout.scenery)), nodes, self.parts.root), owners)

    @property
    def skeleton(self) -> Skeleton:
        return self.model.skeleton

    @cached_property
    def size(self) -> float:
        """The diagonal of the bounds, in model units: what every tolerance is a share of."""
        return float(np.linalg.norm(self.bounds[1] - self.bounds[0]))

    @property
    def floor_y(self) -> float:
        """Where the ground is. A legless creature that its maker lifted off the floor hovers above it."""
        return 0.0 if not self.anatomy.legs and 0 < self.anatomy.ground_y < self.size else self.anatomy.ground_y

    @cached_property
    def middle(self) -> Floats:
        """Of the bounds. Do not write to it."""
        return self.bounds.mean(0)

    @cached_property
    def measures(self) -> Measures:
        return Measures(self.parts, self.skin)

    @cached_property
    def outer_skin(self) -> OuterSkin:
        return OuterSkin.of(self.skin)

    @cached_property
    def surface(self) -> Surface:
        """What picking works on. Making it takes several frames' time, so touch it before the frame loop starts."""
        return sample_surface(self.parts, self.skin)
