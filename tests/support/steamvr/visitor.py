"""A scripted person in the stand-in headset, working the real studio frame by frame. It needs no pytest."""

import time
from contextlib import ExitStack, contextmanager
from unittest import mock

import moderngl
import numpy as np

from creature_teacher.shell.launching import launched
from creature_teacher.teaching.picking import pick_point

DOWN = (0, -1, -0.2)
_PATIENCE_S = 30
_RASTERISING = (
    (moderngl.VertexArray, "render"),
    (moderngl.VertexArray, "transform"),
    (moderngl.Framebuffer, "clear"),
    (moderngl.Context, "copy_framebuffer"),
)
_RASTERISERS = {(owner, name): getattr(owner, name) for owner, name in _RASTERISING}


@contextmanager
def visiting(stand_in, file, rate_hz=45, rasterise=False, person=None, **launching):
    """The studio's clock moves one frame each frame, however slow the machine. Unless it rasterises, draw calls
    stop short of the driver, which in software is nine tenths of a frame; the eyes are then blank.
    `person` is a kind of Visitor."""
    with ExitStack() as stack:
        for owner, name in () if rasterise else _RASTERISING:
            stack.enter_context(mock.patch.object(owner, name, lambda *_, **__: None))
        loop = stack.enter_context(launched(file, **{"headset": True, "size_px": (160, 90), **launching}))
        yield (person or Visitor)(stand_in, loop, rate_hz).frames(3)


class Visitor:
    """Positions are in the room, in metres."""

    settling_frames = 3  # A hand that has just arrived still counts as fast, and selects widely.

    def __init__(self, stand_in, loop, rate_hz):
        self.stand_in, self.loop, self.rate_hz = stand_in, loop, rate_hz
        self._now_s = 0.0
        loop.clock = lambda: self._now_s
        self.at_m = {"left": np.array([-0.3, 0.9, 0.0]), "right": np.array([0.3, 0.9, 0.0])}

    @property
    def state(self):
        return self.loop.files.workspace.state

    @property
    def board(self):
        return self.loop.station.wearer.pointing.board

    def frames(self, count=1):
        for _ in range(count):
            self._now_s += 1 / self.rate_hz
            self.loop.frame()
        return self

    @contextmanager
    def seeing(self):
        """Frames in here are rasterised, and the panel with them."""
        with ExitStack() as stack:
            for (owner, name), real in _RASTERISERS.items():
                stack.enter_context(mock.patch.object(owner, name, real))
            self.loop.panel._builds_owed += 1
            yield self

    def rest(self, seconds):
        return self.frames(round(seconds * self.rate_hz))

    def until(self, done):
        """For work on other threads, such as opening and saving."""
        give_up_s = time.monotonic() + _PATIENCE_S
        while not done():
            assert time.monotonic() < give_up_s, "it never happened"
            time.sleep(0.01)
            self.frames()
        return self

    def move(self, side, position_m, aim=DOWN, frames=1):
        self.at_m[side] = np.array(position_m, float)
        self.stand_in.move_hand(side, position_m, aim)
        return self.frames(frames)

    def trigger(self, side, pull, frames=2):
        self.stand_in.push(side, "trigger/pull", pull)
        return self.frames(frames)

    def tap(self, side, physical_input="trigger/pull"):
        for value in (1, 0):
            self.stand_in.push(side, physical_input, value)
            self.frames(2)
        return self

    def part(self, part):
        return self.state.rig.parts.names.index(part) if isinstance(part, str) else part

    def point_m(self, part):
        return self.state.placement.to_room(pick_point(self.state.rig, self.part(part)))

    def select(self, *parts, side="left"):
        """Touches each where it is at rest, pinches, and takes the hand back."""
        home_m = self.at_m[side]
        for part in parts:
            self.move(side, self.point_m(part), frames=self.settling_frames).tap(side)
        return self.move(side, home_m, frames=2)

    def trace(self, offsets_m, side="right", aim=DOWN):
        """One offset a frame, from where the hand is."""
        start_m = self.at_m[side]
        for offset_m in offsets_m:
            self.move(side, start_m + offset_m, aim)
        return self

    def swings(self, extent_m, period_s, cycles=3.2):
        angles = 2 * np.pi * np.arange(round(cycles * period_s * self.rate_hz)) / (period_s * self.rate_hz)
        return np.sin(angles)[:, None] * np.asarray(extent_m)

    def perform(self, offsets_m, side="right"):
        return self.trigger(side, 1, frames=1).trace(offsets_m, side).trigger(side, 0)

    def point_at_px(self, x_px, y_px, side="right", frames=1):
        return self.move(side, self.at_m[side], self.board.point_m(x_px, y_px) - self.at_m[side], frames)

    def drag_px(self, start_px, end_px, side="right", frames=8):
        self.point_at_px(*start_px, side, frames=6).trigger(side, 1)
        for at_px in (*np.linspace(start_px, end_px, frames), *[end_px] * 4):
            self.point_at_px(*at_px, side)
        return self.trigger(side, 0).move(side, self.at_m[side], frames=2)

    def find(self, key, side="right", upwards=False):
        """Where one of the panel's widgets is, after scrolling to it if need be."""
        panel = self.loop.panel
        self.move(side, self.at_m[side])
        for _ in range(2 * self.rate_hz):
            if panel.locate(key):
                break
            self.stand_in.push(side, "thumbstick/position", 0, 1 if upwards else -1)
            self.point_at_px(*(panel.locate("page") or panel.locate(panel.widgets[-1])), side)
        self.stand_in.push(side, "thumbstick/position", 0, 0)
        self.move(side, self.at_m[side], frames=2)
        assert panel.locate(key), f"no widget {key!r} among {panel.widgets}"
        return panel.locate(key)

    def point_at(self, key, side="right"):
        return self.point_at_px(*self.find(key, side), side, frames=2)

    def click(self, *keys, side="right"):
        for key in keys:
            self.point_at(key, side).tap(side).move(side, self.at_m[side], frames=2)
        return self
