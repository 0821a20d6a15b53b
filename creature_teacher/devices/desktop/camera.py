"""The desktop's viewpoint: it orbits a point in the room."""

import itertools
import math

import numpy as np

from creature_teacher.controls.frame import Head
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, unit, vec3
from creature_teacher.studio.actions.requests import ViewName
from creature_teacher.studio.state import State
from creature_teacher.studio.view.scene import Eye, perspective

_FOV_RAD = math.radians(32)
_FILLED = np.array([0.66, 0.8])  # of the width and height; the rest is for a lunge, and the tool rail
_THREE_QUARTER = (math.radians(28), math.radians(16))
_VIEWS = {"front": (0.0, 0.0), "side": (math.pi / 2, 0.0), "top": (0.0, math.pi / 2)}  # yaw from its front, pitch
_DISTANCE_LIMITS_M = (0.05, 200.0)
_ORBIT_RAD_A_HEIGHT = 4.0


class Camera:
    def __init__(self) -> None:
        self.target_m: Floats = np.zeros(3)
        self.yaw, self.pitch = _THREE_QUARTER  # where it stands, as seen from the target
        self.distance_m = 2.0
        self.size_px = (1, 1)
        self.free_area_px = (0.0, 0.0, 1.0, 1.0)  # the target is drawn in the middle of this

    def greet(self, state: State) -> None:
        """The first look at a creature."""
        self.yaw, self.pitch = _facing_yaw(state) + _THREE_QUARTER[0], _THREE_QUARTER[1]
        self.look("all", state)

    def look(self, view: ViewName, state: State) -> None:
        if view != "all":
            self.yaw, self.pitch = _facing_yaw(state) + _VIEWS[view][0], _VIEWS[view][1]
        self.target_m = state.placement.to_room(state.rig.middle)
        corners = np.array(list(itertools.product(*state.rig.bounds.T)))
        seen_m = (state.placement.to_room(corners) - self.target_m) @ self.axes.T
        half_slopes = np.maximum(self.free_area_px[2:], 1) / 2 / self._focal_px * _FILLED
        self.distance_m = float((np.abs(seen_m[:, :2]) / half_slopes + seen_m[:, 2:]).max())

    def orbit(self, x_px: float, y_px: float) -> None:
        per_px = _ORBIT_RAD_A_HEIGHT / self.size_px[1]
        self.yaw -= x_px * per_px
        self.pitch = min(max(self.pitch + y_px * per_px, -math.pi / 2), math.pi / 2)

    def pan(self, x_px: float, y_px: float) -> None:
        self.target_m = self.target_m - self.across_m(x_px, y_px, self.target_m)

    def zoom(self, notches: float) -> None:
        self.distance_m = min(max(self.distance_m * 0.88**notches, _DISTANCE_LIMITS_M[0]), _DISTANCE_LIMITS_M[1])

    @property
    def axes(self) -> Floats:
        """Rows: its right, its up, and backwards out of the screen, in room space."""
        cy, sy, cp, sp = math.cos(self.yaw), math.sin(self.yaw), math.cos(self.pitch), math.sin(self.pitch)
        return np.array([[cy, 0, -sy], [-sy * sp, cp, -cy * sp], [sy * cp, sp, cy * cp]])

    @property
    def position_m(self) -> Floats:
        return self.target_m + self.axes[2] * self.distance_m

    @property
    def head(self) -> Head:
        x, y, z, w = quat.from_matrix(self.axes.T).tolist()
        return Head(vec3(self.position_m), (x, y, z, w))

    def metres_per_px(self, at_m: Floats) -> float:
        return max(float((self.position_m - at_m) @ self.axes[2]), _DISTANCE_LIMITS_M[0]) / self._focal_px

    def across_m(self, x_px: float, y_px: float, at_m: Floats) -> Floats:
        """The room-space movement, at a point's depth, that keeps it under a moving pointer."""
        return np.array([x_px, -y_px, 0]) @ self.axes * self.metres_per_px(at_m)

    def ray(self, x_px: float, y_px: float) -> Floats:
        centre_x, centre_y = self._centre_px
        return unit(np.array([x_px - centre_x, centre_y - y_px, -self._focal_px]) @ self.axes)

    def pixel_of(self, point_m: Floats) -> tuple[float, float]:
        x, y, z = self.axes @ (point_m - self.position_m)
        return self._centre_px[0] - x / z * self._focal_px, self._centre_px[1] + y / z * self._focal_px

    def eye(self) -> Eye:
        width, height = self.size_px
        fov_rad = 2 * math.atan(height / 2 / self._focal_px)
        clip_from_eye = perspective(fov_rad, width / height, self.distance_m / 50, self.distance_m * 20 + 20)
        clip_from_eye[:2, 2] = (1 - 2 * self._centre_px[0] / width, 2 * self._centre_px[1] / height - 1)
        room_from_eye = np.eye(4)
        room_from_eye[:3, :3], room_from_eye[:3, 3] = self.axes.T, self.position_m
        return Eye(transforms.invert(room_from_eye), clip_from_eye)

    @property
    def _centre_px(self) -> tuple[float, float]:
        x, y, width, height = self.free_area_px
        return x + width / 2, y + height / 2

    @property
    def _focal_px(self) -> float:
        return max(min(self.free_area_px[2:]), 1) / 2 / math.tan(_FOV_RAD / 2)


def _facing_yaw(state: State) -> float:
    forward = state.anatomy.forward
    return state.placement.yaw + math.atan2(forward[0], forward[2])
