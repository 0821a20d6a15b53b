"""The selecting hand: it pauses the creature, highlights the nearest part, and selects by pinching and sweeping."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.controls.frame import Hand
from creature_teacher.controls.placement import Placement
from creature_teacher.teaching.picking import Picker
from creature_teacher.teaching.tracking import SHORT_PINCH_S, jumped

RESTING_RADIUS_M = 0.012
_LARGEST_RADIUS_M = 0.25
_CAREFUL_M_S = 0.35  # below this a sweep takes only the nearest part
_RADIUS_PER_M_S = 0.1
_SPEED_HALFLIFE_S = 0.04
_ENTER_M, _LEAVE_M = 0.08, 0.11  # from the creature's skin; two, so that a trembling hand does not flicker
_TOUCH_M = 0.03
_SWEEP_STEP_M, _SWEEP_STEP_RAD, _MOST_SWEEP_STEPS = 0.01, 0.004, 24


@dataclass(frozen=True)
class Sweep:
    start_s: float
    removes: bool
    pointed: bool  # from a distance, along the hand's aim
    touched: bool


@dataclass(frozen=True)
class Selector:
    selected: frozenset[int] = frozenset()
    near: bool = False
    must_leave: bool = False  # a hand that was near during a gesture must go away before it counts again
    hovered: int | None = None  # by a near hand; what a pointing hand is over depends on the playing pose
    sweep: Sweep | None = None
    speed_m_s: float = 0.0
    hand: Hand | None = None  # as last seen

    @property
    def pauses(self) -> bool:
        return (self.near and not self.must_leave) or (self.sweep is not None and self.sweep.touched)

    @property
    def radius_m(self) -> float:
        return min(RESTING_RADIUS_M + _RADIUS_PER_M_S * max(self.speed_m_s - _CAREFUL_M_S, 0), _LARGEST_RADIUS_M)

    def busy_elsewhere(self, hand: Hand | None) -> "Selector":
        """For a frame in which the hands are teaching, or holding the whole creature."""
        return Selector(self.selected, must_leave=True, hand=hand)


@dataclass(frozen=True)
class Selectable:
    """The creature as the hand can meet it. Poses cost time, so they are asked for only when needed."""

    placement: Placement
    within_reach: Callable[[Hand], bool]  # false only if the hand is certainly far from it
    usual: Callable[[], Picker]  # in the clip's mean pose
    present: Callable[[], Picker]  # in its pose at the playhead

    def nearest(self, picker: Picker, position_m: tuple[float, float, float]) -> tuple[int | None, float]:
        found = picker.nearest(self.placement.to_model(position_m))
        return (None, math.inf) if found is None else (found[0], found[1] * self.placement.scale)

    def is_near(self, picker: Picker, position_m: tuple[float, float, float], range_m: float) -> bool:
        possible = picker.may_be_within(self.placement.to_model(position_m), range_m / self.placement.scale)
        return possible and self.nearest(picker, position_m)[1] <= range_m


def pointed_part(picker: Picker, placement: Placement, hand: Hand) -> tuple[int, float] | None:
    """The part along the hand's aim, and how many metres away."""
    if hand.aim is None or not any(hand.aim):
        return None
    direction = placement.vector_to_model(hand.aim)
    hit = picker.pointed(placement.to_model(hand.position), direction / np.linalg.norm(direction))
    return hit and (hit[0], hit[1] * placement.scale)


def follow(selector: Selector, hand: Hand | None, t_s: float, elapsed_s: float, target: Selectable) -> Selector:
    before = selector.hand
    if hand is None:
        return Selector(selector.selected, must_leave=selector.must_leave)
    if before is None or (not hand.remote and jumped(before, hand, elapsed_s)):
        # Nothing is known of the way it came, so this frame neither selects nor counts as speed.
        return _hover(replace(selector, hand=hand, sweep=None, speed_m_s=0.0), hand, target)
    speed_m_s = selector.speed_m_s
    if elapsed_s > 0 and not hand.remote:
        now_m_s = math.dist(before.position, hand.position) / elapsed_s
        speed_m_s += (now_m_s - speed_m_s) * (1 - 0.5 ** (elapsed_s / _SPEED_HALFLIFE_S))
    selector = _hover(replace(selector, hand=hand, speed_m_s=speed_m_s), hand, target)
    if hand.pinch and not before.pinch:
        return _begin_sweep(selector, hand, t_s, target)
    if selector.sweep is None:
        return selector
    if hand.pinch:
        return _take(selector, selector.sweep, _swept(selector, selector.sweep, before, hand, target))
    clears = not selector.sweep.touched and t_s - selector.sweep.start_s <= SHORT_PINCH_S
    return replace(selector, sweep=None, selected=frozenset() if clears else selector.selected)


def _hover(selector: Selector, hand: Hand, target: Selectable) -> Selector:
    if hand.remote or not target.within_reach(hand):
        return replace(selector, near=False, must_leave=False, hovered=None)
    range_m = _LEAVE_M if selector.near or selector.must_leave else _ENTER_M
    paused = selector.near and not selector.must_leave
    part, distance_m = target.nearest(target.present(), hand.position) if paused else (None, math.inf)
    near = distance_m <= range_m or target.is_near(target.usual(), hand.position, range_m)
    return replace(selector, near=near, must_leave=selector.must_leave and near, hovered=part if near else None)


def _begin_sweep(selector: Selector, hand: Hand, t_s: float, target: Selectable) -> Selector:
    if selector.near:
        part = target.nearest(target.present(), hand.position)[0]
    else:
        hit = pointed_part(target.present(), target.placement, hand) if hand.aim else None
        part = None if hit is None else hit[0]
    sweep = Sweep(
        t_s, part in selector.selected, pointed=hand.remote or (part is not None and not selector.near), touched=False
    )
    return _take(replace(selector, must_leave=False), sweep, set() if part is None else {part})


def _take(selector: Selector, sweep: Sweep, parts: set[int]) -> Selector:
    selected = selector.selected - parts if sweep.removes else selector.selected | parts
    return replace(selector, selected=selected, sweep=replace(sweep, touched=sweep.touched or bool(parts)))


def _swept(selector: Selector, sweep: Sweep, before: Hand, hand: Hand, target: Selectable) -> set[int]:
    """All that the hand passed since the last frame, however far it went."""
    placement = target.placement
    if sweep.pointed:
        if before.aim is None or hand.aim is None or (before.aim, before.position) == (hand.aim, hand.position):
            return set()
        aims = _steps(before.aim, hand.aim, _SWEEP_STEP_RAD)
        hits = (pointed_part(target.present(), placement, replace(hand, aim=aim)) for aim in aims)
        return {hit[0] for hit in hits if hit}
    if not (target.within_reach(before) or target.within_reach(hand) or selector.speed_m_s > _CAREFUL_M_S):
        return set()
    if selector.speed_m_s > _CAREFUL_M_S:
        ends = placement.to_model(np.array([before.position, hand.position]))
        return set(target.present().swept(ends[0], ends[1], selector.radius_m / placement.scale))
    passed = (target.nearest(target.present(), at) for at in _steps(before.position, hand.position, _SWEEP_STEP_M))
    return {part for part, distance_m in passed if part is not None and distance_m <= _TOUCH_M}


def _steps(start: tuple[float, ...], end: tuple[float, ...], step: float) -> list[tuple[float, float, float]]:
    count = min(int(math.dist(start, end) / step) + 1, _MOST_SWEEP_STEPS)
    return [(x, y, z) for x, y, z in np.linspace(start, end, count + 1)[1:].tolist()]
