"""A shut mouth, and a bird's head carried above its back."""

from itertools import pairwise

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Floats, unit
from creature_teacher.motion.stance.figure import PosedBody

_BANDS = np.linspace(0.55, 1.0, 4)  # of the jaw's length: nearer the hinge, the cheek joins jaw and skull
_LEAST_GAPE_RAD, _WIDEST_GAPE_RAD = np.radians([2, 60])
_TEETH = 0.1  # of the points: this many may pass the other lip, as teeth do
_MOST_TRIANGLES = 2000
_ON_TRIANGLE = np.array([(a, b, 8 - a - b) for a in range(9) for b in range(9 - a)]) / 8

_LEAST_HEAD = 0.015  # of all the skin: with less, the neck bones are in the beak
_FLYING_NECK_RAD, _STANDING_NECK_RAD = np.radians([20, 48])


def with_mouth_shut(figure: PosedBody) -> PosedBody:
    rig, jaw = figure.rig, figure.rig.anatomy.jaw
    if jaw is None:
        return figure
    lower = rig.parts.carried_by(jaw)
    skull = rig.parts.root if rig.anatomy.head is None else rig.anatomy.head
    upper = set(rig.parts.carried_by(skull)) - set(lower)
    gape_rad = _gape_rad(_side_view(figure, lower, jaw), _side_view(figure, list(upper), jaw))
    if not _LEAST_GAPE_RAD < gape_rad < _WIDEST_GAPE_RAD:
        return figure
    pose = figure.pose.copy()
    pose.rotation[jaw] = quat.from_rotvec(-figure.leftward * gape_rad)
    return PosedBody(rig, pose)


def _side_view(figure: PosedBody, parts: list[int], jaw: int) -> np.ndarray:
    """Points over the parts' triangles at rest, from the hinge, as complex numbers: ahead and up."""
    skin = figure.rig.skin
    triangles = skin.triangles[np.isin(skin.parts[:, 0], parts)[skin.triangles].all(1)]
    corners = skin.positions[triangles[:: len(triangles) // _MOST_TRIANGLES + 1]]
    offsets = (_ON_TRIANGLE @ corners).reshape(-1, 3) - figure.rig.parts.anchors[jaw]
    return np.asarray(offsets @ (figure.forward + 1j * UP))


def _gape_rad(lower: np.ndarray, upper: np.ndarray) -> float:
    """How far the jaw turns before its outer half meets the skin above it."""
    if not len(lower):
        return 0.0
    far = lower[np.abs(lower).argmax()]
    lower, upper = lower / far, upper / far
    gaps = []
    for near_end, far_end in pairwise(_BANDS):
        below, above = (np.angle(each[(abs(each) > near_end) & (abs(each) <= far_end)]) for each in (lower, upper))
        above = above[(above > np.median(below)) & (above < np.pi / 2)] if len(below) else below
        if len(above):
            gaps.append(np.quantile(above, _TEETH) - np.quantile(below, 1 - _TEETH))
    return float(np.median(gaps)) if gaps else 0.0


def with_neck_raised(figure: PosedBody) -> PosedBody:
    """A bird is modelled in flight, with its neck stretched out level. Its face keeps looking the same way."""
    anatomy = figure.rig.anatomy
    neck, head = anatomy.neck, anatomy.head
    if not anatomy.wings or len(anatomy.legs) != 2 or not neck or head is None:
        return figure
    run: Floats = unit(figure.anchors[head] - figure.anchors[neck[0]])
    pitch_rad = np.arctan2(run[1], run @ figure.forward)
    areas = figure.rig.measures.branch_areas
    if pitch_rad > _FLYING_NECK_RAD or areas[head] < _LEAST_HEAD * areas[figure.rig.parts.root]:
        return figure
    # A curved neck's chord turns by less than the sum of its joints.
    lift = -figure.leftward * (_STANDING_NECK_RAD - pitch_rad) * 2 / (len(neck) + 1)
    return figure.bent(neck, lift).bent([head], -lift * len(neck))
