"""How the time and memory of opening a rig grow with its size."""

import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

from benchmarks.findings import Finding
from benchmarks.specimens import tube_glb
from creature_teacher.formats.models.reading import open_rig

VERTEX_COUNTS = (50_000, 500_000)
_REPEATS = 3


def _cpu_s(path: Path) -> float:
    start_s = time.process_time()
    open_rig(path)
    return time.process_time() - start_s


def _peak_mb(path: Path) -> float:
    tracemalloc.start()
    open_rig(path)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak_bytes / 1e6


def measure() -> Iterator[Finding]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tube.glb"
        for count in VERTEX_COUNTS:
            file_mb = path.write_bytes(tube_glb(count)) / 1e6
            least_s = min(_cpu_s(path) for _ in range(_REPEATS))
            detail = f"a file of {file_mb:.1f} MB; {_peak_mb(path):.0f} MB allocated at the peak"
            yield Finding(f"Opening {count:,} vertices and finding the parts", least_s, "s", detail=detail)
