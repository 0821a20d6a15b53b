"""The head and the tail in a gait. Both are aimed in model space, so that the trunk does not throw them about."""

import numpy as np

from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import TINY, UP, Floats, length
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.gaits.cycle import PHASES, Cycle, Turns
from creature_teacher.motion.gaits.trunk import Trunk, bend_rad

_STREAMING_SLOPE_RAD = 0.0  # where a tail trails at full speed
_MOST_WHIP_RAD = 0.8
_FLOOR_GAP = 0.16  # of a leg's length: how high a walker carries its tail at the least


def head_and_tail(cycle: Cycle, trunk: Trunk) -> Turns:
    turns: Turns = {}
    for chain in cycle.legs.anatomy.chains:
        parts = [part for part in chain.parts if part not in trunk.turns]
        bears_legs = parts and any(parts[0] in cycle.legs.tree.lineage(int(hip)) for hip in cycle.legs.last_parts)
        if parts and not bears_legs and chain.kind in ("neck", "tail"):
            turns |= (_neck if chain.kind == "neck" else _tail)(cycle, trunk, parts)
    return turns


def _neck(cycle: Cycle, trunk: Trunk, parts: list[int]) -> Turns:
    """The head looks where the creature is going, and nods as the front feet take the weight. On four legs the neck
    stretches forward, the lower the faster."""
    tree, biped = cycle.legs.tree, cycle.legs.biped
    neck = tree.tips[parts[-1]] - tree.anchors[parts[0]]
    reach = float(length(neck)[0]) / cycle.leg_length
    if biped:
        nod_rad, delay = 0.022 + 0.012 * cycle.flight, 0.08 if cycle.springing else -0.1
        lowered = 0.08 * cycle.flight * cycle.onward * cycle.gains.pitch
    else:
        nod_rad, delay = min(0.13 * reach, 0.1, 0.12 / reach) * (0.3 + 0.7 * cycle.upright), 0.04 * cycle.springing
        nod_rad *= 1 + 0.7 * cycle.springing * (1 - cycle.together) - 0.15 * cycle.together
        raised = max(float(np.arctan2(neck[1], neck @ cycle.forward)) + 0.2, 0)
        lowered = min(0.14 + 0.26 * cycle.flight, 0.55 * raised, 0.45 / reach) * min(cycle.vigour, 1) * cycle.upright
        lowered *= max(cycle.onward, 0) * min(cycle.gains.pitch, 1.5)

    def nod(late: float) -> Floats:
        wave = 1.3 * cycle.bearing(1, delay + late) + (1 - cycle.together) * cycle.bearing(2, delay + late / 2)
        return cycle.gains.nod * min(cycle.vigour, 1.2) * nod_rad * wave[:, cycle.front].mean(1)

    lead = bend_rad(cycle)
    carried = trunk.turn_of(parts[0])
    head = quat.nlerp(cycle.turned(0.4 * lowered + nod(0.07), 2.2 * lead), carried, 0.25 if biped else 0.1)
    neck_turn = cycle.turned(lowered + nod(0.0), 1.7 * lead)
    shares = np.linspace(0, 1, len(parts))[1:, None, None] ** 0.5 * (0.6 if biped else 0.9)
    return dict(zip(parts, [*quat.nlerp(carried, neck_turn, shares), head], strict=True))


def _tail(cycle: Cycle, trunk: Trunk, parts: list[int]) -> Turns:
    """It streams out with speed, whips up and down after the rump, and swings from side to side with the hind legs."""
    tree, gain = cycle.legs.tree, cycle.gains.tail
    joints = np.vstack([tree.anchors[parts], tree.tips[parts[-1]]])
    bars = np.diff(joints, axis=0)
    spans = np.maximum(length(bars)[:, 0], TINY)
    along = (spans.cumsum() / spans.sum())[:, None]
    slopes = np.arctan2(bars[:, 1], -bars @ cycle.forward)[:, None]
    # A stout one, such as an abdomen, hardly bends, and a very long one would sweep too far.
    supple = np.clip(spans.sum() / max(float(tree.radii[parts].max()), TINY) / 6, 0.2, 1)
    short = min(1.5 * cycle.leg_length / spans.sum(), 1)
    speed = min(cycle.flight * cycle.vigour, 1) * max(cycle.onward, 0) * (0.75 + 0.25 * cycle.together)
    raised: Floats = min(gain, 1) * speed * np.maximum(_STREAMING_SLOPE_RAD - slopes, 0) * 0.9
    bounce = sample_evenly(trunk.rump_rise, PHASES + (0.26 - 0.42 * along) * (0.4 + 0.6 * cycle.together), closed=True)
    bounce *= 1 + (not cycle.legs.biped)
    raised = raised + _MOST_WHIP_RAD * np.tanh(
        gain * supple * short**0.5 * bounce * (1 + 3.6 * along**1.5) / _MOST_WHIP_RAD
    )
    raised = _above_floor(cycle, trunk, parts, slopes + raised, joints) - slopes

    wag = cycle.left_minus_right(cycle.ahead(), cycle.rear) * min(cycle.vigour, 1.2)
    aside = (
        sample_evenly(wag, PHASES - (0.75 - 0.45 * short) * along, closed=True)
        * -gain
        * supple
        * (0.04 + (0.3 - 0.19 * short) * along)
    )
    across = UP * np.cos(slopes) + cycle.forward * np.sin(slopes)  # square to each bone, so that a hanging one swings
    curled = -bend_rad(cycle) * (1 + 2 * along * supple) + 0 * PHASES
    turns = quat.mul(cycle.turned(raised, curled), quat.from_rotvec(aside[..., None] * across[:, None]))
    # The root of a tail, and all of a stout one, goes with the rump.
    rump, stiffness = trunk.turn_of(parts[0]), np.maximum(1 - 1.2 * min(gain, 1) * supple, 0)
    return dict(zip(parts, quat.nlerp(turns, rump, stiffness * (1 - speed)), strict=True))


def _above_floor(cycle: Cycle, trunk: Trunk, parts: list[int], slopes: Floats, joints: Floats) -> Floats:
    """The slopes (P, K) of a tail's bones, raised wherever its underside would touch the floor."""
    floor_y, radii = float(cycle.legs.soles[:, 1].min()), cycle.legs.tree.radii[parts]
    lowest = np.minimum(floor_y + radii + _FLOOR_GAP * cycle.leg_length * min(cycle.vigour, 1), joints[0, 1])
    bars = np.diff(joints, axis=0)
    spans = np.maximum(np.hypot(bars[:, 1], bars @ cycle.forward), TINY)
    height, slopes = transforms.apply(trunk.matrices_of(parts[0]), joints[0])[:, 1], slopes.copy()
    for bone, span in enumerate(spans):
        # It starts to level out in good time, or it would kink where it meets the floor.
        least = np.arcsin(np.clip((lowest[bone] - height) / max(span, 0.6 * spans[bone:].sum()), -1, 0.7))
        slopes[bone] = np.where(np.sin(slopes[bone]) < np.sin(least), least, slopes[bone])
        height = height + span * np.sin(slopes[bone])
    return slopes
