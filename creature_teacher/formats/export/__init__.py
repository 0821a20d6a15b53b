"""Writes a project's clips for an engine: `.glb`, `.gltf`, `.vrm`, `.vrma`, `.bvh` or `.fbx`."""

from creature_teacher.formats.export.files import (
    EXPORT_SUFFIXES,
    export_document,
    export_paths,
    exported_files,
    with_engine_suffix,
)
from creature_teacher.formats.export.guard import overwrites, require_source_spared
from creature_teacher.formats.export.warnings import export_warnings
from creature_teacher.formats.takes.options import ExportOptions

__all__ = [
    "EXPORT_SUFFIXES",
    "ExportOptions",
    "export_document",
    "export_paths",
    "export_warnings",
    "exported_files",
    "overwrites",
    "require_source_spared",
    "with_engine_suffix",
]
