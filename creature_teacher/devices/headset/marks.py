"""What a headset adds to the scene: the controllers, their rays, and words where the person is looking."""

import math
from dataclasses import replace

import numpy as np

from creature_teacher.devices.headset.wearer import Wearer
from creature_teacher.maths.arrays import vec3
from creature_teacher.studio.state import State
from creature_teacher.studio.view.scene import MOVING_ORANGE, SELECTING_BLUE, Ball, Label, Line, Scene

_HANDLE_M = (-0.13, -0.015)  # along the aim, from the cursor
_DOT_RAD = 0.0065
_WHITE = (1.0, 1.0, 1.0, 1.0)
_CAPTION_ABOVE_M = 0.08
_STATUS_S = 4.0


def with_hands(scene: Scene, wearer: Wearer, state: State) -> Scene:
    lines, balls, pointing = [], [], wearer.pointing
    for side, hand in wearer.hands.items():
        if hand.ray is None:
            continue
        colour = MOVING_ORANGE if side == state.dominant else SELECTING_BLUE
        lines.append(Line(np.array([hand.ray.at(along_m) for along_m in _HANDLE_M]), colour, 5.0, fades=True))
        if dot_m := pointing.dots_m.get(side):
            lines.append(Line(np.array([hand.ray.origin_m, dot_m]), colour, 1.5))
            radius_m = _DOT_RAD * math.dist(dot_m, wearer.room_from_head[:3, 3])
            clicks = side == pointing.side and not pointing.pressing
            balls.append(Ball(dot_m, radius_m, _WHITE if clicks else colour))
    return replace(scene, lines=(*scene.lines, *lines), balls=(*scene.balls, *balls))


class Caption:
    """The panel is off to one side, so what cannot wait is also said above the creature."""

    def __init__(self) -> None:
        self._status, self._until_s = "", 0.0

    def added(self, scene: Scene, state: State, urgent: str) -> Scene:
        t_s = state.last_frame.t_s if state.last_frame else 0.0
        if state.status != self._status:
            self._status, self._until_s = state.status, t_s + _STATUS_S
        text = urgent or (self._status if t_s < self._until_s else "")
        if not text:
            return scene
        lowest, highest = state.rig.bounds
        top = np.append(np.where((False, True, False), highest, (lowest + highest) / 2), 1.0)
        x, y, z = vec3(scene.figure.room_from_model @ top)
        return replace(scene, labels=(*scene.labels, Label((x, y + _CAPTION_ABOVE_M, z), text)))
