"""All the Python work of a headset's frame, through a walk being taught."""

from collections.abc import Iterator

import numpy as np

from benchmarks.findings import Finding
from benchmarks.walk import FRAME_MS, walking
from creature_teacher.controls.frame import Action

_AFTERWARDS: tuple[Action, ...] = (
    {"do": "export"},
    {"do": "reduce_to_keys"},
    {"do": "follow_through"},
    {"do": "splice", "name": "Idle"},
    {"do": "match_timing", "name": "Walk"},
    {"do": "ground_speed", "speed": 1.5},
    {"do": "add_marker", "name": "Step"},
    {"do": "bring_to_life"},
    {"do": "move_style", "lively": 0.5},
    {"do": "drive", "on": True},
    {"do": "drive", "on": False},
    {"do": "save"},
    {"do": "open", "path": "fox"},
)


def measure() -> Iterator[Finding]:
    with walking() as walk:
        timings = walk.teach()
        afterwards = [walk.act(action) for action in _AFTERWARDS]
    for name, percentile, share in (("median", 50, 0.25), ("99th percentile", 99, 0.5), ("worst", 100, 1)):
        cpu_ms, wall_ms = np.percentile([timings.cpu_ms, timings.wall_ms], percentile, axis=1).tolist()
        where = (
            f"in {timings.stages[np.argmax(timings.cpu_ms)]}"
            if percentile == 100
            else f"{len(timings.stages):,} frames"
        )
        detail = f"{where}; {wall_ms:.1f} ms by the wall clock"
        yield Finding(f"A VR frame's Python work, {name}", cpu_ms, "ms", share * FRAME_MS, detail)
    for timings in afterwards:
        yield Finding(f"The worst frame of {timings.stages[0]}, afterwards", max(timings.cpu_ms), "ms")
