"""Evaluates a clip: pure, and vectorised over times. The stages are fixed; within one, the oldest layer goes first.

1. Time: speed and warp.  2. Base: the stance or a clip, with splices.  3. Expand: layers yield plain effects.
4. Turns.  5. Reach.  6. Springs.  7. Nodes and morph weights.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths import transforms
from creature_teacher.maths.arcs import velocities_at, yawed
from creature_teacher.maths.arrays import Floats, length
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.clips.clip import NO_STANCE, STANCE_ID, Clip, Expansion, Layer
from creature_teacher.motion.clips.effects import Cruise, Effect, Replacement, Restyling, Turn
from creature_teacher.motion.clips.timing import beats_at, times_at
from creature_teacher.motion.evaluation.base import Base, base_at
from creature_teacher.motion.evaluation.nodes import node_pose
from creature_teacher.motion.evaluation.sampling import Sampling, Stages, through
from creature_teacher.motion.evaluation.travel import Travel, in_place, travel_in
from creature_teacher.motion.evaluation.unshearing import shears
from creature_teacher.motion.floor.foot_paths import FootPaths
from creature_teacher.motion.floor.squash import Squash
from creature_teacher.motion.floor.support import Support
from creature_teacher.motion.gaits.footing import Footing
from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.ik.footprints import FootTracks
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.motion.ik.reaching import TipPath, follow_paths
from creature_teacher.motion.layers.limp import Limpness
from creature_teacher.motion.layers.morph import Morphing, morphed
from creature_teacher.motion.layers.trailing import Masses, Trailing, settled, spring_times_s

Kind = TypeVar("Kind", bound=Effect)
Result = TypeVar("Result")
_MEAN_POSE_SAMPLES = 13  # a prime, so that no layer's ratio lands every sample on the same phase
_CROUCH_SAMPLES_A_BEAT, _MOST_CROUCH_SAMPLES = 41, 251
_STILL = 1e-9  # of its size: what rounding leaves of no travel


@dataclass(frozen=True)
class Footfall:
    """One foot's time on the ground, in the clip's seconds. In a loop `up_s` may be earlier than `down_s`."""

    foot: int
    down_s: float
    up_s: float


class Posing(NamedTuple):
    """A run of poses on its way through the stages, which change it in place."""

    beats: Floats
    base: Base
    pose: PartPose
    support: Support | None


@dataclass(frozen=True, eq=False)
class Plan:
    """All that can be worked out about a clip before knowing which times are wanted."""

    rig: Rig
    clip: Clip
    stance: Clip = NO_STANCE
    stance_pose: PartPose | None = None  # one pose, in place of the rest pose
    effects: tuple[Effect, ...] = ()
    base_travel: Travel = field(default_factory=Travel)
    footing: Footing | None = None
    springs: Turn | None = None

    @property
    def anatomy(self) -> Anatomy:
        return self.rig.anatomy

    def of_kind(self, kind: type[Kind]) -> list[Kind]:
        return [effect for effect in self.effects if isinstance(effect, kind)]

    @property
    def stages(self) -> Stages:
        """From times to a finished `Posing`."""
        return self._turned, self._reached, self._settled

    def nodes_at(self, times_s: Floats) -> NodePose:
        """In place, even if the base clip has travel keyed into it: travel is separate."""
        return self.nodes_of(through(self.stages, times_s))

    def nodes_of(self, posing: Posing) -> NodePose:
        nodes, morphings = node_pose(self.rig, posing.base, posing.pose), self.of_kind(Morphing)
        for squash in self.of_kind(Squash):
            nodes = squash.applied(self.rig, nodes, posing.beats)
        return replace(nodes, morph=morphed(nodes.morph, morphings, posing.beats)) if morphings else nodes

    @property
    def moves_only_parts(self) -> bool:
        """Whether `parts_at` says all that `nodes_at` would."""
        beyond = any(isinstance(effect, Morphing | Squash) for effect in self.effects)
        return self.clip.base is None and not beyond and not shears(self.rig)

    def parts_at(self, times_s: Floats) -> PartPose:
        posing: Posing = through(self.stages, times_s)
        return posing.pose

    def sampling(
        self, times_s: Floats, rows_of: Callable[[PartPose], Floats], finish: Callable[[Floats], Result]
    ) -> Sampling[Result]:
        """Of `parts_at`."""
        return Sampling(times_s, lambda posing: rows_of(posing.pose), finish, self.stages)

    @cached_property
    def travel(self) -> Travel:
        if self.footing is not None and self.footing.tracks and self.clip.loops:
            return self.base_travel.with_tracks(self.footing.tracks, self.clip.span_beats)
        if self.footing is None or self.footing.stepping is None:
            cruises = [cruise.each_beat for cruise in self.of_kind(Cruise)]
            return Travel(each_period=np.sum(cruises, axis=0)) if cruises else self.base_travel
        return Travel.of_gait(self.footing.legs, self.footing.stepping)

    def travel_at(self, times_s: Floats) -> Floats:
        """(T, 3): how far the creature has gone over the ground since the clip began, model space."""
        beats = np.append(beats_at(self.clip, times_s), self.clip.first_beat)
        played_out = self.travel is self.base_travel and not self.clip.loops
        places = self.travel.at(np.clip(beats, 0, 1) if played_out else beats)
        return yawed(places[:-1] - places[-1], -self.travel.heading_at(beats[-1]))

    def heading_at(self, times_s: Floats) -> Floats:
        """(T,): how far it has turned to its left by then, in radians, about the model's origin."""
        return self.travel.heading_at(beats_at(self.clip, times_s) - self.clip.first_beat)

    @property
    def velocity(self) -> Floats:
        """(3,) of the middle of its feet, in units a second and its own axes. A turn on the spot has none."""
        travel, legs = self.travel, legs_of(self.rig)
        middle = np.zeros(3) if legs is None else legs.soles.mean(0)
        if not travel.turn_rad:
            return self.travel_at(np.array([self.clip.duration_s]))[0] / self.clip.duration_s
        velocity = velocities_at(middle, travel.each_period, travel.turn_rad)
        return velocity * (length(velocity) > _STILL * self.rig.size) / (travel.period_beats * self.clip.beat_s)

    @property
    def ground_speed(self) -> float:
        return float(length(self.velocity)[0])

    def footfalls(self) -> tuple[Footfall, ...]:
        """In order of landing."""
        clip, travel = self.clip, self.travel
        first, last = clip.first_beat, clip.first_beat + clip.span_beats
        periods = math.ceil(last / travel.period_beats - 1e-9) if clip.loops or travel is not self.base_travel else 1
        falls = []
        for contact in travel.contacts:
            downs = (np.arange(periods) + contact.down) * travel.period_beats
            ups = downs + contact.lasts * travel.period_beats
            if clip.loops:
                ups = ups % clip.span_beats
            else:
                downs, ups = np.clip([downs, ups], first, last)[:, (ups > first) & (downs < last)]
            spans_s = zip(times_at(clip, downs).tolist(), times_at(clip, ups).tolist(), strict=True)
            falls += [Footfall(contact.foot, down_s, up_s) for down_s, up_s in spans_s]
        return tuple(sorted(falls, key=lambda fall: (fall.down_s, fall.foot)))

    @cached_property
    def masses(self) -> Masses | None:
        """The parts that follow through, if any do."""
        return Masses.of(self.rig, self.of_kind(Trailing))

    def without_springs(self) -> "Plan":
        """For a game that steps the springs itself, with `LiveSprings`."""
        return replace(self, springs=None)

    def mean_pose(self) -> Sampling[Floats]:
        """Gives matrices as `posed_from_rest` does."""
        return self.sampling(
            np.arange(_MEAN_POSE_SAMPLES) * (self.clip.duration_s / _MEAN_POSE_SAMPLES),
            PartPose.rows,
            lambda rows: posed_from_rest(self.rig.parts, PartPose.of_rows(rows).mean()),
        )

    def with_live(self, layers: Iterable[Layer]) -> "Plan":
        """With the layers of a gesture in progress on top. It is called every frame, so it re-plans nothing."""
        clip, layers = self.clip, list(layers)
        for layer in layers:
            clip = clip.with_layer(layer)
        expansion = Expansion(self.rig, clip, self.stance)
        live = tuple(effect for layer in layers for effect in expansion.effects_of(layer))
        footing = self.footing and self.footing.with_live(live)
        if footing and self.footing and all(layer.is_correction for layer in layers):
            footing = replace(footing, in_gait=self.footing.in_gait)  # It adds to a step, and does not replace it.
        return replace(self, effects=self.effects + live, footing=footing)

    def _turned(self, times_s: Floats) -> Posing:
        beats = beats_at(self.clip, times_s)
        base, untaught = self._untaught(beats)
        pose = self._taught(untaught, beats)
        supported = self.clip.is_held_by_floor or (self.footing is not None and not self.footing.idle)
        return Posing(beats, base, pose, self._support(pose, untaught, beats) if supported else None)

    def _reached(self, posing: Posing) -> Posing:
        beats, _, pose, support = posing
        if support and self.footing and not self.footing.idle:
            self.footing.apply(pose, support.posed, beats, support.footholds)
        return posing

    def _settled(self, posing: Posing) -> Posing:
        beats, _, pose, support = posing
        if self.springs is not None:
            self.springs.apply(pose, beats)
        if support:
            support.drape(pose, self.footing.pinned if self.footing else None)
        for limpness in self.of_kind(Limpness):
            limpness.apply(self.rig, pose, beats, self.effects[self.effects.index(limpness) + 1 :])
        return posing

    def _support(self, pose: PartPose, untaught: PartPose, beats: Floats) -> Support:
        standing, paths = self._standing(untaught), self.of_kind(FootPaths)
        return Support.under(self.rig, pose, standing, paths, beats, self.clip.is_held_by_floor)

    def _untaught(self, beats: Floats) -> tuple[Base, PartPose]:
        base = base_at(self.rig, self.clip, beats)
        if self.base_travel.keyed:
            base = in_place(self.rig, base, self.base_travel, beats % 1 if self.clip.loops else np.clip(beats, 0, 1))
        pose = base.parts.copy() if self.stance_pose is None else self.stance_pose[np.zeros(len(beats), int)]
        for replacement in self.of_kind(Replacement):
            if not isinstance(replacement, Restyling):
                replacement.apply(pose, beats)
        return base, pose

    def _taught(self, untaught: PartPose, beats: Floats) -> PartPose:
        """All but the legs' reach, and springs."""
        pose = untaught.copy()
        for restyling in self.of_kind(Restyling):
            restyling.apply(pose, beats)
        for turn in self.of_kind(Turn):
            turn.apply(pose, beats)
        in_legs = self.footing.legs.index_of if self.footing else {}
        paths = [path for path in self.of_kind(TipPath) if path.parts[-1] not in in_legs]
        follow_paths(self.rig.parts, self.anatomy, paths, pose, beats)
        return pose

    def _standing(self, untaught: PartPose) -> Floats:
        """Where pinned feet stay: as the base has them, unless a gait has taken them from it."""
        taken = self.clip.base is not None and self.footing is not None and self.footing.stepping is not None
        if not taken and (self.clip.base is not None or self.of_kind(Replacement)):
            return posed_from_rest(self.rig.parts, untaught)
        still = transforms.IDENTITY if taken or not self.stance_pose else _matrices_of(self.stance_pose, self.rig)
        return np.broadcast_to(still, (*untaught.scale.shape[:2], 4, 4))

    def crouched(self) -> "Sampling[Plan] | None":
        """Finds how much lower the body must be for its legs to reach."""
        footing, clip, usual = self.footing, self.clip, self._uncorrected()
        if footing is None or usual.footing is None or not (footing.pinned.any() and clip.loops and usual.effects):
            return None
        crouch_for = usual.footing.crouch_for

        def needed_at(beats: Floats) -> Floats:
            untaught = usual._untaught(beats)[1]
            support = usual._support(usual._taught(untaught, beats), untaught, beats)
            return np.array([crouch_for(support.posed, beats, support.footholds)])

        count = min(round(_CROUCH_SAMPLES_A_BEAT * clip.span_beats), _MOST_CROUCH_SAMPLES)
        return Sampling(
            np.arange(count) * (clip.span_beats / count),
            needed_at,
            lambda needed: replace(self, footing=replace(footing, crouch=float(needed.max()))),
        )

    def _uncorrected(self) -> "Plan":
        """A correction must change nothing outside its span, so what serves the whole clip is found without it."""
        clip = self.clip.uncorrected
        return self if clip is self.clip else drafted(expansion_of(self.rig, clip, self.stance), self.base_travel)

    def sprung(self) -> "Sampling[Plan] | None":
        """Runs the follow-through springs through the clip."""
        masses, times_s = self.masses, spring_times_s(self.clip)
        if masses is None:
            return None
        travel, headings_rad = self.travel_at(times_s), self.heading_at(times_s)
        return self.sampling(
            times_s,
            lambda pose: masses.frames_in(posed_from_rest(self.rig.parts, pose)),
            lambda frames: replace(self, springs=settled(masses, self.clip, frames, travel, headings_rad)),
        )


# Each looks at the whole of a drafted clip, as those before it have left it.
PASSES = (Plan.crouched, Plan.sprung)


def plan_of(rig: Rig, clip: Clip, stance: Clip = NO_STANCE) -> Plan:
    plan = drafted(
        expansion_of(rig, clip, stance), travel_in(rig, clip.played_base).result(rig) if clip.played_base else Travel()
    )
    for make in PASSES:
        if sampling := make(plan):
            plan = sampling.result(rig)
    return plan


def expansion_of(rig: Rig, clip: Clip, stance: Clip) -> Expansion:
    on_stance = clip.base is None and clip.id != STANCE_ID and stance.layers
    return Expansion(rig, clip, stance, _pose_of(rig, stance) if on_stance else None)


def drafted(expansion: Expansion, base_travel: Travel) -> Plan:
    """The plan before its `PASSES`."""
    rig, clip, stance, stance_pose = expansion.rig, expansion.clip, expansion.stance, expansion.stance_pose
    effects, legs = _expanded(expansion), legs_of(rig)
    if stance_pose is not None:
        effects += tuple(_stance_plan(rig, stance).of_kind(Morphing))
    footing = None if legs is None else Footing.of(legs, clip.grounded, effects)
    footing = footing and footing.tracked(
        [each for each in effects if isinstance(each, FootTracks)], base_travel.each_period
    )
    if footing is not None and footing.stepping is None:
        footing = replace(footing, leaps=not clip.loops, keeps_sockets=clip.floor_holds)
    return Plan(rig, clip, stance, stance_pose, effects, base_travel, footing)


@derived
def _stance_plan(rig: Rig, stance: Clip) -> Plan:
    return plan_of(rig, stance, stance)


@derived
def _pose_of(rig: Rig, stance: Clip) -> PartPose:
    return _stance_plan(rig, stance).parts_at(np.zeros(1))


@derived
def _matrices_of(pose: PartPose, rig: Rig) -> Floats:
    return posed_from_rest(rig.parts, pose)


def _expanded(expansion: Expansion) -> tuple[Effect, ...]:
    clip, layers, legs = expansion.clip, expansion.clip.playing_layers(), legs_of(expansion.rig)
    gait = clip.newest(Gait, playing=True)
    if gait is not None and legs is not None and expansion.effects_of(gait):
        layers = [layer for layer in layers if not gait.takes_over(legs, clip, layer)]
    return tuple(effect for layer in layers for effect in expansion.effects_of(layer))
