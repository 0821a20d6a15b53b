"""What the studio holds while the skeleton is being edited."""

from dataclasses import dataclass, replace
from typing import Literal

from creature_teacher.controls.frame import Side
from creature_teacher.rigging.editing.naming import ChainKind
from creature_teacher.teaching.bone_grips import BoneGrip

SkeletonTool = Literal["move", "draw", "bend"]


@dataclass(frozen=True, eq=False)
class SkeletonMode:
    tool: SkeletonTool = "move"
    kind: ChainKind = "guess"  # of the chain that is drawn next
    mirror: bool = True
    hovered: int | None = None
    grip: BoneGrip | None = None
    gripping: Side = "right"
    pinched: frozenset[Side] = frozenset(("left", "right"))  # in the last frame: only a fresh pinch takes hold

    def let_go(self) -> "SkeletonMode":
        return replace(self, grip=None, hovered=None)

    @property
    def drag_does(self) -> str:
        return {"move": "move a joint", "draw": "draw bones", "bend": "bend a bone"}[self.tool]

    @property
    def takes_press(self) -> bool:
        """Otherwise a drag of the mouse moves the view."""
        return self.tool == "draw" or self.hovered is not None
