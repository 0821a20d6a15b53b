"""Stage 5 for legs: where each foot should be, how far the body must come down, and one solve for them all."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Bools, Floats
from creature_teacher.motion.clips.effects import Effect, Turn
from creature_teacher.motion.gaits.stepping import ANKLE, FOOT_WIDTH, PITCH, PLANTED, TOE_BEND, YAW, Stepping
from creature_teacher.motion.ik.chains import Aim
from creature_teacher.motion.ik.footprints import FootTracks
from creature_teacher.motion.ik.legs import PLANTED_GIVE, PLANTED_SINK, Feet, Legs
from creature_teacher.motion.ik.reaching import GUIDE_OFFSET, GUIDE_SWIVEL, GUIDE_WIDTH, TipPath

_MOST_CROUCH = 0.25  # of the hips' height


@dataclass(frozen=True, eq=False)
class Goals:
    feet: Feet
    planted: Floats  # (T, G) from 0 to 1: how much the body must give way to each foot
    swivels_rad: Floats  # (T, G, 1)
    toe_bends_rad: Floats  # (T, G)


@dataclass(frozen=True, eq=False)
class Footing:
    """What governs each leg in one clip. Masks have a row for each leg."""

    legs: Legs
    grounded: bool
    stepping: Stepping | None
    paths: tuple[tuple[int, TipPath], ...]  # each with its leg
    turned: Bools
    in_gait: Bools
    crouch: float = 0.0  # how much lower the body is all through the clip
    tracks: tuple[FootTracks, ...] = ()
    keeps_sockets: bool = False  # with no gait to say so
    leaps: bool = False  # a body that rises beyond its legs takes the feet along, instead of being held down

    @staticmethod
    def of(legs: Legs, grounded: bool, effects: Iterable[Effect]) -> "Footing":
        nothing = np.zeros(len(legs.soles), bool)
        effects = list(effects)
        stepping = next((effect for effect in reversed(effects) if isinstance(effect, Stepping)), None)
        footing = Footing(stepping.legs if stepping else legs, grounded, stepping, (), nothing, nothing).with_live(
            effects
        )
        return footing if stepping is None else replace(footing, in_gait=~nothing)

    def tracked(self, tracks: list[FootTracks], base_travel: Floats) -> "Footing":
        """With the feet of spliced legs, all at one speed over the ground: the base's, unless it has no leg left."""
        feet = set(self.legs.last_parts.tolist())
        tracks = [track for track in tracks if feet.issuperset(track.prints.feet)]  # Its legs may have been changed.
        if not tracks or not self.grounded or self.stepping is not None:
            return self
        if {foot for track in tracks for foot in track.prints.feet} == feet:
            base_travel = np.array(tracks[-1].prints.travel) / tracks[-1].period_beats
        return replace(self, tracks=tuple(track.over(base_travel) for track in tracks))

    def with_live(self, effects: Iterable[Effect]) -> "Footing":
        """A leg that is in hand leaves the gait, so that its new step can be seen."""
        index_of = self.legs.index_of
        paths, turned, in_gait = list(self.paths), self.turned.copy(), self.in_gait.copy()
        for effect in effects:
            if isinstance(effect, TipPath) and (leg := index_of.get(effect.parts[-1])) is not None:
                paths.append((leg, effect))
                in_gait[leg] = False
            elif isinstance(effect, Turn):
                touched = [index_of[part] for part in effect.parts.tolist() if part in index_of]
                turned[touched], in_gait[touched] = True, False
        return replace(self, paths=tuple(paths), turned=turned, in_gait=in_gait)

    @property
    def pinned(self) -> Bools:
        """The legs whose feet are placed on the ground, not carried by the body."""
        return (self.in_gait | ~self.turned) & self.grounded

    @property
    def sockets_give(self) -> bool:
        """Whether a leg may slide at its hip to reach its foot."""
        return not (self.stepping.keeps_sockets if self.stepping else self.keeps_sockets or self.tracks)

    @property
    def _on_pegs(self) -> bool:
        """Legs that can neither bend nor slide allow the body only one height."""
        return not self.sockets_give and bool(self.in_gait.all() and self.legs.kneeless.all())

    @property
    def idle(self) -> bool:
        return not (self.paths or self.in_gait.any() or self.pinned.any())

    def apply(self, pose: PartPose, posed: Floats, beats: Floats, standing: Floats) -> None:
        """`posed` holds the pose's matrices, and `standing` those before any turn: that is where pinned feet stay."""
        legs, pinned = self.legs, self.pinned
        goals = self._goals(posed, beats, standing)
        if pinned.any():
            needed = self._lowering(posed, goals, standing, legs.easy_reaches)
            if self.leaps:
                lift = np.clip(self._risen(posed, standing), 0, np.maximum(needed, 0))
                goals.feet.ankles[:, pinned, 1] += lift[:, None]
                needed = needed - lift
            drop = needed if self._on_pegs else np.maximum(needed, self.crouch)
            pose.shift[:, legs.tree.root, 1] -= drop
            posed[..., 1, 3] -= drop[:, None]
            goals.feet.ankles[:, ~pinned, 1] -= drop[:, None]
        active, limits_rad = pinned | self.in_gait, np.full((len(pinned), 1), np.pi)
        for leg, path in self.paths:
            active[leg] = True
            if not self.in_gait[leg]:
                limits_rad[leg] = np.minimum(limits_rad[leg], path.limit_rad)
        # Outside a gait, a leg with no knee has no other way to crouch.
        yielding = (legs.lengths * (self.sockets_give | legs.kneeless & ~self.in_gait))[:, None] * (limits_rad == np.pi)
        aim = Aim(
            goals.feet.ankles,
            goals.swivels_rad,
            limits_rad,
            give=PLANTED_GIVE * yielding * goals.planted[..., None] ** 8,  # hardly any once the foot is up
            sink=PLANTED_SINK * yielding,
            carried=(legs.shuffles * self.in_gait * self.sockets_give)[:, None],
            eased=not self.in_gait.all() and (self.sockets_give or bool(self.paths)),
        )
        legs.solve(pose, posed, aim, goals.feet.rotations, active)
        if self.stepping is not None:
            legs.bend_toes(pose, goals.toe_bends_rad, self.in_gait)

    def crouch_for(self, posed: Floats, beats: Floats, standing: Floats) -> float:
        """The one lowering that serves at all these times. Unlike lowering by need, it leaves a bob its shape."""
        legs = self.legs
        reaches = legs.easy_reaches if self.stepping is None else legs.planted_reaches
        needed = self._lowering(posed, self._goals(posed, beats, standing), standing, reaches).max()
        return max(0.0, min(float(needed), _MOST_CROUCH * float((legs.hips - legs.soles)[:, 1].mean())))

    def _risen(self, posed: Floats, standing: Floats) -> Floats:
        tree = self.legs.tree
        now, before = (transforms.apply(each[:, tree.root], tree.anchors[tree.root]) for each in (posed, standing))
        return (now - before)[:, 1]

    def _lowering(self, posed: Floats, goals: Goals, standing: Floats, reaches: Floats) -> Floats:
        legs = self.legs
        needed = legs.lowering(posed, goals.feet.ankles, reaches)
        if self.stepping is None and not self.tracks:  # An artist may have stretched a leg farther than we would.
            needed -= np.maximum(legs.lowering(standing, legs.feet_in(standing).ankles, reaches), 0)
        if self._on_pegs:
            borne = goals.planted.max(1, keepdims=True)
            return np.where(goals.planted < borne, -np.inf, needed).max(1) * borne[:, 0]
        return (needed * goals.planted).max(1)

    def _goals(self, posed: Floats, beats: Floats, standing: Floats) -> Goals:
        legs, pinned = self.legs, self.pinned
        feet = legs.feet_in(posed if not pinned.any() else standing if pinned.all() else self._either(posed, standing))
        step: Floats = np.zeros((len(beats), len(pinned), FOOT_WIDTH))
        if self.stepping is not None:
            step = self.stepping.at(beats) * self.in_gait[:, None]
            pitches = quat.from_rotvec(step[..., PITCH, None] * np.array(legs.anatomy.leftward))
            turns = quat.mul(quat.about_y(step[..., YAW]), pitches)
            feet = Feet(feet.ankles + step[..., ANKLE], quat.mul(turns, feet.rotations))
        planted = np.where(self.in_gait, step[..., PLANTED], 1.0) * pinned
        for track in self.tracks:
            track.apply(legs, pinned, beats, feet, planted)
        guides = np.zeros((len(beats), len(pinned), GUIDE_WIDTH))
        for leg, path in self.paths:
            carrier = posed[:, legs.tree.carriers[path.parts[0]]]
            guide = path.guide_at(beats) if pinned[leg] else path.carried_at(beats, carrier)
            # A pose moves a stepping foot's place, but a movement counts only while it is in the air.
            guides[:, leg] += guide if path.constant else guide * (1 - step[:, leg, PLANTED, None])
            planted[:, leg] *= self.in_gait[leg]
        offsets = guides[..., GUIDE_OFFSET]
        if self.paths and pinned.any():
            to_floor = np.minimum(legs.soles[:, 1] - legs.soles_in(standing)[..., 1], 0)
            offsets[..., 1] = np.where(pinned, np.maximum(offsets[..., 1], to_floor), offsets[..., 1])
        return Goals(feet.moved(offsets), planted, guides[..., GUIDE_SWIVEL], step[..., TOE_BEND])

    def _either(self, posed: Floats, standing: Floats) -> Floats:
        """The posed matrices, but with pinned feet as they stand."""
        feet = self.legs.chains.point_parts[self.pinned, -1]
        mixed = posed.copy()
        mixed[:, feet] = standing[:, feet]
        return mixed
