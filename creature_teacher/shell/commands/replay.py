"""`replay`: runs a recording with no window, and writes what it taught."""

from pathlib import Path

from creature_teacher.formats.export import ExportOptions, export_document, require_source_spared
from creature_teacher.formats.opening import is_project
from creature_teacher.formats.project.archive import save_project
from creature_teacher.shell.replaying import replayed
from creature_teacher.shell.terminal import printable, warn


def run(recording: Path, out: Path, options: ExportOptions, overwrite: bool) -> int:
    """Prints the files that were written."""
    state, rig_path = replayed(recording, warn)
    if not overwrite:
        require_source_spared(out, rig_path, state.rig)
    if is_project(out):
        save_project(out, state.document)
        written = [out]
    else:
        written = export_document(state.document, out, options)
    for path in written:
        print(printable(str(path)))
    return 0
