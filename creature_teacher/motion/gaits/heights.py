"""How high the hips and the shoulders are carried through a gait, and where that puts the bent trunk."""

import numpy as np

from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import TINY, UP, Bools, Floats, length
from creature_teacher.motion.gaits.cycle import PHASES, Cycle
from creature_teacher.motion.gaits.trunk import Trunk, bank_rad

_LEAST_BOUNCE = 0.04  # of a running biped's size, however short its legs
_STIFFENING = 0.5
_MOST_DROP = 0.4  # of the hips' height
_APART = np.abs((PHASES[:, None] - PHASES + 0.5) % 1 - 0.5)  # (K, K) how far apart two phases are
_DIP = np.cos(np.pi / 2 * np.minimum(_APART / 0.38, 1)) ** 2  # the shape in which a galloper gives way to a foot
_BLUR = np.exp(-((_APART / 0.04) ** 2)) / np.exp(-((_APART[0] / 0.04) ** 2)).sum()


def carried(cycle: Cycle, bent: Trunk, ankles: Floats) -> Trunk:
    """The trunk, put where both its ends should be, so that no bend can swing the shoulders off the line of travel.
    `ankles` (K, G, 3) need only be right where the feet are down."""
    sway = _sway(cycle)
    rises: Floats = np.zeros((2, len(PHASES)))
    # Tilting the body moves the hips a little along the ground, so a springing one's heights are found twice.
    for _ in range(2 if cycle.springing and not cycle.legs.biped else 1):
        placing = _placing(cycle, bent.hips, sway, *rises)[1]
        rises = _rises(cycle, transforms.apply(placing[:, None], bent.hips), ankles)
    tilt, placing = _placing(cycle, bent.hips, sway, *rises)
    anchor = bent.tree.anchors[bent.tree.root]
    return Trunk(
        bent.tree,
        dict(zip(bent.turns, quat.mul(tilt, np.stack(list(bent.turns.values()))), strict=True)),
        transforms.apply(placing, anchor) - anchor,
        placing[:, None] @ bent.posed,
        transforms.apply(placing[:, None], bent.hips),
        (rises[1] - rises[1].mean()) / cycle.leg_length,
    )


def _sway(cycle: Cycle) -> Floats:
    """(K, 3): over the side that bears the weight, and into a curve."""
    over_left = cycle.left_minus_right(cycle.bearing(), cycle.front | cycle.rear)
    share = (0.03 - 0.02 * cycle.flight if cycle.legs.biped else 0.014) * cycle.gains.sway * cycle.vigour
    return np.outer((share * over_left - 0.6 * bank_rad(cycle)) * cycle.upright * cycle.leg_length, cycle.leftward)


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
    least = (0.05 if cycle.legs.biped else 0.022 + 0.04 * (1 - cycle.upright)) * cycle.vigour * cycle.leg_length
    rise = cycle.gains.bob * max((0.8 if cycle.legs.biped else 0.45) * needed, least) / 2 * wave
    return rise + min(float((highest - rise).min()), -rise.min() * (1 - cycle.upright))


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
