"""How near the floor the two trunks are. A body that lies down rests on its skin, and not on its legs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.posing import PartPose
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Floats, smoothstep
from creature_teacher.motion.retarget.body import Body
from creature_teacher.motion.retarget.placed import Placed

_TIPPED = (0.4, 0.7)  # cosines of the trunk's tilt: it has fallen over, and it is still up
_LOW_BELLY = 0.2  # of a leg's length: a belly or a cape that hangs lower than this is near the floor anyway
_LYING = (0.25, 0.6)  # the trunk's height, as a share of what it is when standing: on the floor, and well off it


@dataclass(frozen=True, eq=False)
class Trunk:
    target: Body
    source_height: Floats  # (T,) of its lowest skin above the floor, never negative
    lying: Floats  # (T,) 1 while the source rests on its trunk, and 0 while it is well off the floor

    @staticmethod
    def of(source: Body, target: Body, placed: Placed, leg_length: float) -> "Trunk":
        spine, head = _clearances(source, placed)
        upright = quat.rotate(placed.turns[:, source.spine.parts], UP)[..., 1].mean(1)
        tipped = 1 - smoothstep((upright - _TIPPED[0]) / (_TIPPED[1] - _TIPPED[0]))
        height = spine + tipped * np.minimum(head - spine, 0)  # A body that has tipped over may lie on a large head.
        standing = _standing(source)
        height -= min(height.min(), 0.0)  # Artists let a fallen body sink in, and where it ends is its floor.
        if standing > _LOW_BELLY * leg_length:
            return Trunk(target, height, 1 - smoothstep((height / standing - _LYING[0]) / (_LYING[1] - _LYING[0])))
        return Trunk(target, height, tipped * (1 - smoothstep(height / (_LYING[1] * leg_length))))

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
