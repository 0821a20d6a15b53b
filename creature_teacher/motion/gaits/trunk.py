"""How the spine and the shoulder blades bend with the feet."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import TINY, Bools, Floats, length, smoothstep, unit
from creature_teacher.motion.gaits.cycle import PHASES, Cycle, Turns

_MOST_BEND_RAD = 0.28  # of each end of the spine, in a turn
_MOST_BANK_RAD = 0.25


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
    def bent(cycle: Cycle) -> "Trunk":
        """With its main body where it stands."""
        legs, tree = cycle.legs, cycle.legs.tree
        turns = _spine(cycle, _bearer(cycle, cycle.rear), _chest(cycle))
        turns |= _shoulder_blades(cycle, turns)
        posed = _posed(tree, turns)
        hips = transforms.apply(posed[:, [_row_of(tree, turns, hip) for hip in legs.chains.bones[:, 0]]], legs.hips)
        return Trunk(tree, turns, np.zeros((len(PHASES), 3)), posed, hips, np.zeros(len(PHASES)))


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
    erect = _erectness(cycle)
    lean = gains.pitch * min(cycle.vigour, 1.1) * cycle.onward * (0.04 + 0.2 * flight) * (0.25 + 0.75 * erect)
    jolt = gains.pitch * cycle.vigour * (0.012 + 0.012 * flight) * cycle.bearing(2, 0.04 if flight else -0.14).mean(1)
    hop = gains.pitch * cycle.vigour * 0.08 * cycle.bearing().mean(1)
    bend, bank = bend_rad(cycle), bank_rad(cycle)
    if legs.kneeless.all():  # It can only lift a foot by rocking over the other, as a toy does.
        rocking = min(0.09 * cycle.leg_length / max(float(np.ptp(legs.hips @ cycle.leftward)), TINY), 0.1)
        rolls = (-gains.sway * rocking * cycle.left_minus_right(cycle.bearing(), cycle.rear),) * 2
    else:
        rolls = (0.04 * over_left, -0.015 * over_left)
    shoulders = ((0.12 + 0.12 * flight) * erect - 0.04) * (0.55 if legs.anatomy.props else 1)
    pelvis = [0.6 * lean + hop, -(0.05 + 0.035 * erect) * twist, rolls[0] + bank]
    return np.array(pelvis), np.array([lean + jolt + hop, shoulders * twist + bend, rolls[1] + bank])


def _erectness(cycle: Cycle) -> float:
    """1 for a back that stands up, as a person's does, and 0 for a level one, as a bird's. One piece counts as half."""
    tree, chest = cycle.legs.tree, _chest(cycle)
    if chest == tree.root:
        return 0.5
    return float(smoothstep((unit(tree.tips[chest] - cycle.legs.hips.mean(0))[1] - 0.55) / 0.35))


def _ends(cycle: Cycle) -> tuple[Floats, Floats]:
    """The same on more legs. In a gallop the back arches as the feet gather under it, and hollows as they spread."""
    size, ahead, bearing = cycle.gains.flex * cycle.vigour, cycle.ahead(), cycle.bearing()
    lizard = (1 - cycle.upright) * (len(set(cycle.legs.rows.tolist())) == 2)  # It walks with its whole trunk.
    gathered = min(size, 1.1 * cycle.gains.flex) * (0.4 + 0.6 * cycle.upright)
    ends = []
    for girdle, arch, yaw, side in ((cycle.rear, 0.25, 0.03, -1), (cycle.front, 0.13, 0.0, 1)):
        pitches = arch * gathered * (0.45 * side * cycle.together - ahead[:, girdle].mean(1))
        yaws = -(yaw * cycle.upright + 0.012 + 0.16 * lizard) * size * cycle.left_minus_right(ahead, girdle)
        rolls = 0.018 * cycle.gains.sway * cycle.vigour * cycle.upright * cycle.left_minus_right(bearing, girdle)
        ends.append(np.array([pitches, yaws + side * bend_rad(cycle), rolls + bank_rad(cycle)]))
    return ends[0], ends[1]


def bank_rad(cycle: Cycle) -> float:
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
            # About the level axis alone: any other would shift the hips sideways, and the trunk would yaw to undo that.
            turns[blade] = quat.mul(carried, cycle.turned(swing * unit(bar)[1]))
    return turns
