"""`loops`: feeds hand traces to the studio's loop detector and says what it finds."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from creature_teacher.errors import InputError
from creature_teacher.formats.files.writing import write_atomically
from creature_teacher.formats.traces.reading import Trace, read_trace
from creature_teacher.motion.loops import Loop, make_detector
from creature_teacher.shell.terminal import printable, warn

MOST_PLOTTED = 40

Event = tuple[float, float]  # when a loop was found or renewed, and its period


def run(traces: list[Path], as_json: bool, detector: str, plot: Path | None) -> int:
    if plot is not None and plot.suffix.lower() != ".png":
        raise InputError("the plot is a PNG picture, so its name must end in .png", plot)
    if plot is not None and len(traces) > MOST_PLOTTED:
        raise InputError(f"a plot holds at most {MOST_PLOTTED} traces, and {len(traces)} were given", plot)
    if plot is not None and find_spec("matplotlib") is None:
        raise InputError(
            f'plots are drawn by matplotlib; install it with: "{sys.executable}" -m pip install matplotlib', plot
        )
    # All are read first, so that a bad file leaves no half of an answer.
    read = [(path, read_trace(path)) for path in traces]
    results = [(path, trace, *_detect(trace, detector)) for path, trace in read]
    if plot is not None:
        _plot(plot, results)
    for path, trace, loop, events in results:
        if trace.untracked_rows:
            warn(f"{path}: rows left out for having no position: {trace.untracked_rows}")
        line = json.dumps(_describe(path, loop, events)) if as_json else f"{path}: {_summary(loop, events)}"
        print(printable(line))
    return 0


def _detect(trace: Trace, name: str) -> tuple[Loop | None, list[Event]]:
    detector = make_detector("paper" if name == "paper" else "adaptive")
    events = []
    for t_s, position in zip(trace.times_s.tolist(), trace.positions_m, strict=True):
        if loop := detector.feed(t_s, position):
            events.append((t_s, loop.period_s))
    return detector.loop, events


def _describe(path: Path, loop: Loop | None, events: list[Event]) -> dict[str, Any]:
    return {
        "file": str(path),
        "loop": loop and {field: round(getattr(loop, field), 4) for field in ("start_s", "end_s", "period_s")},
        "events": [{"t": t_s, "period_s": round(period_s, 4)} for t_s, period_s in events],
    }


def _summary(loop: Loop | None, events: list[Event]) -> str:
    if loop is None:
        return f"no loop: the hand moved on from one that it made at {events[-1][0]:.2f} s" if events else "no loop"
    kept = f"kept from {loop.start_s:.2f} s to {loop.end_s:.2f} s"
    return f"a loop of {loop.period_s:.2f} s, {kept}; first loop found at {events[0][0]:.2f} s"


def _plot(out: Path, results: list[tuple[Path, Trace, Loop | None, list[Event]]]) -> None:
    from creature_teacher.formats.traces.plot import Finding, plot_findings

    findings = [
        Finding(printable(path.name), _summary(loop, events), trace, loop, [t_s for t_s, _ in events])
        for path, trace, loop, events in results
    ]
    write_atomically(out, plot_findings(findings))
