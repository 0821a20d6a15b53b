"""From a welded mesh to its bones."""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher import progress
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import UP, Bools, Floats, cross, length
from creature_teacher.rigging.bareness import lies_under
from creature_teacher.rigging.bones import Bones
from creature_teacher.rigging.fitting.body_plan import ABOUT_FACE, BodyPlan, facing_votes, with_head_last, with_legs
from creature_teacher.rigging.fitting.branches import find_axis, find_branches
from creature_teacher.rigging.fitting.joints import place_joints
from creature_teacher.rigging.fitting.mirror import MirrorPlane, MirrorSearch
from creature_teacher.rigging.fitting.pairing import pair_up
from creature_teacher.rigging.fitting.routes import routes_through
from creature_teacher.rigging.solid import solid_of
from creature_teacher.rigging.welding import Welded

Z_UP = np.array([0.0, 0.0, 1.0])
_VOXELS = 150_000
# Shares of the size.
_THINNEST = 0.004
_SYMMETRIC = 0.006  # a mirror plane's error
_RESTS_ON_ZERO = 0.005
_FLOOR_WIDTH = 1.2  # times that of what stands on it
_FLOOR_FILLS = 0.85  # of its convex outline, seen from above
_LONG_BODY, _LONG_FINLESS_BODY = 1.5, 3.5  # times as long as it is high; a shorter one may be a ghost or a carrot
# Most files have y up and face +z. These are worth that many of the votes against them.
_Y_UP_BY_HABIT, _FACING_BY_HABIT = 1.0, 0.5


@dataclass(frozen=True, eq=False)
class _Reading:
    """A body plan, and the space that it is in."""

    plan: BodyPlan
    axes: Floats  # rows: its x, y and z in model space
    offset: float  # of the mirror plane along its x

    def turned(self, rotation: Floats) -> "_Reading":
        return _Reading(self.plan.moved(rotation), rotation @ self.axes, self.offset * rotation[0, 0])


def fit_bones(mesh: Welded, up: Floats | None = None, forward: Floats | None = None) -> Bones:
    """`up` is along an axis, and `forward` is at right angles to it. Each is found if it is not given."""
    _require_one_body(mesh)
    search = MirrorSearch(mesh)
    progress.report(0.1)
    if up is None:
        reading = _upright_reading(mesh, search)
    else:
        reading = _stood(_read(mesh, search.best(up, forward), up), mesh, up)
    ahead = reading.axes[2]
    if forward is None:
        habit = ahead @ (Z_UP if abs(reading.axes[1, 2]) < 0.5 else -UP)
        votes = facing_votes(reading.plan) + _FACING_BY_HABIT * habit
    else:
        votes = ahead @ forward
    if votes < 0:
        reading = reading.turned(ABOUT_FACE)
    joints = place_joints(with_head_last(reading.plan))
    heads, tails = (
        (np.array(ends) * mesh.size + [reading.offset, 0, 0]) @ reading.axes for ends in (joints.heads, joints.tails)
    )
    radii = np.array(joints.radii) * mesh.size
    reaches = np.array([joints.reaches.get(joint, np.inf) for joint in range(len(radii))]) * mesh.size
    _, up, forward = reading.axes
    return Bones(tuple(joints.names), np.array(joints.parents), heads, tails, radii, reaches, forward, up)


def _require_one_body(mesh: Welded) -> None:
    if not length(mesh.area_vectors).sum() > 1e-6 * mesh.size**2:
        raise InputError("its triangles have no area, so there is no body to fit a skeleton to")
    spread = np.linalg.eigvalsh(np.cov(mesh.points.T, aweights=mesh.areas, ddof=0))
    if spread[0] < (_THINNEST * mesh.size / 3) ** 2:
        raise InputError("it is a flat sheet, with no inside for a skeleton to lie in")
    for axis in (1, 2):
        lowest = mesh.pieces == mesh.pieces[mesh.points[:, axis].argmin()]
        if not lowest.all() and _is_floor(mesh, lowest, axis):
            raise InputError("it is a scene, with a floor in the same mesh; export the creature by itself")


def _is_floor(mesh: Welded, piece: Bools, up: int) -> bool:
    """A butterfly's wings are a wide slab behind it too, but they do not fill their outline."""
    from scipy.spatial import ConvexHull

    if not lies_under(mesh.points[piece], mesh.points[~piece], up, _FLOOR_WIDTH):
        return False
    seen = mesh.area_vectors[piece[mesh.triangles[:, 0]], up]
    covered = max(seen[seen > 0].sum(), -seen[seen < 0].sum())
    return bool(covered > _FLOOR_FILLS * ConvexHull(np.delete(mesh.points[piece], up, 1), qhull_options="QJ").volume)


def _upright_reading(mesh: Welded, search: MirrorSearch) -> _Reading:
    """With y up, unless it stands better with z up."""
    across_y, across_z = search.best(UP), search.best(Z_UP)
    lying = _read(mesh, across_y, UP)
    readings = [_stood(lying, mesh, UP)]
    if across_z.error < 1.5 * max(across_y.error, 0) + _SYMMETRIC / 3:
        same_plane = abs(across_y.normal @ across_z.normal) > 0.999
        with progress.part(0.8, 1.0):
            readings.append(_stood(lying if same_plane else _read(mesh, across_z, Z_UP), mesh, Z_UP))
    scores = [_standing_votes(reading.plan) for reading in readings]
    scores[0] += _Y_UP_BY_HABIT - 2 * (across_y.error > 3 * max(across_z.error, 0) + _SYMMETRIC)
    _, height, depth = np.ptp(mesh.points, axis=0)
    has_fins = any(pair.left.is_flat for pair in lying.plan.pairs)
    is_long = height > (_LONG_BODY if has_fins else _LONG_FINLESS_BODY) * depth
    if is_long and not any(reading.plan.legs for reading in readings):
        scores[0] -= 1.2 * readings[0].plan.is_upright  # A fish or a snake does not stand on its nose.
    return readings[int(np.argmax(scores))]


def _standing_votes(plan: BodyPlan) -> float:
    """Feet on the floor, more so if they are many, and a floor at zero."""
    feet = sum(plan.stands_on(pair) and not pair.lower.is_flat for pair in plan.legs)  # not a whale's flukes
    return 2.6 * (feet > 0) + 1.5 * (feet > 2) + 0.9 * (abs(plan.floor) < _RESTS_ON_ZERO)


def _read(mesh: Welded, plane: MirrorPlane, up: Floats) -> _Reading:
    axes = np.array([plane.normal, up, cross(plane.normal, up)])
    solid = solid_of((mesh.points @ axes.T - [plane.offset, 0, 0]) / mesh.size, mesh.triangles, _VOXELS)
    progress.report(0.35)
    routes = routes_through(solid)
    progress.report(0.65)
    axis = find_axis(routes, max(plane.error, 0) / 2)
    axis, pairs, singles = pair_up(axis, find_branches(routes, axis), solid, plane.error < _SYMMETRIC)
    return _Reading(BodyPlan(axis, tuple(pairs), tuple(singles), 0.0), axes, plane.offset)


def _stood(reading: _Reading, mesh: Welded, up: Floats) -> _Reading:
    """Turned about its x to have that way up, with its floor and legs found."""
    side = reading.axes[0]
    turned = reading.turned(np.array([side, up, cross(side, up)]) @ reading.axes.T)
    return replace(turned, plan=with_legs(replace(turned.plan, floor=float((mesh.points @ up).min()) / mesh.size)))
