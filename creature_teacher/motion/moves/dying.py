"""How each kind of body goes down, once the blow has been played."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import UP, Floats, unit
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.evaluation.plan import plan_of
from creature_teacher.motion.falling.fall import USUAL_SIZE_M, Fall
from creature_teacher.motion.falling.limping import limp_layer
from creature_teacher.motion.ik.chains import Aim
from creature_teacher.motion.moves import on_legs
from creature_teacher.motion.moves.draft import Draft
from creature_teacher.motion.moves.physique import Physique
from creature_teacher.motion.moves.posing import Poser
from creature_teacher.motion.moves.style import MoveStyle

_DOWN = 0.66  # of the height at which its skin stands on average: any higher, and it hardly reads as dead
_ABOUT_AS_LOW = 0.1
_WEIGHED_VERTICES = 2000


def death(blow: Draft, stance: Clip) -> Clip:
    """The first of the ways to fall that leaves it lying low, or else about as low as any."""
    body, rig, tried = blow.body, blow.body.modelled, []
    if blow.impact_s is None:
        return blow.clip("Death", body.is_grounded)
    standing = _mean_height(body, body.standing.to_rest(blow.pose[:1]))
    for draft, fall in (*_flips(body, blow.style), *((blow, fall) for fall in _falls(body, blow.style))):
        clip, at_beats = draft.clip("Death", body.is_grounded), (draft.impact_s or 0.0) / draft.duration_s
        dead = clip.with_layer(replace(limp_layer(rig, clip, stance, at_beats, fall), id=len(clip.layers) + 1))
        height = _mean_height(body, plan_of(rig, dead, stance).parts_at(np.array([dead.duration_s])))
        if height <= _DOWN * standing:
            return dead
        tried.append((height, dead))
    lowest = min(height for height, _ in tried)
    return next(dead for height, dead in tried if height - lowest <= _ABOUT_AS_LOW * abs(lowest))


def _mean_height(body: Physique, pose: PartPose) -> float:
    rig, skin = body.modelled, body.modelled.skin
    some = slice(None, None, len(skin.positions) // _WEIGHED_VERTICES + 1)
    points = transforms.apply(posed_from_rest(rig.parts, pose)[0, skin.parts[some, 0]], skin.positions[some])
    return float(points[:, 1].mean() - rig.floor_y)


def _whole(body: Physique, style: MoveStyle) -> Fall:
    size_m = USUAL_SIZE_M * 2**-style.light * body.modelled.size / body.rig.size  # Folded wings make it no smaller.
    return Fall(frozenset([body.tree.root]), size_m=size_m)


def _flips(body: Physique, style: MoveStyle) -> Iterator[tuple[Draft, Fall]]:
    """What is too broad to lie on its side ends on its back, its legs as curled as its height allows."""
    if body.squats and (body.plan == "crawler" or not body.wings):
        flip = on_legs.flip(body, style)
        fall = replace(_whole(body, style), turn=Poser(body).rotvec(roll=0.15))
        yield flip, replace(fall, slump=_curled(body), slump_rad_s=14.0)
        yield flip, replace(fall, slump=_splayed(body, -0.3, 0.75), slump_rad_s=9.0)
        yield flip, replace(fall, slump=_splayed(body, -0.15, 0.88), slump_rad_s=7.0)


def _falls(body: Physique, style: MoveStyle) -> Iterator[Fall]:
    """The best-looking first."""
    axes, size = Poser(body), body.rig.size * style.vigour
    fall = _whole(body, style)
    if body.plan == "swimmer":
        yield replace(fall, in_water=True, turn=axes.rotvec(roll=-2.75), slump=_slump(body), slump_rad_s=4.0)
    elif body.plan == "serpent":
        yield replace(fall, push=size * axes.way(0.15, 0, -0.3))
    elif body.legs is None:
        yield replace(fall, push=size * axes.way(-0.3, 0.1, -0.15), turn=axes.rotvec(pitch=1.2))
    elif body.upright:
        backwards = replace(fall, push=size * axes.way(-0.3, 0, -0.04), slump=_slump(body), slump_rad_s=5.0)
        yield replace(backwards, turn=axes.rotvec(pitch=1.2), steering=0.5)
        yield replace(backwards, turn=axes.rotvec(pitch=1.4))
        yield replace(backwards, push=size * axes.way(0.5), turn=axes.rotvec(pitch=-1.5))
    else:
        aside = replace(fall, push=size * axes.way(-0.05, 0, 0.3), turn=axes.rotvec(roll=1.45))
        aside = replace(aside, slump=_slump(body), slump_rad_s=6.0)
        flat = replace(fall, slump=_splayed(body, 0.0, 0.97), slump_rad_s=9.0)
        yield from (flat, aside) if body.wings or body.squats else (aside, flat)


def _slump(body: Physique) -> PartPose:
    """Loose and uneven: no two limbs alike."""
    poser = Poser(body)
    for arm in body.arms:
        side = body.side(arm[-1])
        poser.bend(arm[:1], roll=-side * (0.85 + 0.25 * side))
        poser.bend(arm[1:2], pitch=0.3)
    for leg in body.anatomy.legs:
        side = body.side(leg.parts[-1])
        if body.upright:
            poser.bend(leg.parts[:1], pitch=0.1, yaw=0.4 * side, roll=-0.16 * side)
        else:
            poser.bend(leg.parts[:1], pitch=0.22 * side + (0.2 if leg.row == 0 else -0.05))
    poser.bend(body.neck, pitch=0.0 if body.upright else -0.35, yaw=0.6 * body.upright)
    return _as_modelled(poser)


def _curled(body: Physique) -> PartPose:
    """As a dead spider's legs are."""
    poser, legs = Poser(body), body.legs
    assert legs is not None
    posed = posed_from_rest(body.tree, poser.pose)
    ankles = legs.hips + 0.3 * (legs.ankles - legs.hips) * (1, 0, 1) + poser.way(up=-0.3 * legs.lengths)
    legs.chains.solve(poser.pose, posed, Aim(ankles[None]), np.ones(len(ankles), bool))
    return _as_modelled(poser)


def _splayed(body: Physique, raised: float, reach: float) -> PartPose:
    """Flat, with its wings out, and its legs too: this share of their length, `raised` at a slope towards its back."""
    poser, legs = Poser(body), body.legs
    assert legs is not None
    outward: Floats = (legs.soles - legs.hips) * (1, 0, 1) / legs.lengths[:, None]
    if not body.squats:
        outward = poser.way(np.where(legs.rows < legs.rows.max(), 0.7, -0.7), 0, 0.6 * legs.sides)
    outward = unit(unit(outward) + raised * UP)
    ankles = legs.hips + reach * legs.chains.full_lengths[:, None] * outward
    legs.chains.solve(poser.pose, posed_from_rest(body.tree, poser.pose), Aim(ankles[None]), np.ones(len(ankles), bool))
    if body.wings:
        poser.spread_wings(0.9)
    for part in body.neck:
        poser.aim(part, poser.way(1, -0.2, -0.4), 0.8)
    return _as_modelled(poser)


def _as_modelled(poser: Poser) -> PartPose:
    return poser.body.standing.to_rest(poser.pose)[0]
