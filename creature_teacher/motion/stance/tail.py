"""A tail that hangs by its own weight, clear of the floor."""

import numpy as np

from creature_teacher.maths.arrays import UP, length, unit
from creature_teacher.motion.stance.figure import PosedBody, first_clear

_STRAIGHT = 0.96  # chord over length: a tail that curves more was posed by its maker
_ROD_PITCHES_RAD = np.radians([-22, 30])  # a straight tail between these was laid out for rigging
_STOUT = 0.17  # radius over length: anything fatter is an abdomen or a fan, and holds itself up
_SLENDER = 0.09  # and anything thinner hangs limp
_LIMP_RAD, _STIFF_RAD = np.radians(78), np.radians(30)
_BEND_WITHIN = 0.55  # of its length: a limp tail has all its bend by here
_CLEARANCE = 0.15  # of the hips' height, so that a bobbing walk does not dip it in the floor
_LEVELLING = 1.7  # each bone takes this many times its share of the drop that is left, so the end flattens out
_LIFTS_RAD = np.radians(np.arange(0, 121, 6))


def with_tails_hanging(figure: PosedBody) -> PosedBody:
    anatomy = figure.rig.anatomy
    hips_y = np.mean([figure.anchors[leg.parts[0], 1] for leg in anatomy.legs])
    floor_y = float(anatomy.ground_y + _CLEARANCE * (hips_y - anatomy.ground_y))
    for tail in anatomy.tails:
        is_fan = anatomy.wings and len(anatomy.legs) == 2 and not _is_long(figure, tail)
        figure = _lifted(figure if is_fan else _drooped(figure, tail, floor_y), tail, floor_y)
    # Plumes and the like trail as a tail does, but are only kept out of the floor.
    for chain in anatomy.chains_of("other"):
        if unit(figure.tips[chain[-1]] - figure.anchors[chain[0]]) @ figure.forward < -0.5:
            figure = _lifted(figure, chain, floor_y)
    return figure


def _is_long(figure: PosedBody, tail: tuple[int, ...]) -> bool:
    """Longer than the body before it, as a wyvern's is and a bird's is not."""
    body = (figure.rig.bounds @ figure.forward).max() - figure.rig.parts.anchors[tail[0]] @ figure.forward
    return bool(figure.rig.measures.reaches[tail[0]] > body)


def _drooped(figure: PosedBody, tail: tuple[int, ...], floor_y: float) -> PosedBody:
    joints, radii = figure.joints(tail), figure.rig.parts.radii[list(tail)]
    bones = length(np.diff(joints, axis=0))[:, 0]
    chord, stoutness = (joints[-1] - joints[0]) / bones.sum(), radii.max() / bones.sum()
    pitch_rad = np.arcsin(unit(chord)[1])
    is_rod = length(chord)[0] > _STRAIGHT and _ROD_PITCHES_RAD[0] < pitch_rad < _ROD_PITCHES_RAD[1]
    if not is_rod or stoutness > _STOUT or figure.rig.measures.is_sheet(tail[0]):
        return figure
    steepest_rad = np.interp(stoutness, [_SLENDER, _STOUT], [_LIMP_RAD, _STIFF_RAD]) if len(tail) > 1 else _STIFF_RAD
    level, covered = unit(chord * (1, 0, 1)), bones.cumsum() - bones / 2
    for index, part in enumerate(tail):
        hang_rad = steepest_rad * np.sin(np.pi / 2 * min(covered[index] / bones.sum() / _BEND_WITHIN, 1))
        room = (figure.anchors[part, 1] - floor_y - radii[-1]) / max(bones[index:].sum(), 1e-9 * bones.sum())
        hang_rad = min(hang_rad, np.arcsin(np.clip(room * (_LEVELLING if part != tail[-1] else 1), 0, 1)))
        figure = figure.aimed(part, figure.joints(tail)[index + 1], np.cos(hang_rad) * level - np.sin(hang_rad) * UP)
    return figure


def _lifted(figure: PosedBody, tail: tuple[int, ...], floor_y: float) -> PosedBody:
    """Raised from its root, if it is in the floor. One that rests above the floor is left as its maker had it."""
    vertices = figure.vertices(figure.rig.parts.carried_by(tail[min(1, len(tail) - 1)]))
    if not len(vertices) or figure.points(vertices)[:, 1].min() > (figure.rig.anatomy.ground_y + floor_y) / 2:
        return figure
    if figure.anchors[tail[0], 1] - figure.rig.parts.radii[tail[0]] < floor_y:  # it drags, as the belly does
        floor_y = figure.rig.anatomy.ground_y
    bending = tail[: (len(tail) + 1) // 2]

    def raised(lift_rad: float) -> PosedBody:
        return figure.bent(bending, figure.leftward * lift_rad / len(bending))

    return raised(first_clear(_LIFTS_RAD, lambda lift_rad: floor_y - raised(lift_rad).points(vertices)[:, 1].min()))
