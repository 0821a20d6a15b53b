"""Films docs/images/teaching.webp from the real window, with scripted mouse events. It needs X11 and xdotool.

Run it from the project's folder: `python -m docs.figures.teaching`.
"""

import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from creature_teacher.maths.arrays import smoothstep
from tests.support.window_driver import FRAME_S, studio_window

ARROW_PX = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])


def filmed(window: Any) -> list[Image.Image]:
    """Fills with a picture of each frame from now on. The window's own pictures hold no pointer."""
    frames: list[Image.Image] = []
    present = window.loop.station.present

    def keep_and_present() -> None:
        frames.append(window.screenshot())
        ImageDraw.Draw(frames[-1]).polygon([tuple(corner) for corner in ARROW_PX + window.at_px], "white", "black")
        present()

    window.loop.station.present = keep_and_present
    return frames


def travel(window: Any, to_px: Any) -> Any:
    return window.glide(smoothstep(np.linspace(0, 1, 8))[:, None] * (to_px - window.at_px))


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CREATURE_TEACHER_HOME"] = home
        with studio_window("skull", size_px=(1040, 600)) as window:
            window.point((420, 120)).send("click", 5)
            frames = filmed(window)
            travel(window, window.pixel_of("WingMiddle.L")).frame(3).tap(times=2).frame(4)
            window.drag(window.swings((0, -120), 0.8, 3.5)).frame(14)
            window.key("m").frame(20)
            travel(window, np.array([200, 150])).key("ctrl+a")
            window.drag(window.swings((0, 16), 0.8, 3)).key("Escape").frame(36)
    path = Path(__file__).parents[1] / "images" / "teaching.webp"
    small = [frame.resize((832, 480), Image.Resampling.LANCZOS) for frame in frames]
    small[0].save(
        path, save_all=True, append_images=small[1:], duration=round(1000 * FRAME_S), loop=0, quality=70, kmax=0
    )


if __name__ == "__main__":
    main()
