"""The panel as a surface in the room."""

import math
from typing import NamedTuple

import numpy as np

from creature_teacher.devices.headset.protocol import Ray
from creature_teacher.maths.arrays import Floats, Vec3, vec3

SIZE_PX = (1024, 1280)
SCALE = 2.0  # pixels for each of the panel's points
_METRES_PER_PX = 0.00064  # at full size
_GRAZING = 0.05  # the sine of the flattest angle at which a ray counts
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

    def __init__(self, centre_m: Vec3, head_m: Vec3, size: float = 1.0) -> None:
        self.centre_m, self.size = centre_m, size
        self._metres_per_px = metres_per_px = size * _METRES_PER_PX
        x, y, z = np.subtract(head_m, centre_m)
        yaw, pitch = math.atan2(x, z), math.atan2(y, math.hypot(x, z))
        right = np.array([math.cos(yaw), 0.0, -math.sin(yaw)])
        up = np.array([-math.sin(pitch) * math.sin(yaw), math.cos(pitch), -math.sin(pitch) * math.cos(yaw)])
        across_m, upward_m = right * SIZE_PX[0] * metres_per_px, up * SIZE_PX[1] * metres_per_px
        lower_left_m = centre_m - (across_m + upward_m) / 2
        self.room_from_sheet: Floats = np.eye(4)
        self.room_from_sheet[:3] = np.column_stack([across_m, upward_m, np.cross(right, up), lower_left_m])
        # As plain numbers: every hand is tested in every frame, and numpy would take ten times as long.
        self._top_left_m = vec3(lower_left_m + upward_m)
        self._axes = [vec3(axis) for axis in (right, -up, self.room_from_sheet[:3, 2])]

    def under(self, point_m: Vec3) -> Hit:
        """The nearest place in its plane. The distance is negative behind it."""
        (x, y, z), (x0, y0, z0) = point_m, self._top_left_m
        across_m, down_m, height_m = self._along_axes(x - x0, y - y0, z - z0)
        return Hit(across_m / self._metres_per_px, down_m / self._metres_per_px, height_m)

    def hit(self, ray: Ray) -> Hit | None:
        """Where a ray meets the board's plane from the front, within its edges or not."""
        across, down, climb = self._along_axes(*ray.aim)
        if climb > -_GRAZING:
            return None
        x_px, y_px, height_m = self.under(ray.origin_m)
        distance_m = -height_m / climb
        px = distance_m / self._metres_per_px
        return Hit(x_px + across * px, y_px + down * px, distance_m) if height_m > 0 else None

    def point_m(self, x_px: float, y_px: float, height_m: float = 0.0) -> Vec3:
        (x, y, z), ((ax, ay, az), (bx, by, bz), (cx, cy, cz)) = self._top_left_m, self._axes
        a, b, c = x_px * self._metres_per_px, y_px * self._metres_per_px, height_m
        return (x + a * ax + b * bx + c * cx, y + a * ay + b * by + c * cy, z + a * az + b * bz + c * cz)

    def _along_axes(self, x: float, y: float, z: float) -> Vec3:
        (ax, ay, az), (bx, by, bz), (cx, cy, cz) = self._axes
        return (ax * x + ay * y + az * z, bx * x + by * y + bz * z, cx * x + cy * y + cz * z)
