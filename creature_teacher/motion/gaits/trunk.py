"""How the trunk goes with the feet: the spine's bends, and how high the hips and the shoulders are carried."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import TINY, UP, Bools, Floats, cross, length, unit
from creature_teacher.motion.gaits.cycle import PHASES, Cycle, Turns

_MOST_BEND_RAD = 0.28  # of each end of the spine, in a turn
_MOST_BANK_RAD = 0.25
_LEAST_BOUNCE = 0.04  # of a running biped's size, however short its legs
_STIFFENING = 0.5
_MOST_DROP = 0.4  # of the hips' height
_APART = np.abs((PHASES[:, None] - PHASES + 0.5) % 1 - 0.5)  # (K, K) how far apart two phases are
_DIP = np.cos(np.pi / 2 * np.minimum(_APART / 0.38, 1)) ** 2  # the shape in which a galloper gives way to a foot
_BLUR = np.exp(-((_APART / 0.04) ** 2)) / np.exp(-((_APART[0] / 0.04) ** 2)).sum()


@dataclass(frozen=True, eq=False)
class Trunk:
    tree: PartTree
    turns: Turns
    shift: Floats  # (K, 3) of the main body
    posed: Floats  # (K, len(turns), 4, 4), as `posed_from_rest` gives them
    hips: Floats  # (K, G, 3)
    rump_rise: Floats  # (K,) about its mean, in leg lengths

    def turn_of(self, part: int) -> Floats:
        """(K, 4) of a part that only rides on the trunk."""
        return next(self.turns[each] for each in self.tree.lineage(part) if each in self.turns)

    def matrices_of(self, part: int) -> Floats:
        """(K, 4, 4), likewise."""
        return self.posed[:, _row_of(self.tree, self.turns, part)]

    @staticmethod
    def of(cycle: Cycle, ankles: Floats) -> "Trunk":
        """`ankles` (K, G, 3) need only be right where the feet are down. The spine is bent first, and the whole body
        then put where both its ends should be, so that no bend can swing the shoulders off the line of travel."""
        legs, tree = cycle.legs, cycle.legs.tree
        turns = _spine(cycle, _bearer(cycle, cycle.rear), _chest(cycle))
        turns |= _shoulder_blades(cycle, turns)
        posed = _posed(tree, turns)
        hips = transforms.apply(posed[:, [_row_of(tree, turns, hip) for hip in legs.chains.bones[:, 0]]], legs.hips)
        sway = _sway(cycle)
        rises: Floats = np.zeros((2, len(PHASES)))
        # Tilting the body moves the hips a little along the ground, so the heights are found twice.
        for _ in range(1 if legs.biped else 2):
            placing = _placing(cycle, hips, sway, *rises)[1]
            rises = _rises(cycle, transforms.apply(placing[:, None], hips), ankles)
        tilt, placing = _placing(cycle, hips, sway, *rises)
        anchor = tree.anchors[tree.root]
        turned = quat.mul(tilt, np.stack(list(turns.values())))
        return Trunk(
            tree,
            dict(zip(turns, turned, strict=True)),
            transforms.apply(placing, anchor) - anchor,
            placing[:, None] @ posed,
            transforms.apply(placing[:, None], hips),
            (rises[1] - rises[1].mean()) / cycle.leg_length,
        )


def _posed(tree: PartTree, turns: Turns) -> Floats:
    """(K, len(turns), 4, 4). The turns are in model space, so each part's place is a sum over those that carry it."""
    parts, rotations = list(turns), np.stack(list(turns.values()), axis=1)
    above = [_row_of(tree, turns, int(tree.carriers[part])) if part != tree.root else 0 for part in parts]
    carries = np.array([[each in lineage for each in parts] for lineage in map(tree.lineage, parts)], float)
    anchors = tree.anchors[parts]
    places = anchors[0] + carries @ quat.rotate(rotations[:, above], anchors - anchors[above])
    return transforms.compose(places - quat.rotate(rotations, anchors), rotations, np.ones(1))


def _row_of(tree: PartTree, turns: Turns, part: int) -> int:
    """The place among the turns of the part, or of the nearest that carries it."""
    return next(list(turns).index(each) for each in tree.lineage(part) if each in turns)


def bend_rad(cycle: Cycle) -> float:
    """How far the shoulders face into a turn, and the hips out of it."""
    return _MOST_BEND_RAD * float(np.tanh(0.9 * cycle.stride.turn_rad)) * min(cycle.gains.flex, 1.5)


def _bearer(cycle: Cycle, girdle: Bools) -> int:
    """The part of the trunk that carries all these legs."""
    lineages = [cycle.legs.tree.lineage(int(hip))[1:] for hip in cycle.legs.chains.bones[girdle, 0]]
    return next(part for part in lineages[0] if all(part in lineage for lineage in lineages))


def _chest(cycle: Cycle) -> int:
    spine = cycle.legs.anatomy.spine
    return spine[-1] if spine and cycle.legs.biped else _bearer(cycle, cycle.front)


def _spine(cycle: Cycle, pelvis: int, chest: int) -> Turns:
    """The pelvis and the chest each turn with their own limbs, and the parts between share the difference."""
    tree = cycle.legs.tree
    rear, front = _biped_ends(cycle) if cycle.legs.biped else _ends(cycle)
    to_rear, to_front = tree.lineage(pelvis), tree.lineage(chest)
    fork = next(part for part in to_rear if part in to_front)
    path = to_rear[: to_rear.index(fork) + 1] + to_front[: to_front.index(fork)][::-1]
    shares = np.linspace(0, 1, len(path)) if len(path) > 1 else np.array([0.5])
    angles = rear[:, None] + (front - rear)[:, None] * shares[:, None]
    turns = dict(zip(path, cycle.turned(*angles), strict=True))
    return {tree.root: turns[fork]} | turns


def _biped_ends(cycle: Cycle) -> tuple[Floats, Floats]:
    """Pitch, yaw and roll (3, K) of the pelvis and of the chest. The chest turns against the hips, and leans to run."""
    legs, gains, flight = cycle.legs, cycle.gains, cycle.flight
    twist = gains.flex * cycle.vigour * cycle.left_minus_right(cycle.ahead(), cycle.rear)
    over_left = gains.sway * cycle.vigour * cycle.left_minus_right(cycle.bearing(delay=-0.05), cycle.rear)
    lean = (
        gains.pitch
        * min(cycle.vigour, 1.1)
        * cycle.onward
        * (0.04 + 0.2 * flight)
        * (1 if _chest(cycle) != legs.tree.root else 0.6)
    )
    jolt = gains.pitch * cycle.vigour * (0.012 + 0.012 * flight) * cycle.bearing(2, 0.04 if flight else -0.14).mean(1)
    hop = gains.pitch * cycle.vigour * 0.08 * cycle.bearing().mean(1)
    bend, bank = bend_rad(cycle), _bank_rad(cycle)
    if legs.kneeless.all():  # It can only lift a foot by rocking over the other, as a toy does.
        rocking = min(0.09 * cycle.leg_length / max(float(np.ptp(legs.hips @ cycle.leftward)), TINY), 0.1)
        rolls = (-gains.sway * rocking * cycle.left_minus_right(cycle.bearing(), cycle.rear),) * 2
    else:
        rolls = (0.04 * over_left, -0.015 * over_left)
    pelvis = [0.6 * lean + hop, -0.085 * twist, rolls[0] + bank]
    return np.array(pelvis), np.array([lean + jolt + hop, (0.08 + 0.12 * flight) * twist + bend, rolls[1] + bank])


def _ends(cycle: Cycle) -> tuple[Floats, Floats]:
    """The same on more legs. In a gallop the back arches as the feet gather under it, and hollows as they spread."""
    size, ahead, bearing = cycle.gains.flex * cycle.vigour, cycle.ahead(), cycle.bearing()
    lizard = (1 - cycle.upright) * (len(set(cycle.legs.rows.tolist())) == 2)  # It walks with its whole trunk.
    gathered = min(size, 1.1 * cycle.gains.flex) * (0.4 + 0.6 * cycle.upright)
    ends = []
    for girdle, arch, yaw, side in ((cycle.rear, 0.25, 0.04, -1), (cycle.front, 0.13, 0.02, 1)):
        pitches = arch * gathered * (0.45 * side * cycle.together - ahead[:, girdle].mean(1))
        yaws = -(yaw * cycle.upright + 0.012 + 0.16 * lizard) * size * cycle.left_minus_right(ahead, girdle)
        rolls = 0.035 * cycle.gains.sway * cycle.vigour * cycle.upright * cycle.left_minus_right(bearing, girdle)
        ends.append(np.array([pitches, yaws + side * bend_rad(cycle), rolls + _bank_rad(cycle)]))
    return ends[0], ends[1]


def _bank_rad(cycle: Cycle) -> float:
    """Into a curve, the more so the faster it goes."""
    speed = float(cycle.velocities.mean(0) @ cycle.forward) / cycle.leg_length * (0.4 + 0.6 * cycle.flight)
    return -_MOST_BANK_RAD * float(np.tanh(0.3 * speed * cycle.stride.turn_rad)) * cycle.upright


def _shoulder_blades(cycle: Cycle, spine: Turns) -> Turns:
    """A bone that carries one leg and nothing else swings with it, which lengthens the step."""
    legs, tree, turns, ahead = cycle.legs, cycle.legs.tree, {}, cycle.ahead()
    for index, leg in enumerate(legs.anatomy.legs):
        blade = int(tree.carriers[leg.parts[0]])
        if len(tree.children[blade]) == 1 and legs.anatomy.opposite(blade) != blade and blade not in spine:
            bar = legs.hips[index] - tree.anchors[blade]
            swing_rad = min(0.07 * legs.lengths[index] / max(float(length(bar)[0]), TINY), 0.25) * (
                1 - 0.6 * legs.biped
            )
            swing = min(cycle.gains.flex, 2) * cycle.vigour * swing_rad * ahead[:, index]
            carried = next(spine[part] for part in tree.lineage(blade) if part in spine)
            turns[blade] = quat.mul(carried, quat.from_rotvec(np.outer(swing, cross(unit(bar), cycle.forward))))
    return turns


def _sway(cycle: Cycle) -> Floats:
    """(K, 3): over the side that bears the weight, and into a curve."""
    over_left = cycle.left_minus_right(cycle.bearing(), cycle.front | cycle.rear)
    share = (0.03 - 0.02 * cycle.flight if cycle.legs.biped else 0.014) * cycle.gains.sway * cycle.vigour
    return np.outer((share * over_left - 0.6 * _bank_rad(cycle)) * cycle.upright * cycle.leg_length, cycle.leftward)


def _placing(cycle: Cycle, hips: Floats, sway: Floats, front_rise: Floats, rear_rise: Floats) -> tuple[Floats, Floats]:
    """The turn (K, 4) and the matrices that put these hips in line with those that stand, each end risen this much."""
    front, rear = (hips[:, girdle].mean(1) for girdle in (cycle.front, cycle.rear))
    standing_front, standing_rear = (cycle.legs.hips[girdle].mean(0) for girdle in (cycle.front, cycle.rear))
    line = standing_front - standing_rear
    # A short body would be tipped right over by its two ends, so it is treated as a longer one.
    extra = max(0.7 * cycle.leg_length - float(line @ cycle.forward), 0) * cycle.forward
    tilt = quat.between(front - rear + extra, line + extra + np.outer(front_rise - rear_rise, UP))
    middle = (standing_front + standing_rear) / 2 + sway + np.outer((front_rise + rear_rise) / 2, UP)
    return tilt, transforms.compose(middle - quat.rotate(tilt, (front + rear) / 2), tilt, np.ones(1))


def _rises(cycle: Cycle, hips: Floats, ankles: Floats) -> Floats:
    """(2, K): of the front and the rear hips above where they stand."""
    legs, rises = cycle.legs, []
    way, heights = hips - ankles, (legs.hips - legs.ankles)[:, 1]
    above = np.sqrt(np.maximum(legs.planted_reaches**2 - way[..., 0] ** 2 - way[..., 2] ** 2, 0))
    room = np.where(cycle.aloft > 0, np.inf, np.maximum(above, (1 - _MOST_DROP) * heights) - way[..., 1])
    middle = (legs.rows.min() + legs.rows.max()) / 2
    for girdle, borne_by in ((cycle.front, legs.rows <= middle), (cycle.rear, legs.rows >= middle)):
        risen = (hips - legs.hips)[:, girdle, 1].mean(1)
        highest = risen + room[:, borne_by].min(1)
        rises.append(_springing(cycle, girdle, highest) if cycle.springing else _vaulting(cycle, girdle, highest))
        if legs.kneeless[borne_by].all():
            rises[-1] = _on_pegs(rises[-1], highest)
        elif legs.biped:
            kneeling = _kneeling(cycle, hips + np.outer(rises[-1] - risen, UP)[:, None], ankles)
            rises[-1] += min(kneeling, max(float((highest - rises[-1]).min()), 0))
    front, rear = rises
    rocking = cycle.gains.pitch * ((front - rear) - (front - rear).mean()) / 2 + (front - rear).mean() / 2
    return (front + rear) / 2 + np.array([rocking, -rocking])


def _vaulting(cycle: Cycle, girdle: Bools, highest: Floats) -> Floats:
    """A walker rises over each leg in turn, and is lowest just after a foot lands."""
    wave = cycle.bearing(2, 0.025)[:, girdle].mean(1)
    borne = np.minimum(highest[np.isfinite(highest)], 0)
    needed = float(np.ptp(borne)) if len(borne) else 0.0
    least = (0.05 if cycle.legs.biped else 0.022) * cycle.vigour * cycle.leg_length
    rise = cycle.gains.bob * max((0.8 if cycle.legs.biped else 0.45) * needed, least) / 2 * wave
    return rise + min(float((highest - rise).min()), 0)


def _springing(cycle: Cycle, girdle: Bools, highest: Floats) -> Floats:
    """The height of a weight that each foot pushes up while it is down: between footfalls it is a parabola."""
    legs, together, hind = cycle.legs, cycle.together, girdle is cycle.rear
    early = 0.0 if legs.biped else together * (0.11 if hind else 0.04)  # A galloper is low as its feet reach forward.
    borne = (cycle.since + early) % 1 / cycle.stride.on_ground
    push = np.fft.rfft((np.sin(np.pi * np.minimum(borne, 1)) / cycle.stride.on_ground)[:, girdle].sum(1))
    height = np.fft.irfft(np.append(0, -push[1:] / np.arange(1, len(push)) ** 2), len(PHASES))
    if legs.biped:  # A runner's leg is a stiff spring: the body goes farther up from its landing than down.
        height += np.minimum(height - height[cycle.aloft.min(1) == 0].max(), 0) * -_STIFFENING * cycle.flight
    size = _bounce(cycle, girdle)
    rise = cycle.gains.bob * size * height / max(float(np.ptp(height)), TINY)
    rise -= rise.min() * (1 - cycle.upright) * 0.7  # A body that hangs between its legs has no room to sink.
    too_high = np.maximum(rise - highest, 0)
    dips = _BLUR @ (_DIP * too_high).max(1)
    rise -= dips * together * (not legs.biped)
    return rise + min(float((highest - rise).min()), (0.25 + 0.5 * (1 - cycle.upright)) * size * cycle.gains.bob)


def _bounce(cycle: Cycle, girdle: Bools) -> float:
    """How far these hips go up and down. It goes with how high the feet are lifted, as it does in artists' clips."""
    legs, lift = cycle.legs, float(cycle.lifts[girdle].mean())
    if legs.biped:
        size = max(0.4 * lift, _LEAST_BOUNCE * cycle.rig.size * min(cycle.vigour, 1) * cycle.flight)
    else:
        size = lift * (0.22 + cycle.together * (0.12 if girdle is cycle.rear else 0.02))
    sprawling = 0.4 + 3 * cycle.together * (len(legs.rows) == 4)  # A spider skims, but a frog leaps.
    return min(size * (cycle.upright + sprawling * (1 - cycle.upright)), 0.55 * cycle.leg_length)


def _kneeling(cycle: Cycle, hips: Floats, ankles: Floats) -> float:
    """About how much higher a biped must walk for the knee of its trailing leg to clear the floor."""
    legs, way = cycle.legs, ankles - hips
    bend = np.arccos(np.minimum(length(way)[..., 0] / legs.chains.full_lengths, 1))
    thigh = np.arctan2(way @ cycle.forward, -way[..., 1]) + bend * legs.knees_ahead
    heights = hips[..., 1] - legs.chains.full_lengths / 2 * np.cos(thigh) - legs.soles[:, 1]
    least = np.minimum(1.5 * legs.tree.radii[legs.chains.bones[:, -1]], 0.25 * legs.lengths)
    return float((least - heights)[cycle.aloft == 0].max(initial=0))


def _on_pegs(rise: Floats, highest: Floats) -> Floats:
    """Legs with no knee allow only one height while they are down."""
    down = np.isfinite(highest)
    return rise + np.interp(PHASES, PHASES[down], (highest - rise)[down], period=1)
