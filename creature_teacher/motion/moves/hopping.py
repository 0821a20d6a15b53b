"""A body with no limb: it hops, squashes and throws itself about."""

import numpy as np

from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.moves import trimmings
from creature_teacher.motion.moves.draft import Draft
from creature_teacher.motion.moves.physique import Physique
from creature_teacher.motion.moves.style import MoveStyle


def idle(body: Physique, style: MoveStyle) -> Draft:
    draft = Draft(body, style, 3.0, loops=True)
    draft.squash(0.06 * style.vigour * draft.wave(3), "Breathe")
    glance = style.vigour * draft.keys((0.4, 0), (0.8, 1), (1.3, 0.9), (1.8, -0.8), (2.3, -0.7), (2.8, 0))
    with draft.layer("Look about"):
        draft.tilt(yaw=0.3 * glance)
    _sway(draft, 0.0 * glance, 0.1 * draft.wave(1))
    return draft


def hop(body: Physique, style: MoveStyle) -> Draft:
    draft = Draft(body, style, 0.8, loops=True)
    _leap(draft, 0.24, 0.68, 0.45)
    squashed = draft.keys((0, -0.3), (0.14, -0.34), (0.28, 0.22), (0.46, 0), (0.66, 0.14), (0.8, -0.3))
    draft.squash(style.heft * squashed)
    lean = draft.keys((0.14, -0.4), (0.3, -1), (0.64, 0.7))
    with draft.layer("Lean"):
        draft.tilt(pitch=0.16 * lean, about=_base(body))
    _sway(draft, -0.3 * lean)
    draft.travel(0.9 * body.size)
    return draft


def slither(body: Physique, style: MoveStyle) -> Draft:
    """It creeps: up and forward, and then flat."""
    draft = Draft(body, style, 1.0, loops=True)
    draft.squash(0.14 * style.vigour * draft.wave(1))
    with draft.layer("Surge"):
        draft.shift(forward=0.05 * body.size * draft.wave(1, 0.35))
    _sway(draft, -0.25 * draft.wave(1, 0.2))
    draft.travel(0.35 * body.size)
    return draft


def attack(body: Physique, style: MoveStyle) -> Draft:
    """It springs at its prey, and hops back."""
    draft = Draft(body, style, 1.4)
    draft.impact_s = 0.54
    wound = draft.keys((0.3, 1), (0.36, 1), (0.44, 0))
    with draft.layer("Wind-up"):
        draft.shift(forward=-0.1 * body.size * wound)
        draft.tilt(pitch=0.2 * wound, about=_base(body))
    with draft.layer("Lunge"):
        draft.shift(forward=0.6 * body.size * style.vigour * draft.keys((0.36, 0), (0.54, 1), (0.8, 1), (1.1, 0)))
        draft.tilt(pitch=draft.keys((0.36, 0), (0.48, -0.55), (0.66, 0)), about=_base(body))
    _leap(draft, 0.38, 0.58, 0.16)
    _leap(draft, 0.82, 1.08, 0.14, "Hop back")
    shape = (
        (0.34, -0.36),
        (0.44, 0.25),
        (0.55, 0),
        (0.64, -0.36),
        (0.84, 0.14),
        (1.06, 0.05),
        (1.15, -0.2),
        (1.28, 0.05),
    )
    draft.squash(style.heft * draft.keys(*shape))
    _sway(draft, 0.4 * wound - 0.9 * draft.wobble(0.42, 0.5, 0.3))
    trimmings.jaw(draft, 0.7 * draft.keys((0.25, 0.3), (0.48, 1), (0.56, 0)))
    return draft


def hit(body: Physique, style: MoveStyle) -> Draft:
    draft = Draft(body, style, 0.8)
    thrown = style.vigour * draft.keys((0.1, 1), (0.22, 0.9), (0.7, 0))
    with draft.layer("Recoil"):
        draft.shift(forward=-0.18 * body.size * thrown)
        draft.tilt(pitch=0.45 * draft.wobble(0, 0.5, 0.2), about=_base(body))
    draft.squash(-0.45 * style.heft * draft.wobble(0, 0.3, 0.22))
    _sway(draft, 0.8 * draft.wobble(0, 0.45, 0.25))
    return draft


def mortal_blow(body: Physique, style: MoveStyle) -> Draft:
    """A squat one swells and melts into a puddle. A tall one topples, which the fall does for it."""
    draft = Draft(body, style, 1.5)
    with draft.layer("Recoil"):
        draft.shift(forward=-0.15 * body.size * draft.keys((0.14, 1), (1.5, 1)))
        draft.tilt(pitch=0.3 * draft.wobble(0, 0.6, 0.2), about=_base(body))
    if body.extents[1] > 1.5 * min(body.extents[::2]):
        draft.impact_s = 0.12
        return draft
    melt = (
        (0.1, -0.25),
        (0.34, 0.28),
        (0.44, 0.3),
        (0.62, -1.15),
        (0.76, -0.75),
        (0.92, -1.15),
        (1.3, -1.2),
        (1.5, -1.2),
    )
    draft.squash(draft.keys(*melt), "Melt")
    with draft.layer("Sink"):
        draft.shift(up=(body.modelled.floor_y - body.rig.bounds[0, 1]) * draft.ramp(0.4, 0.6))
    return draft


def _base(body: Physique) -> Floats:
    return np.array([body.rig.middle[0], body.rig.bounds[0, 1], body.rig.middle[2]])


def _leap(draft: Draft, up_s: float, down_s: float, height: float, name: str = "Hop") -> None:
    share = np.clip((draft.times_s - up_s) / (down_s - up_s), 0, 1)
    with draft.layer(name):
        draft.shift(up=4 * height * draft.body.size * (1 + 0.25 * draft.style.light) * share * (1 - share))


def _sway(draft: Draft, pitch: Floats, roll: Floats | float = 0.0) -> None:
    """Whatever joints it has above its base bend late."""
    tree = draft.body.tree
    low = _base(draft.body)[1] + 0.25 * draft.body.extents[1]
    tops = [child for child in tree.children[tree.root] if tree.anchors[child, 1] > low or tree.tips[child, 1] > low]
    chains = [tuple(draft.body.rig.measures.longest_way(top)) for top in tops]
    with draft.layer("Sway", max(chains, key=len, default=()), "wave"):
        for chain in chains:
            draft.bend(chain, pitch, roll=roll, lag_s=0.08)
