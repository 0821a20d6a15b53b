"""One hand with no other: it selects and moves by turns, as a mouse does."""

import math
from dataclasses import replace
from typing import Literal

from creature_teacher.controls.frame import Hand
from creature_teacher.maths.arrays import Vec3
from creature_teacher.studio.state import State

ALONE_AFTER_S = 2.0  # without the other hand
_TAP_S, _TAP_M = 0.3, 0.012


class LoneHand:
    """A press on a part that is not selected selects. Any other moves the selection, unless it is only a tap."""

    def __init__(self) -> None:
        self._press: Literal["selects", "undecided", "moves"] | None = None
        self._began: tuple[float, Vec3] = (0.0, (0.0, 0.0, 0.0))

    @property
    def is_pressed(self) -> bool:
        return self._press is not None

    def forget(self) -> None:
        self._press = None

    def as_two(self, hand: Hand, t_s: float, state: State) -> tuple[Hand, Hand | None]:
        """The selecting hand, and the moving hand whenever a press would move something."""
        tools, hovered = state.tools, state.selector.hovered
        holds = bool(state.selected or tools.morphs) and not tools.touches_face
        would_move = holds and (hovered is None or hovered in state.selected)
        was_tap = self._press == "undecided" and not hand.pinch
        if not hand.pinch:
            self._press = None
        elif self._press is None:
            self._press, self._began = "undecided" if would_move else "selects", (t_s, hand.position)
        elif self._press == "undecided":
            began_s, began_m = self._began
            self._press = (
                "moves" if t_s - began_s > _TAP_S or math.dist(hand.position, began_m) > _TAP_M else self._press
            )
        if self._press == "selects" or not (holds or self._press):
            return hand, None
        # It does not select from afar while it holds something: a hand that performs mostly points at the creature.
        selecting = replace(hand, pinch=was_tap, aim=None)
        moving = replace(hand, pinch=self._press == "moves", grip=False, aim=None)
        return selecting, moving if self._press or would_move else None
