"""Whether a long session slows the frame or fills the memory."""

import statistics
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from threading import Barrier
from typing import NamedTuple

from benchmarks.equipment import display, horse
from benchmarks.findings import Finding
from benchmarks.walk import RATE_HZ, Timings, walking

_MINUTES = (6, 60)
_AGEING_RATE_HZ = 30  # The same work in a third of the frames, which keeps the hour to a few minutes.
_SAME = 1.1
_PATIENCE_S = 3600


class _Session(NamedTuple):
    timings: Timings
    peak_mb: float
    clips: int


def _last_walk(minutes: int, together: Barrier) -> _Session:
    """Teaches the walk in one new clip after another for so long, and then once more at the headset's rate."""
    try:
        with walking() as walk:
            import resource  # not on Windows, where the stand-in is lacking too

            walk.visitor.rate_hz = _AGEING_RATE_HZ
            while walk.visitor.loop.clock() < 60 * minutes:
                walk.teach()
                walk.start_another_clip()
            walk.visitor.rate_hz = RATE_HZ
            together.wait(_PATIENCE_S)
            timings = walk.teach()
            peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
            return _Session(timings, peak_mb, sum(not clip.imported for clip in walk.visitor.state.document.clips))
    finally:
        together.abort()  # so that a failure does not leave the other waiting


def measure() -> Iterator[Finding]:
    """The two last walks run at the same moment, so that whatever else the machine does weighs on both."""
    horse()
    context = get_context("spawn")
    with display(), context.Manager() as manager, ProcessPoolExecutor(2, context) as processes:
        young, old = processes.map(_last_walk, _MINUTES, [manager.Barrier(2)] * 2)
    young_ms, old_ms = (statistics.fmean(session.timings.cpu_ms) for session in (young, old))
    detail = f"{old_ms:.2f} ms against {young_ms:.2f} ms; worst {max(old.timings.cpu_ms):.1f} ms; {old.clips} clips"
    yield Finding("The mean frame after an hour against six minutes", old_ms / young_ms, "x", _SAME, detail)
    yield Finding("Peak memory after an hour", old.peak_mb, "MB", 253, f"{young.peak_mb:.0f} MB after six minutes")
