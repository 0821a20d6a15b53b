"""The buttons of a bare hand: turn a palm to your face and they appear beside it, for the other forefinger to poke."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from creature_teacher.controls.frame import Action, Side, other_side
from creature_teacher.devices.headset.hand_shape import HandShape, direction
from creature_teacher.devices.headset.presses import Press, pull_between
from creature_teacher.devices.headset.tracked_hand import TrackedHand
from creature_teacher.maths.arrays import UP, Floats, Vec3, cross, unit, vec3
from creature_teacher.studio.actions.table import action_table
from creature_teacher.studio.state import State

BUTTON_RADIUS_M = 0.012
# Cosines: between the palm's normal and the way to the head, to open and to stay open; and between gaze and palm.
_OPENS_FACING, _STAYS_FACING, _IN_VIEW = 0.75, 0.4, 0.6
_OPEN_HAND_REACH = 1.45
_OPENS_AFTER_S = 0.2  # a palm passes the face in many a movement
_FIRST_COLUMN_M, _COLUMN_M, _ROW_M, _COLUMNS = 0.1, 0.075, 0.05, 2
_POKE_HEIGHT_M = (BUTTON_RADIUS_M, 0.03)  # where a press begins and ends
_POKE_RADIUS_M = 0.024
_FINGER_NEAR_M = 0.16  # from the menu's middle. Then it holds still, and that hand neither selects nor moves anything.


class Item(NamedTuple):
    label: str
    action: Action | None  # None leaves its place empty, so that no other button moves
    is_on: bool = False


def items(state: State) -> tuple[Item, ...]:
    """Row by row."""
    recentre = Item("Recentre", {"do": "recentre"})
    if state.drive is not None:
        acts = (Item(act.capitalize(), {"do": "drive_act", "act": act}) for act in ("attack", "fly"))
        return (*acts, Item("Stop driving", {"do": "drive", "on": False}), recentre)
    offer = action_table().get(state.offer or "")
    return (
        Item("Undo", {"do": "undo"}),
        Item("Redo", {"do": "redo"}),
        Item("Cancel", {"do": "cancel"}),
        recentre,
        Item("Precise", {"do": "precise"}, state.tools.precise),
        Item("Both hands", {"do": "both_hands"}, state.tools.both_hands),
        Item(offer.label, {"do": state.offer}, True) if offer else Item("", None),
    )


class PalmMenu:
    def __init__(self) -> None:
        self.side: Side | None = None  # whose palm shows it
        self.buttons: list[tuple[Item, Vec3]] = []  # each with its place in the room
        self.finger_is_near = False
        self.pointed: Item | None = None
        self.poke = Press()
        self._facing_since_s = math.inf
        self._middle_m: Floats = np.zeros(3)
        self._axes: Floats = np.eye(3)  # rightward, upward, and towards the head

    def follow(
        self, hands: Mapping[Side, TrackedHand], room_from_head: Floats, t_s: float, state: State
    ) -> list[Action]:
        showing = [hand for hand in hands.values() if state.gesture is None and self._shows(hand, room_from_head)]
        self._facing_since_s = min(self._facing_since_s, t_s) if showing else math.inf
        if t_s - self._facing_since_s < _OPENS_AFTER_S:
            self.close()
            return []
        holder = max(showing, key=lambda hand: (hand.side == self.side, hand.side != state.dominant))
        self.side, finger = holder.side, hands[other_side(holder.side)].shape
        holder.trigger.spend()  # A pinch towards the face is the headset's own gesture.
        if holder.shape is not None and not self.finger_is_near:
            self._place(holder.shape, holder.side, room_from_head[:3, 3])
        self.buttons = [(item, self._button_m(index)) for index, item in enumerate(items(state)) if item.action]
        self.finger_is_near = finger is not None and math.dist(finger.fingertip_m, self._middle_m) < _FINGER_NEAR_M
        if finger is None or not self.finger_is_near:
            self.pointed = None
            self.poke.spend()
            return []
        return self._poked(finger.fingertip_m)

    def close(self) -> None:
        self.side, self.buttons, self.finger_is_near, self.pointed = None, [], False, None
        self.poke.spend()

    def _shows(self, hand: TrackedHand, room_from_head: Floats) -> bool:
        shape = hand.shape
        if shape is None or hand.trigger.down or hand.grip.down:
            return False
        to_head = direction(shape.palm_m, vec3(room_from_head[:3, 3]))
        facing = float(np.dot(to_head, shape.palm_normal))
        if hand.side == self.side:
            return facing > _STAYS_FACING
        is_open = min(shape.reaches[:3]) > _OPEN_HAND_REACH
        return facing > _OPENS_FACING and is_open and float(room_from_head[:3, 2] @ to_head) > _IN_VIEW

    def _place(self, palm: HandShape, side: Side, head_m: Floats) -> None:
        """On the side of the other hand, which then need not reach across this one and hide it from the cameras."""
        back = unit(head_m - palm.palm_m)
        right = unit(cross(UP, back))
        inward_m = (_FIRST_COLUMN_M + _COLUMN_M / 2) * (1 if side == "left" else -1)
        self._middle_m = palm.palm_m + inward_m * right
        back = unit(head_m - self._middle_m)
        right = unit(cross(UP, back))
        self._axes = np.array([right, cross(back, right), back])

    def _button_m(self, index: int) -> Vec3:
        row, column = divmod(index, _COLUMNS)
        return vec3(self._middle_m + ((column - 0.5) * _COLUMN_M, (1.5 - row) * _ROW_M, 0.0) @ self._axes)

    def _poked(self, fingertip_m: Vec3) -> list[Action]:
        """A press is a push through the menu from its front, so a finger that sweeps across it presses nothing."""
        offsets_m = (fingertip_m - np.array([place_m for _, place_m in self.buttons])) @ self._axes.T
        aside_m = np.hypot(offsets_m[:, 0], offsets_m[:, 1])
        self.pointed = self.buttons[int(aside_m.argmin())][0] if aside_m.min() < _POKE_RADIUS_M else None
        self.poke.follow(pull_between(float(offsets_m[0, 2]), *_POKE_HEIGHT_M))
        return [self.pointed.action] if self.poke.began and self.pointed and self.pointed.action else []
