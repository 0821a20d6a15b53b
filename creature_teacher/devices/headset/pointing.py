"""A hand that points at the panel: its trigger clicks, its stick scrolls, and its grip carries the panel."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from creature_teacher.controls.frame import Side
from creature_teacher.controls.pointer import AWAY, PanelEvent, PointerButton, PointerMove, Scroll
from creature_teacher.devices.headset.board import Board, Hit
from creature_teacher.devices.headset.presses import TrackedHand
from creature_teacher.maths.arrays import Vec3, vec3

_STEADYING_HALFLIFE_S = 0.025
_CLICK_SLACK_PX = 28  # pulling a trigger tips the controller, and that must not make a drag of a click
_STICK_DEAD_ZONE = 0.25
_NOTCHES_PER_S, _SCROLL_STEP_S = 9.0, 1 / 31  # each scroll rebuilds the panel, so they are sent in steps


class Pointing:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.dots_m: dict[Side, Vec3] = {}  # for each hand that is the panel's just now, where its ray ends
        self.side: Side | None = None  # the one among them that has the pointer
        self.pressing = False
        self._at = AWAY
        self._pressed_at: PointerMove | None = None  # until the ray has clearly left it
        self._carried: tuple[float, Vec3] | None = None  # how far along the ray, and from there to the centre
        self._scrolling_s = 0.0

    def follow(
        self, hands: Mapping[Side, TrackedHand], is_free: Callable[[Side], bool], head_m: Vec3, elapsed_s: float
    ) -> list[PanelEvent]:
        """`is_free` is asked about a hand that points at the panel, and says that the creature has no claim on it."""
        hits = self._hits(hands, is_free)
        self.dots_m = {side: self.board.point_m(hit.x_px, hit.y_px) for side, hit in hits.items()}
        if self.side is not None and self._carried is not None:
            self._carry(self.side, hands[self.side], self._carried, head_m)
            return []
        if self.side is not None and self.pressing:
            events = self._drag(hands[self.side], elapsed_s)
        else:
            events = self._hover(hands, hits, elapsed_s)
        if self.side is not None:
            self.dots_m[self.side] = self.board.point_m(self._at.x_px, self._at.y_px)
        return events

    def _hits(self, hands: Mapping[Side, TrackedHand], is_free: Callable[[Side], bool]) -> dict[Side, Hit]:
        """A press that began elsewhere is never taken over."""
        hits = {}
        for side, hand in hands.items():
            if hand.ray is None or any(press.down and not press.began for press in (hand.trigger, hand.grip)):
                continue
            hit = self.board.hit(hand.ray)
            if hit is not None and hit.inside and is_free(side):
                hits[side] = hit
                if side != self.side and (self.pressing or self._carried):
                    _spend_new_presses(hand)
        return hits

    def _hover(self, hands: Mapping[Side, TrackedHand], hits: dict[Side, Hit], elapsed_s: float) -> list[PanelEvent]:
        if not hits:
            left, self.side = self.side is not None, None
            return [AWAY] if left else []

        def claim(side: Side) -> tuple[bool, bool, bool]:
            hand = hands[side]
            return hand.trigger.began or hand.grip.began, abs(hand.stick[1]) > _STICK_DEAD_ZONE, side == self.side

        side = max(hits, key=claim)
        hand, hit = hands[side], hits[side]
        self._at = self._steadied(hit, elapsed_s) if side == self.side else PointerMove(hit.x_px, hit.y_px)
        self.side = side
        for other in hits.keys() - {side}:
            _spend_new_presses(hands[other])
        if hand.trigger.began:
            self.pressing, self._pressed_at = True, self._at
            return [self._at, PointerButton(0, True)]
        if hand.grip.began and hand.ray is not None:
            self._carried = hit.distance_m, vec3(np.subtract(self.board.centre_m, hand.ray.at(hit.distance_m)))
            return [AWAY]
        return [self._at, *self._scrolled(hand.stick[1], elapsed_s)]

    def _drag(self, hand: TrackedHand, elapsed_s: float) -> list[PanelEvent]:
        hand.grip.spend()
        if hand.ray is None:
            hand.trigger.spend()
            self.pressing, self.side = False, None
            # Let go straight above the panel: a button is not clicked, and a slider stays where it is.
            return [PointerMove(self._at.x_px, -1e4), PointerButton(0, False), AWAY]
        if not hand.trigger.down:
            self.pressing = False
            return [PointerButton(0, False)]
        hit, start = self.board.hit(hand.ray), self._pressed_at
        if hit is None or (start and math.dist(hit[:2], (start.x_px, start.y_px)) < _CLICK_SLACK_PX):
            return []
        self._at, self._pressed_at = self._steadied(hit, elapsed_s), None
        return [self._at]

    def _carry(self, side: Side, hand: TrackedHand, carried: tuple[float, Vec3], head_m: Vec3) -> None:
        hand.trigger.spend()
        if hand.ray is None or not hand.grip.down:
            hand.grip.spend()
            self._carried = self.side = None
            return
        self.dots_m[side] = hand.ray.at(carried[0])
        self.board = Board(vec3(np.add(self.dots_m[side], carried[1])), head_m)

    def _steadied(self, hit: Hit, elapsed_s: float) -> PointerMove:
        share, at = 1 - 0.5 ** (elapsed_s / _STEADYING_HALFLIFE_S), self._at
        return PointerMove(at.x_px + share * (hit.x_px - at.x_px), at.y_px + share * (hit.y_px - at.y_px))

    def _scrolled(self, push: float, elapsed_s: float) -> list[PanelEvent]:
        self._scrolling_s = self._scrolling_s + elapsed_s if abs(push) > _STICK_DEAD_ZONE else 0.0
        if self._scrolling_s < _SCROLL_STEP_S:
            return []
        notches, self._scrolling_s = push * abs(push) * _NOTCHES_PER_S * self._scrolling_s, 0.0
        return [Scroll(0.0, notches)]


def _spend_new_presses(hand: TrackedHand) -> None:
    """The panel has one pointer. The other hand's press on it does nothing, and must not go on as a pinch."""
    for press in (hand.trigger, hand.grip):
        if press.began:
            press.spend()
