"""What is worth telling about an export that is written all the same."""

from creature_teacher.document.document import Document
from creature_teacher.formats.takes.choosing import choose_clips
from creature_teacher.formats.takes.options import ExportOptions
from creature_teacher.motion.evaluation.sinking import sinking


def export_warnings(document: Document, options: ExportOptions) -> list[str]:
    taught = choose_clips(document, options.clips).taught
    return [warning for entry in taught if (warning := sinking(document.plan(entry.clip)))]
