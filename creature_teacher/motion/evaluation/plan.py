"""Evaluates a clip: pure, and vectorised over times. The stages are fixed; within one, the oldest layer goes first.

1. Time: speed and warp.  2. Base: the stance or a clip, with splices.  3. Expand: layers yield plain effects.
4. Turns.  5. Reach.  6. Springs.  7. Nodes.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.clips.clip import STANCE_ID, Clip
from creature_teacher.motion.clips.effects import Effect, Replacement, Restyling, Turn
from creature_teacher.motion.clips.expansion import Expansion
from creature_teacher.motion.clips.layer import Layer
from creature_teacher.motion.clips.timing import beats_at, times_at
from creature_teacher.motion.evaluation.base import Base, base_at
from creature_teacher.motion.evaluation.nodes import node_pose
from creature_teacher.motion.evaluation.travel import Travel, finding_travel, in_place
from creature_teacher.motion.gaits.footing import Footing
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.ik.legs import Legs, legs_of
from creature_teacher.motion.ik.reaching import TipPath, following_paths
from creature_teacher.motion.layers.trailing import Masses, Trailing, settled
from creature_teacher.motion.slices import Job, Slices

Kind = TypeVar("Kind", bound=Effect)
_MEAN_POSE_SAMPLES = 13  # a prime, so that no layer's ratio lands every sample on the same phase
_CROUCH_SAMPLES_A_BEAT, _MOST_CROUCH_SAMPLES = 41, 251
_NODE_POSES_A_SLICE, _MOST_POSES_A_SLICE = 512, 8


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
    document: Document
    clip: Clip
    stance: PartPose | None = None  # one pose, in place of the rest pose
    effects: tuple[Effect, ...] = ()
    base_travel: Travel = field(default_factory=Travel)
    footing: Footing | None = None
    springs: Turn | None = None

    @property
    def anatomy(self) -> Anatomy:
        return self.document.anatomy_of(self.rig)

    def of_kind(self, kind: type[Kind]) -> list[Kind]:
        return [effect for effect in self.effects if isinstance(effect, kind)]

    def nodes_at(self, times_s: Floats) -> NodePose:
        """In place, even if the base clip has travel keyed into it: travel is separate."""
        return Job(self.posing_nodes, times_s).finish()

    def parts_at(self, times_s: Floats) -> PartPose:
        return Job(self.posing_parts, times_s).finish()

    def posing_nodes(self, times_s: Floats) -> Slices[NodePose]:
        base, pose = yield from self._posing(beats_at(self.clip, times_s))
        yield
        return node_pose(self.rig, base, pose)

    def posing_parts(self, times_s: Floats) -> Slices[PartPose]:
        return (yield from self._posing(beats_at(self.clip, times_s)))[1]

    @property
    def poses_a_slice(self) -> int:
        """How many times to pose at once, for no stage to take much more than a millisecond."""
        return min(max(_NODE_POSES_A_SLICE // len(self.rig.skeleton.parents), 2), _MOST_POSES_A_SLICE)

    def in_slices(self, times: Floats) -> list[Floats]:
        return np.array_split(times, -(-len(times) // self.poses_a_slice))

    @cached_property
    def travel(self) -> Travel:
        if self.footing is None or self.footing.stepping is None:
            return self.base_travel
        return Travel.of_gait(self.footing.legs, self.footing.stepping)

    def travel_at(self, times_s: Floats) -> Floats:
        """(T, 3): how far the creature has gone over the ground since the clip began, model space."""
        beats = beats_at(self.clip, times_s)
        played_out = self.travel is self.base_travel and not self.clip.loops
        return self.travel.at(np.clip(beats, 0, 1) if played_out else beats)

    def footfalls(self) -> tuple[Footfall, ...]:
        """In order of landing."""
        clip, travel = self.clip, self.travel
        periods = round(clip.span_beats / travel.period_beats) if clip.loops or travel is not self.base_travel else 1
        falls = []
        for contact in travel.contacts:
            downs = (np.arange(periods) + contact.down) * travel.period_beats
            ups = downs + contact.lasts * travel.period_beats
            ups = ups % clip.span_beats if clip.loops else np.minimum(ups, clip.span_beats)
            spans_s = zip(times_at(clip, downs).tolist(), times_at(clip, ups).tolist(), strict=True)
            falls += [Footfall(contact.foot, down_s, up_s) for down_s, up_s in spans_s]
        return tuple(sorted(falls, key=lambda fall: (fall.down_s, fall.foot)))

    @cached_property
    def masses(self) -> Masses | None:
        """The parts that follow through, if any do."""
        return Masses.of(self.rig.parts, self.anatomy, self.of_kind(Trailing))

    def without_springs(self) -> "Plan":
        """For a game that steps the springs itself, with `LiveSprings`."""
        return replace(self, springs=None)

    @cached_property
    def averaging(self) -> Job[Floats]:
        return Job(self._averaged)

    @property
    def mean_posed_from_rest(self) -> Floats:
        return self.averaging.finish()

    def with_live(self, layers: Iterable[Layer]) -> "Plan":
        """With the layers of a gesture in progress on top. It is called every frame, so it re-plans nothing."""
        clip, layers = self.clip, list(layers)
        for layer in layers:
            clip = clip.with_layer(layer)
        expansion = Expansion(self.rig, self.document, clip)
        live = tuple(effect for layer in layers for effect in expansion.effects_of(layer))
        return replace(self, effects=self.effects + live, footing=self.footing and self.footing.with_live(live))

    def _averaged(self) -> Slices[Floats]:
        poses = []
        for times_s in self.in_slices(np.arange(_MEAN_POSE_SAMPLES) * (self.clip.duration_s / _MEAN_POSE_SAMPLES)):
            poses.append((yield from self.posing_parts(times_s)))
            yield
        return posed_from_rest(self.rig.parts, PartPose.joined(poses).mean())

    def _posing(self, beats: Floats) -> Slices[tuple[Base, PartPose]]:
        base, untaught = self._untaught(beats)
        pose = yield from self._taught(untaught, beats)
        if self.footing is not None and not self.footing.idle:
            yield
            yield from self.footing.applying(pose, beats, self._standing(untaught))
        if self.springs is not None:
            self.springs.apply(pose, beats)
        return base, pose

    def _untaught(self, beats: Floats) -> tuple[Base, PartPose]:
        base = base_at(self.rig, self.clip, beats)
        if self.base_travel.keyed:
            base = in_place(self.rig, base, self.base_travel.at(beats % 1 if self.clip.loops else np.clip(beats, 0, 1)))
        pose = base.parts.copy() if self.stance is None else self.stance[np.zeros(len(beats), int)]
        for replacement in self.of_kind(Replacement):
            if not isinstance(replacement, Restyling):
                replacement.apply(pose, beats)
        return base, pose

    def _taught(self, untaught: PartPose, beats: Floats) -> Slices[PartPose]:
        """All but the legs' reach, and springs."""
        pose = untaught.copy()
        for restyling in self.of_kind(Restyling):
            restyling.apply(pose, beats)
        for turn in self.of_kind(Turn):
            yield
            turn.apply(pose, beats)
        in_legs = self.footing.legs.index_of if self.footing else {}
        paths = [path for path in self.of_kind(TipPath) if path.parts[-1] not in in_legs]
        yield from following_paths(self.rig.parts, self.anatomy, paths, pose, beats)
        return pose

    def _standing(self, untaught: PartPose) -> Floats:
        """Where pinned feet stay: as the base has them, unless a gait has taken them from it."""
        taken = self.clip.base is not None and self.footing is not None and self.footing.stepping is not None
        if taken or not (self.clip.base is not None or self.stance or self.of_kind(Replacement)):
            return np.tile(transforms.IDENTITY, (*untaught.scale.shape[:2], 1, 1))
        return posed_from_rest(self.rig.parts, untaught)

    def _crouched(self, footing: Footing) -> Slices["Plan"]:
        count = min(round(_CROUCH_SAMPLES_A_BEAT * self.clip.span_beats), _MOST_CROUCH_SAMPLES)
        crouch = 0.0
        for beats in self.in_slices(np.arange(count) * (self.clip.span_beats / count)):
            untaught = self._untaught(beats)[1]
            pose = yield from self._taught(untaught, beats)
            crouch = max(crouch, footing.crouch_for(pose, beats, self._standing(untaught)))
            yield
        return replace(self, footing=replace(footing, crouch=crouch))


def _planned(rig: Rig, document: Document, clip: Clip) -> Slices[Plan]:
    plan = Plan(rig, document, clip)
    legs = legs_of(rig, plan.anatomy)
    if clip.base is not None:
        plan = replace(plan, base_travel=(yield from finding_travel(rig, plan.anatomy, clip.base).slices()))
    elif clip.id != STANCE_ID and document.stance.layers:
        stance = yield from _planned(rig, document, document.stance)
        plan = replace(plan, stance=stance.parts_at(np.zeros(1)))
    effects = yield from _expanded(Expansion(rig, document, clip), legs)
    footing = None if legs is None else Footing.of(legs, clip.grounded, effects)
    if footing is not None and footing.stepping is None and not clip.loops:
        footing = replace(footing, leaps=True)
    plan = replace(plan, effects=effects, footing=footing)
    if footing is not None and footing.pinned.any() and clip.loops and effects:
        plan = yield from plan._crouched(footing)
    if plan.masses is not None:
        springs = yield from settled(
            plan.masses, clip, lambda t: posed_from_rest(rig.parts, plan.parts_at(t)), plan.travel_at
        )
        return replace(plan, springs=springs)
    return plan


def _expanded(expansion: Expansion, legs: Legs | None) -> Slices[tuple[Effect, ...]]:
    clip, layers = expansion.clip, expansion.clip.playing_layers()
    gait = next((layer for layer in reversed(layers) if isinstance(layer, Gait)), None)
    walking: tuple[Effect, ...] = ()
    if gait is not None and legs is not None:
        walking = yield from gait.expanding(expansion)
        layers = [layer for layer in layers if not (walking and gait.takes_over(legs, clip, layer))]
    effects: list[Effect] = []
    for layer in layers:
        effects += walking if layer is gait else expansion.effects_of(layer)
        yield
    return tuple(effects)


@lru_cache(maxsize=4)
def planning(rig: Rig, document: Document, clip: Clip) -> Job[Plan]:
    """Remembered, so that the step and the display share the work, whichever needs it first."""
    return Job(_planned, rig, document, clip)


def plan_of(rig: Rig, document: Document, clip: Clip | None = None) -> Plan:
    """Of the current clip unless another is given."""
    return planning(rig, document, clip or document.clip).finish()
