"""Fish, whales and snakes: bodies whose every move is a shape of the midline."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, smoothstep
from creature_teacher.motion.moves import attacks, trimmings
from creature_teacher.motion.moves.draft import Draft
from creature_teacher.motion.moves.physique import Physique
from creature_teacher.motion.moves.posing import Amount
from creature_teacher.motion.moves.style import MoveStyle, Weapon

_FLUKE = 0.15  # the last share of a swimmer's length
_REARED = 0.36  # the share of a snake's length that it holds off the ground
_WINDING_RAD = 0.85


@dataclass(frozen=True, eq=False)
class Midline:
    """Shapes are angles (T, P): how each stretch points, seen from the tail towards the head."""

    draft: Draft

    @cached_property
    def spans(self) -> Floats:
        return self.draft.body.bars(self.draft.body.axis)

    @cached_property
    def along(self) -> Floats:
        """Where each part's middle is, from 0 at the nose to 1 at the tip of the tail."""
        return (self.spans.cumsum() - self.spans / 2) / self.spans.sum()

    @cached_property
    def masses(self) -> Floats:
        body = self.draft.body
        return self.spans * body.tree.radii[list(body.axis)] ** 2 + 1e-12

    def shape(self, anchors: Floats, pitch: Amount = 0.0, yaw: Amount = 0.0, roll: Amount = 0.0) -> None:
        """Adds these angles, while the mean of the parts, weighted by `anchors`, stays where it is."""
        draft, axis, tree = self.draft, self.draft.body.axis, self.draft.body.tree
        middles = (tree.anchors[list(axis)] + tree.tips[list(axis)]) / 2
        before = draft.places(axis, middles)
        rotvecs = np.broadcast_to(draft.rotvec(pitch, yaw, roll), (len(before), len(axis), 3))
        draft.reorient(axis, quat.from_rotvec(rotvecs))
        draft.pose.shift[:, tree.root] += anchors / anchors.sum() @ (before - draft.places(axis, middles))


def beats_up_and_down(body: Physique) -> bool:
    """A whale's fluke is wider than it is tall, and a fish's tail fin taller than it is wide."""
    points = body.rig.skin.positions @ body.axes.T
    _, height, width = np.ptp(points[points[:, 0] <= points[:, 0].min() + _FLUKE * body.extents[0]], axis=0)
    return bool(width > 1.2 * height)


def swimming(body: Physique, style: MoveStyle, duration_s: float, beats: int, effort: float, loops: bool) -> Draft:
    """A wave runs down the body and grows as it goes."""
    draft = Draft(body, style, duration_s, loops)
    line = Midline(draft)
    bends = effort * (0.08 + 0.85 * line.along**1.7) * draft.wave(beats, 0.65 * line.along)
    with draft.layer("Body wave", body.axis, "wave"):
        line.shape(line.masses, **{"pitch" if beats_up_and_down(body) else "yaw": bends})
    with draft.layer("Fins", tuple(fin[0] for fin in body.anatomy.fins)):
        for fin in body.anatomy.fins:
            side = body.side(fin[-1])
            stroke = draft.wave(beats, 0.2 if beats_up_and_down(body) else 0.2 + 0.25 * side)
            draft.bend(fin, roll=-0.25 * side * stroke, yaw=0.12 * side * draft.wave(beats, 0.4), lag_s=0.0)
    return draft


def swim(body: Physique, style: MoveStyle) -> Draft:
    draft = swimming(
        body,
        style,
        2.0 if beats_up_and_down(body) else 1.2,
        1,
        style.vigour * (0.8 if beats_up_and_down(body) else 1),
        loops=True,
    )
    draft.travel(0.75 * float(body.extents[0]))
    return draft


def _treading(body: Physique, style: MoveStyle, duration_s: float, beats: int = 1, loops: bool = False) -> Draft:
    return swimming(body, style, duration_s, beats, 0.35 * style.vigour, loops)


def swimmer_idle(body: Physique, style: MoveStyle) -> Draft:
    draft = _treading(body, style, 4.4, 2, loops=True)
    with draft.layer("Drift"):
        draft.shift(0.01 * body.size * draft.wave(2), 0.015 * body.size * draft.wave(1))
        draft.tilt(pitch=0.03 * draft.wave(2), yaw=0.08 * draft.wave(1), roll=0.04 * draft.wave(1))
    trimmings.jaw(draft, 0.05 * (1 + draft.wave(3, 0.25)))
    return draft


def swimmer_attack(body: Physique, style: MoveStyle, weapon: Weapon) -> Draft:
    """It coils, and darts as it straightens; or it wheels, and slaps with its tail."""
    draft = _treading(body, style, 1.3)
    line, (wound, struck) = Midline(draft), (style.vigour * each for each in attacks.timing(draft))
    draft.impact_s, plane = 0.5, "pitch" if beats_up_and_down(body) and weapon != "tail" else "yaw"
    with draft.layer("Wind-up", body.axis, "wave"):
        draft.shift(forward=-0.08 * body.size * wound)
        line.shape(line.masses, **{plane: np.outer(wound, 0.3 - 1.4 * line.along**1.5)})
    with draft.layer("Lunge"):
        draft.shift(forward=0.3 * body.size * struck)
        draft.tilt(yaw=-2.0 * struck * (weapon == "tail"), roll=0.3 * struck)
    with draft.layer("Tail", body.tail, "wave"):
        thrash = np.column_stack([draft.wobble(0.38 + 0.16 * along, 0.42, 0.3) for along in line.along])
        line.shape(line.masses, **{plane: thrash * (1.5 * line.along**2 - 0.08)})
    if weapon == "jaw":
        with draft.layer("Head", body.neck):
            draft.bend(body.neck, 0.25 * draft.keys((0.2, 0), (0.44, 1), (0.54, -0.3), (0.9, 0)))
            draft.bend(body.neck, yaw=0.3 * draft.wobble(0.55, 0.24, 0.2))
        trimmings.jaw(draft, 0.7 * draft.keys((0.25, 0.4), (0.45, 1), (0.52, 0)))
    return draft


def swimmer_hit(body: Physique, style: MoveStyle) -> Draft:
    draft = _treading(body, style, 0.9)
    line, thrown = Midline(draft), style.vigour * draft.keys((0.1, 1), (0.22, 0.85), (0.75, 0))
    with draft.layer("Recoil"):
        draft.shift(-0.08 * body.size * thrown, 0, -0.03 * body.size * thrown)
        draft.tilt(roll=-0.35 * thrown)
    with draft.layer("Flinch", body.axis, "wave"):
        flinch = np.column_stack([draft.wobble(0.1 * along, 0.45, 0.25) for along in line.along])
        line.shape(line.masses, yaw=style.vigour * flinch * (2.0 * line.along - 0.7))
    trimmings.jaw(draft, 0.4 * thrown)
    return draft


def swimmer_mortal_blow(body: Physique, style: MoveStyle) -> Draft:
    draft = swimmer_hit(body, style)
    draft.impact_s = 0.42
    return draft


def slither(body: Physique, style: MoveStyle) -> Draft:
    """The wave stands still on the ground, so every part follows the same track."""
    from scipy.special import j0

    draft = _straightened(body, style, 1.5, loops=True)
    line = Midline(draft)
    waves, winding_rad = float(np.clip(len(body.axis) / 11, 1.0, 2.2)), _WINDING_RAD * style.vigour**0.5
    with draft.layer("Body wave", body.axis, "wave"):
        steadied = 0.35 + 0.65 * smoothstep(line.along / 0.15)
        line.shape(line.spans, yaw=winding_rad * steadied * draft.wave(1, waves * line.along))
    with draft.layer("Raise the head", body.axis[:3], "wave"):
        line.shape(line.spans * (line.along > 0.2), pitch=0.45 * np.sin(np.pi * np.clip(line.along / 0.16, 0, 1)) ** 2)
    draft.travel(float(line.spans.sum() / waves * j0(winding_rad)))
    return draft


def _straightened(body: Physique, style: MoveStyle, duration_s: float, loops: bool) -> Draft:
    """A snake may be modelled in a curve."""
    draft = Draft(body, style, duration_s, loops)
    line = Midline(draft)
    bars = np.array([body.direction(part) * (-1 if part in body.tail else 1) for part in body.axis]) @ body.axes.T
    astray = np.unwrap(np.arctan2(bars[:, 2], bars[:, 0]) * np.isin(body.axis, body.tail))
    with draft.layer("Straighten", body.axis, "wave"):
        line.shape(line.spans, yaw=-astray * (np.abs(astray).max() > 0.3))
    return draft


def _reared(body: Physique, style: MoveStyle, duration_s: float, loops: bool = False) -> tuple[Draft, Midline, Floats]:
    """Its front raised in an S, over bends that lie on the ground. Also gives the raised part's pitch."""
    draft = _straightened(body, style, duration_s, loops)
    line = Midline(draft)
    rising = np.interp(line.along / _REARED, (0.1, 0.25, 0.45, 0.7, 1.0), (0, 0.7, 1.95, 1.4, 0))
    rising *= 1 - 0.45 * max(style.sneaking, 0)
    with draft.layer("Coil", body.axis, "wave"):
        lying = np.clip((line.along - _REARED) / (1 - _REARED), 0, 1)
        line.shape(line.spans, yaw=1.15 * np.sin(2.6 * np.pi * lying))
    with draft.layer("Rear up", body.axis, "wave"):
        line.shape(_lying(line), pitch=rising)
    return draft, line, rising


def _lying(line: Midline) -> Floats:
    return line.spans * (line.along >= _REARED)


def _raised(line: Midline) -> Floats:
    """1 all along the raised part but for the head, and 0 on the ground."""
    return smoothstep((1 - line.along / _REARED) / 0.3) * smoothstep(line.along / 0.08)


def _flick(draft: Draft, line: Midline, flick: Floats) -> None:
    with draft.layer("Tail", draft.body.axis[-max(len(draft.body.axis) // 4, 1) :], "wave"):
        tip = smoothstep((line.along - 0.75) / 0.25)
        line.shape(_lying(line) * (tip == 0) + 1e-12, yaw=np.outer(flick, tip))


def serpent_idle(body: Physique, style: MoveStyle) -> Draft:
    draft, line, _ = _reared(body, style, 4.0, loops=True)
    with draft.layer("Sway", body.axis, "wave"):
        weave = _raised(line) * np.cos(np.pi * (1 - line.along / _REARED) * 0.8)
        line.shape(
            _lying(line),
            np.outer(0.07 * draft.wave(2), _raised(line)),
            roll=np.outer(0.3 * style.vigour * draft.wave(1), weave),
        )
    with draft.layer("Look about", body.axis[:1]):
        glance = draft.keys((0.5, 0), (0.95, 1), (1.7, 0.9), (2.4, -0.8), (3.1, -0.7), (3.7, 0))
        line.shape(
            _lying(line), yaw=np.outer(0.45 * style.vigour * glance, 1 - smoothstep(line.along / (0.7 * _REARED)))
        )
    _flick(draft, line, 0.6 * draft.wave(2))
    return draft


def serpent_attack(body: Physique, style: MoveStyle) -> Draft:
    draft, line, rising = _reared(body, style, 1.2)
    wound, _ = attacks.timing(draft)
    struck = draft.keys((0.38, 0), (0.48, 1), (0.58, 0.95), (0.95, -0.05))
    draft.impact_s = 0.48
    with draft.layer("Wind-up", body.axis, "wave"):
        line.shape(_lying(line), pitch=np.outer(0.42 * style.vigour * wound, _raised(line) * (rising > 1)))
    with draft.layer("Lunge", body.axis, "wave"):
        line.shape(_lying(line), pitch=np.outer(struck, 0.5 * _raised(line) - rising - 0.2 * (line.along < 0.08)))
        draft.shift(forward=0.04 * body.size * struck)
    trimmings.jaw(draft, 1.0 * draft.keys((0.25, 0.35), (0.45, 1), (0.53, 0)))
    _flick(draft, line, draft.wobble(0.05, 0.2, 0.6))
    return draft


def serpent_hit(body: Physique, style: MoveStyle) -> Draft:
    draft, line, _ = _reared(body, style, 0.85)
    front = smoothstep((1 - line.along / _REARED) / 0.5)
    with draft.layer("Recoil", body.axis, "wave"):
        whip = np.column_stack([draft.wobble(0.15 * along, 0.55, 0.22) for along in line.along]) * style.vigour
        line.shape(_lying(line), pitch=1.2 * whip * front, roll=-0.5 * whip * front)
    trimmings.jaw(draft, 0.6 * draft.keys((0.08, 1), (0.3, 0.7), (0.55, 0)))
    _flick(draft, line, 1.2 * draft.wobble(0.05, 0.35, 0.3))
    return draft


def serpent_mortal_blow(body: Physique, style: MoveStyle) -> Draft:
    draft = serpent_hit(body, style)
    draft.impact_s = 0.28
    return draft
