"""Baked clips in the form that the controllers mix: poses of the part tree, with each foot's contact."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, Ints, unit
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.motion.ik.legs import Legs, legs_of

FPS = DEFAULT_FPS
_MATCHED_PARTS = 24
_MATCHED_AHEAD = 3  # frames; it tells a leg on its way forwards from one on its way back


@dataclass(frozen=True, eq=False)
class Motion:
    """Arrays have a row for each key, and one more than it has frames. Model units.

    Mixing in the part tree keeps a paw on its leg even where the file hangs it from the root.
    """

    rig: Rig
    parts: PartPose
    rest_from_bound: Floats  # (K, B, 4, 4): what the skin does beyond its parts, such as a squash along one axis
    morph: Floats
    down: Floats  # (K, G): 1 while a foot is on the ground
    lift: Floats  # (K,) height that is added to the clip's own
    speed: float = 0.0
    course_rad: float = 0.0  # how far to the left of forwards its clip travels
    loops: bool = True
    afloat: bool = False
    markers: tuple[tuple[str, int], ...] = ()  # each with its key

    @property
    def frames(self) -> int:
        return len(self.lift) - 1

    @property
    def duration_s(self) -> float:
        return self.frames / FPS

    @property
    def legs(self) -> Legs | None:
        return legs_of(self.rig)

    @property
    def anatomy(self) -> Anatomy:
        return self.rig.anatomy

    def posed(self, parts: Sequence[int] | Ints) -> Floats:
        """(K, parts, 4, 4), as `posed_from_rest` gives them."""
        return posed_from_rest(self.rig.parts, self.parts, np.array(parts))

    @cached_property
    def soles(self) -> Floats:
        """(K, G, 3), for a creature with legs."""
        assert self.legs is not None
        return transforms.apply(self.posed(self.legs.last_parts), self.legs.soles)

    @cached_property
    def clearance(self) -> Floats:
        """(K,) how far the clip itself leaves the ground: its lowest foot, or else its lowest part."""
        if self.legs is not None:
            return (self.soles - self.legs.soles)[..., 1].min(1)
        parts = list(self.rig.parts.nodes)
        return self.tips(parts)[..., 1].min(1) - self.rig.parts.tips[parts, 1].min()

    @cached_property
    def features(self) -> Floats:
        """(K, F): where the feet and a spread of other parts are, and where they are going."""
        tree = self.rig.parts
        points = self.tips(list(tree.nodes[:: 1 + len(tree.nodes) // _MATCHED_PARTS]))
        if self.legs is not None:
            points = np.concatenate([points, 3 * self.soles], axis=1)
        now, later = points.reshape(len(points), -1), np.arange(len(points)) + _MATCHED_AHEAD
        return np.hstack([now, now[later % self.frames if self.loops else np.minimum(later, self.frames)]])

    def tips(self, parts: list[int]) -> Floats:
        """(K, parts, 3)"""
        return transforms.apply(self.posed(parts), self.rig.parts.tips[parts])

    def key_at(self, time_s: float) -> tuple[int, float]:
        """The key before a time, and the share of the way to the next."""
        place = time_s * FPS % self.frames if self.loops else min(time_s * FPS, self.frames)
        key = min(int(place), self.frames - 1)
        return key, place - key

    def at_keys(self, keys: Ints) -> "Motion":
        arrays = {name: getattr(self, name)[keys] for name in ("parts", "rest_from_bound", "morph", "down", "lift")}
        markers = tuple((name, int(np.abs(keys - key).argmin())) for name, key in self.markers)
        return replace(self, markers=markers, **arrays)

    def turned(self, yaw_rad: Floats | float) -> "Motion":
        """The whole creature, about the upright through its centre, by one angle or one for each key."""
        turn, parts, root = quat.about_y(yaw_rad), self.parts.copy(), self.rig.parts.root
        arm = self.rig.parts.anchors[root] + parts.shift[:, root] - self.anatomy.centre
        parts.shift[:, root] += quat.rotate(turn, arm) - arm
        parts.rotation[:, root] = quat.mul(turn, parts.rotation[:, root])
        return replace(self, parts=parts)


class BlendInput(NamedTuple):
    """One motion's share of what is playing."""

    motion: Motion
    time_s: float
    weight: float
    speed: float  # at which it would carry the creature if it played alone


class Mixed(NamedTuple):
    parts: PartPose  # with a leading axis of 1
    rest_from_bound: Floats
    morph: Floats
    down: Floats


def yaw_of(direction: Floats | Sequence[float]) -> float:
    return math.atan2(direction[0], direction[2])


def mixed(blend_inputs: Sequence[BlendInput]) -> Mixed:
    keys = []
    for motion, time_s, weight, speed in blend_inputs:
        key, between = motion.key_at(time_s)
        grips = motion.speed > 0 or speed < 0.05 * motion.rig.size  # A standing jump that is carried along does not.
        keys += [(motion, key, weight * (1 - between), grips), (motion, key + 1, weight * between, grips)]
    rotation = np.zeros(4)
    shift = scale = rest_from_bound = morph = down = np.zeros(1)
    for motion, key, weight, grips in keys:
        rotation = rotation + weight * quat.nearest(motion.parts.rotation[key], rotation)
        shift = shift + weight * motion.parts.shift[key]
        scale = scale + weight * motion.parts.scale[key]
        rest_from_bound = rest_from_bound + weight * motion.rest_from_bound[key]
        morph = morph + weight * motion.morph[key]
        down = down + weight * grips * motion.down[key]
    return Mixed(PartPose(unit(rotation), shift, scale)[None], rest_from_bound, morph, down)


def height_of(blend_inputs: Sequence[BlendInput], with_clearance: bool = False) -> float:
    """The mixed lift. A creature held in a fixed pose needs its jump's own height as well."""
    height = 0.0
    for motion, time_s, weight, _ in blend_inputs:
        key, between = motion.key_at(time_s)
        heights = motion.lift[key : key + 2]
        if with_clearance and not motion.loops:
            heights = heights + np.maximum(motion.clearance[key : key + 2], 0)
        height += weight * float(heights[0] + (heights[1] - heights[0]) * between)
    return height


def best_match_s(blend_inputs: Sequence[BlendInput], target: Motion) -> float:
    """The time in the target whose pose is nearest to what is playing."""
    playing = sum(
        blend_input.weight * blend_input.motion.features[blend_input.motion.key_at(blend_input.time_s)[0]]
        for blend_input in blend_inputs
    )
    return int(((target.features[:-1] - playing) ** 2).sum(1).argmin()) / FPS
