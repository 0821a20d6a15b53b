"""How each part of the creature turns, given how the source's parts do. Turns are from rest, in model space.

Most limbs keep their own shape and take the source's change from its rest. Arms, and legs of the same build, first
point as the source's do at rest, so that a T pose and an A pose come to the same.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, cross, length, smoothstep, unit
from creature_teacher.motion.clips.effects import reflection_of
from creature_teacher.motion.retarget.body import Body, BodyLimb
from creature_teacher.motion.retarget.facing import facing_turn

_HAND_SHARE = 0.22  # of an arm's length
_UPPER_TO_LOWER = 1.1
_HANGING = 0.8  # the cosine of the angle from straight down, seen from the side, within which an arm hangs
_OTHER_REST_RAD = 0.7  # two wings that point farther apart at rest are not in the same pose


@dataclass(frozen=True, eq=False)
class TargetTurns:
    """Gathers the target's turns limb by limb. A part that is given none rides on its carrier."""

    source: Body
    target: Body
    given: Floats  # (T, source's N, 4), about the target's axes
    turns: dict[int, Floats]  # (T, 4) by the target's part

    @staticmethod
    def of(source: Body, target: Body, turns: Floats) -> "TargetTurns":
        facing = quat.to_matrix(quat.about_y(facing_turn(source.rig, target.rig)))
        return TargetTurns(source, target, np.concatenate([turns[..., :3] @ facing.T, turns[..., 3:]], axis=-1), {})

    def of_part(self, part: int) -> Floats:
        return self.turns[next(above for above in self.target.rig.parts.lineage(part) if above in self.turns)]

    def follow_spine(self) -> None:
        """Pelvis to pelvis and chest to chest."""
        theirs, ours = self.source.spine.parts, self.target.spine.parts
        turns = _sampled(self.given[:, theirs], _spine_shares(self.source), _spine_shares(self.target))
        self.turns.update(zip(ours, turns.swapaxes(0, 1), strict=True))
        tree = self.target.rig.parts
        self.turns.setdefault(tree.root, self.turns[min(ours, key=tree.nodes.index)])

    def tilt(self, turns: Floats) -> None:
        """Turns all that has been set so far by (T, 4) more."""
        self.turns.update({part: quat.mul(turns, own) for part, own in self.turns.items()})

    def splay(self, arm: BodyLimb, theirs_rad: float, ours_rad: float) -> None:
        """Moves a hanging arm out from a stouter body than the source's, or in to a slimmer one. The angles are how
        far out each body's arm must hang to clear it."""
        mount, joints = self.of_part(self.target.mount(arm)), self.target.joints(arm.parts)
        turns = quat.mul(quat.inverse(mount)[:, None], np.stack([self.of_part(part) for part in arm.parts], axis=1))
        way = unit(quat.rotate(turns, np.diff(joints, axis=0)).sum(1))
        outward = arm.side * np.array(self.target.rig.anatomy.leftward)
        out_rad = np.arcsin((way @ outward).clip(-1, 1))
        wanted_rad = np.interp(
            out_rad,
            [-np.pi / 2, 0, theirs_rad, np.pi / 2],
            [-np.pi / 2, max(ours_rad - theirs_rad, 0), ours_rad, np.pi / 2],
        )
        hanging = smoothstep(-way[:, 1] / np.maximum(np.cos(out_rad), 1e-6) / _HANGING)
        swing = quat.from_rotvec(unit(cross(way, outward)) * (hanging * (wanted_rad - out_rad))[:, None])
        self.set(arm, arm.parts, quat.mul(swing[:, None], turns))

    def follow(self, limb: BodyLimb, other: BodyLimb) -> None:
        """Each limb keeps to the part it hangs from, as the source's does to its own."""
        if limb.girdle and other.girdle:
            self.set(limb, limb.girdle, self.along(limb, other, limb.girdle, other.girdle))
        if limb.kind == other.kind == "arm":
            self._follow_arm(limb, other)
            return
        turns = self.along(limb, other, limb.parts, other.parts)
        bearers = self.source.limb_of[self.source.mount(other)], self.target.limb_of[self.target.mount(limb)]
        ways = [unit(joints[-1] - joints[0]) for joints in (self._joints(limb, other), self.target.joints(limb.parts))]
        if (
            bearers[0].kind == bearers[1].kind == "arm" and limb.side == other.side
        ):  # fingers, in a hand that was aligned
            turns = _about(quat.inverse(arm_alignment(self.source, self.target, *bearers)[-1]), turns)
        elif limb.kind != other.kind:
            turns = _about(quat.between(*ways), turns)
        elif limb.kind == "wing" and ways[0] @ ways[1] < np.cos(_OTHER_REST_RAD):
            turns = quat.mul(turns, aligned(self.target.joints(limb.parts), self._joints(limb, other)))
        self.set(limb, limb.parts, turns)

    def along(self, limb: BodyLimb, other: BodyLimb, ours: tuple[int, ...], theirs: tuple[int, ...]) -> Floats:
        """(T, len(ours), 4) on the limb's mount: each part turns as the source does at the same share of its length."""
        turns = self._on_mount(limb, other, theirs)
        if len(ours) == len(theirs):
            return turns
        turns = np.concatenate([quat.identities(len(turns), 1), turns], axis=1)
        return _sampled(turns, np.append(0, _shares(self.source.joints(theirs))), _shares(self.target.joints(ours)))

    def set(self, limb: BodyLimb, parts: tuple[int, ...], on_mount: Floats) -> None:
        turns = quat.mul(self.of_part(self.target.mount(limb))[:, None], on_mount)
        self.turns.update(zip(parts, turns.swapaxes(0, 1), strict=True))

    def pose(self) -> PartPose:
        tree = self.target.rig.parts
        pose = PartPose.at_rest(len(self.given), len(tree.carriers))
        for part, turn in self.turns.items():
            carrier = int(tree.carriers[part])
            pose.rotation[:, part] = turn if carrier < 0 else quat.mul(quat.inverse(self.of_part(carrier)), turn)
        return pose

    def _on_mount(self, limb: BodyLimb, other: BodyLimb, theirs: tuple[int, ...]) -> Floats:
        turns = quat.mul(quat.inverse(self.given[:, self.source.mount(other), None]), self.given[:, theirs])
        if limb.side * other.side < 0:
            turns[..., :3] = turns[..., :3] @ -reflection_of(self.target.rig.anatomy)
        return turns

    def _joints(self, limb: BodyLimb, other: BodyLimb) -> Floats:
        return _faced_joints(self.source, self.target, other, limb)

    def _follow_arm(self, limb: BodyLimb, other: BodyLimb) -> None:
        """Elbow to elbow and wrist to wrist, however many twist bones lie between."""
        alignment = arm_alignment(self.source, self.target, other, limb)
        pieces = zip(_arm_pieces(self.target, limb), _arm_pieces(self.source, other), alignment, strict=False)
        for ours, theirs, aligning in pieces:
            turns = self._on_mount(limb, other, theirs)
            shares = middles(self.source.joints(theirs)), middles(self.target.joints(ours))
            turns = turns if len(ours) == len(theirs) else _sampled(turns, *shares)
            self.set(limb, ours, quat.mul(turns, aligning))


def aligned(ours: Floats, theirs: Floats) -> Floats:
    """(bones, 4) the turns that make one run of joints point as another does, each the least after the one before."""
    bones = unit(np.diff(theirs, axis=0))
    if len(ours) != len(theirs):
        bones = np.column_stack([np.interp(middles(ours), middles(theirs), axis) for axis in bones.T])
    turns = [quat.IDENTITY]
    for bone, wanted in zip(np.diff(ours, axis=0), bones, strict=True):
        turns.append(quat.mul(quat.between(quat.rotate(turns[-1], bone), wanted), turns[-1]))
    return np.array(turns[1:])


def arm_alignment(source: Body, target: Body, theirs: BodyLimb, ours: BodyLimb) -> Floats:
    """(3, 4) for the upper arm, the forearm and the hand. Where a hand points is too unsure to go by."""
    runs = []
    for body, limb, joints in (
        (target, ours, target.joints(ours.parts)),
        (source, theirs, _faced_joints(source, target, theirs, ours)),
    ):
        runs.append(joints[np.cumsum([0, *map(len, _arm_pieces(body, limb)[:2])])])
    return aligned(*runs)[np.minimum(np.arange(3), len(runs[0]) - 2)]


def _faced_joints(source: Body, target: Body, theirs: BodyLimb, ours: BodyLimb) -> Floats:
    """The joints of the source's limb, facing as the target does and on the side of its limb."""
    joints = quat.rotate(quat.about_y(facing_turn(source.rig, target.rig)), source.joints(theirs.parts))
    return joints @ reflection_of(target.rig.anatomy) if ours.side * theirs.side < 0 else joints


def _arm_pieces(body: Body, arm: BodyLimb) -> list[tuple[int, ...]]:
    """Upper arm, forearm and hand, as far as it has them: the cuts that come nearest a person's proportions."""
    if len(arm.parts) <= 3:
        return [(part,) for part in arm.parts]
    along = np.append(0, length(np.diff(body.joints(arm.parts), axis=0)).cumsum()) + 1e-12 * np.arange(
        len(arm.parts) + 1
    )

    def misfit(cuts: tuple[int, int]) -> float:
        elbow, wrist = along[list(cuts)]
        return float(
            abs(np.log(elbow / (wrist - elbow) / _UPPER_TO_LOWER)) + 2 * abs(1 - wrist / along[-1] - _HAND_SHARE)
        )

    elbow, wrist = min(combinations(range(1, len(arm.parts)), 2), key=misfit)
    return [arm.parts[:elbow], arm.parts[elbow:wrist], arm.parts[wrist:]]


def _about(turn: Floats, turns: Floats) -> Floats:
    """The same turns, about axes that are turned so."""
    return np.concatenate([quat.rotate(turn, turns[..., :3]), turns[..., 3:]], axis=-1)


def middles(joints: Floats) -> Floats:
    """The middle of each bone, as a share of the length of all."""
    spans = length(np.diff(joints, axis=0))[:, 0] + 1e-12
    return (spans.cumsum() - spans / 2) / spans.sum()


def _shares(joints: Floats) -> Floats:
    """The same, stretched so that last bones go together: a head turns as a head does, whatever the neck."""
    return middles(joints) / middles(joints)[-1]


def _spine_shares(body: Body) -> Floats:
    parts, tree = list(body.spine.parts), body.rig.parts
    along = np.append(0, length(np.diff((tree.anchors + tree.tips)[parts], axis=0)).cumsum())
    return along / along[-1] if along[-1] > 0 else np.full(len(parts), 0.5)


def _sampled(turns: Floats, shares: Floats, wanted: Floats) -> Floats:
    """(T, len(wanted), 4) between turns (T, len(shares), 4)."""
    places = np.interp(wanted, shares, np.arange(len(shares)))
    before = places.astype(int)
    return quat.slerp(turns[:, before], turns[:, np.minimum(before + 1, len(shares) - 1)], (places - before)[:, None])
