"""The real studio in its real window, sent real X events. The clock is the test's, so load changes no result."""

import math
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import numpy as np
from PIL import Image

from creature_teacher.teaching.picking import pick_point
from tests.support.needs import need

FRAME_S = 1 / 15


@contextmanager
def studio_window(file=None, size_px=(880, 520), **launching):
    """Needs the `display` fixture."""
    need(shutil.which("xdotool"), "xdotool")
    from creature_teacher.shell.launching import launched

    with launched(file, headset=False, size_px=size_px, **launching) as loop:
        yield WindowDriver(loop)


class WindowDriver:
    def __init__(self, loop):
        import glfw

        self.loop = loop
        self.frame_s = FRAME_S
        self._now_s = 0.0
        self._origin_px = np.array(glfw.get_window_pos(glfw.get_current_context()))
        self.at_px = np.zeros(2)
        loop.clock = lambda: self._now_s
        self.frame(2).point((6, 6)).point((5, 5))

    @property
    def state(self):
        return self.loop.files.workspace.state

    def frame(self, count=1):
        for _ in range(count):
            self._now_s += self.frame_s
            self.loop.frame()
        return self

    def until(self, holds, patience_s=60):
        """For work in the background."""
        deadline_s = time.monotonic() + patience_s
        while not holds():
            assert time.monotonic() < deadline_s, f"it never came about; the notice is {self.loop.dialogue.notice}"
            self.frame()
        return self.frame(2)

    def send(self, *words):
        """One xdotool command, and a frame to take it in."""
        subprocess.run(["xdotool", *map(str, words)], check=True)
        import glfw

        glfw.get_window_size(glfw.get_current_context())  # The answer comes after the events that were sent.
        return self.frame()

    def point(self, at_px):
        self.at_px = np.array(at_px, float)
        return self.send("mousemove", *np.round(self._origin_px + self.at_px).astype(int))

    def pixel_of(self, part):
        """Where a part is on screen while the creature is at rest."""
        rig = self.state.rig
        point_m = self.state.placement.to_room(pick_point(rig, rig.parts.names.index(part)))
        return np.array(self.loop.station.camera.pixel_of(point_m))

    def tap(self, at_px=None, times=1):
        """The clock first moves on, so that it makes no double click with an earlier one."""
        self._now_s += 0.5
        self.frame() if at_px is None else self.point(at_px)
        for _ in range(times):
            self.send("mousedown", 1).send("mouseup", 1)
        return self

    def click(self, *keys):
        """The panel's widgets, by the names that `Panel.locate` knows."""
        for key in keys:
            at_px = self.frame().loop.panel.locate(key)
            assert at_px is not None, f"{key} is not among {sorted(self.loop.panel.widgets)}"
            self.tap(at_px).frame()
        return self

    def key(self, chord):
        return self.send("key", chord).frame()

    def type(self, text):
        self.send("type", "--delay", 0, text)
        return self.frame(2)

    def drop(self, path):
        """xdotool cannot drag a file, so this calls what GLFW would."""
        self.loop.window._received(None, 1, [os.fsencode(path)])
        return self.frame()

    def glide(self, offsets_px):
        start_px = self.at_px
        for offset_px in offsets_px:
            self.point(start_px + offset_px)
        return self

    def drag(self, offsets_px, button=1):
        self._now_s += 0.5
        return self.frame().send("mousedown", button).glide(offsets_px).send("mouseup", button)

    def swings(self, across_px, period_s, cycles=3.0):
        """Offsets of a to-and-fro movement, one a frame."""
        steps = np.arange(1, round(cycles * period_s / self.frame_s) + 1)[:, None]
        return np.sin(math.tau * steps * self.frame_s / period_s) * across_px

    def circles(self, radii_px, period_s, cycles=3.0):
        """Offsets round an ellipse that begins at one end of its upright axis, one a frame."""
        angles = math.tau * np.arange(1, round(cycles * period_s / self.frame_s) + 1) * self.frame_s / period_s
        return np.column_stack([np.sin(angles), 1 - np.cos(angles)]) * radii_px

    def screenshot(self):
        """The frame before the last is in the buffer that can be read; they are the same when nothing moves."""
        ctx, size_px = self.loop.window.ctx, self.loop.window.size_px
        pixels = ctx.screen.read((0, 0, *size_px), components=3)
        return Image.frombytes("RGB", size_px, pixels).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
