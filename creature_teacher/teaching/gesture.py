"""A pinch of the moving hand, followed from its start to its release."""

from dataclasses import dataclass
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
from creature_teacher.teaching.tracking import BRIDGED_LOSS_S, jumped

PRECISE_GAIN = 0.25
_LEVER_M = 0.15  # weighs turns against distances for the detector: about how far a hand goes to make a radian
_MOST_LOG_GROWTH = 3.0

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

    @property
    def metres_per_channel(self) -> Floats:
        """Multiplying curve samples by this gives what the loop detector is fed."""
        return np.array([self.placement.scale] * 3 + [_LEVER_M] * (CHANNELS - 3))


class Gesture:
    """The one mutable thing in the studio's state: like its detector, it is fed each frame once."""

    def __init__(self, start: GestureStart, hand: Hand, anatomy: Anatomy) -> None:
        self.start = start
        self.detector = make_detector()
        self.sample: Floats = np.zeros(CHANNELS)  # as a curve holds it
        self.times_s: list[float] = []
        self.samples_m: list[Floats] = []  # as the detector was fed them
        self.trail_m: list[Vec3] = []
        self._axes: dict[Axis, Floats] = {
            "sideways": np.array(anatomy.leftward),
            "up": UP,
            "forward": np.array(anatomy.forward),
        }
        self._metres_per_channel = start.metres_per_channel
        self._second = SecondHand()
        self._moved_m: Floats = np.zeros(3)
        self._hand, self._seen_s = hand, start.start_s
        self._other: Hand | None = None
        self._other_is_armed = False
        self._note(start.start_s, hand)

    def follow(self, t_s: float, hand: Hand | None, other: Hand | None, tools: Tools) -> Phase:
        elapsed_s = t_s - self._seen_s
        if hand is None:
            return "lost" if elapsed_s > BRIDGED_LOSS_S else "held"
        if not hand.pinch:
            return "released"
        if t_s - self.start.start_s > LONGEST_CLIP_S:
            return "full"
        leapt = jumped(self._hand, hand, elapsed_s)
        if not leapt:
            gain = PRECISE_GAIN if tools.precise else 1.0
            self._moved_m = self._moved_m + gain * np.subtract(hand.position, self._hand.position)
        self._hand, self._seen_s = hand, t_s
        if self._follow_other(t_s, other, elapsed_s, leapt):
            return "cancelled"
        self.sample = self._sampled(tools.axis)
        self._note(t_s, hand)
        return "held"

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
        sample = np.zeros(CHANNELS)
        sample[OFFSET] = placement.vector_to_model(self._moved_m)
        if axis is not None:
            sample[OFFSET] = self._axes[axis] * (sample[OFFSET] @ self._axes[axis])
        if not all(grip.free for grip in self.start.grips):
            sample[ROLL] = second.roll_rad
        if any(grip.free for grip in self.start.grips):
            sample[SPIN] = placement.vector_to_model(quat.to_rotvec(second.spin)) * placement.scale
            if self.start.tools.scaling:
                sample[GROWTH] = np.clip(second.log_growth, -_MOST_LOG_GROWTH, _MOST_LOG_GROWTH)
        return sample

    def _note(self, t_s: float, hand: Hand) -> None:
        sample_m = self.sample * self._metres_per_channel
        self.times_s.append(t_s)
        self.samples_m.append(sample_m)
        self.trail_m.append(hand.position)
        if not self.start.tools.once:
            self.detector.feed(t_s, sample_m)
