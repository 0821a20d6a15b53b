"""The person in the headset: readings in, the studio's frames and the panel's events out."""

from collections.abc import Callable

import numpy as np

from creature_teacher.controls.frame import Action, Frame, Hand, Head, Side
from creature_teacher.controls.pointer import PanelEvent
from creature_teacher.devices.headset.buttons import Buttons
from creature_teacher.devices.headset.placing import Placing, board_beside, heading, place_action
from creature_teacher.devices.headset.pointing import Pointing
from creature_teacher.devices.headset.presses import TrackedHand
from creature_teacher.devices.headset.protocol import SIDES, Reading
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, vec3
from creature_teacher.studio.state import State

_STANDING_EYES_M = 1.5
_LONGEST_STEP_S = 0.1


class Wearer:
    def __init__(self) -> None:
        self.room_from_head: Floats = np.eye(4)  # as last seen
        self.room_from_head[1, 3] = _STANDING_EYES_M
        self.hands = {side: TrackedHand() for side in SIDES}
        self.pointing = Pointing(board_beside(self.room_from_head, "right"))
        self.placing = Placing()
        self.placed_yaw = 0.0  # the way the person faced when things were last arranged
        self._buttons = Buttons()
        self._t_s = 0.0

    def follow(
        self, reading: Reading, t_s: float, state: State, offset_m: float, aims_at_creature: Callable[[Hand], bool]
    ) -> tuple[Frame, list[PanelEvent]]:
        elapsed_s, self._t_s = min(t_s - self._t_s, _LONGEST_STEP_S), t_s
        for side, hand in self.hands.items():
            teaching = side == state.dominant and state.gesture is not None
            hand.follow(reading.controllers.get(side), t_s, offset_m, teaching)
            self.placing.provisional &= not (hand.trigger.down or hand.grip.down)
        head, actions = self._follow_head(reading, t_s, state)
        actions += self._buttons.follow(reading, t_s, state)
        events = self.pointing.follow(
            self.hands,
            lambda side: self._is_free(side, state, aims_at_creature),
            vec3(self.room_from_head[:3, 3]),
            elapsed_s,
        )
        pushes = (hand.stick for side, hand in self.hands.items() if side not in self.pointing.dots_m)
        stick = self._buttons.stick(pushes) if state.drive is not None else None
        left, right = (self._hand(side, state) for side in SIDES)
        return Frame(t_s, left, right, head, stick, tuple(actions)), events

    def _follow_head(self, reading: Reading, t_s: float, state: State) -> tuple[Head | None, list[Action]]:
        self.placing.wanted |= reading.recentred
        if reading.room_from_head is None:
            return None, []
        self.room_from_head = reading.room_from_head
        x, y, z, w = quat.from_matrix(self.room_from_head[:3, :3]).tolist()
        head = Head(vec3(self.room_from_head[:3, 3]), (x, y, z, w))
        if not self.placing.is_due(head.position, t_s):
            return head, []
        self.pointing.board = board_beside(self.room_from_head, state.dominant)
        self.placed_yaw = heading(self.room_from_head)
        return head, [place_action(self.room_from_head, state)]

    def _is_free(self, side: Side, state: State, aims_at_creature: Callable[[Hand], bool]) -> bool:
        before = state.last_frame
        if state.gesture is not None or (before and any(hand and hand.grip for hand in (before.left, before.right))):
            return False
        ray = self.hands[side].ray
        if side == state.dominant or ray is None or state.drive is not None:
            return True
        return not (state.selector.near or aims_at_creature(Hand(ray.origin_m, aim=ray.aim)))

    def _hand(self, side: Side, state: State) -> Hand | None:
        hand = self.hands[side]
        if hand.ray is None:
            return None
        if side in self.pointing.dots_m:
            return Hand(hand.ray.origin_m)
        aim = None if side == state.dominant else hand.ray.aim
        return Hand(hand.ray.origin_m, hand.trigger.down, hand.grip.down, aim)
