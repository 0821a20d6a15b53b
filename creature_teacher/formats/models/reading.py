"""Opens a model file of any kind that we read, or the model held in a project."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES, bundled
from creature_teacher.formats.files.json_text import parse_json_object
from creature_teacher.formats.files.limits import require_file_size
from creature_teacher.formats.files.side_files import SideFiles
from creature_teacher.formats.gltf.container import unpack_glb
from creature_teacher.formats.gltf.embedding import self_contained_glb
from creature_teacher.formats.gltf.reader import read_glb
from creature_teacher.formats.gltf.writing.skeleton import current_glb
from creature_teacher.formats.models.kinds import BARE_SUFFIXES, SNIFF_BYTES, model_kind
from creature_teacher.formats.models.zipped import ZIP_SUFFIX, unzipped
from creature_teacher.model.model import Model
from creature_teacher.rigging.bareness import is_bare, lost_by_fitting

_RIGGED_SUFFIXES = (".glb", ".gltf", ".vrm", ".fbx")
MODEL_SUFFIXES = (*_RIGGED_SUFFIXES, *BARE_SUFFIXES)


def read_model(source: str | Path) -> Model:
    """`source` is a file, or the name of a built-in creature."""
    # Reading the very GLB that a project will hold makes reopening the project give the same model.
    return model_from_glb(glb_of(source), str(source))


def glb_of(source: str | Path) -> bytes:
    """A model file or a built-in creature as one self-contained GLB."""
    with _about(source):
        return _as_glb(bundled("rigs", f"{source}.glb") if str(source) in BUILT_IN_CREATURES else Path(source))


def model_from_glb(data: bytes, label: str) -> Model:
    """From a `Model.source_glb`, without touching the disk. `label` names it in errors."""
    with _about(label):
        require_file_size(len(data))
        return read_glb(data)


def open_rig(source: str | Path) -> Rig:
    """A bare model is given a skeleton."""
    model = read_model(source)
    with _about(source):
        if is_bare(model):
            from creature_teacher.rigging.binding import with_fitted_skeleton

            told = lost_by_fitting(model)
            model = read_glb(current_glb(with_fitted_skeleton(model)))
            model = replace(model, warnings=(*model.warnings, *told))
        return build_rig(model)


def rig_from_glb(data: bytes, label: str) -> Rig:
    return _rig(model_from_glb(data, label), label)


def _rig(model: Model, label: str | Path) -> Rig:
    with _about(label):
        return build_rig(model)


@contextmanager
def _about(label: str | Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.about(label) from None
    except MemoryError:
        raise InputError("there is not enough memory to open it", label) from None


def _as_glb(path: Path) -> bytes:
    try:
        _require_file(path)
        if path.suffix.lower() == ZIP_SUFFIX:
            with unzipped(path, _RIGGED_SUFFIXES, BARE_SUFFIXES) as inside:
                return _as_glb(inside)
        with path.open("rb") as file:
            kind = model_kind(file.read(SNIFF_BYTES), path.suffix.lower())
        data = b"" if kind == "fbx" else path.read_bytes()
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})") from None
    if kind == "fbx":
        from creature_teacher.formats.fbx.launch import glb_from_fbx

        return glb_from_fbx(path)
    if f".{kind}" in BARE_SUFFIXES:
        from creature_teacher.formats.bare.reading import glb_from_bare_mesh

        return glb_from_bare_mesh(data, kind, path)
    gltf_json, binary = unpack_glb(data) if kind == "glb" else (parse_json_object(data), b"")
    del data
    return self_contained_glb(gltf_json, binary, SideFiles(path))


def _require_file(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"it is a folder; choose a model inside it ({', '.join(MODEL_SUFFIXES)})")
    if not path.exists():
        hint = "" if path.suffix else f", and the built-in creatures are {', '.join(BUILT_IN_CREATURES)}"
        raise InputError(f"there is no such file{hint}")
    if not path.is_file():
        raise InputError("it is not an ordinary file")
    require_file_size(path.stat().st_size)
