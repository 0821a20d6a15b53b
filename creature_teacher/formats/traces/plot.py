"""A picture of hand traces: for each, its path in space and over time, with the loop that was kept."""

import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from creature_teacher.formats.traces.reading import Trace
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.loops import Loop

_ROW_INCHES = (12, 4)
_PATH, _LOOP, _FOUND = "#7688a6", "#4fe08d", "#f5b84d"
_STYLE = {
    "savefig.facecolor": "#14171d",
    "axes.facecolor": "#1d222b",
    "axes.edgecolor": "#2c3340",
    "axes.titlelocation": "left",
    "text.parse_math": False,
}


@dataclass(frozen=True)
class Finding:
    """A trace, and what a detector made of it."""

    title: str
    summary: str
    trace: Trace
    loop: Loop | None
    found_s: Sequence[float]


def plot_findings(findings: Sequence[Finding]) -> bytes:
    """A PNG with one row for each finding."""
    out = io.BytesIO()
    with style.context(["dark_background", _STYLE], after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A file's name may be in any script.
        figure = Figure((_ROW_INCHES[0], _ROW_INCHES[1] * len(findings)), dpi=100, layout="constrained")
        rows = figure.subplots(len(findings), 2, squeeze=False, width_ratios=(1, 2.6))
        for (space, time), finding in zip(rows, findings, strict=True):
            _draw_space(space, finding)
            _draw_time(time, finding)
        figure.savefig(out, format="png")
    return out.getvalue()


def _draw_space(axes: Axes, finding: Finding) -> None:
    """The path, seen square on to the plane in which the loop, or else the whole trace, moves most."""
    positions_m, loop = finding.trace.positions_m, finding.loop
    subject = positions_m if loop is None else loop.samples
    centre, to_cm = subject.mean(axis=0), 100 * _view_axes(subject)
    axes.plot(*((positions_m - centre) @ to_cm).T, color=_PATH, linewidth=1)
    if loop is not None:
        axes.plot(*((_closed(loop) - centre) @ to_cm).T, color=_LOOP, linewidth=2, marker="o", markevery=[0])
    axes.set(title=finding.title, xlabel="cm", aspect="equal", adjustable="datalim")


def _view_axes(points: Floats) -> Floats:
    """(3, 2): the picture's right and up, in the points' own plane, with the room's up pointing upward."""
    centred = points - points.mean(axis=0)
    across, up = sorted(np.linalg.eigh(centred.T @ centred)[1].T[:0:-1], key=lambda axis: abs(axis[1]))
    return np.column_stack([np.copysign(1, across[0]) * across, np.copysign(1, up[1]) * up])


def _draw_time(axes: Axes, finding: Finding) -> None:
    """A lane for each of x, y and z, all at one scale."""
    positions_m, loop = finding.trace.positions_m, finding.loop
    lanes = np.array([2, 1, 0])
    centre = (positions_m.min(axis=0) + positions_m.max(axis=0)) / 2
    lane_m = 1.15 * max(float(np.ptp(positions_m, axis=0).max()), 0.01)
    axes.plot(finding.trace.times_s, lanes + (positions_m - centre) / lane_m, color=_PATH, label=["hand", "_", "_"])
    if loop is not None:
        cycle = lanes + (_closed(loop) - centre) / lane_m
        axes.axvspan(loop.start_s, loop.end_s, color=_LOOP, alpha=0.12, linewidth=0)
        axes.plot(np.linspace(loop.start_s, loop.end_s, len(cycle)), cycle, color=_LOOP, label=["kept cycle", "_", "_"])
    axes.plot(finding.found_s, np.full(len(finding.found_s), -0.55), ".", color=_FOUND, label="found or renewed")
    axes.set(title=finding.summary, xlabel="s", ylim=(-0.65, 2.75), yticks=lanes, yticklabels=list("xyz"))
    axes.legend(loc="upper left", ncols=3, frameon=False)


def _closed(loop: Loop) -> Floats:
    return np.vstack([loop.samples, loop.samples[:1]])
