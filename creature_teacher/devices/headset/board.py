"""The panel as a surface in the room."""

import math
from typing import NamedTuple

import numpy as np

from creature_teacher.devices.headset.protocol import Ray
from creature_teacher.maths.arrays import Floats, Vec3, vec3

SIZE_PX = (1024, 1280)
SCALE = 2.0  # pixels for each of the panel's points
_METRES_PER_PX = 0.00064
_RIM_PX = 30  # a press that just misses must not become a pinch


class Hit(NamedTuple):
    x_px: float  # from the top left
    y_px: float
    distance_m: float

    @property
    def inside(self) -> bool:
        return -_RIM_PX <= self.x_px < SIZE_PX[0] + _RIM_PX and -_RIM_PX <= self.y_px < SIZE_PX[1] + _RIM_PX


class Board:
    """Level, and turned to face where the head was when it was put there."""

    def __init__(self, centre_m: Vec3, head_m: Vec3) -> None:
        self.centre_m = centre_m
        x, y, z = np.subtract(head_m, centre_m)
        yaw, pitch = math.atan2(x, z), math.atan2(y, math.hypot(x, z))
        right = np.array([math.cos(yaw), 0.0, -math.sin(yaw)])
        up = np.array([-math.sin(pitch) * math.sin(yaw), math.cos(pitch), -math.sin(pitch) * math.cos(yaw)])
        across_m, upward_m = right * SIZE_PX[0] * _METRES_PER_PX, up * SIZE_PX[1] * _METRES_PER_PX
        lower_left_m = centre_m - (across_m + upward_m) / 2
        self.room_from_sheet: Floats = np.eye(4)
        self.room_from_sheet[:3] = np.column_stack([across_m, upward_m, np.cross(right, up), lower_left_m])
        self._top_left_m = lower_left_m + upward_m
        self._px_from_room = np.array([right, -up, self.room_from_sheet[:3, 2]]) / _METRES_PER_PX

    def hit(self, ray: Ray) -> Hit | None:
        """Where a ray meets the board's plane from the front, within its edges or not."""
        x, y, height = (self._px_from_room @ (ray.origin_m - self._top_left_m)).tolist()
        dx, dy, climb = (self._px_from_room @ ray.aim).tolist()
        if height <= 0 or climb * _METRES_PER_PX > -0.05:
            return None
        distance_m = -height / climb
        return Hit(x + dx * distance_m, y + dy * distance_m, distance_m)

    def point_m(self, x_px: float, y_px: float) -> Vec3:
        return vec3(self.room_from_sheet @ (x_px / SIZE_PX[0], 1 - y_px / SIZE_PX[1], 0.0, 1.0))
