"""Flapping and gliding, and the whole set of a creature that has wings and no legs."""

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, smoothstep, unit
from creature_teacher.motion.ik.chains import Aim
from creature_teacher.motion.moves import attacks, trimmings
from creature_teacher.motion.moves.draft import Draft
from creature_teacher.motion.moves.physique import Parts, Physique
from creature_teacher.motion.moves.posing import Amount
from creature_teacher.motion.moves.style import MoveStyle

_BEAT_S, _BUZZ_S = 0.72, 0.2
_CLEARANCE = 0.04  # of its size, under the lowest point of a stroke


def fly(body: Physique, style: MoveStyle) -> Draft:
    beats = 4 if _buzzes(body) else 1
    draft = _aloft(body, style, beats * _beat_s(body) * (1.15 if body.plan == "quadruped" else 1))
    _flap(draft, beats, style.vigour**0.5)
    heave = draft.wave(1, 0.28)  # highest as the downstroke ends
    with draft.layer("Rise and fall"):
        draft.shift(up=0.03 * body.size * style.heft * heave)
        draft.tilt(pitch=0.06 * draft.wave(1, 0.1))
    _steady(draft, heave)
    return _under_way(draft, 1.6)


def glide(body: Physique, style: MoveStyle) -> Draft:
    draft = _aloft(body, style, 3.0)
    bank, gust = style.vigour * draft.wave(1), draft.wave(2, 0.1) + 0.3 * draft.wave(5)
    with draft.layer("Wing tips", tuple(part for wing in body.wings for part in wing), "wave"):
        for wing in body.wings:
            side = body.side(wing[-1])
            draft.bend(wing[:1], roll=-side * (0.12 + 0.04 * gust))
            draft.bend(wing[1:], roll=side * (0.14 - 0.1 * gust) + 0.08 * bank, lag_s=0.2)
    with draft.layer("Bank"):
        draft.shift(up=0.012 * body.size * draft.wave(2, 0.3), left=0.02 * body.size * draft.wave(1, 0.2))
        draft.tilt(roll=0.11 * bank, yaw=0.04 * draft.wave(1, 0.15))
    _steady(draft, 0.4 * draft.wave(2, 0.3), bank)
    return _under_way(draft, 1.6)


def swim(body: Physique, style: MoveStyle) -> Draft:
    """As a ray does: slow strokes that ripple outwards."""
    draft = _aloft(body, style, 1.6)
    _flap(draft, 1, 0.6 * style.vigour, folds=0.2)
    with draft.layer("Rise and fall"):
        draft.shift(up=0.025 * body.size * draft.wave(1, 0.3))
        draft.tilt(pitch=0.1 * draft.wave(1, 0.1))
    _steady(draft, draft.wave(1, 0.3))
    return _under_way(draft, 0.5)


def hovering(body: Physique, style: MoveStyle, duration_s: float, loops: bool = False) -> Draft:
    """Every move that starts and ends like this meets the others."""
    draft = Draft(body, style, duration_s, loops)
    beats = max(round(duration_s / _beat_s(body) / 0.85), 1)
    trimmings.wings(draft, 1.0)
    _flap(draft, beats, 0.8)
    with draft.layer("Rise and fall"):
        draft.shift(up=0.022 * body.size * draft.wave(beats, 0.28))
    _clear_the_floor(draft, 0.15)
    return draft


def idle(body: Physique, style: MoveStyle) -> Draft:
    draft = hovering(body, style, 3.6, loops=True)
    glance = style.vigour * draft.keys((0.5, 0), (0.95, 1), (1.5, 0.9), (2.1, -0.8), (2.7, -0.7), (3.3, 0))
    with draft.layer("Look about"):
        draft.shift(left=0.03 * body.size * draft.wave(1))
        draft.tilt(yaw=0.35 * glance, roll=0.08 * draft.wave(1))
        trimmings.look(draft, yaw=0.3 * glance)
    return draft


def attack(body: Physique, style: MoveStyle) -> Draft:
    """A swoop."""
    draft = hovering(body, style, 1.25)
    wound, struck = (style.vigour * each for each in attacks.timing(draft))
    draft.impact_s = 0.5
    with draft.layer("Wind-up"):
        draft.shift(-0.12 * body.size * wound, 0.1 * body.size * wound)
        draft.tilt(pitch=0.45 * wound)
    with draft.layer("Lunge"):
        draft.shift(0.35 * body.size * struck, -0.06 * body.size * struck)
        draft.tilt(pitch=draft.keys((0.38, 0), (0.48, -0.55), (0.75, 0.3), (1.1, 0)))
    with draft.layer("Sweep back", tuple(wing[0] for wing in body.wings)):
        for wing in body.wings:
            draft.bend(wing[:2], yaw=body.side(wing[-1]) * draft.keys((0.3, -0.3), (0.48, 0.8), (0.75, -0.3), (1.1, 0)))
    trimmings.jaw(draft, 0.7 * draft.keys((0.25, 0.3), (0.45, 1), (0.52, 0)))
    trimmings.tail(draft, 0.5 * struck - 0.5 * wound)
    return draft


def hit(body: Physique, style: MoveStyle) -> Draft:
    draft = hovering(body, style, 0.75)
    thrown = style.vigour * draft.keys((0.12, 1), (0.25, 0.9), (0.65, 0))
    with draft.layer("Recoil"):
        draft.shift(-0.2 * body.size * thrown, 0.03 * body.size * thrown)
        draft.tilt(pitch=0.9 * draft.wobble(0, 0.5, 0.25), yaw=-0.25 * thrown, roll=0.3 * draft.wobble(0.05, 0.4, 0.3))
    trimmings.jaw(draft, 0.4 * thrown)
    trimmings.tail(draft, -0.6 * thrown)
    return draft


def mortal_blow(body: Physique, style: MoveStyle) -> Draft:
    draft = hit(body, style)
    draft.impact_s = 0.2
    return draft


def _buzzes(body: Physique) -> bool:
    return body.plan == "crawler"


def _beat_s(body: Physique) -> float:
    return _BUZZ_S if _buzzes(body) else _BEAT_S


def _aloft(body: Physique, style: MoveStyle, duration_s: float) -> Draft:
    """Wings out, trunk level, neck and tail in line, and legs out of the wind."""
    draft = Draft(body, style, duration_s, loops=True)
    trimmings.wings(draft, 1.0)
    with draft.layer("Level out"):
        chest = body.tree.anchors[body.neck[0]] if body.neck else body.hips
        slope_rad = np.arcsin(unit(chest - body.hips)[1]) if body.plan == "biped" else 0.0
        draft.tilt(pitch=-float(np.clip(0.7 * slope_rad, 0, 0.7)))
        for part in () if body.upright else body.neck[:-1]:
            draft.aim(part, draft.way(1, 0.2), 0.6)
        draft.face()
        for part in () if _buzzes(body) else body.tail:
            draft.aim(part, draft.way(-1, -0.05), 0.8)
    with draft.layer("Tuck legs", tuple(leg.parts[0] for leg in body.anatomy.legs)):
        _tuck(draft)
    return draft


def _tuck(draft: Draft) -> None:
    body, legs = draft.body, draft.body.legs
    if legs is None:
        return
    posed = posed_from_rest(body.tree, draft.pose)
    joints = legs.chains.joints(posed)
    hind = (legs.rows == legs.rows.max())[:, None]
    spans = np.linalg.norm(legs.ankles - legs.hips, axis=1, keepdims=True)
    if body.plan == "crawler":
        ankles = joints[:, :, 0] + 0.6 * (joints[:, :, -1] - joints[:, :, 0]) + spans * draft.way(-0.2, -0.2)
    else:
        ankles = joints[:, :, 0] + spans * np.where(hind, draft.way(-0.75, -0.45), draft.way(-0.22, -0.5))
    pointed = quat.from_rotvec(draft.rotvec(pitch=-np.where(hind[:, 0], 2.0, 1.5)))
    everything = np.ones(len(spans), bool)
    legs.solve(draft.pose, posed, Aim(ankles), np.broadcast_to(pointed, (len(posed), *pointed.shape)), everything)


def _flap(draft: Draft, beats: int, gain: float, folds: float = 1.0) -> None:
    """A beat starts at the top. The downstroke takes longer, with the wing flat and its leading edge down; on the way
    up the wrist leads, and the hand folds back."""
    body = draft.body
    with draft.layer("Flap", tuple(part for wing in body.wings for part in wing), "wave"):
        for wing in body.wings:
            side, along = body.side(wing[-1]), _along(body, wing)
            turns = 2 * np.pi * np.subtract.outer(beats * draft.times_s / draft.duration_s, 0.15 * along)
            turns = turns + 0.2 * (np.cos(turns) - 1) * (not _buzzes(body))
            folded = folds * (len(wing) > 1) * np.maximum(-np.sin(turns + 0.3), 0) ** 2
            hand = smoothstep((along - 0.3) / 0.3)
            raised = 0.08 + gain * (0.72 + 0.4 * along) * np.cos(turns) - 0.35 * folded * hand
            swept = folded * (0.95 * hand - 0.15) - 0.15 * gain * np.sin(turns - 0.7)
            twist = -0.22 * gain * (0.3 + along) * np.sin(turns)
            flat = quat.mul(*(quat.from_rotvec(each) for each in (draft.rotvec(yaw=side * swept), draft.rotvec(twist))))
            lifted = quat.from_rotvec(draft.rotvec(roll=-side * (raised - _slope_rad(draft, wing))))
            draft.reorient(wing, quat.mul(lifted, flat))


def _slope_rad(draft: Draft, wing: Parts) -> float:
    """How far above the level the spread wing points."""
    tree = draft.body.tree
    root, tip = draft.places((wing[0], wing[-1]), np.array([tree.anchors[wing[0]], tree.tips[wing[-1]]]))[0]
    return float(np.arctan2((tip - root)[1], abs((tip - root) @ draft.body.axes[2])))


def _along(body: Physique, wing: Parts) -> Floats:
    """Where each part begins, from 0 at the shoulder to 1 at the tip."""
    bars = body.bars(wing)
    return (bars.cumsum() - bars) / bars.sum() + (0.5 if len(wing) == 1 else 0.0)


def _steady(draft: Draft, heave: Floats, bank: Amount = 0.0) -> None:
    """The head holds still, and the tail trails."""
    with draft.layer("Head", draft.body.neck):
        draft.bend(draft.body.neck[:-1], pitch=-0.14 * heave)
        draft.face(share=0.8)
    trimmings.tail(draft, -0.3 * heave, 0.25 * np.asarray(bank), lag_s=0.3 * min(draft.duration_s, 1.5))


def _under_way(draft: Draft, sizes_a_second: float) -> Draft:
    _clear_the_floor(draft, _CLEARANCE)
    draft.travel(sizes_a_second * draft.body.size * draft.duration_s)
    return draft


def _clear_the_floor(draft: Draft, clearance: float) -> None:
    """By the reach of its wings, so that flapping and gliding are at one height."""
    body = draft.body
    lowest = min(body.tree.anchors[wing[0], 1] - 0.9 * body.bars(wing).sum() for wing in body.wings)
    lowest = min(lowest, body.rig.bounds[0, 1])
    with draft.layer("Altitude"):
        draft.shift(up=max(body.modelled.floor_y + clearance * body.size - lowest, 0.0))
