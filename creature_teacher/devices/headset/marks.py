"""What a headset adds to the scene: the hands, their rays, the palm menu, and words where the person is looking."""

import math
from dataclasses import replace

import numpy as np

from creature_teacher.controls.frame import Side
from creature_teacher.devices.headset.hand_shape import DIGITS, KNUCKLES, TIPS, WRIST, HandShape
from creature_teacher.devices.headset.palm_menu import BUTTON_RADIUS_M, PalmMenu
from creature_teacher.devices.headset.pinch_stick import FULL_PUSH_M
from creature_teacher.devices.headset.wearer import Wearer
from creature_teacher.maths.arrays import Vec3, vec3
from creature_teacher.studio.state import State
from creature_teacher.studio.view.overlays import Overlays, faded
from creature_teacher.studio.view.scene import (
    LOOP_GREEN,
    MOVING_ORANGE,
    SELECTING_BLUE,
    Ball,
    Colour,
    Label,
    Line,
    Scene,
)

_HANDLE_M = (-0.13, -0.015)  # along the aim, from the cursor
_DOT_RAD = 0.0065
_WHITE = (1.0, 1.0, 1.0, 1.0)
_BUTTON_GREY = (0.14, 0.17, 0.24, 1.0)
_BONES = [*([WRIST, *digit] for digit in DIGITS), [DIGITS[0][1], *KNUCKLES]]
_FINGER_M, _FINGERTIP_M, _NEAREST_HAND_M = 0.014, 0.006, 0.1
_PX_A_RADIAN = 320  # of a line's width, in a headset's view
_PALE, _HAND_SHOWS = 0.35, 0.42
_LEVEL_CIRCLE = np.array([(math.cos(angle), 0.0, math.sin(angle)) for angle in np.linspace(0, math.tau, 33)])
_CAPTION_ABOVE_M = 0.08
_STATUS_S = 4.0


def with_hands(scene: Scene, wearer: Wearer, state: State) -> Scene:
    marks, pointing = Overlays(), wearer.pointing
    for side, hand in wearer.hands.items():
        if hand.ray is None:
            continue
        colour = MOVING_ORANGE if _moves(side, wearer, state) else SELECTING_BLUE
        if hand.shape is None:
            marks.lines.append(Line(np.array([hand.ray.at(along_m) for along_m in _HANDLE_M]), colour, 5.0, fades=True))
        else:
            _add_bare_hand(marks, hand.shape, colour, wearer.head_m)
        if dot_m := pointing.dots_m.get(side):
            from_m = hand.shape.fingertip_m if hand.shape and side in pointing.poking else hand.ray.origin_m
            marks.lines.append(Line(np.array([from_m, dot_m]), colour, 1.5))
            clicks = side == pointing.side and not pointing.pressing
            marks.balls.append(Ball(dot_m, _DOT_RAD * math.dist(dot_m, wearer.head_m), _WHITE if clicks else colour))
        if state.drive is not None and side == wearer.pinch_stick.side:
            _add_stick(marks, wearer.pinch_stick.centre_m, hand.ray.origin_m, colour)
    if wearer.palm_menu.side is not None:
        _add_palm_menu(marks, wearer.palm_menu)
    return replace(
        scene,
        lines=(*scene.lines, *marks.lines),
        balls=(*scene.balls, *marks.balls),
        labels=(*scene.labels, *marks.labels),
    )


def _moves(side: Side, wearer: Wearer, state: State) -> bool:
    if wearer.alone is not None and state.last_frame is not None:
        return state.last_frame.hands(state.dominant)[1] is not None
    return side == state.dominant or state.tools.both_hands


def _add_bare_hand(marks: Overlays, shape: HandShape, colour: Colour, head_m: Vec3) -> None:
    """Translucent, as it is often between the eye and the part that it reaches for."""
    width_px = _FINGER_M / max(math.dist(shape.palm_m, head_m), _NEAREST_HAND_M) * _PX_A_RADIAN
    red, green, blue = (_PALE + (1 - _PALE) * channel for channel in colour[:3])
    marks.lines += [Line(shape.joints_m[bones], (red, green, blue, _HAND_SHOWS), width_px) for bones in _BONES]
    marks.balls += [Ball(vec3(shape.joints_m[tip]), _FINGERTIP_M, colour) for tip in TIPS[:2]]


def _add_stick(marks: Overlays, centre_m: Vec3, hand_m: Vec3, colour: Colour) -> None:
    marks.lines.append(Line(centre_m + FULL_PUSH_M * _LEVEL_CIRCLE, faded(_WHITE, 0.6), 1.5))
    marks.lines.append(Line(np.array([centre_m, hand_m]), colour, 3.0))


def _add_palm_menu(marks: Overlays, menu: PalmMenu) -> None:
    for item, (x, y, z) in menu.buttons:
        is_pointed = item == menu.pointed
        colour = MOVING_ORANGE if is_pointed else LOOP_GREEN if item.is_on else _BUTTON_GREY
        radius_m = BUTTON_RADIUS_M * (0.6 if is_pointed and menu.poke.down else 1.0)
        marks.balls.append(Ball((x, y, z), radius_m, colour, on_top=True))
        marks.labels.append(Label((x, y + BUTTON_RADIUS_M, z), item.label))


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
