"""`export`: writes a project's clips, with its model, for an engine."""

import sys
from pathlib import Path

from creature_teacher.formats.export import ExportOptions, export_paths, export_project, require_source_spared
from creature_teacher.formats.opening import open_file


def run(project: str, out: Path, options: ExportOptions, overwrite: bool) -> int:
    """`project` may also be a model or a built-in creature. Prints the files that were written."""
    if not overwrite:
        require_source_spared(out, project)
    rig, opened = open_file(project)
    for warning in rig.model.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    export_project(rig, opened, out, options)
    for path in export_paths(rig, opened, out, options):
        print(path)
    return 0
