"""The CPU time of `animate`, from starting Python to the written file, on the built-in creatures and the corpus."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.equipment import PROJECT
from benchmarks.findings import Finding, Lacking
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES

MOST_S = 10.0
_RIGS = PROJECT.parent / "shared" / "corpus" / "rigs"
# Windows does not count the time of children, so the command reports its own.
_TIMED = (
    "import sys, time; from creature_teacher.shell.cli import main; "
    "status = main(sys.argv[1:]); print(time.process_time()); sys.exit(status)"
)


def _cpu_s(rig: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", _TIMED, "animate", rig, "-o", str(Path(folder) / "out.glb"), "--root-motion"]
        return float(subprocess.run(command, cwd=PROJECT, check=True, capture_output=True).stdout.split()[-1])


def _slowest(which: str, rigs: list[str]) -> Finding:
    times_s = {Path(rig).name: _cpu_s(rig) for rig in rigs}
    name = max(times_s, key=times_s.__getitem__)
    detail = f"{name}; the median of {len(rigs)} is {statistics.median(times_s.values()):.1f} s"
    return Finding(f"`animate` on the slowest {which}", times_s[name], "s", MOST_S, detail)


def measure() -> Iterator[Finding]:
    yield _slowest("built-in creature", list(BUILT_IN_CREATURES))
    if not _RIGS.is_dir():
        raise Lacking("../shared/corpus/rigs")
    models = sorted(path for path in _RIGS.rglob("*") if path.suffix in (".glb", ".gltf", ".vrm", ".fbx"))
    yield _slowest("rig of the corpus", list(map(str, models)))
