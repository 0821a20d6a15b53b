"""Evaluates a clip: pure, and vectorised over times. The stages are fixed; within one, the oldest layer goes first.

1. Time: speed and warp.  2. Base: the stance or a clip, with splices.  3. Expand: layers yield plain effects.
4. Turns.  5. Reach.  6. Springs.  7. Nodes.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np

from creature_teacher.creature.model import NodePose
from creature_teacher.creature.posing import PartPose, posed_from_rest
from creature_teacher.creature.rig import Rig
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.base import Base, base_at
from creature_teacher.motion.clips import STANCE_ID, Clip, Project
from creature_teacher.motion.effects import Effect, Replacement, Turn
from creature_teacher.motion.expansion import Expansion
from creature_teacher.motion.layers.layer import Layer
from creature_teacher.motion.nodes import node_pose
from creature_teacher.motion.slices import Job, Slices
from creature_teacher.motion.timing import beats_at

Kind = TypeVar("Kind", bound=Effect)
_MEAN_POSE_SAMPLES = 13  # a prime, so that no layer's ratio lands every sample on the same phase


@dataclass(frozen=True)
class Footfall:
    """One foot's time on the ground, in the clip's seconds. In a loop `up_s` may be earlier than `down_s`."""

    foot: int
    down_s: float
    up_s: float


@dataclass(frozen=True, eq=False)
class Plan:
    """All that can be worked out about a clip before knowing which times are wanted."""

    rig: Rig
    project: Project
    clip: Clip
    stance: tuple[Effect, ...]
    effects: tuple[Effect, ...]

    def of_kind(self, kind: type[Kind]) -> list[Kind]:
        return [effect for effect in self.effects if isinstance(effect, kind)]

    def nodes_at(self, times_s: Floats) -> NodePose:
        """In place: travel is separate."""
        return node_pose(self.rig, *self._posed(beats_at(self.clip, times_s)))

    def parts_at(self, times_s: Floats) -> PartPose:
        return self._posed(beats_at(self.clip, times_s))[1]

    def travel_at(self, times_s: Floats) -> Floats:
        """(T, 3): how far the creature has gone over the ground since the clip began, model space."""
        return np.zeros((len(times_s), 3))

    def footfalls(self) -> tuple[Footfall, ...]:
        return ()

    @cached_property
    def mean_posed_from_rest(self) -> Floats:
        times_s = np.arange(_MEAN_POSE_SAMPLES) * (self.clip.duration_s / _MEAN_POSE_SAMPLES)
        return posed_from_rest(self.rig.parts, self.parts_at(times_s).mean())

    def with_live(self, layers: Iterable[Layer]) -> "Plan":
        """With the layers of a gesture in progress on top. It is called every frame, so it re-plans nothing."""
        clip = self.clip
        for layer in layers:
            clip = clip.with_layer(layer)
        expansion = Expansion(self.rig, self.project, clip)
        live = tuple(effect for layer in layers for effect in expansion.effects_of(layer))
        return replace(self, effects=self.effects + live)

    def _posed(self, beats: Floats) -> tuple[Base, PartPose]:
        base = base_at(self.rig, self.clip, beats)
        pose = base.parts.copy()
        for effect in self.stance:
            if isinstance(effect, Turn):
                effect.apply(pose, beats)
        for replacement in self.of_kind(Replacement):
            replacement.apply(pose, beats)
        for turn in self.of_kind(Turn):
            turn.apply(pose, beats)
        return base, pose


def _planned(rig: Rig, project: Project, clip: Clip) -> Slices[Plan]:
    on_stance = clip.base is None and clip.id != STANCE_ID
    stance = (yield from _expanded(Expansion(rig, project, project.stance))) if on_stance else ()
    effects = yield from _expanded(Expansion(rig, project, clip))
    return Plan(rig, project, clip, stance, effects)


def _expanded(expansion: Expansion) -> Slices[tuple[Effect, ...]]:
    effects: list[Effect] = []
    for layer in expansion.clip.playing_layers():
        effects += expansion.effects_of(layer)
        yield
    return tuple(effects)


@lru_cache(maxsize=4)
def planning(rig: Rig, project: Project, clip: Clip) -> Job[Plan]:
    """Remembered, so that the step and the display share the work, whichever needs it first."""
    return Job(_planned(rig, project, clip))


def plan_of(rig: Rig, project: Project, clip: Clip | None = None) -> Plan:
    """Of the current clip unless another is given."""
    return planning(rig, project, clip or project.clip).finish()
