"""How the time and memory of opening a rig grow with its size."""

import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

from benchmarks.findings import Finding
from benchmarks.specimens import tube_glb
from creature_teacher.formats.models.reading import open_rig
from creature_teacher.shell.commands.info import describe

VERTEX_COUNTS = (50_000, 500_000)
JOINT_COUNTS = (400, 4000)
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
        times_s = []
        for count in JOINT_COUNTS:
            path.write_bytes(tube_glb(8 * count, count, around=4))
            start_s = time.process_time()
            describe(open_rig(path))
            times_s.append(time.process_time() - start_s)
        work = "`info --json` on a chain of {1:,} joints against {0:,}".format(*JOINT_COUNTS)
        yield Finding(work, times_s[1] / times_s[0], "x", 15, "{1:.2f} s against {0:.2f}".format(*times_s))
