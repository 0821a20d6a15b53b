"""Places and names the joints of a body plan that faces +z, with y up. Lengths are shares of the size."""

from dataclasses import dataclass, field

import numpy as np

from creature_teacher.maths.arrays import UP, Floats, length, unit
from creature_teacher.rigging.fitting.blades import Blade, blade_of
from creature_teacher.rigging.fitting.body_plan import BodyPlan
from creature_teacher.rigging.fitting.curves import CentreLine
from creature_teacher.rigging.fitting.pairing import MIRROR, LimbBranch, Pair
from creature_teacher.rigging.fitting.trunk import TrunkLine, is_neck, trunk_of

_FORWARD = np.array([0.0, 0.0, 1.0])
_SHORTEST_LIMB, _SHORTEST_SINGLE, _SHORTEST_WING = 0.09, 0.25, 0.27
_SECOND_ARM = 0.65  # of the longest arm
_LEG = ("Thigh", "Shin", "Foot", "Toe")
_ARM = ("UpperArm", "Forearm", "Hand")
_SLIGHT_BEND = 0.03  # of a straight leg's length: enough to tell a solver which way it folds
_SHORTEST_FEATHER, _SHORTEST_PLUME = 0.05, 0.15
_FEATHERS = ((0, 0.6), (1, 0.5), (2, 0.1), (2, 0.5))  # which of the wing's bones, and how far along it
_STUBBY = 3.0  # a leg's length, in radii of the trunk
_STUBBY_REACH, _THIGH_REACH = 1.25, 1.9  # in the leg's own radii
_SPRAWLS = 0.55  # the sine of a leg's lean outwards
_MOST_BURIED = 0.55  # how much of a leg lies in the trunk, for each unit of it that shows


@dataclass
class JointTree:
    """Grows a joint at a time."""

    names: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    heads: list[Floats] = field(default_factory=list)
    tails: list[Floats] = field(default_factory=list)
    radii: list[float] = field(default_factory=list)
    reaches: dict[int, float] = field(default_factory=dict)

    def add_chain(self, parent: int, names: list[str], points: Floats, radii: list[float]) -> list[int]:
        first = len(self.names)
        self.names += names
        self.parents += [parent, *range(first, first + len(names) - 1)]
        self.heads += list(points[:-1])
        self.tails += list(points[1:])
        self.radii += radii
        return list(range(first, len(self.names)))

    def add_along(self, parent: int, names: list[str], curve: CentreLine, cuts: Floats) -> list[int]:
        radii = [curve.radius_at(middle) for middle in (cuts[:-1] + cuts[1:]) / 2]
        return self.add_chain(parent, names, curve.at(cuts), radii)

    def nearest(self, bones: list[int], point: Floats) -> int:
        middles = (np.array(self.heads)[bones] + np.array(self.tails)[bones]) / 2
        return bones[int(length(middles - point).argmin())]


def place_joints(plan: BodyPlan) -> JointTree:
    legs = sorted(plan.legs, key=lambda pair: -(2 * pair.start[2] + pair.left.curve.end[2]))
    hips: list[Floats] = [_from_hip(plan, pair.left).start * [0, 1, 1] for pair in legs]
    others = sorted((pair for pair in plan.pairs if pair.length > _SHORTEST_LIMB), key=lambda pair: -pair.length)
    others = [pair for pair in others if not _is_ears(plan, pair, others)]
    trunk = trunk_of(
        plan, hips, [_line_of(plan, pair.left).start * [0, 1, 1] for pair in others if _could_be_arm(pair)]
    )
    joints = JointTree()
    spine = _add_trunk(joints, trunk, plan)
    for row, pair in enumerate(legs):
        prefix = "" if len(legs) == 1 else ("Front", "Hind")[row] if len(legs) == 2 else f"Leg{row + 1}"
        parent = spine[0] if len(legs) < 3 and row == len(legs) - 1 else joints.nearest(spine, hips[row])
        for side, limb in _sides(pair):
            points, radii, reaches = _leg(plan, limb, is_foreleg=prefix == "Front")
            leg = joints.add_chain(parent, [f"{prefix}{bone}.{side}" for bone in _LEG[: len(radii)]], points, radii)
            joints.reaches |= dict(zip(leg, reaches, strict=False))
    added: dict[str, list[Pair]] = {}  # of each kind, the longest first
    for pair in others:
        if kind := _kind(plan, trunk, pair):
            alike = added.setdefault(kind, [])
            if not (alike and _is_trimming(plan, trunk, pair, alike[0], kind)):
                _add_pair(joints, plan, pair, kind, chr(65 + len(alike)) if alike else "", spine)
                alike.append(pair)
    singles = [limb for limb in plan.singles if _needs_bones(limb, trunk)]
    for number, limb in enumerate(singles):
        names = [f"Limb{chr(65 + number)}{bone}" for bone in range(1, 5)]
        joints.add_along(joints.nearest(spine, limb.curve.start), names, limb.curve, _even(0, limb.curve.length, 4))
    return joints


def _needs_bones(single: LimbBranch, trunk: TrunkLine) -> bool:
    """A tentacle or a trunk does, and so does a plume to one side. An ear or a fin on the back does not."""
    curve = single.curve
    if single.is_flat:
        behind = trunk.line.nearest(curve.end) < trunk.pelvis
        return behind and curve.length > _SHORTEST_PLUME and abs(curve.end[0]) > 0.2 * curve.length
    return curve.length > _SHORTEST_SINGLE


def _sides(pair: Pair) -> tuple[tuple[str, LimbBranch], ...]:
    return ("L", pair.left), ("R", pair.left.moved(MIRROR) if pair.mirrored else pair.right)


def _even(first: float, last: float, bones: int) -> Floats:
    return np.linspace(first, last, bones + 1)


def _numbered(name: str, count: int) -> list[str]:
    return [name] if count == 1 else [f"{name}{number + 1}" for number in range(count)]


def _add_trunk(joints: JointTree, trunk: TrunkLine, plan: BodyPlan) -> list[int]:
    """Returns the hips and the spine."""
    line = trunk.line
    pelvis = line.at(trunk.pelvis)
    under = np.array([0.0, plan.floor, pelvis[2]])
    (root,) = joints.add_chain(-1, ["Root"], np.array([under, under + 0.1 * UP]), [0.0])
    count = int(np.clip(round((trunk.neck - trunk.pelvis) / 0.08), 2, 4))
    names = ["Hips", *_numbered("Spine", count - 2), "Chest"]
    spine = joints.add_along(root, names, line, _even(trunk.pelvis, trunk.neck, count))
    parent = spine[-1]
    if trunk.head > trunk.neck:
        count = int(np.clip(round((trunk.head - trunk.neck) / 0.08), 1, 5))
        parent = joints.add_along(parent, _numbered("Neck", count), line, _even(trunk.neck, trunk.head, count))[-1]
    radius = float(line.part(trunk.head, line.length).radii.max())
    (head,) = joints.add_chain(parent, ["Head"], np.array([line.at(trunk.head), trunk.nose]), [radius])
    if trunk.jaw is not None:
        joints.add_along(head, ["Jaw"], trunk.jaw, _even(0, trunk.jaw.length, 1))
    if trunk.tail > 0:
        count = int(np.clip(round(trunk.tail / 0.075), 1, 12))
        joints.add_along(spine[0], _numbered("Tail", count), line, _even(trunk.tail, 0, count))
    return spine


def _from_socket(plan: BodyPlan, limb: LimbBranch) -> CentreLine:
    """A limb that reaches out from the trunk, from its hip or shoulder, which lies in line with it."""
    curve, throat = limb.curve, limb.branch.throat
    free, start = curve.length - throat, curve.at(throat)
    depth = max(curve.radius_at(throat + 0.1 * free), 0.2 * plan.axis.radius_at(plan.axis.nearest(start)))
    socket = start + min(depth, 0.6 * free) * unit(start - curve.at(throat + 0.25 * free))
    socket[0] = np.copysign(max(socket[0] * np.sign(start[0]), 0.6 * abs(start[0])), start[0])  # Twins must not meet.
    return curve.part(throat, curve.length).straight_at_end().after(socket)


def _from_hip(plan: BodyPlan, limb: LimbBranch) -> CentreLine:
    """A leg that is under the body goes on up into it, but a stubby one not far: it would drag the belly about."""
    curve, crotch = limb.curve, limb.branch.crotch
    free, start = curve.length - crotch, curve.at(crotch)
    inwards = unit(start - curve.at(crotch + 0.3 * free))
    if abs(inwards[0]) > _SPRAWLS and not plan.is_upright:
        return _from_socket(plan, limb)
    radius = curve.mean_radius(crotch / curve.length, (crotch + 0.2 * free) / curve.length)
    backbone = plan.axis.at(plan.axis.nearest(start))[1] - start[1]
    rise = min(1.5 * radius if plan.is_upright else max(backbone + 0.3 * radius, radius), _MOST_BURIED * free)
    buried = curve.part(0, crotch)
    top = float(buried.along[buried.points[:, 1] >= start[1] + 0.5 * rise].max(initial=0))
    hip = curve.at(top)
    hip[1] = start[1] + rise
    if not plan.is_upright:  # A leg that lies along the floor has its hip further back over the elbow.
        hip[2] += 0.5 * inwards[2] ** 2 * (plan.axis.at(plan.axis.nearest(curve.at(top)))[2] - hip[2])
    hip[0] = 0.3 * hip[0] + 0.65 * start[0]
    return curve.part(top, curve.length).straight_at_end().after(hip)


def _leg(plan: BodyPlan, limb: LimbBranch, is_foreleg: bool) -> tuple[Floats, list[float], list[float]]:
    """Its joints and toe, its bones' radii, and how far from them their skin may be."""
    curve = _from_hip(plan, limb)
    drop = curve.start[1] - curve.end[1]
    stands = drop > 2 * abs(curve.start[0] - curve.end[0]) and drop > 0.6 * curve.length
    slender = curve.length > 12 * curve.mean_radius(0.4, 0.9)
    # A beast that walks on its toes has a long foot, and a paw below that.
    on_toes = stands and slender and len(plan.legs) == 2
    shares = (0.3, 0.62, 0.88) if on_toes else (0.42, 0.82) if stands or plan.is_upright else (0.35, 0.7)
    cuts = np.array([0, *curve.bends(shares), curve.length])
    points = curve.at(cuts)
    if on_toes:  # The stifle is at the front of the haunch, and the elbow behind the shoulder.
        points[1 - is_foreleg] += _FORWARD * 0.8 * curve.radius_at(cuts[1])
    chord = points[2] - points[0]
    on_chord = points[0] + unit(chord) * ((points[1] - points[0]) @ unit(chord))
    if (stands or plan.is_upright) and length(points[1] - on_chord) < 0.1 * length(chord):
        bend = max(_SLIGHT_BEND * length(chord)[0], (points[1] - on_chord)[2] * (-1 if is_foreleg else 1))
        points[1] = on_chord + bend * (-_FORWARD if is_foreleg else _FORWARD)
    thickest = curve.mean_radius(0.35, 0.6)
    radii = [min(curve.radius_at(middle), thickest) for middle in (cuts[:-1] + cuts[1:]) / 2]
    # A stubby leg is nearer to the belly than the backbone is, and must not take it for that.
    is_stubby = curve.length < _STUBBY * plan.axis.radius_at(plan.axis.nearest(curve.start))
    if is_stubby:
        reach = _STUBBY_REACH * curve.mean_radius(0.45, 0.8)
        return points, radii, [reach, reach, *np.maximum(np.diff(cuts)[2:], reach)]
    return points, radii, [_THIGH_REACH * curve.mean_radius(0, 0.3) if stands else np.inf]


def _line_of(plan: BodyPlan, limb: LimbBranch) -> CentreLine:
    return blade_of(limb).spar if limb.is_flat else _from_socket(plan, limb)


def _could_be_arm(pair: Pair) -> bool:
    """Ears, horns and feelers mostly point up."""
    curve = pair.left.curve
    return bool(curve.end[1] - curve.start[1] < 0.5 * curve.length or (pair.left.is_flat and pair.length > 0.3))


def _is_ears(plan: BodyPlan, pair: Pair, others: list[Pair]) -> bool:
    """A cartoon's may be longer than its arms. They grow on the topmost bulge, and a neck parts that from the arms."""
    axis = plan.axis
    station = axis.nearest(pair.start)
    arms = [axis.nearest(other.start) for other in others if _could_be_arm(other)]
    if not (plan.is_upright and plan.legs and arms and min(arms) < station):
        return False
    below, above = axis.part(min(arms), station), axis.part(station, axis.length)
    return bool(is_neck(below).any() and not is_neck(above).any())


def _kind(plan: BodyPlan, trunk: TrunkLine, pair: Pair) -> str | None:
    """None for what gets no bones: whatever grows on the head or the tip of the tail, and mere lumps."""
    station = trunk.line.nearest(pair.start)
    curve = pair.left.curve
    rise = (curve.end[1] - curve.start[1]) / curve.length
    is_wing = pair.left.is_flat and pair.length > _SHORTEST_WING and (bool(plan.legs) or pair.length > 0.35)
    reaches_down = not pair.left.is_flat and (rise < 0.2 if plan.is_upright else plan.stands_on(pair))
    if station > trunk.head and not ((is_wing and len(plan.legs) != 2) or reaches_down):  # a beast's are ears
        return None
    if station < 0.5 * trunk.tail:
        return None
    if is_wing and (pair.left.branch.flatness > 4 or not plan.is_upright):
        return "Wing"
    if plan.is_upright:
        return "Arm" if station > trunk.pelvis and curve.length > 4 * curve.mean_radius(0.2, 0.8) else None
    if not plan.legs:
        return "Fin" if pair.left.is_flat or pair.length < _SHORTEST_SINGLE else "Limb"
    return "Arm" if not pair.left.is_flat and pair.length > 0.45 * plan.legs[0].length and rise < 0.5 else None


def _is_trimming(plan: BodyPlan, trunk: TrunkLine, pair: Pair, longest: Pair, kind: str) -> bool:
    """Hair and lapels stick out like short arms, and the halves of a bird's tail like a second pair of wings."""
    if len(plan.legs) != 1:
        return False
    if kind == "Wing":
        return not plan.is_upright and trunk.line.nearest(pair.start) < trunk.pelvis
    return kind == "Arm" and pair.length < _SECOND_ARM * longest.length


def _add_pair(joints: JointTree, plan: BodyPlan, pair: Pair, kind: str, letter: str, spine: list[int]) -> None:
    on_chest = kind in ("Arm", "Wing") and not letter and len(plan.legs) < 3
    parent = spine[-1] if on_chest else joints.nearest(spine, pair.start)
    for side, limb in _sides(pair):
        curve = _line_of(plan, limb)
        shares = {"Arm": (0.4, 0.75), "Wing": (0.25, 0.55), "Fin": (0.5,), "Limb": (0.25, 0.5, 0.75)}[kind]
        cuts = np.array([0, *(curve.bends(shares) if kind == "Arm" else curve.length * np.array(shares)), curve.length])
        names = [bone + letter for bone in _ARM] if kind == "Arm" else _numbered(kind + letter, len(cuts) - 1)
        carrier = parent
        if kind == "Arm" and plan.is_upright:
            collar = np.array([curve.start * [0.25, 1, 1], curve.start])
            (carrier,) = joints.add_chain(parent, [f"Shoulder{letter}.{side}"], collar, [curve.mean_radius(0, 0.2)])
        chain = joints.add_along(carrier, [f"{name}.{side}" for name in names], curve, cuts)
        if kind == "Wing" and len(plan.legs) < 3:  # An insect's wing is stiff.
            _add_feathers(joints, blade_of(limb), chain, f"Feather{letter}", side)


def _add_feathers(joints: JointTree, blade: Blade, wing: list[int], name: str, side: str) -> None:
    """Bones from the wing's to its trailing edge, so that a broad wing can fold."""
    for number, (bone, share) in enumerate(_FEATHERS, 1):
        start = joints.heads[wing[bone]] + share * (joints.tails[wing[bone]] - joints.heads[wing[bone]])
        station = np.interp(blade.spar.nearest(start), blade.spar.along, blade.trailing_edge.along)
        line = np.array([start, blade.trailing_edge.at(station)])
        if length(line[1] - start) > _SHORTEST_FEATHER:
            joints.add_chain(wing[bone], [f"{name}{number}.{side}"], line, [joints.radii[wing[bone]]])
