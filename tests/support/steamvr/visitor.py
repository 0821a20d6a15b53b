"""A scripted person in the stand-in headset, working the real studio frame by frame. It needs no pytest."""

import time
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

import numpy as np

from creature_teacher.creature.picking import pick_point
from creature_teacher.shell import frame_loop
from creature_teacher.shell.launching import launched

DOWN = (0, -1, -0.2)
_PATIENCE_S = 30


@contextmanager
def visiting(stand_in, file, rate_hz=45, **launching):
    """The studio's clock moves one frame each frame, however slow the machine. Within a frame it counts this
    thread's CPU time, so the frame loop's own budgets and timings stay true."""
    clock = SimpleNamespace(frame_s=0.0, began_s=time.thread_time())

    def perf_counter():
        return clock.frame_s + time.thread_time() - clock.began_s

    def tick():
        clock.frame_s, clock.began_s = clock.frame_s + 1 / rate_hz, time.thread_time()

    with (
        mock.patch.object(frame_loop, "time", SimpleNamespace(perf_counter=perf_counter)),
        launched(file, **{"headset": True, "size_px": (160, 90), **launching}) as loop,
    ):
        yield Visitor(stand_in, loop, rate_hz, tick).frames(3)


class Visitor:
    """Positions are in the room, in metres."""

    def __init__(self, stand_in, loop, rate_hz, tick):
        self.stand_in, self.loop, self.rate_hz, self._tick = stand_in, loop, rate_hz, tick
        self.at_m = {"left": np.array([-0.3, 0.9, 0.0]), "right": np.array([0.3, 0.9, 0.0])}

    @property
    def state(self):
        return self.loop.filing.bench.state

    @property
    def board(self):
        return self.loop.station.wearer.pointing.board

    def frames(self, count=1):
        for _ in range(count):
            self._tick()
            self.loop.frame()
        return self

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
            self.move(side, self.point_m(part), frames=3).tap(side)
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

    def point_at(self, key, side="right"):
        """At one of the panel's widgets, scrolling down to it with the stick if need be."""
        panel = self.loop.panel
        self.move(side, self.at_m[side])
        for _ in range(2 * self.rate_hz):
            if panel.locate(key):
                break
            self.stand_in.push(side, "thumbstick/position", 0, -1)
            self.point_at_px(*(panel.locate("page") or panel.locate(panel.widgets[-1])), side)
        self.stand_in.push(side, "thumbstick/position", 0, 0)
        self.move(side, self.at_m[side], frames=2)
        assert panel.locate(key), f"no widget {key!r} among {panel.widgets}"
        return self.point_at_px(*panel.locate(key), side, frames=2)

    def click(self, *keys, side="right"):
        for key in keys:
            self.point_at(key, side).tap(side).move(side, self.at_m[side], frames=2)
        return self
