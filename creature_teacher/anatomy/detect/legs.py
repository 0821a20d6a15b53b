"""Which limbs a creature stands on, where each one's hip and sole are, and how it bends."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy, Leg
from creature_teacher.anatomy.detect.girdles import girdle_count
from creature_teacher.anatomy.detect.symmetry import Plane
from creature_teacher.anatomy.measures import BLADE_FLATNESS, Measures
from creature_teacher.maths.arrays import UP, Floats, length, unit, vec3

# Lengths are shares of the limb's own, unless a name ends in OF_SIZE (the creature's) or a comment says otherwise.
_TREAD = 0.025  # skin this near the lowest is the sole, so that a rounded paw's is its middle and not one vertex
_TOUCHING = 0.12  # feet this near the floor stand on it: few models have all their soles level
_NEAR_FLOOR = 0.35  # as high as a foot is lifted in a stride; a limb that ends higher is an arm or a wing
_SHORTEST_OF_LONGEST = 0.33  # fangs and palps reach the floor too, but are far shorter than the legs

_WHOLE_LEG = 1.2  # a branch this many times as long as the way to its fork is a leg of its own, and not a toe
_BRISTLE_AREA = 0.03  # of its carrier's branch: so little skin is a bristle or a spur
_FOOT_AREA = 0.75  # of all that reaches the floor at a fork: a branch with this much is the foot
_PADDING_RISE = 0.4  # of its own height over its skin: a muscle bone starts this far above the true next joint
_PADDING_RISE_OF_SIZE = 0.02  # toes start a little above one another, and are not padding for that

_SHALLOWEST_DROP = 0.08  # even a sprawling leg comes down this far from its highest joint
_SHALLOWEST_SLOPE = 0.25  # and this steeply, as rise over run; a fin sticks out level
_SHORTEST_OF_SIZE = 0.03  # anything shorter is a tooth or a claw
_PILLAR_SLOPE = 3.0  # rise over run: a limb this upright is under the body, as no fin is
_JOINTED_PILLAR_OF_SIZE, _PLAIN_PILLAR_OF_SIZE = 0.1, 0.2  # with no knee to show for it, it must be taller
_PILLAR_CLEARANCE = 0.1  # of its height: a pillar ends this near the creature's lowest point
_HAUNCH_FLATNESS = 2.5  # times a blade's: how flat a pillar may be, as a haunch makes it

_NOT_LEGS = {"wing", "fin", "tail", "trim"}
_PLUME_BONES, _PLUME_RUN = 5, 2.0  # so many bones, running this many times farther lengthwise than out or down

_FLAT_RISE = 0.3  # a leg laid out flat has all its joints within this height
_LYING_RISE = 0.12  # and within this, its whole last bone lies along the floor
_FLAT_SIDEWAYS = 0.5
_SHORTEST_FLAT_OF_SIZE = 0.1
_SHORTEST_FLAT_OF_LONGEST = 0.55  # palps and feelers lie flat beside the legs, and are shorter

_ARM_LONGEST = 0.3  # a leg is at least this share of an arm beside it; a shorter one is a spur on that limb's body
_SHOULDER_RISE = 0.35  # of the leg: shoulders are this far above hips, while a foreleg starts about level
_STOPS_SHORT = 0.03  # knuckles this far off the floor bear no weight
_UPRIGHT_TRUNK = 2.0  # rise over run from hip to shoulder: above it, even hands on the floor are hands

_LIKE_LENGTHS = (0.65, 1.5)  # one creature's legs differ by no more than this
_NEXT_HIP, _NEXT_HIP_RISE = 0.6, 0.35  # an insect's hips are this close together
_LEVEL_TRUNK = 0.4  # rise over run: a quadruped's hips are far apart, but about level
_LEAST_HANG = 0.1  # a raised foot is still this far below its hip

_BELLY_DROP, _NAMED_BELLY_DROP = 0.35, 0.6  # how far the body or a tail may hang below the feet; a name earns trust
_OFF_BALANCE = 0.7  # feet that are all this far ahead of the body's middle, or behind it, could not hold it up
_SHORTEST_BEARING_OF_SIZE = 0.06  # shorter legs could not lift the body
_BIPED_SPLAY = 0.55  # run over rise: a lone pair that splays more is flippers

_UNDERSIDE = 0.06  # skin this near the lowest is the foot's underside
_TALLEST_BOOT = 0.5  # of the hip's height
_BOOT_SOLE = 1.3  # times the ankle's height
_BOOT_LEAN = 1.15  # hip to ankle, over how far that comes down: a sprawling leg has claws

_HIP_OVER_SOLE = 2.0  # how much more a hip's place says about its row than a foot's
_ANKLE_HEIGHT = 0.35  # of the hip's: a bend lower than this says nothing of the knee
_CLEAR_BEND = 0.06  # of the two bones: a joint that juts less is straight, and its direction is noise
_BEND_ACROSS = 1e-3  # a bend along the leg's own line gives no direction
_POINTS_FORWARD = 0.8  # cosine: a straight leg that lies along the body can only bend upwards


@dataclass(frozen=True, eq=False)
class StandingLimb:
    """A way down from the body that might be a leg."""

    parts: tuple[int, ...]
    joints: Floats  # (parts + 1, 3): each part's anchor, then the sole
    underside: float  # the length of the skin that lies level with the sole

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
    def is_flat(self) -> bool:
        return bool(np.ptp(self.joints[:, 1]) < _FLAT_RISE * self.span)

    @property
    def span(self) -> float:
        return float(self.bones.sum())

    @property
    def is_booted(self) -> bool:
        """A cartoon's boot may be half of its leg. It is told from a shin by its long, flat underside."""
        hip, ankle = self.joints[[0, -2], 1] - self.sole[1]
        is_under_hip = length(self.joints[-2] - self.hip)[0] < _BOOT_LEAN * (hip - ankle)
        is_low = 0 < ankle < min(_TALLEST_BOOT * hip, self.underside / _BOOT_SOLE)
        return bool(len(self.parts) > 2 and is_under_hip and is_low)


_Pair = tuple[StandingLimb, StandingLimb]  # the lower first


def limb_through(measures: Measures, parts: Sequence[int]) -> StandingLimb:
    """The sole is the middle of the lowest skin on the last part and its toes."""
    anchors = measures.tree.anchors[list(parts)]
    points = np.concatenate([measures.skin.held_by(part) for part in measures.tree.carried_by(parts[-1])])
    if not len(points):
        points = measures.tree.tips[[parts[-1]]]
    lowest = points[:, 1].min()
    tread = points[points[:, 1] <= lowest + _TREAD * length(points - anchors[0]).max()]
    distances = length(points - anchors[0])[:, 0]
    if np.ptp([*anchors[:, 1], lowest]) < _LYING_RISE * distances.max():  # it will stand on its tip
        tread = points[distances > (1 - _TREAD) * distances.max()]
    x, _, z = (tread.min(0) + tread.max(0)) / 2
    underside = points[points[:, 1] <= lowest + _UNDERSIDE * distances.max()]
    return StandingLimb(tuple(parts), np.vstack([anchors, [x, lowest, z]]), float(np.ptp(underside, axis=0).max()))


def find_standing_limbs(measures: Measures, plane: Plane, twins: dict[int, int]) -> list[StandingLimb]:
    """Twins come one after the other."""
    tree = measures.tree
    tops = [part for part in tree.nodes if part in twins and int(tree.carriers[part]) not in twins]
    ways = [_past_girdle(limb_through(measures, way), plane) for top in tops for way in _ways_down(measures, top)]
    every_pair = list(_in_pairs(measures, ways, twins))
    pairs = [pair for pair in every_pair if _could_be_leg(measures, plane, pair[0])]
    standing = _standing(measures, plane, pairs) if pairs else []
    laid_flat = _laid_flat(measures, plane, every_pair)
    return _as_named(measures, every_pair, laid_flat if len(laid_flat) > len(standing) else standing)


def _as_named(measures: Measures, pairs: list[_Pair], found: list[StandingLimb]) -> list[StandingLimb]:
    """Where several pairs are called legs, they all are, however they are held; and what is called an arm is not.

    One pair is too few to go by: the forelegs of many a quadruped are called arms.
    """
    longest = max((limb.span for limb in found), default=np.inf)
    named = [
        limb
        for pair in pairs
        if "leg" in measures.roles(pair[0].parts[:1]) and pair[0].span > _SHORTEST_OF_LONGEST * longest
        for limb in pair
    ]
    if len(named) <= 2:
        return found
    return named + [limb for limb in found if limb not in named and "arm" not in measures.roles(limb.parts)]


def _laid_flat(measures: Measures, plane: Plane, pairs: list[_Pair]) -> list[StandingLimb]:
    """Rows of like limbs that stick out level from a low body, as a spider's or a lizard's are laid out for rigging."""

    def is_flat_leg(limb: StandingLimb) -> bool:
        is_low = limb.sole[1] - measures.skin.bounds[0, 1] < _NEAR_FLOOR * limb.span
        is_long = len(limb.parts) > 1 and limb.span > _SHORTEST_FLAT_OF_SIZE * measures.size
        is_round = measures.flatness(limb.parts) < BLADE_FLATNESS
        return bool(limb.is_flat and is_low and is_long and is_round and not measures.roles(limb.parts) & _NOT_LEGS)

    flat = [pair for pair in pairs if is_flat_leg(pair[0])]
    longest = max((limb.span for limb, _ in flat), default=0.0)
    flat = [pair for pair in flat if pair[0].span > _SHORTEST_FLAT_OF_LONGEST * longest]
    # A person lying on their back has two such pairs as well, but only the arms stick out sideways.
    sideways = [limb for limb, _ in flat if abs((limb.sole - limb.hip) @ plane.normal) > _FLAT_SIDEWAYS * limb.span]
    return [limb for pair in flat for limb in pair] if len(sideways) > 1 else []


def _standing(measures: Measures, plane: Plane, pairs: list[_Pair]) -> list[StandingLimb]:
    floor = min(lower.sole[1] for lower, _ in pairs)
    low = [lower for lower, _ in pairs if lower.sole[1] - floor <= _NEAR_FLOOR * lower.span]
    pairs = [pair for pair in pairs if not any(_hangs_beside(pair[0], leg, plane) for leg in low)]
    floor = min(lower.sole[1] for lower, _ in pairs)
    touching = [pair for pair in pairs if pair[0].sole[1] - floor <= _TOUCHING * pair[0].span]
    longest = max(lower.span for lower, _ in touching)
    legs = [pair for pair in touching if pair[0].span >= _SHORTEST_OF_LONGEST * longest]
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
        jointed = [child for child in tree.children[part] if tree.children[child]]
        whole = [child for child in jointed if reaches[child] > _WHOLE_LEG * (covered + measures.steps[child])]
        if len(low) > 1 and len(whole) > 1:
            waiting.extend(whole)
        else:
            yield way


def _without_trimmings(measures: Measures, part: int, low: list[int], slack: float) -> list[int]:
    """Leaves out the bristles on a shin, and a spur or a guard beside a foot that is far bigger."""
    areas = measures.branch_areas
    if measures.skin.boxes[part, 0, 1] <= measures.branch_lows[part] + slack:
        low = [child for child in low if areas[child] > _BRISTLE_AREA * areas[part]]
    return [child for child in low if areas[child] > _FOOT_AREA * areas[low].sum()] or low


def _is_padding(measures: Measures, part: int, siblings: list[int]) -> bool:
    """Whether it is a twist or muscle bone: a leaf that starts well above a sibling which goes on down."""
    heights = measures.tree.anchors[:, 1]
    clearance = heights[part] - measures.branch_lows[part]
    is_leaf = not measures.tree.children[part]
    least_rise = max(_PADDING_RISE * clearance, _PADDING_RISE_OF_SIZE * measures.size)
    return is_leaf and any(heights[part] - heights[other] > least_rise for other in siblings)


def _past_girdle(limb: StandingLimb, plane: Plane) -> StandingLimb:
    count = girdle_count(limb.joints, plane)
    return replace(limb, parts=limb.parts[count:], joints=limb.joints[count:])


def _in_pairs(measures: Measures, limbs: list[StandingLimb], twins: dict[int, int]) -> Iterator[_Pair]:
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


def _could_be_leg(measures: Measures, plane: Plane, limb: StandingLimb) -> bool:
    roles = measures.roles(limb.parts)
    x, rise, z = limb.joints[limb.joints[:, 1].argmax()] - limb.sole
    descends = rise > max(_SHALLOWEST_DROP * limb.span, _SHALLOWEST_SLOPE * np.hypot(x, z))
    if not descends or limb.span < _SHORTEST_OF_SIZE * measures.size:
        return False
    if "leg" in roles:
        return True
    if _trails(limb, plane):
        return False
    # A leg with a broad haunch is as flat as a fin, but it is long or jointed, and stands straight under the body.
    tall = (_JOINTED_PILLAR_OF_SIZE if len(limb.parts) > 2 else _PLAIN_PILLAR_OF_SIZE) * measures.size
    is_lowest = limb.sole[1] < measures.skin.bounds[0, 1] + _PILLAR_CLEARANCE * rise
    stands = is_lowest and rise > max(tall, _PILLAR_SLOPE * np.hypot(x, z))
    flattest = BLADE_FLATNESS * (_HAUNCH_FLATNESS if stands else 1)
    return not roles & _NOT_LEGS and measures.flatness(limb.parts) < flattest


def _trails(limb: StandingLimb, plane: Plane) -> bool:
    """Whether it is a plume or a streamer: many like bones that run along the body, with no thigh or shin."""
    along, aside, drop = np.abs(np.array([plane.lengthwise, plane.normal, UP]) @ (limb.sole - limb.hip))
    return bool(len(limb.parts) >= _PLUME_BONES and along > _PLUME_RUN * max(aside, drop))


def _hangs_beside(limb: StandingLimb, leg: StandingLimb, plane: Plane) -> bool:
    """Whether it is a long arm, which starts right above the leg, or far above it and stops short of the floor."""
    rise, ahead = limb.hip[1] - leg.hip[1], abs((limb.hip - leg.hip) @ plane.lengthwise)
    stops_short = limb.sole[1] - leg.sole[1] > _STOPS_SHORT * limb.span
    least_rise = max(_SHOULDER_RISE * leg.span, ahead if stops_short else _UPRIGHT_TRUNK * ahead)
    return bool(leg.span > _ARM_LONGEST * limb.span and rise > least_rise)


def _dangles_beside(limb: StandingLimb, leg: StandingLimb, plane: Plane) -> bool:
    """Whether it is another leg like this one, held off the ground in flight or in mid-stride."""
    apart = (plane.fold(limb.hip) - plane.fold(leg.hip)) / leg.span
    alike = len(limb.parts) > 1 and _LIKE_LENGTHS[0] < limb.span / leg.span < _LIKE_LENGTHS[1]
    next_in_row = np.linalg.norm(apart) < _NEXT_HIP and abs(apart[1]) < _NEXT_HIP_RISE
    level = abs(apart[1]) < _LEVEL_TRUNK * abs(apart @ plane.lengthwise)
    hangs = limb.sole[1] < min(leg.sole[1] + _NEAR_FLOOR * leg.span, limb.hip[1] - _LEAST_HANG * leg.span)
    return bool(alike and hangs and (next_in_row or level))


def _bear_the_body(measures: Measures, plane: Plane, limbs: list[StandingLimb]) -> bool:
    """Whether the creature could stand on them, which flippers, fangs and trailing plumes fail."""
    span = max(limb.span for limb in limbs)
    soles = np.array([limb.sole for limb in limbs])
    named = "leg" in measures.roles(part for limb in limbs for part in limb.parts)
    if soles[:, 1].min() - measures.skin.bounds[0, 1] > (_NAMED_BELLY_DROP if named else _BELLY_DROP) * span:
        return False
    if named:
        return True
    along = (soles - measures.branch_centres[measures.tree.root]) @ plane.lengthwise
    if max(along.min(), -along.max()) > _OFF_BALANCE * span or span < _SHORTEST_BEARING_OF_SIZE * measures.size:
        return False
    if len(limbs) > 2:
        return True
    top, sole = limbs[0].joints[limbs[0].joints[:, 1].argmax()], limbs[0].sole
    return bool(abs(plane.sideways(sole)) - abs(plane.sideways(top)) < _BIPED_SPLAY * (top[1] - sole[1]))


def with_legs(anatomy: Anatomy, limbs: Iterable[StandingLimb]) -> Anatomy:
    """The anatomy with these as its legs, each given its side, row and bend."""
    forward, leftward = np.array(anatomy.forward), np.array(anatomy.leftward)
    sides: dict[bool, list[StandingLimb]] = {True: [], False: []}
    # Hips may share one spot while feet fan out, and feet may pass each other in mid-stride.
    for limb in sorted(limbs, key=lambda limb: -float((_HIP_OVER_SOLE * limb.hip + limb.sole) @ forward)):
        sides[bool((limb.joints.mean(0) - anatomy.centre) @ leftward > 0)].append(limb)
    rows = max(map(len, sides.values()))
    legs = []
    for is_left, found in sides.items():
        for row, limb in enumerate(found):
            knee = _knee_towards(limb, forward, is_foreleg=rows > 1 and row == 0)
            side: Literal["left", "right"] = "left" if is_left else "right"
            legs.append(Leg(limb.parts, vec3(limb.sole), side, row, vec3(knee), limb.is_booted))
    return replace(anatomy, legs=tuple(sorted(legs, key=lambda leg: (leg.row, leg.side))))


def _knee_towards(limb: StandingLimb, forward: Floats, is_foreleg: bool) -> Floats:
    """The way the first clearly bent joint above the foot juts out; or else as a knee, or a foreleg's elbow, would."""
    joints, bones = limb.joints, limb.bones
    axis = unit(limb.sole - limb.hip)
    for k in range(1, len(joints) - 1):
        if k > 1 and joints[k, 1] - limb.sole[1] < _ANKLE_HEIGHT * (limb.hip[1] - limb.sole[1]):
            break
        chord = unit(joints[k + 1] - joints[k - 1])
        jut = joints[k] - joints[k - 1]
        jut = jut - (jut @ chord) * chord
        across = jut - (jut @ axis) * axis
        is_bent = np.linalg.norm(jut) > _CLEAR_BEND * (bones[k - 1] + bones[k])
        if is_bent and np.linalg.norm(across) > _BEND_ACROSS * limb.span:
            return unit(across)
    guess = (
        UP
        if abs(forward @ axis) > _POINTS_FORWARD or abs(axis[1]) < _FLAT_RISE
        else -forward
        if is_foreleg
        else forward
    )
    return unit(guess - (guess @ axis) * axis)
