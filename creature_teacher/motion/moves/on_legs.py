"""Idle, jump and hit, and the start of a death, for a creature that stands."""

import numpy as np

from creature_teacher.motion.moves import trimmings
from creature_teacher.motion.moves.draft import Draft
from creature_teacher.motion.moves.physique import Physique
from creature_teacher.motion.moves.style import MoveStyle

_TAKE_OFF_S, _LANDING_S = 0.42, 0.96


def standing(body: Physique, style: MoveStyle, duration_s: float, loops: bool = False) -> Draft:
    draft = Draft(body, style, duration_s, loops)
    trimmings.bearing(draft)
    return draft


def idle(body: Physique, style: MoveStyle) -> Draft:
    draft, vigour = standing(body, style, 5.0, loops=True), style.vigour
    breath = (1 + draft.wave(3, 0.25)) / 2  # out at 1, so that a straight leg is never asked to be longer
    with draft.layer("Breathe"):
        draft.shift(up=-0.075 * body.crouch * vigour * breath)
        draft.bend(body.spine, pitch=-(0.05 if body.upright else 0.015) * vigour * breath)
        draft.bend(body.neck, pitch=(0.03 if body.upright else -0.04) * vigour * breath)
    sway = vigour * draft.keys((1.0, 1), (1.9, 0.85), (3.0, -0.9), (4.0, -0.75))
    with draft.layer("Shift weight"):
        draft.shift(forward=0.02 * body.stride * draft.wave(1), up=-0.02 * body.crouch * sway**2)
        draft.shift(left=0.035 * body.stride * sway)
        draft.tilt(roll=-0.035 * sway, yaw=0.03 * sway)
        draft.bend(body.spine, roll=0.045 * sway, yaw=-0.03 * sway)
    glance = vigour * draft.keys((0.7, 0), (1.15, 1), (2.0, 0.92), (2.65, -0.8), (3.5, -0.72), (4.1, 0.04))
    nod = vigour * draft.keys((0.7, 0), (0.9, -0.3), (1.3, 0.5), (2.0, 0.4), (2.3, -0.5), (2.8, -0.1), (3.8, -0.6))
    with draft.layer("Look about", body.neck):
        trimmings.look(draft, 0.12 * nod, (0.2 if body.plan == "crawler" else 0.5) * glance, 0.06 * glance)
        if body.upright:
            draft.bend(body.spine, yaw=0.12 * glance)
        if not body.neck:
            draft.tilt(yaw=0.15 * glance)
    trimmings.tail(draft, 0.08 * breath, 0.0)
    _wag(draft)
    trimmings.ears(
        draft, 0.5 * draft.keys((0.5, 0), (0.6, 1), (0.85, 0)), 0.5 * draft.keys((3.1, 0), (3.2, 1), (3.5, 0))
    )
    trimmings.arms(draft, 0.04 * sway, 0.04 * breath, 0.09 * breath, lag_s=0.0)
    trimmings.wings(draft, 0.07 * draft.keys((2.0, 0), (2.4, 1), (2.7, 0.3), (2.9, 0.6), (3.5, 0)), 0.04 * breath)
    return draft


def _wag(draft: Draft) -> None:
    """It passes through the stance as the idle starts, where the one-shots meet it."""
    body = draft.body
    with draft.layer("Tail sway", body.tail, "wave"):
        swell = np.sin(np.pi * draft.times_s / draft.duration_s) ** 0.75
        for tail in body.anatomy.tails:
            gain = body.suppleness(tail)
            for index, part in enumerate(tail):
                swing = swell * draft.wave(3, 0.35 * index / len(tail))
                draft.swing((part,), draft.way(left=1), 0.55 * gain * draft.style.vigour * swing / len(tail))


def jump(body: Physique, style: MoveStyle) -> Draft:
    """On the spot: a game moves a jump itself."""
    draft, legs, up_s, down_s = standing(body, style, 1.55), body.legs, _TAKE_OFF_S, _LANDING_S
    assert legs is not None
    level = not body.upright
    dip = style.heft * _dips(draft, up_s, down_s)
    with draft.layer("Crouch"):
        draft.shift(forward=-(0.08 if level else 0.14) * body.stride * dip, up=-body.crouch * dip)
        draft.tilt(pitch=-(0.04 if level else 0.3) * dip)
        draft.bend(body.spine, pitch=-(0.05 if level else 0.3) * dip, lag_s=0.04)
    share = np.clip((draft.times_s - up_s) / (down_s - up_s), 0, 1)
    height = max(0.6 * body.stride, (0.3 if body.squats else 0.17) * body.size) * (
        1 + 0.25 * style.light + 0.15 * style.lively
    )
    climb = draft.keys((0.27, 0), (up_s + 0.05, 1), (0.69, 0.1), (down_s - 0.03, -0.7), (down_s + 0.13, 0))
    curl = draft.keys((0.3, 0), (up_s + 0.04, -0.5), (0.7, 1), (down_s - 0.04, 0))
    with draft.layer("Leap"):
        draft.shift(up=4 * height * share * (1 - share))
        pitch = {"quadruped": 0.42, "crawler": 0.45}.get(body.plan, 0.1 if body.upright else 0.25) * climb
        draft.tilt(pitch=np.maximum(pitch, 0), about=body.hips)
        draft.tilt(pitch=np.minimum(pitch, 0), about=body.shoulders)
        draft.bend(body.spine, pitch=-0.25 * curl)
    with draft.layer("Head", body.neck):
        draft.bend(body.neck, pitch=-0.3 * level * dip, lag_s=0.07)
        draft.face(pitch=0.25 * climb - 0.12 * draft.delayed(dip, 0.08), share=0.75 * draft.keys((0.2, 1), (1.25, 1)))
    _legs_in_the_air(draft, share)
    fling = draft.keys(
        (0.27, -0.8), (up_s + 0.04, 1.7), (0.72, 0.6), (down_s, 0.1), (down_s + 0.15, 0.2), (1.35, -0.06)
    )
    trimmings.arms(
        draft,
        fling,
        0.95 * draft.keys((up_s, 0), (0.82, 1), (1.12, 0.15)),
        draft.keys((0.3, 0.3), (0.6, 0.7), (1.05, 0.3)),
    )
    trimmings.tail(
        draft, draft.keys((0.28, 0.3), (up_s + 0.1, -0.35), (down_s, 1.0), (down_s + 0.2, -0.15), (1.35, 0.08))
    )
    trimmings.ears(draft, 0.5 * draft.keys((0.3, 0), (0.5, 1), (0.9, -0.3), (1.1, 0.5), (1.3, 0)))
    beat = draft.keys((0.33, 0.9), (0.55, -0.45), (0.8, 0.8), (1.02, -0.05), (1.25, 0.1))
    trimmings.wings(draft, draft.keys((0.35, 0.85), (0.5, 1), (1.0, 0.9), (1.45, 0)), beat)
    return draft


def _dips(draft: Draft, up_s: float, down_s: float) -> np.ndarray:
    """The crouch and the landing. Each meets the flight at speed, as easing there would read as floating."""
    times_s = draft.times_s
    gather = draft.keys((up_s - 0.15, 1), (draft.duration_s, 1)) * (
        1 - np.clip((times_s - up_s + 0.12) / 0.12, 0, 1) ** 2
    )
    impact = 1 - np.clip((down_s + 0.12 - times_s) / 0.12, 0, 1) ** 2
    return gather + 0.95 * impact * (1 - draft.ramp(down_s + 0.13, draft.duration_s - 0.08))


def _legs_in_the_air(draft: Draft, share: np.ndarray) -> None:
    """They trail from the push, tuck at the top and reach for the ground."""
    body, legs = draft.body, draft.body.legs
    assert legs is not None
    draft.leave_the_ground()
    tuck, kick = np.sin(np.pi * share) ** 2, draft.keys((_TAKE_OFF_S + 0.02, 0), (0.56, 1), (0.8, 0))
    trail = draft.keys((0.33, 0), (_TAKE_OFF_S + 0.08, 1), (0.76, 0))
    reach = draft.keys((0.66, 0), (_LANDING_S - 0.14, 1), (_LANDING_S - 0.02, 0))
    early = draft.keys((0.34, 0), (0.56, 1), (0.68, 0.9), (0.87, 0))
    slack = legs.easy_reaches - np.linalg.norm(legs.hips - legs.ankles, axis=1)
    for leg, height in enumerate(body.hip_heights.tolist()):
        if body.sprawls and body.plan == "crawler":
            offset, heel = np.outer(0.25 * (kick + tuck), (legs.hips - legs.soles)[leg] * (1, 0, 1)), 0 * tuck
            offset += draft.way(up=legs.lengths[leg] * (0.1 * tuck - 0.25 * kick))
            offset += draft.way(up=0.5 * legs.lengths[leg] * early * (legs.rows[leg] == 0))
        elif body.plan != "biped" and legs.rows[leg] == 0:
            offset, heel = height * draft.way(0.08 * early + 0.22 * reach, 0.42 * early + 0.04 * reach), 1.3 * early
            offset += np.outer(0.6 * early, (legs.hips - legs.soles)[leg] * (1, 0, 1))
        else:
            lead, tucked = (0.1 * legs.sides[leg], 0.2) if body.upright else (0.0, 0.3)
            offset, heel = height * draft.way((0.05 + lead) * tuck, (tucked + lead) * tuck), 0.9 * trail + 0.4 * tuck
            if not body.upright:  # A leg that stands folded, as a frog's does, shoots out behind.
                offset += np.outer(kick, draft.way(-0.2 * height - 0.9 * slack[leg], -0.3 * slack[leg]))
        draft.foot(leg, offset, heel)
    draft.keep_feet("Legs")


def hit(body: Physique, style: MoveStyle) -> Draft:
    """From the front, a little to one side."""
    draft, legs = standing(body, style, 0.85), body.legs
    assert legs is not None
    force = style.vigour * (1 + 0.2 * style.light)
    jolt = force * draft.keys((0.09, 1), (0.2, 0.85), (0.45, -0.12), (0.65, 0.03))
    thrown = force * draft.keys((0.13, 0.9), (0.28, 1), (0.68, 0.03))
    reared = force * draft.keys((0.14, 1), (0.26, 0.9), (0.55, 0)) * (body.plan == "crawler")
    with draft.layer("Recoil"):
        draft.shift(
            -0.26 * body.stride * thrown, -0.5 * body.crouch * draft.delayed(thrown, 0.05), -0.05 * body.stride * thrown
        )
        draft.tilt(pitch=0.06 * jolt + 0.35 * reared, about=body.hips)
        draft.shift(up=0.1 * body.stride * reared * body.sprawls)
        draft.tilt(yaw=-0.14 * jolt, roll=-0.08 * jolt)
        draft.bend(body.spine, (0.3 if body.upright else 0.06) * jolt, -0.25 * jolt, lag_s=0.03)
        hunch = force * draft.keys((0.14, 0), (0.34, 1), (0.72, 0)) * body.upright
        draft.tilt(pitch=-0.18 * hunch)
        draft.bend(body.spine, pitch=-0.35 * hunch, lag_s=0.04)
    with draft.layer("Head", body.neck):
        draft.bend(body.neck, 0.3 * jolt, -0.5 * jolt, -0.15 * jolt, lag_s=0.04)
        draft.bend(body.neck[-1:], pitch=-0.3 * draft.keys((0.12, 0), (0.32, 1), (0.65, 0)))
    trimmings.jaw(draft, 0.4 * draft.keys((0.08, 1), (0.3, 0.7), (0.55, 0)))
    back = draft.way(-0.3 * force * body.stride, 0, -0.05 * body.stride)
    stagger = int(np.argmax(legs.rows * 2 - legs.sides))
    if len(legs.rows) > 1:
        draft.step(stagger, back, 0.04, 0.22)
        draft.step(stagger, -back, 0.48, 0.74)
    if body.plan == "crawler":
        draft.leave_the_ground()
        for leg in np.flatnonzero(legs.rows == 0).tolist():
            flung = draft.way(-0.2, 0.55 + 0.1 * legs.sides[leg])
            draft.foot(leg, legs.lengths[leg] * np.outer(reared, flung), carried=np.minimum(reared, 1))
    elif body.plan != "biped":
        flinch = draft.keys((0.12, 1), (0.26, 0.8), (0.5, 0))
        draft.foot(0, body.hip_heights[0] * np.outer(flinch, draft.way(-0.12, 0.25)), 0.8 * flinch)
    draft.keep_feet()
    trimmings.arms(draft, 0.15 * thrown, 0.5 * jolt, 1.35 * thrown, lag_s=0.02)
    trimmings.fists(draft, 0.7 * np.clip(thrown, 0, 1))
    trimmings.tail(draft, -0.35 * thrown + 0.5 * draft.wobble(0, 0.5, 0.15), 0.7 * draft.wobble(0, 0.55, 0.3), 0.1)
    trimmings.ears(draft, 0.7 * thrown)
    trimmings.wings(draft, 0.7 * np.clip(thrown, 0, 1), 0.7 * thrown)
    return draft


def mortal_blow(body: Physique, style: MoveStyle) -> Draft:
    """It throws up its head and reels. The fall takes over at `impact_s`, while it is still moving."""
    draft, legs = standing(body, style, 0.9), body.legs
    assert legs is not None
    draft.impact_s = 0.42
    jolt, reel = style.vigour * draft.keys((0.13, 0.8), (0.28, 1), (0.7, 0)), draft.keys((0.2, 0.15), (0.9, 2.5))
    with draft.layer("Recoil"):
        draft.shift(
            forward=-0.14 * body.stride * (jolt + reel * body.upright), up=-0.45 * body.crouch * (0.5 * jolt + reel)
        )
        draft.tilt(pitch=(0.08 if body.upright else 0.45 if body.sprawls else 0.24) * jolt, about=body.hips)
        draft.shift(up=0.15 * body.stride * jolt * body.sprawls)
        draft.tilt(yaw=-0.1 * jolt, roll=0.12 * reel * (not body.upright))
        draft.bend(body.spine, (0.35 if body.upright else 0.12) * jolt, -0.2 * jolt, lag_s=0.04)
    with draft.layer("Head", body.neck):
        draft.bend(body.neck, 0.4 * jolt, -0.35 * jolt, lag_s=0.06)
    trimmings.jaw(draft, 0.5 * draft.keys((0.12, 1), (0.3, 0.9), (0.42, 0.5), (0.9, 0.5)))
    if body.plan == "biped":
        draft.step(len(legs.rows) - 1, draft.way(-0.3 * body.stride), 0.08, 0.3)
    else:
        draft.leave_the_ground()
        for leg in np.flatnonzero(legs.rows == 0).tolist():
            paw = draft.keys((0.22, 1), (0.3, 1), (0.6, 0))
            draft.foot(leg, body.hip_heights[leg] * np.outer(paw, draft.way(0.1, 0.2 + 0.08 * legs.sides[leg])), paw)
    draft.keep_feet()
    trimmings.arms(draft, 0.15 * jolt, 0.75 * jolt, 1.0 * jolt, lag_s=0.04)
    trimmings.tail(draft, 0.6 * jolt, 0.4 * jolt, 0.1)
    trimmings.ears(draft, 0.6 * draft.keys((0.12, 1), (0.9, 1)))
    trimmings.wings(draft, draft.keys((0.25, 0.9), (0.9, 0.9)), 0.8 * jolt)
    return draft


def flip(body: Physique, style: MoveStyle) -> Draft:
    """It jerks, and throws itself over onto its back. The fall takes over as it comes down."""
    draft, legs = standing(body, style, 0.9), body.legs
    assert legs is not None
    up_s, down_s, draft.impact_s = 0.26, 0.78, 0.68
    jolt, share = draft.keys((0.08, 1), (0.2, 0.6), (0.34, 0)), np.clip((draft.times_s - up_s) / (down_s - up_s), 0, 1)
    with draft.layer("Recoil"):
        draft.shift(
            forward=-0.06 * body.stride * draft.ramp(0, 0.12), up=-0.7 * body.crouch * draft.delayed(jolt, 0.08)
        )
        draft.tilt(pitch=0.15 * jolt, about=body.hips)
        draft.bend(body.neck, pitch=0.4 * jolt, lag_s=0.04)
    with draft.layer("Flip"):
        height = 0.3 * float(body.extents[2]) + 0.3 * float(body.extents[1])
        draft.shift(up=4 * height * share * (1 - share), left=0.15 * body.stride * share)
        draft.tilt(roll=3.05 * draft.ramp(up_s - 0.02, 0.74))
    trimmings.jaw(draft, 0.5 * draft.ramp(0, 0.1))
    drawn_in = draft.ramp(up_s, 0.5)
    for leg, inwards in enumerate((legs.hips - legs.soles) * (1, 0, 1)):
        kicking = 0.08 * np.sin(30 * draft.times_s + 2.4 * leg)
        draft.foot(leg, np.outer(drawn_in * (0.45 + kicking), inwards), carried=draft.ramp(up_s - 0.02, up_s + 0.1))
    draft.keep_feet("Legs")
    trimmings.tail(draft, 0.5 * jolt)
    trimmings.eyes(draft, "Death")
    trimmings.ears(draft, 0.6 * draft.ramp(0, 0.12))
    return draft
