"""From a stroke to chains of bones: sunk into the flesh, cut into joints, named, and mirrored."""

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import UP, Floats, length, unit
from creature_teacher.rigging.editing.edits import NewChain, RestShape
from creature_teacher.rigging.editing.naming import ChainKind
from creature_teacher.rigging.editing.twins import reflected
from creature_teacher.rigging.fitting.curves import CentreLine

_NAMES = {"jaw": ("Jaw",), "leg": ("Thigh", "Shin", "Foot"), "arm": ("UpperArm", "Forearm", "Hand")}
# Shares of the creature's size.
_SHORTEST, _BONE, _ON_PLANE = 0.015, 0.06, 0.012
_MOST_BONES = 10


def chains_along(body: RestShape, stroke: Floats, eye: Floats | None, kind: ChainKind, mirror: bool) -> list[NewChain]:
    """A stroke that was drawn flat, as seen from `eye`, first gets its depth from the body."""
    rig, anatomy = body.rig, body.rig.anatomy
    curve = CentreLine(stroke, np.zeros(len(stroke)))
    if curve.length < _SHORTEST * rig.size:
        raise InputError("that stroke is too short for a bone")
    curve = curve.part(0, curve.length, 25)
    points = curve.points if eye is None else _sunk(body, curve.points, eye)
    leftwards = (points - anatomy.centre) @ anatomy.leftward
    is_central = kind == "jaw" or abs(np.median(leftwards)) < _ON_PLANE * rig.size
    if is_central:
        points = (points + reflected(anatomy, points)) / 2
    curve = CentreLine(points, curve.radii).smoothed(2)
    carrier = _holder(rig, curve.start)
    kind = _guessed(rig, curve, carrier, is_central) if kind == "guess" else kind
    if kind in ("jaw", "ear") and anatomy.head is not None:
        carrier = anatomy.head
    count = int(np.clip(round(curve.length / (_BONE * rig.size)), 1, _MOST_BONES))
    noun = "Bone" if kind == "other" else kind.capitalize()
    names = _NAMES.get(kind) or tuple(f"{noun}{number + 1}" for number in range(3 if kind == "wing" else count))
    cuts = np.linspace(0, curve.length, len(names) + 1)
    if kind in ("leg", "arm"):
        cuts[1:-1] = curve.bends((0.42, 0.8))
    if is_central:
        return [NewChain(carrier, names, curve.at(cuts), _snout(body, curve) if kind == "jaw" else None)]
    own, other = "LR" if np.median(leftwards) > 0 else "RL"
    chains = [NewChain(carrier, tuple(f"{name}.{own}" for name in names), curve.at(cuts))]
    twin = reflected(anatomy, chains[0].points)
    if mirror and _gap(rig, twin[-1]) < _gap(rig, curve.end) + _BONE * rig.size / 2:
        chains.append(NewChain(anatomy.opposite(carrier), tuple(f"{name}.{other}" for name in names), twin))
    return chains


def _sunk(body: RestShape, points: Floats, eye: Floats) -> Floats:
    """Each point goes to the middle of the first flesh on its line of sight; one that has none follows the others."""
    rays, rig = unit(points - eye), body.rig
    distances = np.linalg.norm(rig.middle - eye) + np.arange(-rig.size, rig.size, body.solid.step) / 2
    inside = body.solid.holds(eye + distances[:, None] * rays[:, None])
    hits = np.flatnonzero(inside.max(1))
    if not len(hits):
        raise InputError("that stroke misses the creature; draw over the part that needs bones")
    entries = inside.argmax(1)
    runs = np.logical_and.accumulate(inside | (np.arange(len(distances)) < entries[:, None]), 1).sum(1)
    depths = distances[(entries + runs - 1) // 2][hits]
    # Where a limb lies in front of the trunk, the middle of the two together is far behind the limb's own.
    drawn = length(points - points[0])[hits, 0]
    for _ in range(2):
        depths = np.minimum(depths, (depths + np.abs(drawn[:, None] - drawn)).min(1))
    return np.asarray(eye + np.interp(np.arange(len(points)), hits, depths)[:, None] * rays)


def _snout(body: RestShape, jaw: CentreLine) -> Floats:
    """A line above the jaw, half way to the top of the muzzle."""
    rise = body.solid.reach(jaw.at(0.8 * jaw.length), UP, jaw.length) / 2
    return np.array([jaw.start, jaw.end]) + UP * max(float(rise), 0.15 * jaw.length)


def _holder(rig: Rig, point: Floats) -> int:
    """The part that holds most of the skin around there."""
    nearest = np.argsort(length(rig.skin.positions - point)[:, 0], kind="stable")[:12]
    return int(np.bincount(rig.skin.parts[nearest].ravel(), rig.skin.weights[nearest].ravel()).argmax())


def _gap(rig: Rig, point: Floats) -> float:
    return float(length(rig.skin.positions - point).min())


def _guessed(rig: Rig, curve: CentreLine, carrier: int, is_central: bool) -> ChainKind:
    anatomy, way = rig.anatomy, unit(curve.end - curve.start)
    on_head = anatomy.head in (*rig.parts.lineage(carrier), *rig.parts.lineage(_holder(rig, curve.end)))
    ahead = way @ anatomy.forward
    if on_head:
        return "ear" if not is_central else "jaw" if ahead > 0.5 and anatomy.jaw is None else "other"
    if is_central:
        return "tail" if ahead < -0.2 and (curve.start - rig.middle) @ anatomy.forward < 0 else "other"
    return "leg" if curve.end[1] - anatomy.ground_y < 0.15 * curve.length and way[1] < -0.3 else "other"
