"""Which limbs a creature stands on, where each one's hip and sole are, and how it bends."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy, Leg
from creature_teacher.anatomy.detect.symmetry import Plane
from creature_teacher.anatomy.measures import BLADE_FLATNESS, Measures
from creature_teacher.maths.arrays import UP, Floats, length, unit, vec3

# Lengths are shares of the limb's own.
_TOUCHING = 0.12


@dataclass(frozen=True, eq=False)
class StandingLimb:
    """A way down from the body that might be a leg."""

    parts: tuple[int, ...]
    joints: Floats  # (parts + 1, 3): each part's anchor, then the sole

    @property
    def hip(self) -> Floats:
        return self.joints[0]

    @property
    def sole(self) -> Floats:
        return self.joints[-1]

    @property
    def bones(self) -> Floats:
        return length(np.diff(self.joints, axis=0))[:, 0]

    @property
    def span(self) -> float:
        return float(self.bones.sum())


def limb_through(measures: Measures, parts: Sequence[int]) -> StandingLimb:
    """The sole is the middle of the lowest skin on the last part and its toes."""
    anchors = measures.tree.anchors[list(parts)]
    points = np.concatenate([measures.skin.held_by(part) for part in measures.tree.carried_by(parts[-1])])
    if not len(points):
        points = measures.tree.tips[[parts[-1]]]
    lowest = points[:, 1].min()
    tread = points[points[:, 1] <= lowest + 0.025 * length(points - anchors[0]).max()]
    x, _, z = (tread.min(0) + tread.max(0)) / 2
    return StandingLimb(tuple(parts), np.vstack([anchors, [x, lowest, z]]))


def find_standing_limbs(measures: Measures, plane: Plane, twins: dict[int, int]) -> list[StandingLimb]:
    """Twins come one after the other."""
    tree = measures.tree
    tops = [part for part in tree.nodes if part in twins and int(tree.carriers[part]) not in twins]
    ways = [_without_girdle(limb_through(measures, way), plane) for top in tops for way in _ways_down(measures, top)]
    pairs = [pair for pair in _in_pairs(measures, ways, twins) if _could_be_leg(measures, pair[0])]
    if not pairs:
        return []
    floor = min(lower.sole[1] for lower, _ in pairs)
    low = [lower for lower, _ in pairs if lower.sole[1] - floor <= 0.35 * lower.span]
    pairs = [pair for pair in pairs if not any(_hangs_beside(pair[0], leg, plane) for leg in low)]
    floor = min(lower.sole[1] for lower, _ in pairs)
    touching = [pair for pair in pairs if pair[0].sole[1] - floor <= _TOUCHING * pair[0].span]
    longest = max(lower.span for lower, _ in touching)
    legs = [pair for pair in touching if pair[0].span >= 0.33 * longest]
    for pair in sorted(pairs, key=lambda pair: pair[0].sole[1]):
        if pair not in legs and any(_dangles_beside(pair[0], leg, plane) for leg, _ in legs):
            legs.append(pair)
    limbs = [limb for pair in legs for limb in pair]
    return limbs if _bear_the_body(measures, plane, limbs) else []


def _ways_down(measures: Measures, top: int) -> Iterator[list[int]]:
    """The way to the lowest point of a branch; several ways, where it forks into whole legs and not mere toes."""
    tree, lows, reaches = measures.tree, measures.branch_lows, measures.reaches
    waiting = [top]
    while waiting:
        way, covered = [waiting.pop()], 0.0
        while True:
            part = way[-1]
            slack = _TOUCHING * (covered + reaches[part])
            low = [child for child in tree.children[part] if lows[child] <= lows[part] + slack]
            low = [child for child in low if not _is_padding(measures, child, low)]
            low = _without_trimmings(measures, part, low, slack)
            if len(low) != 1:
                break
            way.append(low[0])
            covered += measures.steps[low[0]]
        whole = [child for child in tree.children[part] if reaches[child] > 1.2 * (covered + measures.steps[child])]
        whole = [child for child in whole if tree.children[child]]
        if len(low) > 1 and len(whole) > 1:
            waiting.extend(whole)
        else:
            yield way


def _without_trimmings(measures: Measures, part: int, low: list[int], slack: float) -> list[int]:
    """Leaves out the bristles on a shin, and a spur or a guard beside a foot that is far bigger."""
    areas = measures.branch_areas
    if measures.skin.boxes[part, 0, 1] <= measures.branch_lows[part] + slack:
        low = [child for child in low if areas[child] > 0.03 * areas[part]]
    return [child for child in low if areas[child] > 0.75 * areas[low].sum()] or low


def _is_padding(measures: Measures, part: int, siblings: list[int]) -> bool:
    """Whether it is a twist or muscle bone: a leaf that starts well above a sibling which goes on down."""
    heights = measures.tree.anchors[:, 1]
    clearance = heights[part] - measures.branch_lows[part]
    is_leaf = not measures.tree.children[part]
    above = any(heights[part] - heights[other] > max(0.4 * clearance, 0.02 * measures.size) for other in siblings)
    return is_leaf and above


def _without_girdle(limb: StandingLimb, plane: Plane) -> StandingLimb:
    """Drops the pelvis, collar and shoulder-blade bones: swinging a leg from those would tear the body."""
    while len(limb.parts) > 1 and limb.span > 0 and _starts_with_girdle(limb, plane):
        limb = StandingLimb(limb.parts[1:], limb.joints[1:])
    return limb


def _starts_with_girdle(limb: StandingLimb, plane: Plane) -> bool:
    first, second, third = np.append(limb.bones, 0)[:3] / limb.span
    start, end, sole = np.abs(plane.sideways(limb.joints[[0, 1, -1]])) / limb.span
    first_drop, second_drop = (limb.joints[:2, 1] - limb.joints[1:3, 1]) / limb.span
    on_spine = start < min(0.02, 0.2 * sole) and first < 0.25
    if len(limb.parts) == 2:  # what is left will have no knee, so only a plain crossbar goes
        return bool(on_spine and first_drop < 0.5 * first)
    if on_spine:
        return True
    if first_drop > 0.8 * first:  # it heads down, as a thigh does
        return False
    if first < 0.13:
        return True
    if (
        first > 0.22 and first_drop < -0.35 * first and sole > 1.2 * end
    ):  # it climbs to a high knee, as a spider's thigh does
        return False
    # A sprawling thigh also heads outwards, but it is long, and a shin is all that follows it.
    near_spine = start < 0.7 * end and end - start < 0.3 and (start < 0.12 or end - start > 0.9 * first)
    upright_below = sole < 1.8 * end and (second_drop > 0.4 * second or second < 0.25)
    short = first < (0.38 if len(limb.parts) > 3 else 0.3 if third > 0.25 else 0.22)
    return bool(near_spine and upright_below and short)


def _in_pairs(
    measures: Measures, limbs: list[StandingLimb], twins: dict[int, int]
) -> Iterator[tuple[StandingLimb, StandingLimb]]:
    """Each limb with its twin, the lower first. Where it can be, the twin is made of the matching parts."""
    holder = {part: limb for limb in limbs for part in limb.parts}
    taken: set[int] = set()
    for limb in sorted(limbs, key=lambda limb: (round(limb.sole[1] / measures.size, 6), limb.parts)):
        matching = [twins[part] for part in limb.parts if part in twins]
        if len(matching) == len(limb.parts) and measures.tree.carriers[matching[1:]].tolist() == matching[:-1]:
            twin: StandingLimb | None = limb_through(measures, matching)
        else:
            twin = next((holder[part] for part in matching if part in holder), None)
        if twin is not None and twin is not limb and taken.isdisjoint(limb.parts + twin.parts):
            taken.update(limb.parts + twin.parts)
            yield limb, twin


def _could_be_leg(measures: Measures, limb: StandingLimb) -> bool:
    roles = measures.roles(limb.parts)
    x, rise, z = limb.joints[limb.joints[:, 1].argmax()] - limb.sole
    descends = rise > max(0.08 * limb.span, 0.25 * np.hypot(x, z))
    if not descends or limb.span < 0.03 * measures.size:
        return False
    if "leg" in roles:
        return True
    # A leg with a broad haunch is as flat as a fin, but it is long or jointed, and stands straight under the body.
    tall = (0.1 if len(limb.parts) > 2 else 0.2) * measures.size
    stands = rise > max(tall, 3 * np.hypot(x, z)) and limb.sole[1] < measures.skin.bounds[0, 1] + 0.1 * rise
    flattest = BLADE_FLATNESS * (2.5 if stands else 1)
    return not roles & {"wing", "fin", "tail", "trim"} and measures.flatness(limb.parts) < flattest


def _hangs_beside(limb: StandingLimb, leg: StandingLimb, plane: Plane) -> bool:
    """Whether it is a long arm, which starts right above the leg, or far above it and stops short of the floor."""
    rise, ahead = limb.hip[1] - leg.hip[1], abs((limb.hip - leg.hip) @ plane.lengthwise)
    stops_short = limb.sole[1] - leg.sole[1] > 0.03 * limb.span
    return bool(leg.span > 0.3 * limb.span and rise > max(0.35 * leg.span, ahead if stops_short else 2 * ahead))


def _dangles_beside(limb: StandingLimb, leg: StandingLimb, plane: Plane) -> bool:
    """Whether it is another leg like this one, held off the ground in flight or in mid-stride."""
    apart = (plane.fold(limb.hip) - plane.fold(leg.hip)) / leg.span
    alike = len(limb.parts) > 1 and 0.65 < limb.span / leg.span < 1.5
    next_in_row = np.linalg.norm(apart) < 0.6 and abs(apart[1]) < 0.35
    level = abs(apart[1]) < 0.4 * abs(apart @ plane.lengthwise)
    hangs = limb.sole[1] < min(leg.sole[1] + 0.35 * leg.span, limb.hip[1] - 0.1 * leg.span)
    return bool(alike and hangs and (next_in_row or level))


def _bear_the_body(measures: Measures, plane: Plane, limbs: list[StandingLimb]) -> bool:
    """Whether the creature could stand on them, which flippers, fangs and trailing plumes fail."""
    span = max(limb.span for limb in limbs)
    soles = np.array([limb.sole for limb in limbs])
    named = "leg" in measures.roles(part for limb in limbs for part in limb.parts)
    if soles[:, 1].min() - measures.skin.bounds[0, 1] > (0.6 if named else 0.35) * span:
        return False
    if named:
        return True
    along = (soles - measures.branch_centres[measures.tree.root]) @ plane.lengthwise
    if along.min() > 0.7 * span or along.max() < -0.7 * span or span < 0.06 * measures.size:
        return False
    if len(limbs) > 2:
        return True
    top, sole = limbs[0].joints[limbs[0].joints[:, 1].argmax()], limbs[0].sole
    return bool(abs(plane.sideways(sole)) - abs(plane.sideways(top)) < 0.55 * (top[1] - sole[1]))


def with_legs(anatomy: Anatomy, limbs: Iterable[StandingLimb]) -> Anatomy:
    """The anatomy with these as its legs, each given its side, row and bend."""
    forward, leftward = np.array(anatomy.forward), np.array(anatomy.leftward)
    sides: dict[bool, list[StandingLimb]] = {True: [], False: []}
    # Hips may share one spot while feet fan out, and feet may pass each other in mid-stride.
    for limb in sorted(limbs, key=lambda limb: -float((2 * limb.hip + limb.sole) @ forward)):
        sides[bool((limb.joints.mean(0) - anatomy.centre) @ leftward > 0)].append(limb)
    rows = max(map(len, sides.values()))
    legs = []
    for is_left, found in sides.items():
        for row, limb in enumerate(found):
            knee = _knee_towards(limb, forward, is_foreleg=rows > 1 and row == 0)
            legs.append(Leg(limb.parts, vec3(limb.sole), "left" if is_left else "right", row, vec3(knee)))
    return replace(anatomy, legs=tuple(sorted(legs, key=lambda leg: (leg.row, leg.side))))


def _knee_towards(limb: StandingLimb, forward: Floats, is_foreleg: bool) -> Floats:
    """The way the first clearly bent joint above the foot juts out; or else as a knee, or a foreleg's elbow, would."""
    joints, bones = limb.joints, limb.bones
    axis = unit(limb.sole - limb.hip)
    for k in range(1, len(joints) - 1):
        if k > 1 and joints[k, 1] - limb.sole[1] < 0.35 * (limb.hip[1] - limb.sole[1]):  # that is the ankle
            break
        chord = unit(joints[k + 1] - joints[k - 1])
        jut = joints[k] - joints[k - 1]
        jut = jut - (jut @ chord) * chord
        across = jut - (jut @ axis) * axis
        if np.linalg.norm(jut) > 0.06 * (bones[k - 1] + bones[k]) and np.linalg.norm(across) > 1e-3 * limb.span:
            return unit(across)
    guess = UP if abs(forward @ axis) > 0.8 else -forward if is_foreleg else forward
    return unit(guess - (guess @ axis) * axis)
