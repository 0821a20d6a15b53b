"""`export`: writes a project's clips, with its model, for an engine."""

from pathlib import Path

from creature_teacher.formats.export import ExportOptions, require_source_spared
from creature_teacher.formats.opening import open_file
from creature_teacher.shell.results import write_export
from creature_teacher.shell.terminal import warn


def run(project: str, out: Path, options: ExportOptions, overwrite: bool) -> int:
    """`project` may also be a model or a built-in creature. Prints the files that were written."""
    document = open_file(project)
    if not overwrite:
        require_source_spared(out, project, document.rig)
    warn(*document.rig.model.warnings)
    return write_export(document, out, options)
