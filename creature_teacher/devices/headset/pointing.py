"""A hand that points at the panel: its trigger clicks, its stick scrolls, and its grip carries the panel.

A bare hand pinches and makes a fist instead, or comes up to the panel and pokes it.
"""

import math
from collections.abc import Callable, Mapping

import numpy as np

from creature_teacher.controls.frame import Side
from creature_teacher.controls.pointer import AWAY, PanelEvent, PointerButton, PointerMove, Scroll
from creature_teacher.devices.headset.board import Board, Hit
from creature_teacher.devices.headset.presses import Press, pull_between
from creature_teacher.devices.headset.touch import SCROLL_STEP_S, Touch
from creature_teacher.devices.headset.tracked_hand import TrackedHand
from creature_teacher.maths.arrays import Vec3, vec3

_STEADYING_HALFLIFE_S = 0.025
_CLICK_SLACK_PX = 28  # pulling a trigger tips the controller, and that must not make a drag of a click
_STICK_DEAD_ZONE = 0.25
_NOTCHES_PER_S = 9.0
_FINGER_NEAR_M = 0.08  # in front of the panel or through it; from here the fingertip points, and not the ray
_POKE_HEIGHT_M = (0.004, 0.015)  # where a press begins and ends


class Pointing:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.dots_m: dict[Side, Vec3] = {}  # for each hand that is the panel's just now, where its ray ends
        self.side: Side | None = None  # the one among them that has the pointer
        self.pressing = False
        self.poking: set[Side] = set()  # those whose fingertip is at the panel
        self._touch: Touch | None = None  # the press, if it is a bare hand's
        self._at = AWAY
        self._pressed_at: PointerMove | None = None  # until the ray has clearly left it
        self._carried: tuple[float, Vec3] | None = None  # how far along the ray, and from there to the centre
        self._scrolling_s = 0.0

    def follow(
        self, hands: Mapping[Side, TrackedHand], is_free: Callable[[Side, bool], bool], head_m: Vec3, elapsed_s: float
    ) -> list[PanelEvent]:
        """`is_free` is asked about a hand at the panel, and whether it pokes; it says that nothing else has a claim."""
        hits = self._hits(hands, is_free)
        if not hits and self.side is None:
            self.dots_m = {}
            return []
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

    def _hits(self, hands: Mapping[Side, TrackedHand], is_free: Callable[[Side, bool], bool]) -> dict[Side, Hit]:
        """A press that began elsewhere is never taken over."""
        hits = {}
        for side, hand in hands.items():
            trigger, grip = hand.trigger, hand.grip
            hit = self._under_finger(hand) if hand.is_bare or self.poking else None
            if hand.ray is None or (trigger.down and not trigger.began) or (grip.down and not grip.began):
                continue
            hit = hit or self.board.hit(hand.ray)
            if hit is not None and hit.inside and is_free(side, side in self.poking):
                hits[side] = hit
                if side != self.side and (self.pressing or self._carried):
                    _spend_new_presses(hand)
        return hits

    def _under_finger(self, hand: TrackedHand) -> Hit | None:
        """Also works its poke, which goes on however far through the panel the finger is pushed."""
        hit = None if hand.shape is None or hand.trigger.down else self.board.under(hand.shape.fingertip_m)
        if hit is None or not (hand.poke.down or (hit.inside and abs(hit.distance_m) < _FINGER_NEAR_M)):
            self.poking.discard(hand.side)
            hand.poke.spend()
            return None
        self.poking.add(hand.side)
        hand.trigger.spend()
        hand.poke.follow(pull_between(hit.distance_m, *_POKE_HEIGHT_M))
        return hit._replace(distance_m=0.0)

    def _click_of(self, hand: TrackedHand) -> Press:
        return hand.poke if hand.side in self.poking else hand.trigger

    def _hover(self, hands: Mapping[Side, TrackedHand], hits: dict[Side, Hit], elapsed_s: float) -> list[PanelEvent]:
        if not hits:
            left, self.side = self.side is not None, None
            return [AWAY] if left else []

        def claim(side: Side) -> tuple[bool, bool, bool]:
            hand = hands[side]
            acts = abs(hand.stick[1]) > _STICK_DEAD_ZONE or side in self.poking
            return self._click_of(hand).began or hand.grip.began, acts, side == self.side

        side = max(hits, key=claim)
        hand, hit = hands[side], hits[side]
        self._at = self._steadied(hit, elapsed_s) if side == self.side else PointerMove(hit.x_px, hit.y_px)
        self.side = side
        for other in hits.keys() - {side}:
            _spend_new_presses(hands[other])
        if self._click_of(hand).began:
            if side in self.poking:  # Steadying would lag behind a quick jab.
                self._at = PointerMove(hit.x_px, hit.y_px)
            self.pressing, self._pressed_at = True, self._at
            self._touch = Touch(self._at) if hand.is_bare else None
            return [self._at] if self._touch else [self._at, PointerButton(0, True)]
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
        if not self._click_of(hand).down:
            self.pressing = False
            return self._touch.lifted() if self._touch else [PointerButton(0, False)]
        finger = hand.shape if hand.side in self.poking else None
        hit = self.board.under(finger.fingertip_m) if finger else self.board.hit(hand.ray)
        if self._touch is not None and hit is not None:
            self._at = self._steadied(hit, elapsed_s)
            return self._touch.moved(self._at, elapsed_s)
        start = self._pressed_at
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
        self.board = Board(vec3(np.add(self.dots_m[side], carried[1])), head_m, self.board.size)

    def _steadied(self, hit: Hit, elapsed_s: float) -> PointerMove:
        share, at = 1 - 0.5 ** (elapsed_s / _STEADYING_HALFLIFE_S), self._at
        return PointerMove(at.x_px + share * (hit.x_px - at.x_px), at.y_px + share * (hit.y_px - at.y_px))

    def _scrolled(self, push: float, elapsed_s: float) -> list[PanelEvent]:
        self._scrolling_s = self._scrolling_s + elapsed_s if abs(push) > _STICK_DEAD_ZONE else 0.0
        if self._scrolling_s < SCROLL_STEP_S:
            return []
        notches, self._scrolling_s = push * abs(push) * _NOTCHES_PER_S * self._scrolling_s, 0.0
        return [Scroll(0.0, notches)]


def _spend_new_presses(hand: TrackedHand) -> None:
    """The panel has one pointer. The other hand's press on it does nothing, and must not go on as a pinch."""
    for press in (hand.trigger, hand.grip, hand.poke):
        if press.began:
            press.spend()
