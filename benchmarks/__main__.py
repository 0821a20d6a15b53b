"""Measures the speed targets. Exits with 1 if one is missed; what cannot be measured here is named."""

import argparse
import json
import os
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import asdict
from importlib.metadata import version
from multiprocessing import get_context

from benchmarks.earlier import checked_out, compared
from benchmarks.findings import Finding
from benchmarks.rows import ROWS, measured


def _machine() -> dict[str, object]:
    return {
        "system": platform.platform(),
        "cores": os.cpu_count(),
        "python": platform.python_version(),
        "numpy": version("numpy"),
    }


def _cells(row: str, finding: Finding) -> tuple[str, ...]:
    target = "" if finding.most is None else f"{finding.most:.3g} {finding.unit}"
    figure = "" if finding.measured is None else f"{finding.measured:.3g} {finding.unit}"
    return row, finding.work, target, figure, finding.verdict, finding.detail


def _table(findings: list[tuple[str, Finding]]) -> str:
    lines = [("Row", "Work", "At most", "Measured", "Verdict", "Detail"), *(_cells(*each) for each in findings)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _alone(row: str) -> list[Finding]:
    """In a process of its own, so that no row inherits another's heap, caches or GL context."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measured, row).result()


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; by default all")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument("--against", metavar="COMMIT", help="run that commit's rows too, and give the ratios")
    parser.add_argument("--turns", type=int, default=3, help="how often each side runs with --against (default: 3)")
    arguments = parser.parse_args()
    if unknown := [row for row in arguments.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(ROWS)}")

    findings: list[tuple[str, Finding]] = []
    with checked_out(arguments.against) if arguments.against else nullcontext() as earlier:
        for row in arguments.rows or ROWS:
            print(f"Measuring {row}...", file=sys.stderr)
            found = compared(row, arguments.against, earlier, arguments.turns) if earlier else _alone(row)
            findings += [(row, finding) for finding in found]
    if arguments.json:
        rows = [{"row": row, **asdict(finding), "verdict": finding.verdict} for row, finding in findings]
        print(json.dumps({"machine": _machine(), "findings": rows}, indent=2))
    else:
        print(_table(findings))
    return int(any(finding.verdict == "missed" for _, finding in findings))


if __name__ == "__main__":
    sys.exit(main())
