"""Swings the pendulum with the mouse in a studio that is starting, then quits it. Give it that studio's recording."""

import math
import subprocess
import sys
import time
from pathlib import Path

_BOB_PX = (330, 330)  # in a window of 880 by 520
_SWING_PX, _PERIOD_S, _SWINGS = 70, 2.0, 5


def xdotool(*words: object) -> str:
    return subprocess.check_output(["xdotool", *map(str, words)], text=True, timeout=120)


def main(recording: Path) -> None:
    window = xdotool("search", "--sync", "--name", "Creature Teacher").split()[0]
    deadline_s = time.monotonic() + 120
    while not (recording.exists() and recording.read_bytes().count(b"\n") > 20):
        assert time.monotonic() < deadline_s, "the studio drew no frames"
        time.sleep(0.5)
    x, y = _BOB_PX
    xdotool("windowfocus", window, "mousemove", "--window", window, x, y, "sleep", 1, "click", 1, "sleep", 1.5)
    xdotool("mousedown", 1)
    start_s = time.monotonic()
    while (t_s := time.monotonic() - start_s) < _SWINGS * _PERIOD_S:
        xdotool("mousemove", "--window", window, round(x + _SWING_PX * math.sin(math.tau * t_s / _PERIOD_S)), y)
        time.sleep(0.02)
    # Quitting asks about the unsaved loop, and Enter takes the first answer: Save.
    xdotool("mouseup", 1, "sleep", 2, "key", "--delay", 300, "ctrl+q", "sleep", 2, "key", "--delay", 300, "Return")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
