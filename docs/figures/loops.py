"""Remakes docs/images/loops.png from a scripted hand: a reach, then a drifting figure of eight at an uneven tempo."""

import tempfile
from pathlib import Path

import numpy as np

from creature_teacher.maths.arrays import smoothstep
from creature_teacher.shell.commands.loops import run

times_s = np.arange(0, 5.2, 1 / 90)
angle = 2 * np.pi * (times_s / 1.1 + 0.05 * np.sin(1.3 * times_s))
eight = np.column_stack([0.1 * np.sin(angle), 0.045 * np.sin(2 * angle), 0.02 * np.cos(angle)])
path = smoothstep(times_s - 0.5)[:, None] * eight + np.outer(smoothstep(times_s), [0.05, 0.14, 0])
path += np.outer(times_s, [0.004, 0.008, 0]) + np.random.default_rng(0).normal(0, 0.0005, path.shape)

with tempfile.TemporaryDirectory() as folder:
    trace = Path(folder) / "scripted-eight.csv"
    np.savetxt(trace, np.column_stack([times_s, path]), "%.4f", ",", header="t,x,y,z", comments="")
    run([trace], False, "adaptive", Path(__file__).parents[1] / "images" / "loops.png")
