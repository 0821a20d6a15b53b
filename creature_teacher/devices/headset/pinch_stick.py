"""Steering the test drive with bare hands: a pinch takes hold of a stick in the air."""

import math
from collections.abc import Mapping

from creature_teacher.controls.frame import Side, Stick, other_side
from creature_teacher.devices.headset.tracked_hand import TrackedHand
from creature_teacher.maths.arrays import Vec3

FULL_PUSH_M = 0.1
_JUMP_LIFT_M = 0.1


class PinchStick:
    def __init__(self) -> None:
        self.side: Side | None = None  # the hand that holds it
        self.centre_m: Vec3 = (0.0, 0.0, 0.0)  # where it was taken
        self._stick = Stick()

    def follow(self, hands: Mapping[Side, TrackedHand], free: list[Side], yaw: float) -> Stick | None:
        """Lifting it jumps, and so does a pinch of the other hand. `yaw` is the way that the person faces."""
        if self.side is None or not hands[self.side].trigger.down:
            self.side = next((side for side in free if hands[side].is_bare and hands[side].trigger.began), None)
            if self.side is None or (ray := hands[self.side].ray) is None:
                return None
            self.centre_m = ray.origin_m
        if (ray := hands[self.side].ray) is not None:
            x, y, z = (at - centre for at, centre in zip(ray.origin_m, self.centre_m, strict=True))
            rightward, forward = x * math.cos(yaw) - z * math.sin(yaw), -x * math.sin(yaw) - z * math.cos(yaw)
            other = other_side(self.side)
            jumps = y > _JUMP_LIFT_M or (other in free and hands[other].trigger.down)
            self._stick = Stick.pushed(rightward / FULL_PUSH_M, forward / FULL_PUSH_M, jumps)
        return self._stick
