"""From a bare mesh to a move set for Godot in one command, by the wall clock."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.equipment import PROJECT, corpus
from benchmarks.findings import Finding


def _wall_s(mesh: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        arguments = ("animate", mesh, "-o", Path(folder, "out.glb"), "--for", "godot", "--root-motion")
        start_s = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "creature_teacher", *arguments], cwd=PROJECT, check=True, capture_output=True
        )
        return time.perf_counter() - start_s


def measure() -> Iterator[Finding]:
    times_s = {mesh.name: _wall_s(mesh) for mesh in sorted(corpus("meshes").glob("*.obj"))}
    slowest = max(times_s, key=times_s.__getitem__)
    detail = f"the median of {len(times_s)}; {slowest} takes {times_s[slowest]:.1f} s"
    yield Finding("A bare mesh to an exported move set", statistics.median(times_s.values()), "s", detail=detail)
