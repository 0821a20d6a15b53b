"""What is worth telling about an export that is written all the same."""

from collections.abc import Iterator
from pathlib import Path

from creature_teacher.document.document import Document
from creature_teacher.formats.files.flaws import quoted
from creature_teacher.formats.gltf.container import unpack_glb
from creature_teacher.formats.gltf.schema import MESHOPT
from creature_teacher.formats.gltf.writing.uncompressing import COMPRESSIONS, left_unread
from creature_teacher.formats.takes.choosing import choose_clips
from creature_teacher.formats.takes.options import ExportOptions
from creature_teacher.motion.evaluation.sinking import sinking


def export_warnings(document: Document, path: Path, options: ExportOptions) -> list[str]:
    taught = choose_clips(document, options.clips).taught
    warnings = [warning for entry in taught if (warning := sinking(document.plan(entry.clip)))]
    if path.suffix.lower() == ".vrm":
        warnings.append("VRM applications ignore the clips inside a .vrm. Export a .vrma for them.")
    if path.suffix.lower() in (".glb", ".gltf"):
        warnings += _of_extensions(document, options)
    if options.engine == "godot" and not options.animation_only:
        from creature_teacher.formats.godot.files import edited_files

        warnings += [f"Your own {file.name} is kept. Delete it to get a new one." for file in edited_files(path)]
    return warnings


def _of_extensions(document: Document, options: ExportOptions) -> Iterator[str]:
    listed = unpack_glb(document.rig.model.source_glb)[0].get("extensionsRequired") or ()
    required = [name for name in listed if name in MESHOPT or not options.animation_only]
    kinds = " and ".join(dict.fromkeys(kind for name, kind in COMPRESSIONS.items() if name in required))
    if options.engine is None and kinds:
        yield f"The file keeps the model's {kinds}, which Godot refuses. An export for an engine (--for) undoes that."
    if options.engine is not None and (unread := left_unread(required)):
        yield f"The model relies on {', '.join(map(quoted, unread))}, and may look wrong in an engine without it."
