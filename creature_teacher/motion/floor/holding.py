"""Keeps all of the skin above the floor. The trunk is lifted, and what hangs from it is laid along the ground."""

import math
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.limbs import past_collar_bone
from creature_teacher.anatomy.outer_skin import OuterSkin
from creature_teacher.anatomy.posing import PartPose, posed_from_rest, rotations_of
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import UP, Bools, Floats, cross, dot, length, smoothstep, unit
from creature_teacher.motion.ik.chains import Aim
from creature_teacher.motion.ik.legs import legs_of

# The feet let go between these sines of the trunk's roll. It may pitch much farther, in a bow or to rear up.
_ROLLED = (0.5, 0.9)
_UPRIGHT = math.sqrt(1 - _ROLLED[0] ** 2)  # the cosine of a tilt too small to count in any direction
_PITCHED_FROM = 0.4  # the cosine of its tilt; they have let go when that is 0
_PRESSES_IN = 0.008  # of the size: a sole that flattens by this much looks better than one that hovers
_BLOCK_PRESSES_IN = 0.012  # and more for the corner of a leg of one piece, which would hold the other foot up
_MOST_DRAPE_RAD = 0.6  # at one joint, in one pass
_STEEPEST = 0.15  # the sine of the slope up to which a point is lifted: a joint that is itself sunk must not flip
_PASSES = 3  # A thick part cannot lift its own root end, so those before it come back for more.
_SHARED = 0.3  # of what the rest of its limb needs, a joint takes this much, so that the limb curves


@dataclass(frozen=True, eq=False)
class _Limb:
    parts: tuple[int, ...]
    rows: Bools  # (H,) its points of the skin
    joints: np.ndarray  # (rows,) the index of the last of its parts that carries each


@dataclass(frozen=True, eq=False)
class Floor:
    """Skin that the stance or the base clip already has under the floor may stay that low, and go no lower."""

    rig: Rig
    skin: OuterSkin
    in_legs: Bools  # (H,)
    in_trunk: Bools
    in_feet: Bools  # (G, H) for each leg, what rises with its ankle
    in_knees: Bools  # and what rises only with the body
    limbs: tuple[_Limb, ...]

    def tipped(self, posed: Floats, standing: Floats) -> Floats:
        """(T,): from 0 while it can stand on its feet, to 1 once it lies on its side, front or back."""
        root = self.rig.parts.root
        # The direction of the standing body that now points up. A part's scale is the same on all axes.
        upward = unit((standing[:, root, :3, :3] @ posed[:, root, 1, :3, None])[..., 0])
        if upward[:, 1].min() > _UPRIGHT:
            return np.zeros(len(posed))
        rolled = np.abs(upward @ self.rig.anatomy.leftward)
        by_roll = smoothstep((rolled - _ROLLED[0]) / (_ROLLED[1] - _ROLLED[0]))
        return np.maximum(by_roll, smoothstep(1 - upward[:, 1] / _PITCHED_FROM))

    def bear(self, pose: PartPose, posed: Floats, standing: Floats, levels: Floats, tipped: Floats) -> None:
        """Lifts the trunk out of the floor, and lays one that has tipped over on it, unless it was lifted on purpose.
        Changes both the pose and its matrices."""
        tree = self.rig.parts
        clearances = self.skin.heights(posed) - levels
        if not tipped.any() and not ((clearances < 0) & self.in_trunk).any():
            return
        trunk = clearances[:, self.in_trunk].min(1, initial=self.rig.size)
        lowest = clearances[:, self.in_trunk | self.in_legs].min(1, initial=self.rig.size)
        now, before = (transforms.apply(each[:, tree.root], tree.anchors[tree.root]) for each in (posed, standing))
        lift = np.maximum(tipped * (np.clip(lowest, 0, np.maximum((now - before)[:, 1], 0)) - lowest), -trunk)
        pose.shift[:, tree.root, 1] += lift
        posed[..., 1, 3] += lift[:, None]

    def settle(self, pose: PartPose, levels: Floats, tipped: Floats, pinned: Bools | None) -> None:
        """Once the legs are solved. `pinned` has a row for each, if there are any."""
        posed, depths = self._sunk(pose, levels)
        if pinned is not None and pinned.any():
            posed, depths = self._clear_legs(pose, posed, levels, depths, pinned)
        self._drape(pose, posed, levels, depths, tipped)

    def levels(self, standing: Floats) -> Floats:
        """(T, H): how low each point may go."""
        still = standing.strides[0] == 0  # one pose for all times
        levels = np.minimum(self.skin.heights(standing[:1] if still else standing), self.rig.floor_y)
        return np.broadcast_to(levels, (len(standing), len(self.in_legs)))

    def _sunk(self, pose: PartPose, levels: Floats) -> tuple[Floats, Floats]:
        """The pose's matrices, and how deep each point is."""
        posed = posed_from_rest(self.rig.parts, pose)
        return posed, levels - self.skin.heights(posed)

    def _drape(self, pose: PartPose, posed: Floats, levels: Floats, depths: Floats, tipped: Floats) -> None:
        """Turns tails, necks, arms and wings up out of the floor. Where that is not enough, a lying body rises."""
        for _ in range(_PASSES):
            under = depths.max(0) > 1e-6 * self.rig.size
            if not (sunk := [limb for limb in self.limbs if (under & limb.rows).any()]):
                break
            for limb in sunk:
                self._lay(limb, pose, posed, levels[:, limb.rows])
            posed, depths = self._sunk(pose, levels)
        pose.shift[:, self.rig.parts.root, 1] += tipped * np.maximum(depths.max(1), 0)

    def _clear_legs(
        self, pose: PartPose, posed: Floats, levels: Floats, depths: Floats, pinned: Bools
    ) -> tuple[Floats, Floats]:
        """A foot that cannot stay flat rides up on its edge. A knee in the floor raises the body, and so does a belly
        that the legs have pulled down."""
        tree, legs = self.rig.parts, legs_of(self.rig)
        assert legs is not None
        for _ in range(_PASSES):
            deep = np.flatnonzero(depths.max(0) > _PRESSES_IN * self.rig.size)
            if not len(deep):
                break
            beyond = np.maximum(depths[:, deep] - _PRESSES_IN * self.rig.size, 0)
            feet, knees = ((beyond[:, None] * rows[:, deep]).max(2) * pinned for rows in (self.in_feet, self.in_knees))
            knees = np.maximum(knees - legs.kneeless * _BLOCK_PRESSES_IN * self.rig.size, 0)
            lift = np.maximum(knees.max(1), beyond[:, self.in_trunk[deep]].max(1, initial=0))
            if max(feet.max(), lift.max()) <= 1e-6 * self.rig.size:
                break
            goals = legs.feet_in(posed).moved(feet[..., None] * UP)
            pose.shift[:, tree.root, 1] += lift
            posed[..., 1, 3] += lift[:, None]
            legs.solve(pose, posed, Aim(goals.ankles), goals.rotations, pinned & ~legs.kneeless)
            posed, depths = self._sunk(pose, levels)
        return posed, depths

    def _lay(self, limb: _Limb, pose: PartPose, posed: Floats, levels: Floats) -> None:
        tree, parts = self.rig.parts, list(limb.parts)
        points, anchors = self.skin[limb.rows].posed(posed), transforms.apply(posed[:, parts], tree.anchors[parts])
        carriers = rotations_of(posed[:, tree.carriers[parts]])
        # One that hangs straight down gives way as it points at rest, or else backwards.
        lean = unit(
            unit(tree.tips[parts[-1]] - tree.anchors[parts[0]]) * (1, 0, 1) - 0.1 * np.array(self.rig.anatomy.forward)
        )
        for index, part in enumerate(parts):
            beyond, anchor = limb.joints >= index, anchors[:, index, None]
            # The joints farther out can do little for a point that is close to them.
            onward = anchors[:, min(index + 1, len(parts) - 1), None]
            levers = length(points[:, beyond] - onward) / np.maximum(length(points[:, beyond] - anchor), 1e-12)
            shares = np.where(limb.joints[beyond] == index, 1.0, 1 - (1 - _SHARED) * np.minimum(levers[..., 0], 1))
            rotvec = _raising(points[:, beyond] - anchor, levels[:, beyond] - anchor[..., 1], shares, lean)
            own = quat.from_rotvec(quat.rotate(quat.inverse(carriers[:, index]), rotvec))
            pose.rotation[:, part] = quat.mul(own, pose.rotation[:, part])
            turn = quat.from_rotvec(rotvec)[:, None]
            points[:, beyond] = anchor + quat.rotate(turn, points[:, beyond] - anchor)
            anchors, carriers = anchor + quat.rotate(turn, anchors - anchor), quat.mul(turn, carriers)


@derived
def floor_of(rig: Rig) -> Floor:
    tree, anatomy, skin = rig.parts, rig.anatomy, rig.outer_skin
    bearing = {tree.root, *(part for leg in anatomy.legs for part in tree.lineage(leg.parts[-1]))}
    neck = (*anatomy.neck, *([] if anatomy.head is None else [anatomy.head]))
    chains = [*(past_collar_bone(tree, anatomy, limb) for limb in (*anatomy.arms, *anatomy.wings))]
    # A body with no legs lies on what would otherwise hang from it.
    chains += [*anatomy.tails, neck] if anatomy.legs else []
    in_legs = np.isin(skin.owners, [part for leg in anatomy.legs for part in tree.carried_by(leg.parts[0])])
    limbs, taken = [], in_legs.copy()
    for parts in filter(None, (tuple(part for part in chain if part not in bearing) for chain in chains)):
        joints = np.full(len(skin.points), -1)
        for index, part in enumerate(parts):
            joints[np.isin(skin.owners, tree.carried_by(part))] = index
        rows = (joints >= 0) & ~taken
        limbs.append(_Limb(parts, rows, joints[rows]))
        taken |= rows
    return Floor(rig, skin, in_legs, ~taken, *_feet_and_knees(rig), tuple(limbs))


def _feet_and_knees(rig: Rig) -> tuple[Bools, Bools]:
    legs, owners = legs_of(rig), rig.outer_skin.owners
    if legs is None:
        return np.zeros((0, len(owners)), bool), np.zeros((0, len(owners)), bool)
    whole, ends = (
        np.array([np.isin(owners, rig.parts.carried_by(top)) for top in tops.tolist()])
        for tops in (legs.chains.bones[:, 0], legs.chains.bones[:, -1])
    )
    feet = ends & ~legs.kneeless[:, None]
    return feet, whole & ~feet


def _raising(offsets: Floats, levels: Floats, shares: Floats, lean: Floats) -> Floats:
    """(T, 3): the turn about a joint that lifts points (T, n, 3) to their levels (T, n), both measured from it."""
    depths = np.maximum(levels - offsets[..., 1], 0)
    deepest = unit((offsets * depths[..., None]).sum(1))
    outward = unit(deepest * (1, 0, 1) + 0.15 * lean)
    out = dot(offsets, outward[:, None])[..., 0]
    radii = np.maximum(np.hypot(out, offsets[..., 1]), 1e-12)
    angles = np.arcsin(np.clip(levels / radii, -1, _STEEPEST)) - np.arctan2(offsets[..., 1], out)
    # A point that lies the other way would have to swing right through, so it counts only as much as it has sunk.
    angles = np.clip(angles, 0, 2 * depths / radii) * smoothstep(0.6 + 1.5 * out / radii)
    return cross(outward, UP) * np.minimum((angles * shares).max(1, initial=0), _MOST_DRAPE_RAD)[:, None]
