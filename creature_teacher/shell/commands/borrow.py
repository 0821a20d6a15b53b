"""`borrow`: puts the clips of another file on a creature, after its own."""

from dataclasses import replace
from pathlib import Path

from creature_teacher.document.borrowing import clips_named, with_borrowed
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions, require_source_spared
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.sources.reading import open_source
from creature_teacher.motion.retarget.matching import match_bodies
from creature_teacher.shell.results import write_result
from creature_teacher.shell.terminal import tell, warn


def run(source: str, onto: str, out: Path, options: ExportOptions, overwrite: bool) -> int:
    """`--clip` chooses among the source's clips; the creature keeps all its own. Prints the files that were written."""
    document, lender = open_file(onto), open_source(source).document
    if not overwrite:
        require_source_spared(out, onto, document.rig)
        require_source_spared(out, source)
    warn(*document.rig.model.warnings)
    match = match_bodies(lender.rig, document.rig)
    try:
        document = with_borrowed(document, lender, match, clips_named(lender, options.clips))
    except InputError as error:
        raise error.about(source) from None
    if unpaired := [match.target.label(limb).lower() for limb in match.unpaired if limb.kind != "other"]:
        tell(f"Nothing in {source} matches the {', '.join(unpaired)}.")
    return write_result(document, out, replace(options, clips=None, keyed_travel=True))
