"""Squares up a creature that was saved in mid-stride, which would otherwise walk with a limp."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import UP, Floats, Ints, dot
from creature_teacher.motion.ik.legs import Legs

_RAISED = 0.1  # of a leg's length: a sole this far above its twin's is in the air


@dataclass(frozen=True, eq=False)
class Squaring:
    """What takes each foot from where it is at rest to where it steps. Arrays have a row for each leg."""

    models: Ints  # the leg whose foot shows how this one stands: itself, or its twin if it is in the air
    ankle_offsets: Floats  # (G, 3)
    pitches_rad: Floats  # toes down
    toe_bends_rad: Floats  # toes up, against the foot

    @staticmethod
    def nothing(legs: Legs) -> "Squaring":
        count = len(legs.soles)
        return Squaring(np.arange(count), np.zeros((count, 3)), np.zeros(count), np.zeros(count))

    @staticmethod
    def of(legs: Legs) -> "Squaring":
        """Twins meet halfway under their hips, and a foot in the air comes down as its twin stands."""
        anatomy, own = legs.anatomy, np.arange(len(legs.soles))
        twins = np.array([legs.index_of.get(anatomy.opposite(leg.parts[0]), k) for k, leg in enumerate(anatomy.legs)])
        raised = legs.soles[:, 1] - legs.soles[twins, 1] > _RAISED * legs.lengths
        models, leftward = np.where(raised, twins, own), np.array(anatomy.leftward)
        level = (legs.ankles - legs.hips) * (1, 0, 1)
        mirrored = (level - 2 * dot(level, leftward) * leftward)[twins]
        offsets = (mirrored - level) / 2 * (twins != own)[:, None]
        offsets += (legs.ankles[models] - legs.ankles)[:, 1:2] * UP
        feet, toes = _pitches_rad(legs, legs.chains.point_parts[:, -1]), _pitches_rad(legs, legs.toes)
        pitches = _wrapped(feet[models] - feet) * (legs.has_foot & legs.has_foot[models])
        has_toes = (legs.toes >= 0) & (legs.toes[models] >= 0)
        return Squaring(models, offsets, pitches, _wrapped(pitches + toes - toes[models]) * has_toes)


def _pitches_rad(legs: Legs, parts: Ints) -> Floats:
    bars = legs.tree.tips[parts] - legs.tree.anchors[parts]
    return np.arctan2(-bars[:, 1], bars @ legs.anatomy.forward)


def _wrapped(angles_rad: Floats) -> Floats:
    return (angles_rad + np.pi) % (2 * np.pi) - np.pi
