"""Keeps an export from replacing the person's own model unasked."""

from pathlib import Path

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES
from creature_teacher.formats.models.reading import MODEL_SUFFIXES, read_model
from creature_teacher.formats.opening import is_project
from creature_teacher.model.model import Model

_SAME_NAMES = 0.5  # of the nodes: an artist adds and renames a few between versions
_FBX_HEADER_BYTES = 2048


def overwrites(path: Path, source: str | Path | None) -> bool:
    """Whether writing there would replace the source, by whatever link or spelling."""
    try:
        return source is not None and path.samefile(source)
    except (OSError, ValueError):
        return False


def require_source_spared(path: Path, source: str | Path | None, rig: Rig | None = None) -> None:
    """A project does not say where its model came from, and the artist may have saved that again. So its skeleton
    tells it."""
    if overwrites(path, source):
        cause = "it is the source of this export"
    elif rig is not None and (source is None or is_project(source)) and _is_their_model(path, rig.model):
        cause = "it holds this creature's own model, and not an earlier export"
    else:
        return
    raise InputError(f"{cause}; choose another name, or pass --overwrite to replace it", path)


def _is_their_model(path: Path, ours: Model) -> bool:
    try:
        if path.suffix.lower() not in MODEL_SUFFIXES or not path.is_file() or _is_our_fbx(path):
            return False
        theirs = read_model(path)
    except (InputError, OSError):
        return False
    if not any(clip.taught for clip in theirs.clips):
        names, others = set(ours.skeleton.names), set(theirs.skeleton.names)
        return len(names & others) >= _SAME_NAMES * min(len(names), len(others)) and not _is_built_in(theirs)
    # The project began from a file that we exported. That file is told from a later export by its clips.
    return _taught_keys(theirs) == _taught_keys(ours)


def _is_our_fbx(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_FBX_HEADER_BYTES)
    return head.startswith(b"Kaydara") and b"Creature Teacher" in head


def _is_built_in(model: Model) -> bool:
    return any(model.source_glb == read_model(name).source_glb for name in BUILT_IN_CREATURES)


def _taught_keys(model: Model) -> list[tuple[str, list[bytes]]]:
    return [(clip.name, [track.values.tobytes() for track in clip.tracks]) for clip in model.clips if clip.taught]
