"""The layers that many moves share: posture, and the parts that answer what the body does."""

from collections.abc import Sequence

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Floats
from creature_teacher.model.expressions import blink_names, jaw_names
from creature_teacher.motion.moves.draft import Draft
from creature_teacher.motion.moves.posing import Amount
from creature_teacher.motion.moves.style import MoveName

_TAIL_LAG_S = 0.16
_GAPE_RAD = 0.7
_FIST_RAD = 3.0  # how much further a relaxed finger curls


def bearing(draft: Draft) -> None:
    """Proud or sneaking, on legs. Every move on the ground has it, so that they all meet."""
    body = draft.body
    proud, sneaking = max(-draft.style.sneaking, 0.0), max(draft.style.sneaking, 0.0)
    with draft.layer("Bearing"):
        draft.shift(up=-(0.45 if body.upright else 0.8) * body.crouch * sneaking)
        if body.upright:
            draft.tilt(pitch=-0.25 * sneaking)
            draft.bend(body.spine, pitch=0.14 * proud - 0.3 * sneaking)
            draft.face(pitch=0.15 * proud)
        else:
            draft.bend(body.neck, pitch=0.5 * proud - 0.6 * sneaking)
            draft.face(pitch=0.12 * proud - 0.1 * sneaking)
        for tail in body.anatomy.tails:
            draft.swing(tail[:3], draft.way(-0.3, 1), 0.7 * proud - 0.1 * sneaking)
        for arm in body.arms:
            draft.bend(arm[:1], pitch=0.25 * sneaking, roll=-0.12 * proud * body.side(arm[-1]))
            draft.bend(arm[1:2], pitch=0.8 * sneaking)


def tail(draft: Draft, lift: Amount = 0.0, left: Amount = 0.0, lag_s: float = _TAIL_LAG_S) -> None:
    """A short or thick one, such as a spider's abdomen, moves less, and is kept off the ground."""
    body = draft.body
    with draft.layer("Tail", body.tail, "wave"):
        for chain in body.anatomy.tails:
            gain = draft.style.vigour * body.suppleness(chain)
            if body.sprawls:
                nose = quat.rotate(draft.orientation(body.tree.root), body.axes[0])
                sunk = np.maximum(
                    body.tree.anchors[chain[0], 1] - draft.places(chain[:1], body.tree.anchors[chain[0]])[:, 0, 1], 0
                )
                draft.bend(chain[:1], pitch=-np.arcsin(np.clip(nose[:, 1], 0, 1)) - 2 * sunk / body.bars(chain).sum())
                lift = np.maximum(lift, 0)
            draft.bend(chain, pitch=-gain * np.asarray(lift), lag_s=lag_s)
            draft.swing(chain, draft.way(left=1), gain * np.asarray(left), lag_s)


def ears(draft: Draft, back: Amount, other_back: Amount | None = None) -> None:
    """Lays them back. The right one may differ from the left."""
    body = draft.body
    with draft.layer("Ears", body.ears):
        for ear in body.ears:
            draft.bend((ear,), pitch=back if other_back is None or body.side(ear) > 0 else other_back)


def eyes(draft: Draft, move: MoveName) -> None:
    """A model whose eyelids are morph targets blinks while it idles, winces, and dies with its eyes shut."""
    blinks = [
        key
        for at_s in (0.2 * draft.duration_s, 0.75 * draft.duration_s)
        for key in ((at_s, 0), (at_s + 0.08, 1), (at_s + 0.28, 0))
    ]
    keys: dict[str, Sequence[tuple[float, float]]] = {
        "Idle": blinks,
        "Hit": [(0.06, 1), (0.3, 0.9), (0.5, 0)],
        "Death": [(0.08, 1), (draft.duration_s, 1)],
    }
    if move in keys:
        draft.express("Eyes", blink_names(draft.body.rig.model.expressions), draft.keys(*keys[move]))


def jaw(draft: Draft, opened: Floats) -> None:
    """By its bone, or else by a morph target."""
    if draft.body.anatomy.jaw is None:
        draft.express("Jaw", jaw_names(draft.body.rig.model.expressions), opened / _GAPE_RAD)
    with draft.layer("Jaw", () if draft.body.anatomy.jaw is None else (draft.body.anatomy.jaw,)):
        draft.open_jaw(opened)


def wings(draft: Draft, spread: Amount, raised: Amount = 0.0) -> None:
    """Opens folded wings, for balance or in threat."""
    body = draft.body
    with draft.layer("Wings", tuple(wing[0] for wing in body.wings)):
        if body.wings:
            draft.spread_wings(spread)
        for wing in body.wings:
            draft.bend(wing[:2], roll=-body.side(wing[-1]) * np.asarray(raised), lag_s=0.05)


def arms(draft: Draft, forward: Amount = 0.0, out: Amount = 0.0, elbows: Amount = 0.0, lag_s: float = 0.05) -> None:
    """Both alike. One that holds something long moves less, and keeps it level."""
    body = draft.body
    with draft.layer("Arms", tuple(arm[0] for arm in body.arms)):
        for arm in body.arms:
            gain = 0.45 if len(body.held_in(arm)) else 1.0
            swung, bent = gain * np.asarray(forward), gain * np.asarray(elbows)
            draft.bend(arm[:1], pitch=swung, roll=-gain * body.side(arm[-1]) * np.asarray(out), lag_s=lag_s)
            draft.bend(arm[1:2], pitch=bent, lag_s=2 * lag_s)
            if gain < 1:
                draft.bend(arm[2:], pitch=-0.6 * (swung + bent), lag_s=2 * lag_s)


def fists(draft: Draft, clenched: Amount) -> None:
    """Fingers go on closing the way that they are curled."""
    body, tree = draft.body, draft.body.tree
    with draft.layer("Fists", tuple(arm[-1] for arm in body.arms)):
        for hand in (arm[-1] for arm in body.arms if not len(body.held_in(arm))):
            for finger in (body.rig.measures.longest_way(first) for first in tree.children[hand]):
                curl = quat.to_rotvec(quat.between(body.direction(finger[0]), body.direction(finger[-1])))
                curl *= min(3.5, _FIST_RAD / max(float(np.linalg.norm(curl)), 1e-6))
                for part in finger[-3:]:
                    draft.turn(part, np.asarray(clenched)[..., None] * curl / 3)


def look(draft: Draft, pitch: Amount = 0.0, yaw: Amount = 0.0, roll: Amount = 0.0) -> None:
    """The head leads, and the neck follows it."""
    neck = draft.body.neck
    own = 0.5 if len(neck) > 1 else 1.0
    draft.bend(neck[-1:], own * np.asarray(pitch), own * np.asarray(yaw), roll)
    for part in neck[:-1]:
        share = (1 - own) / (len(neck) - 1)
        rotvec = draft.rotvec(pitch=share * np.asarray(pitch)) + UP * share * np.asarray(yaw)[..., None]
        draft.turn(part, draft.delayed(rotvec, 0.06))
