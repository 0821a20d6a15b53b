"""The benchmarks by name. Each is a module with a `measure` that yields findings."""

import importlib
import os
import tempfile

from benchmarks.findings import Finding, Lacking

ROWS = {
    "playback": "Playing pose to skin matrices, beside three.js",
    "layers": "Playing 64 layers against 1",
    "gaits": "Planning a gait, as a slider does",
    "moves": "`animate`, on every creature",
    "nodes": "A gesture beside 5,000 nodes that it does not move",
    "frame": "The Python work of a VR frame",
    "picking": "Picking at 500,000 vertices against 50,000",
    "hour": "An hour's work against six minutes'",
    "start": "Start to first frame, beside a bare window",
    "loading": "Opening a large rig",
    "rigging": "Rigging bare meshes, beside Blender's automatic weights",
    "whole_path": "A bare mesh to an exported move set",
    "growth": "Exporting and saving ten times as much",
    "borrowing": "Putting a capture on another creature",
    "stereo": "Drawing both eyes on a GPU",
}


def measured(row: str) -> list[Finding]:
    findings: list[Finding] = []
    with tempfile.TemporaryDirectory() as home:
        os.environ["CREATURE_TEACHER_HOME"] = home  # in place of the person's own settings and autosaves
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does
        try:
            findings.extend(importlib.import_module(f"benchmarks.{row}").measure())
        except Lacking as lacking:
            findings.append(Finding(ROWS[row], None, detail=f"needs {lacking}"))
    return findings
