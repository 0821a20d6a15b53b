"""Carries the creature over the ground as the source goes, and puts its feet where the source's are, to scale."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Bools, Floats, Ints, smoothstep, unit
from creature_teacher.motion.ik.chains import Aim
from creature_teacher.motion.retarget.body import BodyLimb
from creature_teacher.motion.retarget.keys import FRAME_RATE_HZ, in_runs
from creature_teacher.motion.retarget.placed import Placed
from creature_teacher.motion.retarget.strides import Build, Strides
from creature_teacher.motion.retarget.trunk import TrunkRetarget
from creature_teacher.motion.retarget.turning import TargetTurns, aligned

# Lengths are shares of a leg's.
_AIRBORNE = 0.35  # from this height on, a foot keeps to its hip and not to the floor
_BEARING = 0.1  # up to this height, the body comes down for a foot that it cannot reach
_UNSEEN = 0.005
_MOST_PITCH_RAD = 0.35
_LONGEST_REACH = 0.99
_SMOOTHING_FRAMES = FRAME_RATE_HZ // 10
_RELEASE_FRAMES = FRAME_RATE_HZ // 2  # a foot that has been up for so long owes nothing to where it stood


@dataclass(frozen=True, eq=False)
class Planting:
    source: Build
    target: Build
    strides: Strides
    ours: Ints  # (P,) the target's legs that follow one of the source's
    theirs: Ints  # (P,) and which
    facing: Floats  # (4,)
    closes: bool  # the last frame is the first again

    @cached_property
    def scale(self) -> float:
        """One for all legs, as planted feet must go over the ground together."""
        return float(self.target.lengths[self.ours].mean() / self.source.lengths[self.theirs].mean())

    @cached_property
    def _lifts(self) -> Floats:
        return (self.strides.clearances / self.source.lengths)[:, self.theirs]

    @cached_property
    def _rises(self) -> Floats:
        """(T, P) of each hip above where it stands."""
        return self.scale * (self.strides.hips[..., 1] - self.source.hip_heights)[:, self.theirs]

    @cached_property
    def _hip_heights(self) -> Floats:
        return self.target.rig.anatomy.ground_y + self.target.hip_heights[self.ours] + self._rises

    def pitch(self, turning: TargetTurns, trunk: TrunkRetarget) -> None:
        """Tilts a body on several rows of legs so that each row stands as high as it should. A sitting horse would
        otherwise lie as steeply as a sitting fox, with its forelegs crumpled under it."""
        rig, legs = self.target.rig, self.target.legs
        ahead = legs.hips[self.ours] @ rig.anatomy.forward
        ahead -= ahead.mean()
        if self.source.legs.biped or np.ptp(ahead) < _BEARING * self.target.lengths.mean():
            return
        placed = Placed.of_pose(rig, turning.pose())
        rise = self._body_shift(placed)[:, 1]
        lowered = smoothstep(-2 * self._rises / self.target.lengths[self.ours])
        wanted = self._hip_heights + lowered * self._onto_floor(placed, rise, trunk)[:, None]
        angles_rad = (wanted - self.target.hips(placed)[:, self.ours, 1]) @ ahead / (ahead @ ahead)
        turns = turning.of_part(rig.parts.root)
        upright = smoothstep(2 * quat.rotate(turns, UP)[:, 1])
        angles_rad = angles_rad.clip(-_MOST_PITCH_RAD, _MOST_PITCH_RAD) * upright
        turning.tilt(quat.from_rotvec(-angles_rad[:, None] * quat.rotate(turns, np.array(rig.anatomy.leftward))))

    def turn_legs(self, turning: TargetTurns, pairs: list[tuple[BodyLimb, BodyLimb]]) -> None:
        """A first pose for the solver, which keeps the plane and the way of each bend that it is given."""
        for (limb, other), ours, theirs in zip(pairs, self.ours.tolist(), self.theirs.tolist(), strict=True):
            if limb.girdle and other.girdle and limb.side == other.side:
                turning.set(limb, limb.girdle, turning.along(limb, other, limb.girdle, other.girdle))
            turning.turns.update(self._bone_turns(turning, ours, theirs))
            if self.target.legs.has_foot[ours]:
                turning.turns.update(self._foot_turns(turning, ours, theirs))

    def plant(self, pose: PartPose, trunk: TrunkRetarget) -> None:
        """Moves the body and solves the legs."""
        rig, legs = self.target.rig, self.target.legs
        placed = Placed.of_pose(rig, pose)
        shift = self._body_shift(placed)
        shift[:, 1] += self._onto_floor(placed, shift[:, 1], trunk)
        ankles = self.target.ankles(placed) + shift[:, None]
        ankles[:, self.ours] = self._ankles(placed, shift)
        shift[:, 1] -= self._lowering(self.target.hips(placed) + shift[:, None], ankles)
        pose.shift[:, rig.parts.root] += shift
        feet = placed.turns[:, legs.chains.point_parts[:, -1]]
        self._solve(pose, ankles, feet)
        # A leg that cannot fold far enough has pushed its foot into the floor, or one that can, its knee.
        solved, chains = Placed.of_pose(rig, pose), legs.chains
        joints = solved.points(chains.bones[self.ours].ravel(), chains.points[self.ours, :-1].reshape(-1, 3))
        sunk = rig.anatomy.ground_y - np.hstack([self.target.undersides(solved)[:, self.ours], joints[..., 1]]).min(1)
        if sunk.max() > _UNSEEN * self.target.lengths.mean():
            pose.shift[:, rig.parts.root, 1] += self._enveloped(np.maximum(sunk, 0))
            self._solve(pose, ankles, feet)

    def _solve(self, pose: PartPose, ankles: Floats, feet: Floats) -> None:
        legs = self.target.legs
        active = np.isin(np.arange(len(legs.soles)), self.ours)
        sinks = (legs.kneeless * legs.lengths)[:, None] / 2  # A leg with no knee has no other way to lift its foot.
        for run in in_runs(len(ankles)):
            aim = Aim(ankles[run], sink=sinks, eased=False)
            legs.solve(pose[run], posed_from_rest(legs.tree, pose[run]), aim, feet[run], active)

    def _bone_turns(self, turning: TargetTurns, ours: int, theirs: int) -> dict[int, Floats]:
        own, given = self.target.legs.chains, self.source.legs.chains
        bones, others = own.bones[ours, own.real[ours]].tolist(), given.bones[theirs, given.real[theirs]].tolist()
        joints = own.points[ours, : len(bones) + 1]
        given_joints = quat.rotate(self.facing, given.points[theirs, : len(others) + 1])
        same_way = own.normals[ours] @ quat.rotate(self.facing, given.normals[theirs]) > 0.5
        bends = np.sign(own.folds_rad[ours, : len(bones) - 1]), np.sign(given.folds_rad[theirs, : len(others) - 1])
        if same_way and np.array_equal(*bends):
            turns = turning.given[:, others]
            turns = quat.mul(turns, aligned(joints, given_joints)) if len(bones) <= 2 else turns
            return dict(zip(bones, turns.swapaxes(0, 1), strict=True))
        # A leg of another build swings as a whole, and the solver bends it in its own way.
        thigh = turning.given[:, others[0]]
        reach = (self.strides.ankles - self.strides.hips)[:, theirs]
        swing = quat.mul(quat.between(quat.rotate(thigh, given_joints[-1] - given_joints[0]), reach), thigh)
        if abs(unit(joints[-1] - joints[0]) @ unit(given_joints[-1] - given_joints[0])) < 0.7:
            return {}
        return {bones[0]: swing}

    def _foot_turns(self, turning: TargetTurns, ours: int, theirs: int) -> dict[int, Floats]:
        """Ankle to ankle, and all toes as the source's last. From a leg with no foot, a foot is level when down."""
        foot, given = self.target.foot(ours), turning.given[:, self.source.foot(theirs)]
        if not self.source.legs.has_foot[theirs]:
            body = turning.of_part(self.target.rig.parts.root)
            level = unit(body * (0, 1, 0, 1) + 1e-9 * quat.IDENTITY)
            lifts = self.strides.clearances[:, theirs, None] / self.source.lengths[theirs]
            return {foot[0]: quat.slerp(level, body, smoothstep(lifts / _AIRBORNE))}
        return {part: given[:, min(place, given.shape[1] - 1)] for place, part in enumerate(foot)}

    def _body_shift(self, placed: Placed) -> Floats:
        """(T, 3). Its height is set by the legs that stand, so that a creature rears from its hind legs."""
        hips, given = self.target.hips(placed)[:, self.ours], self.strides.hips[:, self.theirs]
        at_rest = quat.rotate(self.facing, self.source.legs.hips[self.theirs])
        shift = (self.target.legs.hips[self.ours] + self.scale * (given - at_rest) - hips).mean(1)
        weights = 1.02 - smoothstep(self._rises / self.target.lengths[self.ours])
        shift[:, 1] = np.average(self._hip_heights - hips[..., 1], axis=1, weights=weights)
        return shift

    def _onto_floor(self, placed: Placed, rise: Floats, trunk: TrunkRetarget) -> Floats:
        """(T,) how much higher the body must be to lie on the floor when the source does, however thick either is."""
        spine, head = (heights + rise for heights in trunk.clearances(placed))
        lift = trunk.lying * (self.scale * trunk.source_height - spine)
        return lift + self._enveloped(np.maximum(min(trunk.standing, 0.0) - np.minimum(spine, head) - lift, 0))

    def _ankles(self, placed: Placed, shift: Floats) -> Floats:
        """(T, P, 3): from the hip as the source's are from theirs, but held while planted and as high off the floor."""
        target, ours, theirs = self.target, self.ours, self.theirs
        unlike = target.hip_to_ankle[ours] - self.scale * quat.rotate(self.facing, self.source.hip_to_ankle[theirs])
        mounts = target.rig.parts.carriers[target.legs.chains.bones[ours, 0]]
        reaches = self.scale * (self.strides.ankles - self.strides.hips)[:, theirs]
        ankles = target.hips(placed)[:, ours] + shift[:, None] + reaches + quat.rotate(placed.turns[:, mounts], unlike)
        moved = ankles - target.ankles(placed)[:, ours]
        astray = (target.soles(placed)[:, ours] + moved - self.scale * self.strides.soles[:, theirs]) * (1, 0, 1)
        for leg, planted in enumerate(self.strides.planted[:, theirs].T):
            ankles[:, leg] += _held(astray[:, leg], planted, self.closes)
        clearances = target.undersides(placed)[:, ours] + moved[..., 1] - target.rig.anatomy.ground_y
        wanted = self.scale * self.strides.clearances[:, theirs]
        wanted += smoothstep(self._lifts / _AIRBORNE) * (np.maximum(clearances, wanted / 2) - wanted)
        return ankles + (wanted - clearances)[..., None] * UP

    def _lowering(self, hips: Floats, ankles: Floats) -> Floats:
        """(T,) how far the body must come down for every foot that bears it to be within reach."""
        way = (hips - ankles)[:, self.ours]
        reaches = _LONGEST_REACH * self.target.legs.chains.full_lengths[self.ours]
        highest = np.sqrt(np.maximum(reaches**2 - way[..., 0] ** 2 - way[..., 2] ** 2, (0.6 * way[..., 1]) ** 2))
        needed = np.maximum(way[..., 1] - highest, 0) * (1 - smoothstep(self._lifts / _BEARING))
        return self._enveloped(needed.max(1))

    def _enveloped(self, amounts: Floats) -> Floats:
        """Smooth, and nowhere less."""
        offsets = np.arange(-_SMOOTHING_FRAMES, _SMOOTHING_FRAMES + 1)
        around = np.arange(len(amounts))[:, None] + offsets
        around = around % (len(amounts) - 1) if self.closes else around.clip(0, len(amounts) - 1)
        weights = np.cos(offsets / (_SMOOTHING_FRAMES + 1) * np.pi / 2) ** 2
        return amounts[around].max(1)[around] @ weights / weights.sum()


def _held(values: Floats, planted: Bools, closes: bool) -> Floats:
    """What to add to values (T, 3) for them to be constant through each planted stretch, and smooth in between."""
    if not planted.any():
        return np.zeros_like(values)
    stretches = np.cumsum(planted & ~np.append(False, planted[:-1]))
    if closes and planted[0] and planted[-1]:
        stretches[stretches == stretches[-1]] = 1
    counts = np.maximum(np.bincount(stretches[planted]), 1)
    means = np.column_stack([np.bincount(stretches[planted], axis) / counts for axis in values[planted].T])
    frames, down = np.arange(len(values)), np.flatnonzero(planted)
    added = means[stretches[planted]] - values[planted]
    if closes:
        down, added = np.concatenate([down + turn * frames[-1] for turn in (-1, 0, 1)]), np.tile(added, (3, 1))
    after = np.searchsorted(down, frames).clip(0, len(down) - 1)
    away = np.minimum(np.abs(down[after] - frames), np.abs(frames - down[np.maximum(after - 1, 0)]))
    kept = 1 - smoothstep(away / _RELEASE_FRAMES)
    return np.column_stack([np.interp(frames, down, axis) for axis in added.T]) * kept[:, None]
