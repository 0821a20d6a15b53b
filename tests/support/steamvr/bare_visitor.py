"""The scripted person with bare hands: a pinch for the trigger, and a forefinger for the panel."""

import numpy as np

from tests.support.steamvr import hand_model
from tests.support.steamvr.stand_in import SIDES
from tests.support.steamvr.visitor import Visitor

_HOVER_M, _THROUGH_M = 0.04, -0.01


class BareVisitor(Visitor):
    """`at_m` is where thumb and forefinger would meet."""

    settling_frames = 8

    def __init__(self, stand_in, loop, rate_hz):
        super().__init__(stand_in, loop, rate_hz)
        self._turns = {side: self._at_ease(side) for side in SIDES}
        self._shapes = {side: {} for side in SIDES}
        for side in SIDES:
            self._show(side)

    def move(self, side, position_m, aim=None, frames=1):
        self.at_m[side], self._turns[side] = np.array(position_m, float), self._at_ease(side)
        return self._show(side).frames(frames)

    def shape(self, side, frames=2, **shape):
        """As `hand_model.bones_m` takes it."""
        self._shapes[side] = shape
        return self._show(side).frames(frames)

    def trigger(self, side, pull, frames=2):
        return self.shape(side, frames, pinch=pull)

    def tap(self, side):
        return self.trigger(side, 1).trigger(side, 0)

    def show_palm(self, side="left"):
        """Before the face, which looks down at it a little."""
        head_m = self.stand_in.room_from_head[:3, 3]
        self.at_m[side] = np.add(head_m, (-0.14 if side == "left" else 0.14, -0.1, -0.33))
        self._turns[side] = hand_model.turned(side, (0, 1, -0.4), head_m - self.at_m[side])
        return self.shape(side).rest(0.3)

    def put_fingertip(self, side, point_m, along, frames=1):
        self._shapes[side], self._turns[side] = {"others": 1.0}, hand_model.turned(side, along, (0, -1, 0))
        tip_m = hand_model.bones_m(side, others=1.0)[hand_model.FOREFINGER_TIP]
        self.at_m[side] = point_m + self._turns[side] @ (hand_model.pinch_point_m(side) - tip_m)
        return self._show(side).frames(frames)

    def poke_menu(self, label, side="right"):
        home_m, head_m = self.at_m[side], self.stand_in.room_from_head[:3, 3]
        (place_m,) = (at_m for item, at_m in self.loop.station.wearer.palm_menu.buttons if item.label == label)
        along = (place_m - head_m) / np.linalg.norm(place_m - head_m)
        for height_m in (0.06, 0.0, 0.06):
            self.put_fingertip(side, place_m - height_m * along, along, frames=2)
        return self._withdraw(side, home_m)

    def touch_px(self, x_px, y_px, height_m, side="right", frames=1):
        along = np.subtract(self.board.point_m(x_px, y_px), self.board.point_m(x_px, y_px, 1.0))
        return self.put_fingertip(side, self.board.point_m(x_px, y_px, height_m), along, frames)

    def drag_px(self, start_px, end_px, side="right", frames=8):
        home_m = self.at_m[side]
        self.touch_px(*start_px, _HOVER_M, side, frames=3)
        for at_px in (start_px, *np.linspace(start_px, end_px, frames), *[end_px] * 4 * bool(frames)):
            self.touch_px(*at_px, _THROUGH_M, side)
        return self.touch_px(*end_px, _HOVER_M, side, frames=2)._withdraw(side, home_m)

    def find(self, key, side="right", upwards=False):
        panel = self.loop.panel
        for _ in range(6):
            if panel.locate(key):
                break
            left, top, _, bottom = panel.box_px("page")
            ends_px = [(left + 60, bottom - 60), (left + 60, (top + bottom) / 2 - 60)]
            self.drag_px(*ends_px[:: -1 if upwards else 1], side)
        assert panel.locate(key), f"no widget {key!r} among {panel.widgets}"
        return panel.locate(key)

    def click(self, *keys, side="right"):
        for key in keys:
            at_px = self.find(key, side)
            self.drag_px(at_px, at_px, side, frames=0)
        return self

    def _withdraw(self, side, home_m):
        self._shapes[side] = {}
        return self.move(side, home_m, frames=2)

    def _at_ease(self, side):
        return hand_model.turned(side, (0, 0.2, -1), (-1 if side == "right" else 1, -0.7, 0))

    def _show(self, side):
        if self.stand_in.is_bare(side):
            turn = self._turns[side]
            root_m = self.at_m[side] - turn @ hand_model.pinch_point_m(side)
            self.stand_in.pose_hand(side, turn, root_m, hand_model.bones_m(side, **self._shapes[side]))
        return self
