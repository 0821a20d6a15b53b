"""What the selecting hand adds to a gesture while it pinches too: roll, or the turn and size of a free body."""

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, cross, dot, length, unit
from creature_teacher.teaching.tracking import SHORT_PINCH_S

_DECISIVE_RAD = 0.15
_MOST_CANCEL_TRAVEL_M = 0.04
_LEAST_APART_M = 0.02
_TIE_BREAK = np.array([0.01, 0.02, 0.04])  # gives a sense to circles whose plane holds the bar


class SecondHand:
    def __init__(self) -> None:
        self.roll_rad = 0.0
        self.spin = quat.IDENTITY  # room space
        self.log_growth = 0.0
        self._roll_axis: Floats | None = None
        self._swept = np.zeros(3)
        self._apart: Floats | None = None
        self._pinched_at: tuple[float, Floats] | None = None
        self._travel_m = 0.0

    def hold(self, t_s: float, position_m: Floats, moving_hand_m: Floats, bar_in_room: Floats) -> None:
        if self._pinched_at is None:
            self._pinched_at, self._travel_m = (t_s, position_m), 0.0
        self._travel_m = max(self._travel_m, float(np.linalg.norm(position_m - self._pinched_at[1])))
        before, apart = self._apart, position_m - moving_hand_m
        self._apart = apart if length(apart) > _LEAST_APART_M else None
        if before is None or self._apart is None:
            return
        turn = quat.between(before, apart)
        self.spin = unit(quat.mul(turn, self.spin))
        self.log_growth += float(np.log(length(apart) / length(before))[0])
        self._roll(before, apart, bar_in_room)

    def _roll(self, before: Floats, after: Floats, bar_in_room: Floats) -> None:
        """People circle in whichever plane is comfortable, so the first clear sweep fixes the plane that counts."""
        if self._roll_axis is None:
            self._swept = self._swept + cross(unit(before), unit(after))
            sense = -1.0 if dot(self._swept, unit(bar_in_room) + _TIE_BREAK) < 0 else 1.0
            self.roll_rad = sense * float(length(self._swept)[0])
            if abs(self.roll_rad) > _DECISIVE_RAD:
                self._roll_axis = sense * unit(self._swept)
            return
        axis = self._roll_axis
        level = dot(before, after) - dot(before, axis) * dot(after, axis)
        self.roll_rad += float(np.arctan2(dot(cross(before, after), axis), level)[0])

    def lose(self) -> None:
        """The hand is lost or has jumped: what it did stays, and nothing is read into the gap."""
        self._apart, self._travel_m = None, np.inf

    def let_go(self, t_s: float) -> bool:
        """Whether it was the short, still pinch that cancels."""
        pinched_at, self._pinched_at, self._apart = self._pinched_at, None, None
        brief = pinched_at is not None and t_s - pinched_at[0] <= SHORT_PINCH_S
        return brief and self._travel_m <= _MOST_CANCEL_TRAVEL_M
