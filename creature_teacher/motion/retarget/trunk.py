"""How near the floor the two trunks are. A body that lies down rests on its skin, and not on its legs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Floats, smoothstep
from creature_teacher.motion.retarget.body import Body
from creature_teacher.motion.retarget.placed import Placed

_TIPPED = (0.4, 0.7)  # cosines of the trunk's tilt: it has fallen over, and it is still up
_LOW_BELLY = 0.2  # of a leg's length
_LYING = (0.25, 0.6)  # the trunk's height, as a share of what it is when standing: on the floor, and well off it


@dataclass(frozen=True, eq=False)
class TrunkRetarget:
    target: Body
    source_height: Floats  # (T,) of its lowest skin above the floor, never negative
    lying: Floats  # (T,) 1 while the source rests on its trunk, and 0 while it is well off the floor

    @staticmethod
    def of(source: Body, target: Body, placed: Placed, leg_length: float) -> "TrunkRetarget":
        # A part with a cape or a belly that hangs low is near the floor anyway, and tells nothing.
        clear = tuple(part for part in source.spine.parts if _standing(source, (part,)) > _LOW_BELLY * leg_length)
        spine, head = _clearances(source, placed, clear or source.spine.parts)
        upright = quat.rotate(placed.turns[:, source.spine.parts], UP)[..., 1].mean(1)
        tipped = 1 - smoothstep((upright - _TIPPED[0]) / (_TIPPED[1] - _TIPPED[0]))
        height = spine + tipped * np.minimum(head - spine, 0)  # A body that has tipped over may lie on a large head.
        height -= min(height.min(), 0.0)  # Artists let a fallen body sink in, and where it ends is its floor.
        if clear:
            share = height / _standing(source, clear)
            return TrunkRetarget(target, height, 1 - smoothstep((share - _LYING[0]) / (_LYING[1] - _LYING[0])))
        return TrunkRetarget(target, height, tipped * (1 - smoothstep(height / (_LYING[1] * leg_length))))

    @cached_property
    def standing(self) -> float:
        return _standing(self.target, self.target.spine.parts)

    def clearances(self, placed: Placed) -> tuple[Floats, Floats]:
        """(T,) of the target's spine and of its head."""
        return _clearances(self.target, placed, self.target.spine.parts)


def _clearances(body: Body, placed: Placed, trunk: tuple[int, ...]) -> tuple[Floats, Floats]:
    rig = body.rig
    spine = placed.lowest(rig, trunk) - rig.anatomy.ground_y
    head = [part for head in body.heads for part in rig.parts.carried_by(head)]
    return spine, placed.lowest(rig, head) - rig.anatomy.ground_y if head else spine


def _standing(body: Body, trunk: tuple[int, ...]) -> float:
    rig = body.rig
    return (
        min(float(rig.skin.held_by(part)[:, 1].min(initial=rig.parts.anchors[part, 1])) for part in trunk)
        - rig.anatomy.ground_y
    )
