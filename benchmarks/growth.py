"""Whether time and memory grow as the job does: each pair is the same work at one size and at ten times that."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.findings import Finding
from benchmarks.specimens import bush, swinging
from creature_teacher.document.document import Document
from creature_teacher.formats.export import exported_files
from creature_teacher.formats.project.archive import decode_project, encode_project

_JOINTS, _SECONDS = 128, (20, 200)
_MOST = 12  # A larger job misses the processor's caches more.


def _costs(work: Callable[[], object]) -> tuple[float, float]:
    """CPU seconds, and the most bytes allocated. Tracing slows the work, so it is done twice."""
    start_s = time.process_time()
    work()
    taken_s = time.process_time() - start_s
    tracemalloc.start()
    work()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return taken_s, peak_bytes


def _pair(name: str, work: Callable[[Document], object], documents: list[Document]) -> Iterator[Finding]:
    (short_s, short_bytes), (long_s, long_bytes) = (_costs(partial(work, document)) for document in documents)
    yield Finding(f"{name}: time", long_s / short_s, "x", _MOST, f"{long_s:.2f} s against {short_s:.2f} s")
    detail = f"{long_bytes / 1e6:.0f} MB against {short_bytes / 1e6:.0f} MB"
    yield Finding(f"{name}: memory", long_bytes / short_bytes, "x", _MOST, detail)


def measure() -> Iterator[Finding]:
    document = swinging(bush(_JOINTS), 8)
    lengths = [document.with_clip(replace(document.clip, set_beats=seconds)) for seconds in _SECONDS]
    for suffix in (".glb", ".bvh"):
        yield from _pair(
            f"Exporting 200 s against 20 as {suffix}", partial(exported_files, path=Path(f"a{suffix}")), lengths
        )
    layered = [swinging(document.rig, count) for count in (40, 400)]
    yield from _pair(
        "Saving and opening 400 layers against 40", lambda each: decode_project(encode_project(each), ""), layered
    )
