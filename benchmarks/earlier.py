"""Runs an earlier commit's benchmark beside the present one, taking turns, so that their ratio holds on any machine."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path

from benchmarks.equipment import PROJECT
from benchmarks.findings import Finding

FIRST_RELEASE = "cad85c7"
_MEDIAN, _SLOW = "A VR frame's Python work, median", "A VR frame's Python work, 99th percentile"
# How a finding's name starts; the first release's finding that it is held against; and the most of that.
_TARGETS = (
    (_MEDIAN, _MEDIAN, 0.5),
    (_SLOW, _SLOW, 0.5),
    ("A VR frame's Python work, worst", _MEDIAN, 3.0),
    ("The worst frame of", _MEDIAN, 3.0),
    ("Peak memory", "Peak memory after an hour", 1.0),
)


@contextmanager
def checked_out(commit: str) -> Iterator[Path]:
    """With the corpus beside it, as it is beside this checkout. It runs on this Python and its packages."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=PROJECT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(Path(folder, "checkout"), filter="data")
        if (PROJECT.parent / "shared").is_dir():
            Path(folder, "shared").symlink_to(PROJECT.parent / "shared", target_is_directory=True)
        yield Path(folder, "checkout")


def _run(checkout: Path, row: str) -> list[Finding]:
    """Nothing, if that commit has no such row."""
    command, environment = (
        [sys.executable, "-m", "benchmarks", row, "--json"],
        os.environ | {"PYTHONPATH": str(checkout)},
    )
    printed = subprocess.run(command, cwd=checkout, env=environment, stdout=subprocess.PIPE, check=False).stdout
    found = json.loads(printed)["findings"] if printed else []
    return [Finding(*(each[field.name] for field in fields(Finding))) for each in found]


def compared(row: str, commit: str, checkout: Path, turns: int) -> Iterator[Finding]:
    """Each side's best figure over the turns. What the earlier commit does not measure is given as it is."""
    ours: dict[str, Finding] = {}
    theirs: dict[str, Finding] = {}
    for _ in range(turns):
        for best, folder in ((theirs, checkout), (ours, PROJECT)):
            for finding in _run(folder, row):
                best[finding.work] = min(best.get(finding.work, finding), finding, key=lambda each: each.measured or 0)
    targets = _TARGETS if commit.startswith(FIRST_RELEASE) else ()
    for work, finding in ours.items():
        against, most = next((target[1:] for target in targets if work.startswith(target[0])), (work, None))
        earlier = theirs.get(against)
        if earlier is None or not earlier.measured or finding.measured is None:
            yield finding
        elif finding.unit == "x":  # It is a ratio already.
            yield replace(finding, detail=f"{finding.detail}; {earlier.measured:.3g} x at {commit}")
        else:
            whose = commit if against == work else f"the median at {commit}"
            detail = f"{finding.measured:.3g} {finding.unit} against {earlier.measured:.3g} for {whose}"
            yield Finding(work, finding.measured / earlier.measured, "x", most, detail)
