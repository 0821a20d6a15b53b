"""Writes what a command has made."""

from pathlib import Path

from creature_teacher.document.document import Document
from creature_teacher.formats.export import ExportOptions, export_document
from creature_teacher.formats.export.warnings import export_warnings
from creature_teacher.formats.opening import is_project
from creature_teacher.formats.project.archive import save_project
from creature_teacher.shell.terminal import printable, warn


def write_result(document: Document, out: Path, options: ExportOptions) -> int:
    """As a project if the name says so, and otherwise as an export."""
    if not is_project(out):
        return write_export(document, out, options)
    save_project(out, document)
    print(printable(str(out)))
    return 0


def write_export(document: Document, out: Path, options: ExportOptions) -> int:
    """Prints the files that were written."""
    for path in export_document(document, out, options):
        print(printable(str(path)))
    warn(*export_warnings(document, out, options))
    return 0
