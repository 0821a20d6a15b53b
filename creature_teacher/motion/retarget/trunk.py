"""How near the floor the two trunks are. A body that lies down rests on its skin, and not on its legs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Floats, smoothstep
from creature_teacher.motion.retarget.body import Body
from creature_teacher.motion.retarget.placed import Placed

_TIPPED = 0.5  # a cosine
_LOW_BELLY = 0.2  # of a leg's length: a trunk that stands lower than this is near the floor whatever it does


@dataclass(frozen=True, eq=False)
class Trunk:
    target: Body
    source_height: Floats  # (T,) of its lowest skin above the floor
    source_clearance: Floats  # (T,) the same as a share of what it is when it stands

    @staticmethod
    def of(source: Body, target: Body, placed: Placed, leg_length: float) -> "Trunk":
        spine, head = _clearances(source, placed)
        tipped = 1 - smoothstep(quat.rotate(placed.turns[:, source.spine.key], UP)[:, 1] / _TIPPED)
        height = spine + tipped * np.minimum(head - spine, 0)  # A body that has tipped over may lie on a large head.
        standing = _standing(source)
        return Trunk(target, height, height / standing if standing > _LOW_BELLY * leg_length else np.ones(len(height)))

    @cached_property
    def standing(self) -> float:
        return _standing(self.target)

    def clearances(self, placed: Placed) -> tuple[Floats, Floats]:
        """(T,) of the target's spine and of its head."""
        return _clearances(self.target, placed)


def _clearances(body: Body, placed: Placed) -> tuple[Floats, Floats]:
    rig = body.rig
    spine = placed.lowest(rig, body.spine.parts) - rig.anatomy.ground_y
    head = [part for head in body.heads for part in rig.parts.carried_by(head)]
    return spine, placed.lowest(rig, head) - rig.anatomy.ground_y if head else spine


def _standing(body: Body) -> float:
    return float(_clearances(body, Placed.of_pose(body.rig, PartPose.at_rest(1, len(body.rig.parts.carriers))))[0][0])
