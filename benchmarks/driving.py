"""The CPU time of preparing a test drive, and of a driven frame's step and scene. Give it files to open."""

import math
import statistics
import sys
import time

from creature_teacher.controls.frame import Frame, Stick
from creature_teacher.formats.opening import open_file
from creature_teacher.studio.state import State
from creature_teacher.studio.step import step
from creature_teacher.studio.view.drive_presenter import DrivePresenter

RATE_HZ, SECONDS = 90, 10


def frame_times_ms(state: State) -> list[float]:
    """The first starts the drive. The stick then circles, and is let go for one second in four."""
    presenter, times_ms, start = DrivePresenter(), [], ({"do": "drive", "on": True},)
    for frame in range(RATE_HZ * SECONDS):
        t_s, began_s = frame / RATE_HZ, time.process_time()
        stick = Stick(math.sin(t_s), math.cos(t_s), jump=6 < t_s < 6.1) if t_s % 4 < 3 else Stick()
        state = step(state, Frame(t_s, stick=stick, actions=() if frame else start))[0]
        assert state.drive is not None
        presenter.scene(state, state.drive, room=False)
        times_ms.append((time.process_time() - began_s) * 1000)
    return times_ms


def main() -> None:
    for file in sys.argv[1:]:
        for controller in ("blend", "movetree", "cape"):
            choice = {"do": "drive_controller", "name": controller}
            state = step(State.opening(open_file(file)), Frame(0.0, actions=(choice,)))[0]
            start_ms, *frames_ms = frame_times_ms(state)
            start = f"start {start_ms:.0f} ms"
            median_ms, slow_ms = statistics.median(frames_ms), statistics.quantiles(frames_ms, n=100)[-1]
            print(f"{file} {controller}: {start}, frame {median_ms:.2f} ms, 99% {slow_ms:.2f} ms")


if __name__ == "__main__":
    main()
