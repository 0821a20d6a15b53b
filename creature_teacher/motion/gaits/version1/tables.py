"""The timing and the cycle of a version 1 gait."""

import math

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.maths import quat
from creature_teacher.motion.clips.clip import Expansion
from creature_teacher.motion.gaits.patterns import Pattern, Timing, row_count
from creature_teacher.motion.gaits.settings import ON_GROUND_LIMITS, GaitSettings, Tables
from creature_teacher.motion.gaits.stepping import Stride
from creature_teacher.motion.gaits.version1.feet import foot_table, longest_sweep
from creature_teacher.motion.gaits.version1.squaring import Squaring
from creature_teacher.motion.gaits.version1.trunk import TrunkMotion
from creature_teacher.motion.ik.legs import Legs

MOST_LIFT = 0.45  # of a leg's length


def timing_of(pattern: Pattern, anatomy: Anatomy) -> Timing:
    rows = row_count(anatomy)
    gaps = max(rows - 1, 1)
    timings: dict[Pattern, tuple[float, float, float]] = {
        "walk": (0.5, {2: 0.25, 3: 1 / 3, 4: 0.42}.get(rows, 0.2), 0.62 if rows == 1 else 0.66),
        "trot": (0.5, 0.5, 0.45 if rows == 1 else 0.5),
        "run": (0.5, 0.5, 0.33),
        "pace": (0.5, 0.0, 0.5),
        "gallop": (0.2 if rows == 1 else 0.12, 0.4 / gaps, 0.3),
        "bound": (0.0, 0.42 / gaps, 0.4 if rows == 1 else 0.32),
        "tripod": (0.5, 0.5, 0.56),
        "wave": (0.5, 0.5 / min(rows, 4), 0.7 if rows == 1 else 1 - 0.5 / min(rows, 3)),
    }
    return Timing(*timings[pattern])


def gait_tables(expansion: Expansion, legs: Legs, settings: GaitSettings, gait_id: int) -> Tables:
    sweeps, strides, anatomy = settings.sweeps, settings.strides, legs.anatomy
    distance = min(sweeps.min() / settings.usual_on_ground, longest_sweep(legs) / settings.on_ground.max())
    on_ground = np.maximum(settings.on_ground * np.minimum(strides, 1), ON_GROUND_LIMITS[0])
    heading = quat.rotate(quat.about_y(settings.heading_rad), np.array(anatomy.forward))
    stride = Stride(settings.landings, on_ground, distance * heading)
    overreach = np.minimum(sweeps * np.maximum(strides, 1) - sweeps.min(), legs.lengths) * math.cos(
        settings.heading_rad
    )
    squaring = _squaring(legs, expansion)
    feet = foot_table(legs, stride, settings.steps, settings.lifts, overreach, settings.gains.foot_roll, squaring)

    trunk = TrunkMotion(expansion.rig, legs, stride, settings.gains, settings.springing)
    older = [*expansion.stance.layers, *(layer for layer in expansion.clip.layers if layer.id < gait_id)]
    limbs = [layer.parts for layer in older if not layer.muted and legs.tree.root not in layer.parts]
    posed = frozenset(each for parts in limbs for part in parts for each in (part, anatomy.opposite(part)))
    deltas = trunk.trunk() | (trunk.arms(posed) if expansion.clip.base is None else {})
    return Tables(stride, feet, np.array(list(deltas)), np.stack(list(deltas.values()), axis=1))


def _squaring(legs: Legs, expansion: Expansion) -> Squaring:
    """Feet that the stance or a base clip places are left where they were put."""
    in_stance = {part for layer in expansion.stance.layers if not layer.muted for part in layer.parts}
    placed = expansion.clip.base is not None or not in_stance.isdisjoint(legs.index_of)
    return Squaring.nothing(legs) if placed else Squaring.of(legs)
