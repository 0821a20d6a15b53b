"""Keeps an export from replacing the person's own model unasked."""

from pathlib import Path

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES
from creature_teacher.formats.models.reading import MODEL_SUFFIXES, read_model


def overwrites(path: Path, source: str | Path | None) -> bool:
    """Whether writing there would replace the source, by whatever link or spelling."""
    try:
        return source is not None and path.samefile(source)
    except (OSError, ValueError):
        return False


def require_source_spared(path: Path, source: str | Path | None, rig: Rig | None = None) -> None:
    """A project does not say where its model came from. Given the rig, that file is known by its contents."""
    if overwrites(path, source) or (rig is not None and source not in BUILT_IN_CREATURES and _holds(path, rig)):
        raise InputError(
            "it is the source of this export; choose another name, or pass --overwrite to replace it", path
        )


def _holds(path: Path, rig: Rig) -> bool:
    try:
        return path.suffix.lower() in MODEL_SUFFIXES and read_model(path).source_glb == rig.model.source_glb
    except InputError:
        return False
