"""The natural stance, as one layer for each kind of limb."""

from collections.abc import Callable, Iterator, Set

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.deltas import deltas_between, deltas_of, pose_of, turned
from creature_teacher.motion.clips.effects import SHIFT
from creature_teacher.motion.layers.posture import Posture
from creature_teacher.motion.stance.arms import with_arms_down, with_hands_relaxed
from creature_teacher.motion.stance.figure import PosedBody
from creature_teacher.motion.stance.head import with_mouth_shut, with_neck_raised
from creature_teacher.motion.stance.legs import on_its_feet
from creature_teacher.motion.stance.tail import with_tails_hanging
from creature_teacher.motion.stance.wings import with_wings_folded

STAND = "Stand"
_STEPS: dict[str, Callable[[PosedBody], PosedBody]] = {
    STAND: on_its_feet,
    "Tail": with_tails_hanging,
    "Wings": with_wings_folded,
    "Neck": with_neck_raised,
    "Arms": with_arms_down,
    "Hands": with_hands_relaxed,
    "Mouth": with_mouth_shut,
}
_ON_LAND = {STAND, "Tail", "Wings", "Neck"}  # a creature with no legs swims or flies as it was modelled
_UNSEEN = 1e-4  # radians, or a share of the creature's size


def natural_layers(rig: Rig, first_id: int, posed: Set[int] = frozenset()) -> tuple[Posture, ...]:
    """Only for limbs that need it, and not for those with any of the parts that a person has `posed`."""
    return tuple(
        Posture(id=first_id + number, name=name, posed=tuple(parts), deltas=deltas)
        for number, (name, parts, deltas) in enumerate(_changes(rig, posed))
    )


@derived
def natural_pose(rig: Rig) -> PartPose:
    """(N, ...) what those layers come to. Do not write to it."""
    total = deltas_of(PosedBody.at_rest(rig).pose[None])[0]
    for _, parts, deltas in _changes(rig, frozenset()):
        total[parts] = turned(total[parts], deltas)
    return pose_of(total)


def _changes(rig: Rig, posed: Set[int]) -> Iterator[tuple[str, list[int], Floats]]:
    figure = PosedBody.at_rest(rig)
    bearing = {rig.parts.root, *(part for leg in rig.anatomy.legs for part in leg.parts)}
    for name, step in _STEPS.items():
        if name in _ON_LAND and not rig.anatomy.legs:
            continue
        after = step(figure)
        deltas = deltas_between(*(deltas_of(each.pose[None])[0] for each in (figure, after)))
        sizes = np.abs(deltas)
        sizes[:, SHIFT] /= rig.size
        parts = [part for part in rig.parts.nodes if sizes[part].max() > _UNSEEN]
        if parts and posed.isdisjoint(bearing if name == STAND else parts):
            figure = after
            yield name, parts, deltas[parts]
