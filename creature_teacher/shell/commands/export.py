"""`export`: writes a project's clips, with its model, for an engine."""

from pathlib import Path

from creature_teacher.formats.export import ExportOptions, export_document, require_source_spared
from creature_teacher.formats.opening import open_file
from creature_teacher.shell.terminal import printable, warn


def run(project: str, out: Path, options: ExportOptions, overwrite: bool) -> int:
    """`project` may also be a model or a built-in creature. Prints the files that were written."""
    document = open_file(project)
    if not overwrite:
        require_source_spared(out, project, document.rig)
    warn(*document.rig.model.warnings)
    for path in export_document(document, out, options):
        print(printable(str(path)))
    return 0
