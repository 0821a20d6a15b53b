"""Wings folded against the body, spread, and anywhere between.

A wing folds as a bird's does: it rolls down to lie on the flank, and within that plane the upper arm goes back, the
forearm forward and the hand back again, while feathers and fingers all swing to the rear.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, UP, Floats, Ints, cross, dot, length, perpendicular, unit
from creature_teacher.motion.clips.deltas import deltas_of
from creature_teacher.motion.layers.posture import Posture
from creature_teacher.motion.stance.figure import PosedBody
from creature_teacher.motion.stance.hull import Hull

_ELBOW_AT, _WRIST_AT = 0.2, 0.42  # shares of the wing's length, as in birds and bats
_COLLAR_WITHIN = 1.15  # of the body's half width: a bone that ends nearer the midline is part of the body
_FOLDED_REACH = 0.45  # of its length: a wing that reaches no farther from the flank was modelled folded
_SPREAD_REACH = 0.85
_TRUNK_VERTICES, _MOST_SAMPLES = 3000, 120

# A fold is six angles: how far the upper arm, the forearm and the hand sweep back from straight out; how far the
# wing rolls down; and how far its tip turns out from the line of the back, and up from it.
_STARTS_RAD = np.radians([(*sweeps, roll, 5, 0) for sweeps in ((80, -75, 90), (60, 80, 90)) for roll in (30, 55, 80)])
_LEAST_RAD, _MOST_RAD = np.radians([(20, -88, 80, 30, -14, -8), (90, 90, 105, 88, 25, 25)])
_STEPS_RAD = np.radians([12, 12, 12, 6, 6, 6, 3, 3, 3])
# What is weighed against the skin's mean distance from the body.
_INSIDE_COST, _FLOOR_COST, _CROSSING_COST, _TRAILING_COST = 4.0, 30.0, 4.0, 0.8
_STRAIN_COST = 1.5  # in wing lengths
_FLOOR_CLEARANCE = 0.3  # of the hips' height, so that a bobbing walk does not dip the wings in it


@dataclass(frozen=True, eq=False)
class WingPoses:
    parts: Ints  # (P,)
    folded: Floats  # (P, 4) each part's rotation on its carrier
    spread: Floats

    def at(self, spread: Floats) -> PartPose:
        """(T, P, ...) for shares (T,) or (T, P): 0 is folded and 1 is spread."""
        shares = np.broadcast_to(np.reshape(spread, (len(spread), -1)), (len(spread), len(self.parts)))
        rotations = quat.slerp(self.folded, self.spread, shares[..., None])
        return PartPose(rotations, np.zeros((*shares.shape, 3)), np.ones((*shares.shape, 1)))


@derived
def wing_poses(rig: Rig) -> WingPoses | None:
    """None for a creature with no wings."""
    if not rig.anatomy.wings:
        return None
    figure = PosedBody.at_rest(rig)
    body = _Body.of(figure)
    folded, spread = figure.pose.rotation.copy(), figure.pose.rotation.copy()
    folds: dict[int, Floats] = {}
    for chain in rig.anatomy.wings:
        wing = _Wing.of(figure, chain, body)
        parts = rig.parts.carried_by(chain[0])
        if wing.reach > _FOLDED_REACH:
            twin = rig.anatomy.opposite(chain[0])
            folds[chain[0]] = folds[twin] if twin in folds else wing.best_fold(body)
            folded[parts] = wing.folded(folds[chain[0]][None], body).rotation[0, parts]
        if wing.reach < _SPREAD_REACH:
            spread[parts] = wing.spread().rotation[0, parts]
    all_parts = np.unique([part for chain in rig.anatomy.wings for part in rig.parts.carried_by(chain[0])])
    return WingPoses(all_parts, folded[all_parts], spread[all_parts])


def spread_wings(rig: Rig, layer_id: int) -> Posture:
    """For a clip of a creature with wings. Its strength is how far they open from the stance."""
    wings = wing_poses(rig)
    assert wings is not None
    deltas = deltas_of(wings.at(np.ones(1)))[0]
    return Posture(id=layer_id, name="Wings spread", posed=tuple(wings.parts.tolist()), deltas=deltas, absolute=True)


def with_wings_folded(figure: PosedBody) -> PosedBody:
    wings, pose = wing_poses(figure.rig), figure.pose.copy()
    if wings is not None:
        pose.rotation[wings.parts] = wings.folded
    return PosedBody(figure.rig, pose)


@dataclass(frozen=True, eq=False)
class _Body:
    hull: Hull
    back: Floats  # unit: down the spine
    half_width: float
    rump: float  # how far along `back` the trunk ends
    floor_y: float  # that wings keep above

    @staticmethod
    def of(figure: PosedBody) -> "_Body":
        rig, anatomy = figure.rig, figure.rig.anatomy
        limbs = [*anatomy.wings, *anatomy.arms, *anatomy.chains_of("other"), *(leg.parts[1:] for leg in anatomy.legs)]
        trunk = rig.parts.members - {part for limb in limbs if limb for part in rig.parts.carried_by(limb[0])}
        points = figure.points(figure.vertices(trunk, _TRUNK_VERTICES))
        points = points if len(points) > 1 else rig.skin.positions
        shoulders = figure.anchors[[wing[0] for wing in anatomy.wings]].mean(0)
        rear = figure.tips[anatomy.tails[0][0]] if anatomy.tails else shoulders - figure.forward
        ahead, rise = (rear - shoulders) @ np.array([figure.forward, UP]).T
        back = unit(min(ahead, -abs(rise) / 2) * figure.forward + min(rise, 0) * UP)
        hull = Hull.around(points, back, figure.leftward)
        hips_y = np.mean([figure.anchors[leg.parts[0], 1] for leg in anatomy.legs] or [anatomy.ground_y])
        floor_y = anatomy.ground_y + _FLOOR_CLEARANCE * (hips_y - anatomy.ground_y)
        return _Body(
            hull,
            back,
            float(np.interp(shoulders @ back, hull.places, hull.radii[:, 0])),
            float(rear @ back),
            float(floor_y),
        )


@dataclass(frozen=True, eq=False)
class _Wing:
    figure: PosedBody
    bones: list[int]  # along the leading edge, past any collar bone
    joints: Floats  # (bones + 1, 3)
    outward: Floats
    normal: Floats  # of the upper face

    @staticmethod
    def of(figure: PosedBody, chain: tuple[int, ...], body: _Body) -> "_Wing":
        joints, outward = figure.joints(chain), figure.outward(chain[0])
        inside = (joints[1:] - figure.rig.anatomy.centre) @ outward < _COLLAR_WITHIN * body.half_width
        start = int(len(chain) > 2 and inside[0])
        points = np.vstack([figure.skin_on(chain[start]), joints[start:]])
        normal = np.linalg.eigh(np.cov(points.T))[1][:, 0]
        # The upper face is the one that a wing with its trailing edge behind and below would turn upwards.
        span = unit(joints[-1] - joints[start])
        upper = cross(span, -figure.forward - UP / 2) * np.sign(outward @ figure.leftward)
        return _Wing(figure, list(chain[start:]), joints[start:], outward, normal * (1 if normal @ upper >= 0 else -1))

    @property
    def shares(self) -> Floats:
        """How far along the wing each joint is."""
        along = np.concatenate([[0], length(np.diff(self.joints, axis=0))[:, 0].cumsum()])
        return along / along[-1]

    @property
    def reach(self) -> float:
        """How far it stands out sideways, or upwards, as a share of its length."""
        run = (self.joints[-1] - self.joints[0]) / length(np.diff(self.joints, axis=0)).sum()
        return float(max(run @ self.outward, min(np.hypot(run @ self.outward, max(run[1], 0)), _FOLDED_REACH * 1.5)))

    @property
    def segments(self) -> Ints:
        """For each bone, 0 in the upper arm, 1 in the forearm and 2 in the hand."""
        count, starts = len(self.bones), self.shares[:-1]
        if count < 3:
            return np.array([0, 2][-count:])
        elbow = 1 + int(np.abs(starts[1:-1] - _ELBOW_AT).argmin())
        wrist = elbow + 1 + int(np.abs(starts[elbow + 1 :] - _WRIST_AT).argmin())
        return np.searchsorted([elbow, wrist], np.arange(count), side="right")

    def spread(self) -> PartPose:
        return self._laid(self.outward[None], -self.figure.forward[None], np.zeros((1, len(self.bones))), None)

    def best_fold(self, body: _Body) -> Floats:
        """From each start, a pattern search: one angle at a time, whichever way lowers the cost most."""
        folds: Floats = _STARTS_RAD
        changes = np.vstack([np.zeros(6), np.eye(6), -np.eye(6)])
        for step_rad in _STEPS_RAD:
            tried = np.clip(folds[:, None] + step_rad * changes, _LEAST_RAD, _MOST_RAD)
            costs = self._costs(self.folded(tried.reshape(-1, 6), body), body).reshape(len(folds), -1)
            folds = tried[np.arange(len(folds)), costs.argmin(1)]
        return folds[costs.min(1).argmin()]

    def folded(self, tried: Floats, body: _Body) -> PartPose:
        """Poses (C, N) for folds (C, 6)."""
        roll, splay, lift = tried[:, 3:].T[..., None]
        above = unit(UP - (UP @ body.back) * body.back)
        back = unit(body.back + np.tan(splay) * self.outward + np.tan(lift) * above)
        span = np.cos(roll) * self.outward - np.sin(roll) * above
        return self._laid(unit(span - dot(span, back) * back), back, tried[:, self.segments], back)

    def _laid(self, span: Floats, back: Floats, sweeps_rad: Floats, feathers: Floats | None) -> PartPose:
        """Poses (C, N) with the bones in the plane of `span` and `back` (C, 3), swept by (C, bones)."""
        tree = self.figure.rig.parts
        normal = cross(span, back) * np.sign(self.outward @ self.figure.leftward)
        runs, aims = dict(zip(self.bones, np.diff(self.joints, axis=0), strict=True)), {}
        for bone, sweep in zip(self.bones, sweeps_rad.T[..., None], strict=True):
            aims[bone] = np.cos(sweep) * span + np.sin(sweep) * back
            for child in tree.children[bone]:
                if child not in self.bones and feathers is not None:
                    runs[child] = tree.tips[self.figure.rig.measures.longest_way(child)[-1]] - tree.anchors[child]
                    aims[child] = feathers
        turns = {
            part: quat.from_matrix(_frame(aims[part], normal) @ _frame(runs[part], self.normal).T) for part in aims
        }
        pose = PartPose.at_rest(len(span), len(tree.carriers))
        for part, turn in turns.items():
            pose.rotation[:, part] = quat.mul(quat.inverse(turns.get(int(tree.carriers[part]), quat.IDENTITY)), turn)
        return pose

    def _costs(self, poses: PartPose, body: _Body) -> Floats:
        """(C,) low for a wing that lies close to the body without entering it or the floor."""
        rig, vertices = self.figure.rig, self._edges[:, 0]
        if not len(vertices):
            return np.zeros(len(poses.rotation))
        posed, span = posed_from_rest(rig.parts, poses), rig.measures.reaches[self.bones[0]]
        points = rig.skin.posed_positions(posed, vertices)
        free = body.hull.depths(rig.skin.positions[vertices]) < 0
        depths = body.hull.depths(points)
        costs = np.maximum(-depths, 0) + _INSIDE_COST * np.maximum(depths, 0) * free
        costs += _TRAILING_COST * np.maximum(points @ body.back - body.rump, 0)
        costs += _FLOOR_COST * np.maximum(body.floor_y - points[..., 1], 0)
        costs += _CROSSING_COST * np.maximum((rig.anatomy.centre - points) @ self.outward, 0)
        return costs.mean(1) + _STRAIN_COST * self._strains(posed) * span

    @cached_property
    def _edges(self) -> Ints:
        """(E, 2) a sample of the skin's edges, even by area."""
        skin = self.figure.rig.skin
        held = np.isin(skin.parts[:, 0], self.figure.rig.parts.carried_by(self.bones[0]))
        triangles = np.flatnonzero(held[skin.triangles].any(1))
        if len(triangles):
            areas = skin.triangle_areas[triangles].cumsum()
            triangles = triangles[np.searchsorted(areas, np.arange(_MOST_SAMPLES) / _MOST_SAMPLES * areas[-1])]
        corners = np.add.outer(np.arange(len(triangles)), np.arange(2)) % 3
        return np.take_along_axis(skin.triangles[triangles], corners, 1)

    def _strains(self, posed: Floats) -> Floats:
        """(C,) how far the skin is stretched. A broad wing with no feather bones tears where it doubles back."""
        skin, edges = self.figure.rig.skin, self._edges
        ends = [skin.posed_positions(posed, vertices) for vertices in edges.T]
        at_rest = length(np.diff(skin.positions[edges], axis=1)[:, 0])[:, 0]
        return np.maximum(length(ends[1] - ends[0])[..., 0] - at_rest, 0).sum(1) / (at_rest.sum() + TINY)


def _frame(along: Floats, normal: Floats) -> Floats:
    """(..., 3, 3) with the direction and the normal, made square to it, as its first columns."""
    along = unit(along)
    across = normal - dot(normal, along) * along
    square = unit(np.where(length(across) > 1e-6, across, perpendicular(along)))
    return np.stack([along, square, cross(along, square)], axis=-1)
