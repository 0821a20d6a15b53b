"""Inverse kinematics for chains of any length, vectorised over times and chains.

A chain folds or straightens in one plane, which its first bone carries, until it is as long as the way to its target;
then it swings there by the shortest arc. The plane and each joint's way of bending are fixed, so nothing can flip or
twist, and each time is solved from the posed chain alone, so a cycle closes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.posing import PartPose, rotations_of
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import TINY, Bools, Floats, Ints, cross, dot, length, perpendicular, unit

STRAIGHTEST = 0.99  # of its length: how far a chain that is not `eased` reaches exactly
_CLEARLY_BENT_RAD = 0.1
_FULL_CURL_RAD = 5.4  # shared among the joints that bend the same way; short of a circle, so the end stays off the hip
_SOFT_STRETCH = 0.03  # the last share of its length, which a chain only ever approaches
_STEEPEST_FOLD = 4.0  # for a straight chain, in full folds for each of its own lengths that it shortens
_EXACT_ENOUGH = 0.001  # of its length
_COARSE, _FINE = np.linspace(-1, 1, 17), np.linspace(0, 1 / 8, 9)


@dataclass(frozen=True, eq=False)
class Limb:
    """One chain at rest, in model space."""

    bones: tuple[int, ...]  # the parts that turn, rootward first; none has zero length
    end_part: int  # what carries the end
    points: Floats  # (bones + 1, 3) each joint, and the end
    normal: Floats  # of the bend plane
    folds_rad: Floats  # (bones - 1,) each inner joint's angle about the normal when fully folded

    @staticmethod
    def of(tree: PartTree, parts: Sequence[int], end_part: int, end: Floats, juts: Floats, zigzags: bool) -> "Limb":
        """`juts` is the way the first joint goes if the chain's own shape does not say. Joints that are straight at
        rest bend against the one before if the limb `zigzags`, as a leg does, and otherwise with it."""
        points = np.vstack([tree.anchors[list(parts)], end])
        spans = length(np.diff(points, axis=0))[:, 0]
        kept = np.flatnonzero(spans > 0.01 * spans.sum() / len(spans)).tolist() or [0]
        points = points[[*kept, -1]]
        chord = points[-1] - points[0]
        normal = unit(cross(juts, chord))
        if length(normal) < 0.5:
            normal = perpendicular(chord if chord.any() else np.ones(3))
        angles = _joint_angles(_in_plane(np.diff(points, axis=0), normal, chord)[0])
        signs: list[float] = []
        for angle in angles.tolist():
            unbent = (-signs[-1] if zigzags else signs[-1]) if signs else 1.0
            signs.append(np.sign(angle) if abs(angle) > _CLEARLY_BENT_RAD else unbent)
        curls = np.array([_FULL_CURL_RAD / (signs.count(sign) + 1) for sign in signs])
        folds_rad = np.array(signs) * np.maximum(curls, np.minimum(np.abs(angles) + 0.3, 3.0))
        return Limb(tuple(parts[index] for index in kept), end_part, points, normal, folds_rad)


@dataclass(frozen=True, eq=False)
class Aim:
    """Where G chains should end at T times, in model space. The other fields broadcast against (T, G, 1)."""

    ends: Floats  # (T, G, 3)
    swivel_rad: Floats | float = 0.0  # about the line from the first joint to the end
    limit_rad: Floats | float = np.pi  # how far any joint may leave its pose
    give: Floats | float = 0.0  # how far the first joint may leave its socket towards an end that is out of reach
    sink: Floats | float = 0.0  # how far it may be pushed into its socket, as a leg with no knee must be
    carried: Floats | float = 0.0  # the share of the way that the whole chain slides instead of turning
    eased: bool = True  # a straight chain starts to fold gently, at the cost of exactness


@dataclass(frozen=True, eq=False)
class Chains:
    """G limbs, padded to J bones with bones of no length."""

    tree: PartTree
    bones: Ints  # (G, J)
    real: Bools  # (G, J)
    point_parts: Ints  # (G, J + 1)
    points: Floats  # (G, J + 1, 3)
    normals: Floats  # (G, 3)
    folds_rad: Floats  # (G, J - 1)

    @staticmethod
    def of(tree: PartTree, limbs: Sequence[Limb]) -> "Chains":
        counts = np.array([len(limb.bones) for limb in limbs])
        spare = list(zip(limbs, (counts.max() - counts).tolist(), strict=True))
        return Chains(
            tree,
            np.array([limb.bones + limb.bones[-1:] * pad for limb, pad in spare]),
            np.arange(counts.max()) < counts[:, None],
            np.array([limb.bones + (limb.end_part,) * (pad + 1) for limb, pad in spare]),
            np.array([[*limb.points, *[limb.points[-1]] * pad] for limb, pad in spare]),
            np.array([limb.normal for limb in limbs]),
            np.array([[*limb.folds_rad, *[0.0] * pad] for limb, pad in spare]),
        )

    @cached_property
    def full_lengths(self) -> Floats:
        """(G,) from the first joint to the end when straightened."""
        flat, off_plane, _, _ = _in_plane(
            np.diff(self.points, axis=1), self.normals, self.points[:, -1] - self.points[:, 0]
        )
        return np.hypot(np.abs(flat).sum(-1), off_plane[:, 0])

    def joints(self, posed: Floats) -> Floats:
        """(T, G, J + 1, 3) from matrices as `posed_from_rest` gives them. The last is the end."""
        return transforms.apply(posed[:, self.point_parts], self.points)

    def solve(self, pose: PartPose, posed: Floats, aim: Aim, active: Bools) -> Floats:
        """Changes the active chains in `pose`, whose matrices are `posed`. Gives each last bone's turn (T, G, 4)."""
        joints = self.joints(posed)
        carried = (aim.ends - joints[:, :, -1]) * aim.carried
        wanted = aim.ends - joints[:, :, 0] - carried
        carriers = posed[:, self.tree.carriers[self.bones]]
        normal = unit((posed[:, self.bones[:, 0], :3, :3] @ self.normals[..., None])[..., 0])
        flat, off_plane, along, across = _in_plane(np.diff(joints, axis=2), normal, joints[:, :, -1] - joints[:, :, 0])
        bends = _Folding(flat, off_plane, self.folds_rad, self.real[:, 1:], aim).bends_for(length(wanted))
        folded = _end_of(flat, bends)[..., None]
        chord = along * folded.real + across * folded.imag + normal * off_plane

        swing = quat.to_rotvec(quat.between(chord, wanted))
        swing *= np.minimum(1, aim.limit_rad / np.maximum(length(swing), 1e-9))
        swung = quat.mul(quat.from_rotvec(unit(wanted) * aim.swivel_rad), quat.from_rotvec(swing))
        turns = np.concatenate([quat.to_rotvec(swung)[:, :, None], normal[:, :, None] * bends[..., None]], axis=2)
        linear = carriers[..., :3, :3]
        scales = np.maximum(length(linear[..., 0]), 1e-9)
        local = quat.from_rotvec((turns[..., None, :] @ linear)[..., 0, :] / scales)
        written = self.real & active[:, None]
        pose.rotation[:, self.bones[written]] = quat.mul(local[:, written], pose.rotation[:, self.bones[written]])

        short = length(wanted) - length(chord)
        short -= np.clip(short, -_EXACT_ENOUGH * length(chord), _EXACT_ENOUGH * length(chord))
        slide = carried + unit(wanted) * np.clip(short, -aim.sink, aim.give)
        slide = (slide[..., None, :] @ linear[:, :, 0])[..., 0, :] / scales[:, :, 0] ** 2
        pose.shift[:, self.bones[active, 0]] += slide[:, active]
        return quat.mul(swung, quat.from_rotvec(normal * bends.sum(-1, keepdims=True)))

    def hold(self, pose: PartPose, posed: Floats, turned: Floats, rotations: Floats, active: Bools) -> None:
        """After `solve`, which gave `turned`: puts the parts that carry the ends at these model-space rotations."""
        parts = self.point_parts[active, -1]
        carriers = quat.mul(turned[:, active], rotations_of(posed[:, self.tree.carriers[parts]]))
        pose.rotation[:, parts] = quat.mul(quat.inverse(carriers), rotations[:, active])


def _in_plane(bones: Floats, normal: Floats, chord: Floats) -> tuple[np.ndarray, Floats, Floats, Floats]:
    """Bones (..., J, 3) as complex numbers in the bend plane, how far they end off it, and the plane's two axes."""
    off_plane = dot(chord, normal)
    along = unit(chord - normal * off_plane)
    across = cross(normal, along)
    return (bones @ (along + 1j * across)[..., None])[..., 0], off_plane, along, across


def _joint_angles(flat: np.ndarray) -> Floats:
    return np.angle(flat[..., 1:] * flat[..., :-1].conj())


def _end_of(flat: np.ndarray, bends: Floats) -> np.ndarray:
    return flat[..., 0] + (flat[..., 1:] * np.exp(1j * bends.cumsum(-1))).sum(-1)


class _Folding:
    """All of a chain's joints follow one number, its fold: -1 is straight, 0 is as posed and 1 is fully folded."""

    def __init__(self, flat: np.ndarray, off_plane: Floats, folds_rad: Floats, real: Bools, aim: Aim) -> None:
        self._flat, self._off_plane, self._eased = flat[:, :, None], off_plane, aim.eased
        angles = _joint_angles(flat) * real
        self._angles, self._room = angles[:, :, None], (folds_rad - angles)[:, :, None]
        # Joints that are bent already go first: a horse's foreleg gives at the elbow before it folds at the knee.
        bent = np.abs(self._angles) + 0.05
        self._eagerness = bent / bent.max(-1, keepdims=True, initial=0.05)
        self._limit_rad = np.asarray(aim.limit_rad)[..., None]

    def bends_for(self, distance: Floats) -> Floats:
        """(T, G, J - 1): what to add to each inner joint's angle for the chain to span this distance (T, G, 1)."""
        spans = self._spans(_COARSE)
        longest, posed = np.maximum(spans[..., :1], 1e-12), spans[..., len(_COARSE) // 2, None]
        # Easing must leave the pose as it is when the end stays where it is, however straight the chain may be.
        soft = longest * (np.clip(1 - posed / longest, 1e-9, _SOFT_STRETCH) if self._eased else 1 - STRAIGHTEST)
        shortening = (posed - distance) / longest
        over = np.maximum(distance - (longest - soft), 0)
        distance = distance - over - soft * np.expm1(-np.minimum(over / soft, 30))
        fold = _COARSE[0] + _place_in(spans, distance)[0] * _FINE[-1]
        step, share = _place_in(self._spans(fold + _FINE), distance)
        fold = fold + (step + share) * _FINE[1]
        if self._eased:
            most = _STEEPEST_FOLD * (1 + 100 * np.maximum(1 - posed / longest, 0)) * np.abs(shortening)
            most_bent_rad = np.abs(self._angles).max(-1, initial=1e-9)
            fold = np.clip(fold, -most * np.pi / most_bent_rad, most * (shortening > 0))
        return self._bends(np.where(np.abs(shortening) < 1e-8, 0.0, fold))[:, :, 0]

    def _bends(self, folds: Floats) -> Floats:
        closing = np.maximum(folds, 0)[..., None]
        bends = self._room * closing * (closing + self._eagerness * (1 - closing))
        return np.clip(bends + self._angles * np.minimum(folds, 0)[..., None], -self._limit_rad, self._limit_rad)

    def _spans(self, folds: Floats) -> Floats:
        return np.hypot(np.abs(_end_of(self._flat, self._bends(folds))), self._off_plane)


def _place_in(spans: Floats, distance: Floats) -> tuple[Ints, Floats]:
    """The first step over which falling spans pass the distance, and how far along it; else where they are least."""
    spans = np.minimum.accumulate(spans, axis=-1)
    distance = np.maximum(distance, spans[..., -1:])
    step = np.clip((spans > distance).sum(-1, keepdims=True) - 1, 0, spans.shape[-1] - 2)
    ends = np.take_along_axis(spans, step + np.arange(2), -1)
    before, after = ends[..., :1], ends[..., 1:]
    return step, np.clip((before - distance) / np.maximum(before - after, TINY), 0, 1)
