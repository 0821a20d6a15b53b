"""Attacks on legs. Each winds up slowly, strikes in a few frames, holds, and settles back."""

from collections.abc import Callable

import numpy as np

from creature_teacher.maths.arrays import Floats, length, unit
from creature_teacher.motion.moves import trimmings
from creature_teacher.motion.moves.draft import Draft
from creature_teacher.motion.moves.on_legs import standing
from creature_teacher.motion.moves.physique import Parts, Physique
from creature_teacher.motion.moves.posing import Poser
from creature_teacher.motion.moves.style import MoveStyle, Weapon

_DURATION_S, _STRIKES_S, _LANDS_S = 1.25, 0.38, 0.5


def attack(body: Physique, style: MoveStyle, weapon: Weapon) -> Draft:
    draft = standing(body, style, _DURATION_S)
    draft.impact_s = _LANDS_S
    _ATTACKS[weapon](draft, *timing(draft))
    return draft


def timing(draft: Draft) -> tuple[Floats, Floats]:
    """How far it is wound up, and how far it has struck."""
    wound = draft.keys((0.27, 0.9), (_STRIKES_S, 1), (_LANDS_S, 0))
    struck = draft.keys((_STRIKES_S, 0), (_LANDS_S, 0.97), (0.56, 1.05), (0.72, 0.9), (1.05, -0.03))
    return wound, struck


def _gather(draft: Draft, wound: Floats, pitch: float, yaw: float = 0.0) -> None:
    body, wound = draft.body, wound * draft.style.vigour
    with draft.layer("Wind-up"):
        draft.shift(forward=-0.2 * body.stride * wound, up=-0.55 * body.crouch * draft.style.heft * wound)
        draft.shift(up=0.3 * body.stride * max(pitch, 0) * wound * body.sprawls)  # or its abdomen would be in the floor
        draft.tilt(pitch=pitch * wound, yaw=0.4 * yaw * wound, about=body.hips)
        draft.bend(body.spine, 0.6 * pitch * wound, 0.6 * yaw * wound, lag_s=0.02)


def _lunge(draft: Draft, struck: Floats, far: float, pitch: float, yaw: float = 0.0) -> float:
    """Gives how far forward it goes."""
    body = draft.body
    far *= body.stride * (1 + 0.2 * draft.style.lively)
    with draft.layer("Lunge"):
        draft.shift(forward=far * struck, up=-0.55 * body.crouch * draft.style.heft * draft.delayed(struck, 0.03))
        draft.tilt(pitch=0.5 * pitch * struck, yaw=0.4 * yaw * struck)
        draft.bend(body.spine, 0.5 * pitch * struck, 0.6 * yaw * struck, lag_s=0.02)
    return far


def _step_in(draft: Draft, far: float, struck: Floats, busy: tuple[int, ...] = ()) -> None:
    """The front feet catch the body, one after the other, and the hind heels rise as they push."""
    legs = draft.body.legs
    assert legs is not None
    stepping = [leg for leg in range(len(legs.rows)) if leg not in busy and legs.rows[leg] < max(legs.rows.max(), 1)]
    stepping = stepping[: 1 if draft.body.plan == "biped" else 2] if len(legs.rows) > 1 else []
    for order, leg in enumerate(stepping):
        offset = draft.way(far * (1.35 - 0.6 * order))
        draft.step(leg, offset, 0.34 + 0.06 * order, 0.5 + 0.06 * order)
        draft.step(leg, -offset, 0.86 - 0.14 * order, 1.1 - 0.17 * order)
    for leg in np.flatnonzero(legs.rows == legs.rows.max()).tolist():
        if leg not in (*stepping, *busy):
            draft.foot(leg, heel_rad=0.45 * np.maximum(struck, 0))
    draft.keep_feet()


def _answer(draft: Draft, wound: Floats, struck: Floats) -> None:
    trimmings.tail(draft, 0.55 * struck - 0.15 * wound, 0.5 * draft.wobble(_STRIKES_S, 0.55, 0.4))
    trimmings.ears(draft, 0.6 * np.clip(wound + struck, 0, 1))
    trimmings.wings(draft, draft.keys((0.3, 0.9), (0.75, 0.85), (1.15, 0)), 0.95 * wound + 0.45 * struck)


def _bite(draft: Draft, wound: Floats, struck: Floats) -> None:
    body = draft.body
    _gather(draft, wound, 0.1)
    far = _lunge(draft, struck, 0.42, -0.6 if body.upright else -0.12)
    with draft.layer("Head", body.neck):
        draft.bend(body.neck[:-1], pitch=0.5 * wound)
        for part in () if body.upright else body.neck[:-1]:
            draft.aim(part, draft.way(1, -0.05), 0.7 * struck)
        gape = draft.keys((0.3, 0), (0.45, 1), (0.53, 0))
        pitch = 0.3 * gape - 0.15 * (wound + struck) + 0.7 * _nose_down_rad(body) * struck
        draft.face(pitch, roll=0.3 * struck, share=np.clip(wound + struck, 0, 1))
        trimmings.look(draft, yaw=0.35 * draft.style.vigour * draft.wobble(0.54, 0.22, 0.16))
    trimmings.jaw(draft, 0.7 * draft.keys((0.25, 0.3), (0.45, 1), (0.52, 0)))
    _step_in(draft, far, struck)
    trimmings.arms(draft, 0.4 * wound - 0.5 * struck, 0.3 * struck, 0.6 * (wound + struck))
    _answer(draft, wound, struck)


def _nose_down_rad(body: Physique) -> float:
    """How far below the level its muzzle points, as a horse's does."""
    if not body.neck:
        return 0.0
    skin, head = body.rig.skin, body.neck[-1]
    points = skin.positions[np.isin(skin.parts[:, 0], body.tree.carried_by(head))] - body.tree.anchors[head]
    ahead, up, _ = body.axes @ points[(points @ body.axes[0]).argmax()] if len(points) else (1, 0, 0)
    return max(float(np.arctan2(-up, ahead)) - 0.15, 0.0)


def _gore(draft: Draft, wound: Floats, struck: Floats) -> None:
    """Head down, in, and a toss."""
    body = draft.body
    _gather(draft, wound, -0.04)
    far = _lunge(draft, struck, 0.5, -0.6 if body.upright else -0.06)
    lowered = draft.keys((0.3, 1), (_LANDS_S, 1), (0.66, -0.55), (0.8, -0.4), (1.1, 0))
    with draft.layer("Head", body.neck):
        draft.bend(body.neck[:-1], pitch=-0.6 * lowered)
        draft.bend(body.neck[-1:], pitch=-0.5 * draft.delayed(lowered, 0.03), roll=0.4 * np.minimum(lowered, 0))
    _step_in(draft, far, struck)
    trimmings.arms(draft, -0.6 * struck, 0.3 * struck, 0.6 * (wound + struck))
    _answer(draft, wound, struck)


def _ram(draft: Draft, wound: Floats, struck: Floats) -> None:
    """With the shoulder."""
    body = draft.body
    _gather(draft, wound, 0.12, 0.3)
    far = _lunge(draft, struck, 0.55, -0.5 if body.upright else -0.1, -0.6 if body.upright else -0.3)
    with draft.layer("Head", body.neck):
        draft.bend(body.neck, pitch=-0.4 * struck, yaw=-0.4 * struck, lag_s=0.04)
    _step_in(draft, far, struck)
    trimmings.arms(draft, 0.3 * struck - 0.4 * wound, 0.2 * wound, 1.2 * (wound + struck))
    _answer(draft, wound, struck)


def _claw(draft: Draft, wound: Floats, struck: Floats) -> None:
    """It rears, and brings a forefoot down on its prey: both, if it has legs to spare. A biped kicks."""
    body, legs = draft.body, draft.body.legs
    assert legs is not None
    if body.plan == "biped":
        return _kick(draft, wound, struck)
    _gather(draft, wound, 0.6 if body.plan == "crawler" else 0.35)
    far = _lunge(draft, struck, 0.38, -0.1)
    with draft.layer("Head", body.neck):
        draft.face(pitch=0.1 * wound - 0.2 * struck, share=0.7 * np.clip(wound + struck, 0, 1))
    trimmings.jaw(draft, 0.5 * draft.keys((0.3, 1), (0.55, 0.8), (0.8, 0)))
    draft.leave_the_ground()
    raised = draft.keys((0.28, 0.9), (0.42, 1), (_LANDS_S + 0.02, 0))
    reached = draft.keys((0.3, 0.25), (0.39, 0.3), (0.47, 1), (0.8, 1), (1.08, 0))
    returning = draft.keys((0.78, 0), (0.92, 1), (1.08, 0))
    front = np.flatnonzero(legs.rows == 0).tolist()
    striking = tuple(front if body.plan == "crawler" else front[-1:])
    for leg in striking:
        span, hip = legs.lengths[leg], legs.hips[leg] - legs.soles[leg]
        ahead = hip @ body.axes[0] + far + 0.85 * np.sqrt(max(span**2 - (hip[1] - body.crouch) ** 2, 0))
        inwards = 0.6 * hip @ body.axes[2]
        way = draft.way(
            ahead * reached, span * ((0.9 if body.sprawls else 0.7) * raised + 0.12 * returning), inwards * reached
        )
        draft.foot(leg, way, 0.5 * returning - 0.5 * raised)
    _step_in(draft, 0.6 * far, struck, striking)
    return _answer(draft, wound, struck)


def _kick(draft: Draft, wound: Floats, struck: Floats) -> None:
    body, legs = draft.body, draft.body.legs
    assert legs is not None
    leg, raised = len(legs.rows) - 1, np.clip(wound + struck, 0, 1)
    with draft.layer("Wind-up"):
        draft.shift(up=-0.3 * body.crouch * raised, left=0.6 * (legs.soles[0] - body.hips) @ body.axes[2] * raised)
        draft.tilt(pitch=-0.15 * wound, yaw=-0.15 * wound)
    with draft.layer("Lunge"):
        draft.shift(forward=0.15 * body.stride * struck)
        draft.tilt(pitch=0.4 * struck, yaw=0.25 * struck)
        draft.bend(body.spine, pitch=-0.15 * struck, yaw=-0.3 * struck)
    with draft.layer("Head", body.neck):
        draft.face(share=0.8 * raised)
    kick = np.maximum(struck, 0)
    draft.foot(
        leg, legs.lengths[leg] * draft.way(1.0 * kick**1.5, 0.42 * wound + 0.75 * kick), 0.7 * wound - 1.1 * kick
    )
    draft.keep_feet("Kick")
    trimmings.arms(draft, 0.4 * wound - 0.3 * struck, 0.5 * raised, 1.2 * raised)
    _answer(draft, wound, struck)


def _lash(draft: Draft, wound: Floats, struck: Floats) -> None:
    """It hops its hindquarters round, and the tail whips on past them. One that is carried high stings instead."""
    body, legs = draft.body, draft.body.legs
    assert legs is not None
    if body.stings:
        return _sting(draft, wound, struck)
    spun = draft.keys((0.3, 0), (0.54, 1), (0.74, 1), (1.08, 0))
    hops = draft.keys((0.28, 0), (0.42, 1), (0.56, 0), (0.72, 0), (0.9, 0.6), (1.1, 0))
    coiled = draft.keys((0.24, 1), (0.4, 0))
    with draft.layer("Wind-up"):
        draft.shift(up=-0.6 * body.crouch * (coiled + draft.keys((0.53, 0), (0.63, 1), (0.76, 0))))
        draft.tilt(yaw=0.2 * coiled)
    with draft.layer("Spin"):
        draft.shift(up=0.22 * body.stride * hops)
        draft.tilt(yaw=-2.1 * spun)
        draft.bend(body.spine, yaw=0.35 * draft.delayed(spun, 0.05))
    with draft.layer("Head", body.neck):
        trimmings.look(draft, yaw=0.9 * spun - 0.2 * coiled)
    middle = (body.hips + body.shoulders) / 2
    for leg, sole in enumerate(legs.soles - middle):
        swung = (sole[2] + 1j * sole[0]) * (np.exp(-2.1j * spun) - 1)
        offsets = np.column_stack([swung.imag, 0.3 * body.stride * hops, swung.real])
        airborne = draft.keys((0.27, 0), (0.34, 1), (1.04, 1), (1.12, 0))
        draft.foot(leg, offsets * (1 - airborne[:, None]), carried=airborne)
    draft.keep_feet()
    with draft.layer("Tail", body.tail, "wave"):
        for part in body.tail:
            draft.aim(part, draft.way(-np.cos(2.1 * spun), 0.1, np.sin(2.1 * spun)), 0.8 * np.clip(coiled + spun, 0, 1))
        whip = draft.keys((0.25, -0.5), (0.4, -1), (0.52, 1), (0.7, 0.5), (0.95, -0.3))
        draft.swing(body.tail, draft.way(left=1), 1.3 * whip, 0.08)
    draft.impact_s = 0.55
    return trimmings.wings(draft, 0.4 * spun, 0.3 * hops)


def _sting(draft: Draft, wound: Floats, struck: Floats) -> None:
    body = draft.body
    _gather(draft, wound, 0.05)
    far = _lunge(draft, struck, 0.25, -0.3)
    _step_in(draft, far, struck)
    with draft.layer("Tail", body.tail, "wave"):
        draft.bend(body.tail, pitch=0.6 * wound)
        for index, part in enumerate(body.tail):
            slope = 0.9 - 1.4 * index / max(len(body.tail) - 1, 1)
            draft.aim(part, draft.way(np.cos(slope), np.sin(slope)), 0.85 * struck)


def _strike(draft: Draft, wound: Floats, struck: Floats) -> None:
    """A slash with whatever is held that reaches farthest, or else a punch with the right arm."""
    body = draft.body
    arm = max(body.arms, key=lambda arm: (_reach_of_prop(body, arm), -body.side(arm[-1])))
    side, armed = body.side(arm[-1]), _reach_of_prop(body, arm) > 0
    _gather(draft, wound, 0.0 if armed else -0.15, 0.7 * side)
    far = _lunge(draft, struck, 0.34, -0.35 if armed else -0.5, -0.75 * side)
    with draft.layer("Head", body.neck):
        draft.face(pitch=-0.08 * struck, share=0.8 * np.clip(wound + struck, 0, 1))
    # The directions are the chest's, which is itself turned by now.
    if armed:
        back = _arm_pose(body, arm, (-0.1, 0.25, 1), (0.1, 1, 0.6), (-0.75, 0.7, 0.35))
        through = _arm_pose(body, arm, (0.75, 0.2, 0.75), (0.8, 0.3, 0.5), (0.6, 0.8, 0.55))
        out = _arm_pose(body, arm, (0.8, -0.05, 0.55), (0.9, 0.1, 0.35), (0.9, 0.3, 0.1))
    else:
        back = _arm_pose(body, arm, (-0.75, -0.45, 0.5), (1, 0.45, -0.1))
        through = _arm_pose(body, arm, (0.35, -0.45, 0.75), (1, 0.25, 0.2))
        out = _arm_pose(body, arm, (0.7, 0.4, 0.6), (0.72, 0.48, 0.5))
    passing = draft.keys((_STRIKES_S + 0.02, 0), (0.455, 1), (_LANDS_S + 0.01, 0))
    with draft.layer("Swing" if armed else "Punch", arm, "reach"):
        draft.blend((back, wound * (1 - passing)), (through, passing), (out, struck * (1 - passing)))
    others = [other for other in body.arms if other != arm]
    with draft.layer("Other arm", tuple(other[0] for other in others)):
        for other in others:
            gain = 0.4 if len(body.held_in(other)) else 1.0
            draft.bend(other[:1], gain * (0.7 * wound - 0.1 * struck), roll=0.25 * side * (wound + struck))
            draft.bend(other[1:2], pitch=gain * (1.6 * wound + 1.9 * struck))
    trimmings.fists(draft, draft.keys((0.2, 1), (0.85, 1), (1.15, 0)))
    legs = body.legs
    assert legs is not None
    _step_in(draft, far, struck, tuple(np.flatnonzero(legs.sides == side).tolist()) if body.plan == "biped" else ())
    _answer(draft, wound, struck)


def _reach_of_prop(body: Physique, arm: Parts) -> float:
    return float(length(body.held_in(arm) - body.tree.anchors[arm[-1]]).max(initial=0))


def _arm_pose(body: Physique, arm: Parts, *ways: tuple[float, float, float]) -> Poser:
    """From the directions (forward, up, outward) of the upper arm, the forearm and what the hand holds."""
    poser = Poser(body)
    directions = [poser.way(forward, up, out * body.side(arm[-1])) for forward, up, out in ways]
    for part, direction in zip(arm, directions[:2], strict=False):
        poser.aim(part, direction)
    if len(directions) > 2:
        offsets = body.held_in(arm) - body.tree.anchors[arm[-1]]
        poser.aim(arm[min(2, len(arm) - 1)], directions[2], pointer=unit(offsets[length(offsets).argmax()]))
    return poser


_ATTACKS: dict[Weapon, Callable[[Draft, Floats, Floats], None]] = {
    "jaw": _bite,
    "horn": _gore,
    "arm": _strike,
    "claw": _claw,
    "tail": _lash,
    "body": _ram,
}
