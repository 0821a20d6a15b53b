"""Films the real window while it is sent scripted mouse events. It needs X11 and xdotool."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from creature_teacher.maths.arrays import smoothstep
from tests.support.window_driver import FRAME_S, studio_window

ARROW_PX = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])


class Film:
    def __init__(self, window: Any) -> None:
        self.window, self.rolling = window, False
        self.frames: list[Image.Image] = []
        self._present, window.loop.station.present = window.loop.station.present, self._keep_and_present

    def travel(self, to_px: Any, frames: int = 8) -> Any:
        return self.window.glide(smoothstep(np.linspace(0, 1, frames))[:, None] * (to_px - self.window.at_px))

    def click(self, *keys: str) -> Any:
        for key in keys:
            self.travel(np.array(self.window.loop.panel.locate(key)), 5).tap().frame()
        return self.window

    def cut_to(self, holds: Callable[[], object]) -> Any:
        """Leaves a wait out of the film."""
        self.rolling = False
        self.window.until(holds)
        self.rolling = True
        return self.window

    def _keep_and_present(self) -> None:
        """The window's own pictures hold no pointer."""
        if self.rolling:
            arrow = [tuple(corner) for corner in ARROW_PX + self.window.at_px]
            self.frames.append(self.window.screenshot())
            ImageDraw.Draw(self.frames[-1]).polygon(arrow, "white", "black")
            while self.window.loop.files.workspace.work():  # A software renderer leaves a frame no time to bake.
                pass
        self._present()


@contextmanager
def filming(name: str, creature: str, quality: int = 70) -> Iterator[Film]:
    """Writes docs/images/NAME.webp."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["CREATURE_TEACHER_HOME"] = home
        with studio_window(creature, size_px=(1040, 600)) as window:
            yield (film := Film(window))
    first, *rest = (frame.resize((832, 480), Image.Resampling.LANCZOS) for frame in film.frames)
    path = Path(__file__).parents[1] / "images" / f"{name}.webp"
    first.save(path, save_all=True, append_images=rest, duration=round(1000 * FRAME_S), loop=0, quality=quality, kmax=0)
