"""`replay`: runs a recording with no window, and writes what it taught."""

from pathlib import Path

from creature_teacher.formats.export import ExportOptions, require_source_spared
from creature_teacher.shell.replaying import replayed
from creature_teacher.shell.results import write_result
from creature_teacher.shell.terminal import warn


def run(recording: Path, out: Path, options: ExportOptions, overwrite: bool) -> int:
    """Prints the files that were written."""
    state, rig_path = replayed(recording, warn)
    if not overwrite:
        require_source_spared(out, rig_path, state.rig)
    return write_result(state.document, out, options)
