"""A picture of hand traces: for each, its path in space and over time, with the loop that was kept."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from creature_teacher.formats.traces.reading import Trace
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.loops import Loop

WIDTH, ROW_HEIGHT = 1200, 400
# Pillow's lines have hard edges, so a row is drawn this many times too large and then reduced.
_OVERSAMPLING = 3
_MOST_POINTS = 20_000

_PAPER, _CARD, _RULE = "#14171d", "#1d222b", "#2c3340"
_TEXT, _FAINT_TEXT, _PATH = "#e9edf3", "#929cad", "#7688a6"
_LOOP, _LOOP_BAND, _FOUND = "#4fe08d", "#213a35", "#f5b84d"

Box = tuple[float, float, float, float]  # left, top, right, bottom
_SPACE: Box = (20, 70, 330, 380)
_TIME: Box = (346, 70, WIDTH - 20, 380)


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
    sheet = Image.new("RGB", (WIDTH, ROW_HEIGHT * len(findings)))
    for row, finding in enumerate(findings):
        canvas = _Canvas()
        canvas.text((20, 26), finding.title, 20, _TEXT, "lm")
        canvas.text((20, 51), finding.summary, 14, _LOOP if finding.loop else _FAINT_TEXT, "lm")
        _draw_key(canvas)
        _draw_space(canvas, finding)
        _draw_time(canvas, finding)
        sheet.paste(canvas.image.reduce(_OVERSAMPLING), (0, row * ROW_HEIGHT))
    out = io.BytesIO()
    sheet.save(out, "PNG")
    return out.getvalue()


class _Canvas:
    """One row, addressed in the pixels of the finished picture."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH * _OVERSAMPLING, ROW_HEIGHT * _OVERSAMPLING), _PAPER)
        self._draw = ImageDraw.Draw(self.image)

    def box(self, box: Box, colour: str, radius: float = 0) -> None:
        self._draw.rounded_rectangle([round(side * _OVERSAMPLING) for side in box], radius * _OVERSAMPLING, colour)

    def dot(self, x: float, y: float, radius: float, colour: str) -> None:
        self._draw.circle((x * _OVERSAMPLING, y * _OVERSAMPLING), radius * _OVERSAMPLING, colour)

    def line(self, xs: Floats | Sequence[float], ys: Floats | Sequence[float], colour: str, width: float = 1) -> None:
        points = np.column_stack([xs, ys])[:: 1 + len(xs) // _MOST_POINTS] * _OVERSAMPLING
        self._draw.line(points.ravel().tolist(), colour, round(width * _OVERSAMPLING), joint="curve")

    def text(self, at: tuple[float, float], text: str, size: int, colour: str, anchor: str) -> None:
        font = ImageFont.load_default(size * _OVERSAMPLING)
        self._draw.text((at[0] * _OVERSAMPLING, at[1] * _OVERSAMPLING), text, colour, font, anchor)


def _draw_key(canvas: _Canvas) -> None:
    left = WIDTH - 350
    for x, label, colour in ((left, "hand", _PATH), (left + 84, "kept cycle", _LOOP)):
        canvas.line([x, x + 20], [51, 51], colour, 2.5)
        canvas.text((x + 27, 51), label, 13, _FAINT_TEXT, "lm")
    canvas.dot(left + 200, 51, 3, _FOUND)
    canvas.text((left + 211, 51), "found or renewed", 13, _FAINT_TEXT, "lm")


def _draw_space(canvas: _Canvas, finding: Finding) -> None:
    """The path, seen square on to the plane in which the loop, or else the whole trace, moves most."""
    left, top, right, bottom = _SPACE
    canvas.box(_SPACE, _CARD, 10)
    positions, loop = finding.trace.positions_m, finding.loop
    subject = positions if loop is None else loop.samples
    axes = _view_axes(subject)
    path = positions @ axes
    centre, span_m = (path.min(axis=0) + path.max(axis=0)) / 2, max(float(np.ptp(path, axis=0).max()), 0.01)
    pixels_per_m = (right - left - 64) / span_m
    middle = np.array([left + right, top + bottom - 16]) / 2
    xs, ys = (middle + (path - centre) * pixels_per_m).T
    canvas.line(xs, ys, _PATH, 1.2)
    canvas.dot(xs[0], ys[0], 3, _PATH)
    if loop is not None:
        xs, ys = (middle + (np.vstack([loop.samples, loop.samples[:1]]) @ axes - centre) * pixels_per_m).T
        canvas.line(xs, ys, _LOOP, 2.6)
        canvas.dot(xs[0], ys[0], 4.5, _LOOP)
    bar_m = _round_step(span_m / 5)
    bar_end = left + 16 + bar_m * pixels_per_m
    canvas.line([left + 16, bar_end], [bottom - 17] * 2, _FAINT_TEXT, 2)
    canvas.text((bar_end + 8, bottom - 17), f"{100 * bar_m:g} cm", 13, _FAINT_TEXT, "lm")


def _view_axes(points: Floats) -> Floats:
    """(3, 2): the picture's right and down, in the points' own plane, with the room's up pointing upward."""
    centred = points - points.mean(axis=0)
    across, down = sorted(np.linalg.eigh(centred.T @ centred)[1].T[:0:-1], key=lambda axis: abs(axis[1]))
    return np.column_stack([across * math.copysign(1, across[0]), down * math.copysign(1, -down[1])])


def _draw_time(canvas: _Canvas, finding: Finding) -> None:
    """A lane for each of x, y and z, all at one scale."""
    canvas.box(_TIME, _CARD, 10)
    left, top, right, bottom = _TIME[0] + 36, _TIME[1] + 12, _TIME[2] - 22, _TIME[3] - 44
    times_s, positions, loop = finding.trace.times_s, finding.trace.positions_m, finding.loop
    first_s, span_s = float(times_s[0]), max(float(times_s[-1] - times_s[0]), 0.1)

    def across(at_s: Floats | Sequence[float]) -> Floats:
        return left + (np.asarray(at_s) - first_s) / span_s * (right - left)

    if loop is not None:
        start, end = across([loop.start_s, loop.end_s]).tolist()
        canvas.box((start, top, end, bottom), _LOOP_BAND)
    step_s = _round_step(span_s / 10)
    ticks_s = np.arange(math.ceil(first_s / step_s), math.floor((first_s + span_s) / step_s) + 1) * step_s
    for tick_s, x in zip(ticks_s.tolist(), across(ticks_s).tolist(), strict=True):
        canvas.line([x, x], [top, bottom], _RULE)
        canvas.text((x, bottom + 27), f"{tick_s:.12g} s", 13, _FAINT_TEXT, "mm")
    for x in np.unique(across(finding.found_s).round()).tolist():
        canvas.dot(x, bottom + 9, 2.5, _FOUND)
    lane = (bottom - top) / 3
    pixels_per_m = 0.88 * lane / max(float(np.ptp(positions, axis=0).max()), 0.01)
    centre = (positions.min(axis=0) + positions.max(axis=0)) / 2
    for axis, name in enumerate("xyz"):
        level = top + (axis + 0.5) * lane
        canvas.text((left - 18, level), name, 15, _FAINT_TEXT, "mm")
        canvas.line(across(times_s), level - (positions[:, axis] - centre[axis]) * pixels_per_m, _PATH, 1.4)
        if loop is not None:
            cycle = np.append(loop.samples[:, axis], loop.samples[0, axis])
            xs = across(np.linspace(loop.start_s, loop.end_s, len(cycle)))
            canvas.line(xs, level - (cycle - centre[axis]) * pixels_per_m, _LOOP, 2.4)


def _round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20 and so on, at any power of ten, that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least)
