"""The person in the headset: readings in, the studio's frames and the panel's events out."""

from collections.abc import Callable

import numpy as np

from creature_teacher.controls.frame import Action, Frame, Hand, Head, Side, Stick
from creature_teacher.controls.pointer import PanelEvent
from creature_teacher.devices.headset.buttons import Buttons
from creature_teacher.devices.headset.lone_hand import ALONE_AFTER_S, LoneHand
from creature_teacher.devices.headset.palm_menu import PalmMenu
from creature_teacher.devices.headset.pinch_stick import PinchStick
from creature_teacher.devices.headset.placing import Placing, board_beside, heading, place_action
from creature_teacher.devices.headset.pointing import Pointing
from creature_teacher.devices.headset.protocol import SIDES, Reading
from creature_teacher.devices.headset.tracked_hand import TrackedHand
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, Vec3
from creature_teacher.studio.state import State

_STANDING_EYES_M = 1.5
_LONGEST_STEP_S = 0.1


class Wearer:
    def __init__(self) -> None:
        self.head_m: Vec3 = (0.0, _STANDING_EYES_M, 0.0)  # as last seen
        self.room_from_head: Floats = np.eye(4)
        self.room_from_head[:3, 3] = self.head_m
        self.hands = {side: TrackedHand(side) for side in SIDES}
        self.has_bare_hand = False
        self.alone: Side | None = None  # the hand that has no other, and so both selects and moves
        self.pointing = Pointing(board_beside(self.room_from_head, "right", within_reach=False))
        self.palm_menu, self.pinch_stick = PalmMenu(), PinchStick()
        self.placing = Placing()
        self.placed_yaw = 0.0  # the way the person faced when things were last arranged
        self._placed_for: Floats = self.room_from_head
        self._buttons, self._lone_hand = Buttons(), LoneHand()
        self._t_s = 0.0

    def follow(
        self, reading: Reading, t_s: float, state: State, offset_m: float, aims_at_creature: Callable[[Hand], bool]
    ) -> tuple[Frame, list[PanelEvent]]:
        elapsed_s, self._t_s = min(t_s - self._t_s, _LONGEST_STEP_S), t_s
        head, actions = self._follow_head(reading, t_s, state)
        self._follow_hands(reading, t_s, state, offset_m)
        actions += self._buttons.follow(reading, t_s, state)
        if self.has_bare_hand:
            actions += self.palm_menu.follow(self.hands, self.room_from_head, t_s, state)
        events = self.pointing.follow(
            self.hands, lambda side, pokes: self._is_free(side, pokes, state, aims_at_creature), self.head_m, elapsed_s
        )
        left, right = self._frame_hands(t_s, state)
        return Frame(t_s, left, right, head, None if state.drive is None else self._stick(), tuple(actions)), events

    def _follow_head(self, reading: Reading, t_s: float, state: State) -> tuple[Head | None, list[Action]]:
        self.placing.wanted |= reading.recentred
        if reading.room_from_head is None:
            return None, []
        self.room_from_head = reading.room_from_head
        rows = self.room_from_head.tolist()
        self.head_m = (rows[0][3], rows[1][3], rows[2][3])
        head = Head(self.head_m, quat.from_rows(rows))
        if not self.placing.is_due(self.head_m, t_s):
            return head, []
        self._placed_for, self.placed_yaw = self.room_from_head, heading(self.room_from_head)
        self.pointing.board = board_beside(self._placed_for, state.dominant, self.has_bare_hand)
        return head, [place_action(self.room_from_head, state)]

    def _follow_hands(self, reading: Reading, t_s: float, state: State, offset_m: float) -> None:
        gesture = state.gesture
        for side, hand in self.hands.items():
            teaching = gesture is not None and (
                side == (self.alone or state.dominant) or bool(gesture.start.other_grips)
            )
            if side in reading.bare_hands:
                hand.follow_bare(reading.bare_hands[side], t_s, self.head_m, teaching)
            else:
                hand.follow(reading.controllers.get(side), t_s, offset_m, teaching)
            if hand.trigger.down or hand.grip.down or hand.poke.down:
                self.placing.provisional = False
        left, right = self.hands.values()
        if self.has_bare_hand != (left.is_bare or right.is_bare):
            self.has_bare_hand = not self.has_bare_hand
            self.pointing.board = board_beside(self._placed_for, state.dominant, self.has_bare_hand)
            self.palm_menu.close()
        if gesture is None and not self._lone_hand.is_pressed and not (left.trigger.down or right.trigger.down):
            self.alone = self._lone_side(state)

    def _lone_side(self, state: State) -> Side | None:
        """A bare hand that has selected something often rests out of sight, and the other must go on moving that."""
        left, right = self.hands.values()
        present, absent = (left, right) if left.present_s > right.present_s else (right, left)
        if not present.present_s - absent.present_s > ALONE_AFTER_S:
            return None
        rests = absent.is_bare and absent.side != state.dominant and bool(state.selected or state.tools.morphs)
        return None if rests and self.alone is None else present.side

    def _is_free(self, side: Side, pokes: bool, state: State, aims_at_creature: Callable[[Hand], bool]) -> bool:
        """Whether the panel may have this hand."""
        before = state.last_frame
        if state.gesture is not None or (before and any(hand and hand.grip for hand in (before.left, before.right))):
            return False
        if self._is_at_menu(side):
            return False
        ray = self.hands[side].ray
        if pokes or ray is None or state.drive is not None or (side == state.dominant and side != self.alone):
            return True
        return not (state.selector.near or aims_at_creature(Hand(ray.origin_m, aim=ray.aim)))

    def _is_at_menu(self, side: Side) -> bool:
        menu = self.palm_menu
        return menu.side is not None and (side == menu.side or menu.finger_is_near)

    def _frame_hands(self, t_s: float, state: State) -> tuple[Hand | None, Hand | None]:
        """Left and right. In the modes where either hand does everything, a lone one needs no help."""
        if self.alone is None or state.drive or state.borrowing or state.skeleton_mode:
            self._lone_hand.forget()
            aims = state.skeleton_mode is not None and self.alone is not None
            return self._hand("left", aims or state.dominant != "left"), self._hand(
                "right", aims or state.dominant != "right"
            )
        hand = self._hand(self.alone, aims=True)
        if hand is None:
            if not self.hands[self.alone].trigger.down:
                self._lone_hand.forget()
            return None, None
        selecting, moving = self._lone_hand.as_two(hand, t_s, state)
        return (selecting, moving) if state.dominant == "right" else (moving, selecting)

    def _hand(self, side: Side, aims: bool) -> Hand | None:
        hand = self.hands[side]
        ray = hand.ray
        if ray is None:
            return None
        if self.has_bare_hand and self._is_at_menu(side):
            hand.trigger.spend()
            hand.grip.spend()
            return None
        if side in self.pointing.dots_m:
            return None if side in self.pointing.poking else Hand(ray.origin_m, bare=hand.is_bare)
        return Hand(ray.origin_m, hand.trigger.down, hand.grip.down, ray.aim if aims else None, bare=hand.is_bare)

    def _stick(self) -> Stick:
        free = [side for side in SIDES if side not in self.pointing.dots_m]
        pinched = self.pinch_stick.follow(self.hands, free, heading(self.room_from_head))
        return pinched or self._buttons.stick(self.hands[side].stick for side in free)
