"""A pinch of the moving hand, followed from its start to its release."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.controls.frame import Hand
from creature_teacher.controls.placement import Placement
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Floats, Vec3
from creature_teacher.motion.clips.clip import LONGEST_CLIP_S
from creature_teacher.motion.clips.curve import CHANNELS, GROWTH, OFFSET, ROLL, SPIN
from creature_teacher.motion.clips.once import Once
from creature_teacher.motion.layers.performed import Grip
from creature_teacher.motion.loops import make_detector
from creature_teacher.teaching.second_hand import SecondHand
from creature_teacher.teaching.tools import Axis, Tools
from creature_teacher.teaching.tracking import is_lost, jumped

PRECISE_GAIN = 0.25
_LEVER_M = 0.15  # weighs turns against distances for the detector: about how far a hand goes to make a radian
_MOST_LOG_GROWTH = 3.0
_LAPSE_SHOWN_S = 1.5

Phase = Literal["held", "released", "cancelled", "lost", "full"]


@dataclass(frozen=True, eq=False)
class GestureStart:
    """What is fixed at the pinch."""

    grips: tuple[Grip, ...]
    tools: Tools
    placement: Placement
    start_s: float  # by the frames' clock
    start_beats: float  # where the clip was
    clip_rate: float  # clip seconds for each real one
    correction: Once | None = None  # its span, if the clip was paused
    grounds: bool = False  # the clip goes on the ground, so that a correction of the body leaves the feet standing
    may_count_in: bool = False
    other_grips: tuple[Grip, ...] = ()  # what the selecting hand holds, if it performs too
    first_channel: int = 0  # of the hand that holds `grips`, in the gesture's samples

    @property
    def metres_per_channel(self) -> Floats:
        """Multiplying curve samples by this gives what the loop detector is fed."""
        return np.array([self.placement.scale] * 3 + [_LEVER_M] * (CHANNELS - 3))

    @property
    def channels(self) -> slice:
        return slice(self.first_channel, self.first_channel + CHANNELS)

    def of_each_hand(self) -> list["GestureStart"]:
        """Each makes a layer."""
        if not self.other_grips:
            return [self]
        return [self, replace(self, grips=self.other_grips, other_grips=(), first_channel=CHANNELS)]


class Gesture:
    """The one mutable thing in the studio's state: like its detector, it is fed each frame once."""

    def __init__(self, start: GestureStart, hand: Hand, anatomy: Anatomy) -> None:
        self.start = start
        self.detector = make_detector()
        hands = len(start.of_each_hand())
        # As a curve holds it. Two hands lie side by side, so that one detector finds the cycle that they share.
        self.sample: Floats = np.zeros(hands * CHANNELS)
        self.times_s: list[float] = []
        self.samples_m: list[Floats] = []  # as the detector was fed them
        self.trail_m: list[Vec3] = []
        self.other_trail_m: list[Vec3] = []  # if that hand performs too
        self._axes: dict[Axis, Floats] = {
            "sideways": np.array(anatomy.leftward),
            "up": UP,
            "forward": np.array(anatomy.forward),
        }
        self._metres_per_channel = np.tile(start.metres_per_channel, hands)
        self._second = SecondHand()
        self._moved_m: Floats = np.zeros(3)
        self._other_moved_m: Floats = np.zeros(3)
        self._hand, self._seen_s = hand, start.start_s
        self._other: Hand | None = None
        self._other_is_armed = False
        self._note(start.start_s, hand)

    @property
    def has_just_lapsed(self) -> bool:
        lapsed_s = self.detector.lapsed_s
        return lapsed_s is not None and self._seen_s - lapsed_s < _LAPSE_SHOWN_S

    def follow(self, t_s: float, hand: Hand | None, other: Hand | None, tools: Tools) -> Phase:
        elapsed_s = t_s - self._seen_s
        with_both = bool(self.start.other_grips)
        if (hand and not hand.pinch) or (with_both and other and not other.pinch):
            return "released"
        if hand is None or (with_both and other is None):
            missing = self._hand if hand is None else self._other or self._hand
            return "lost" if is_lost(missing, elapsed_s) else "held"
        if t_s - self.start.start_s > LONGEST_CLIP_S:
            return "full"
        leapt = jumped(self._hand, hand, elapsed_s)
        gain = PRECISE_GAIN if tools.precise else 1.0
        if not leapt:
            self._moved_m = self._moved_m + gain * np.subtract(hand.position, self._hand.position)
        self._hand, self._seen_s = hand, t_s
        if with_both and other is not None:
            self._follow_performing(other, elapsed_s, gain)
        elif self._follow_other(t_s, other, elapsed_s, leapt):
            return "cancelled"
        self.sample = self._sampled(tools.axis)
        self._note(t_s, hand)
        return "held"

    def _follow_performing(self, other: Hand, elapsed_s: float, gain: float) -> None:
        before, self._other = self._other, other
        if before is not None and not jumped(before, other, elapsed_s):
            self._other_moved_m = self._other_moved_m + gain * np.subtract(other.position, before.position)
        self.other_trail_m.append(other.position)

    def _follow_other(self, t_s: float, other: Hand | None, elapsed_s: float, leapt: bool) -> bool:
        """Whether it cancels. A pinch that it was already holding when the gesture began does not."""
        before, self._other = self._other, other
        if other is None or leapt or (before is not None and jumped(before, other, elapsed_s)):
            self._second.lose()
        if other is None:
            return False
        if not other.pinch:
            cancels = self._second.let_go(t_s) and self._other_is_armed
            self._other_is_armed = True
            return cancels
        bar = self.start.grips[0].bar if self.start.grips else UP
        bar_in_room = self.start.placement.room_from_model[:3, :3] @ bar
        self._second.hold(t_s, np.array(other.position), np.array(self._hand.position), bar_in_room)
        return False

    def _sampled(self, axis: Axis | None) -> Floats:
        placement, second = self.start.placement, self._second
        sample = np.zeros(len(self.sample))
        sample[OFFSET] = self._offset(self._moved_m, axis)
        if self.start.other_grips:
            sample[CHANNELS:][OFFSET] = self._offset(self._other_moved_m, axis)
            return sample
        if not all(grip.free for grip in self.start.grips):
            sample[ROLL] = second.roll_rad
        if any(grip.free for grip in self.start.grips):
            sample[SPIN] = placement.vector_to_model(quat.to_rotvec(second.spin)) * placement.scale
            if self.start.tools.scaling:
                sample[GROWTH] = np.clip(second.log_growth, -_MOST_LOG_GROWTH, _MOST_LOG_GROWTH)
        return sample

    def _offset(self, moved_m: Floats, axis: Axis | None) -> Floats:
        offset = self.start.placement.vector_to_model(moved_m)
        return offset if axis is None else self._axes[axis] * (offset @ self._axes[axis])

    def _note(self, t_s: float, hand: Hand) -> None:
        sample_m = self.sample * self._metres_per_channel
        self.times_s.append(t_s)
        self.samples_m.append(sample_m)
        self.trail_m.append(hand.position)
        if not self.start.tools.once:
            self.detector.feed(t_s, sample_m)
