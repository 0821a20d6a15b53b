"""A teaching drag: the pointer's movement as the moving hand, and as the other hand circling it to roll."""

import math

import numpy as np

from creature_teacher.controls.frame import Hand
from creature_teacher.devices.desktop.camera import Camera
from creature_teacher.maths.arrays import Floats, vec3
from creature_teacher.studio.actions.requests import DragPass
from creature_teacher.studio.view.scene import Line

_ROLL_RAD_A_HEIGHT = 6.0
_CIRCLE_M = 0.1
_PX_A_NOTCH = 20.0
_PLANE_CELLS = 3


class TeachingDrag:
    def __init__(self, camera: Camera, pointer_px: tuple[float, float], handle_m: Floats) -> None:
        """The hand starts under the pointer, at the handle's depth, so that the tip keeps pace with the pointer."""
        self._camera, self._handle_m = camera, handle_m
        ray = camera.ray(*pointer_px)
        depth_m = max(float((camera.position_m - handle_m) @ camera.axes[2]), 0.05)
        self._hand_m = camera.position_m + ray * depth_m / -(ray @ camera.axes[2])
        self._circle: tuple[float, float] | None = None  # angle, logarithm of the radius
        self._last_pass: DragPass = "move"

    def move(self, x_px: float, y_px: float, drag_pass: DragPass) -> None:
        camera = self._camera
        self._last_pass = drag_pass
        if drag_pass == "roll":
            angle, growth = self._circle or (0.0, 0.0)
            growth = min(max(growth - 2 * y_px / camera.size_px[1], -1.5), 1.5)
            # The first frame only puts the circling hand in place.
            self._circle = (angle - x_px * _ROLL_RAD_A_HEIGHT / camera.size_px[1], growth) if self._circle else (0, 0)
        elif drag_pass == "depth":
            self._hand_m = self._hand_m + camera.across_m(x_px, 0, self._handle_m)
            self.push(-y_px / _PX_A_NOTCH)
        else:
            self._hand_m = self._hand_m + camera.across_m(x_px, y_px, self._handle_m)

    def push(self, notches: float) -> None:
        """Away from the viewer."""
        away_m = notches * _PX_A_NOTCH * self._camera.metres_per_px(self._handle_m)
        self._hand_m = self._hand_m - self._camera.axes[2] * away_m

    def hands(self) -> tuple[Hand | None, Hand]:
        """The selecting hand and the moving one. Once it has rolled, the first stays pinched: letting go may cancel."""
        moving = Hand(vec3(self._hand_m), pinch=True, remote=True)
        if self._circle is None:
            return None, moving
        angle, growth = self._circle
        around_m = np.array([math.cos(angle), math.sin(angle), 0]) @ self._camera.axes * _CIRCLE_M * math.exp(growth)
        return Hand(vec3(self._hand_m + around_m), pinch=True, remote=True), moving

    def plane(self) -> tuple[Line, ...]:
        """A faint grid on the plane that the hand is moving in; a circle while it rolls."""
        right, up, back = self._camera.axes
        cell_m = 0.06 * self._camera.size_px[1] * self._camera.metres_per_px(self._handle_m)
        colour = (1.0, 1.0, 1.0, 0.12)
        if self._last_pass == "roll":
            angles = np.linspace(0, math.tau, 49)[:, None]
            return (Line(self._handle_m + 2 * cell_m * (np.cos(angles) * right + np.sin(angles) * up), colour, 2.0),)
        along = back if self._last_pass == "depth" else up
        ends = np.array([[-1.0], [1.0]]) * (_PLANE_CELLS + 0.5)
        return tuple(
            Line(self._handle_m + cell_m * (ends * one + step * other), colour, 1.0)
            for one, other in ((right, along), (along, right))
            for step in range(-_PLANE_CELLS, _PLANE_CELLS + 1)
        )
