"""From a file's suffix to what is written there."""

from dataclasses import replace
from pathlib import Path

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.export.clip_files import CLIP_WRITERS, clip_files, clips_by_file
from creature_teacher.formats.files.writing import write_all
from creature_teacher.formats.gltf.writing.assembly import assembled
from creature_teacher.formats.takes.baking import all_baked
from creature_teacher.formats.takes.choosing import choose_clips
from creature_teacher.formats.takes.engines import ENGINES
from creature_teacher.formats.takes.options import ExportOptions

EXPORT_SUFFIXES = (".glb", ".gltf", ".vrm", ".vrma", ".bvh", ".fbx")

_DEFAULTS = ExportOptions()


def export_document(document: Document, path: Path, options: ExportOptions = _DEFAULTS) -> list[Path]:
    files = exported_files(document, Path(path), options)
    write_all(files)
    return list(files)


def exported_files(document: Document, path: Path, options: ExportOptions = _DEFAULTS) -> dict[Path, bytes]:
    """What an export holds, `path` first. Nothing is written."""
    try:
        return _files(document, path, options)
    except InputError as error:
        raise error.about(path) from None
    except MemoryError:
        raise InputError("there is not enough memory to export it; choose fewer or shorter clips", path) from None


def export_paths(document: Document, path: Path, options: ExportOptions = _DEFAULTS) -> list[Path]:
    """The files that the export would replace whatever they hold, `path` first.

    Those for an engine, beside the model, are not among them: they keep what a person has changed.
    """
    try:
        return list(clips_by_file(document, path, options)) if path.suffix.lower() in CLIP_WRITERS else [path]
    except InputError as error:
        raise error.about(path) from None


def with_engine_suffix(path: Path, options: ExportOptions) -> Path:
    """An engine picks the format where the name does not."""
    if options.engine is None or path.suffix or path.is_dir():
        return path
    return path.with_name(path.name + ENGINES[options.engine].suffixes[0])


def _files(document: Document, path: Path, options: ExportOptions) -> dict[Path, bytes]:
    # Imported here, as the studio would otherwise wait for them at every start.
    from creature_teacher.formats.export.engine_files import engine_files
    from creature_teacher.formats.fbx.writing.file import fbx_of

    suffix = path.suffix.lower()
    if options.engine is not None:
        engine = ENGINES[options.engine]
        _require_suffix(suffix, engine.suffixes, f"the name of an export for {engine.label}")
        return engine_files(document, path, options)
    _require_suffix(suffix, EXPORT_SUFFIXES, "an export's name")
    if suffix in CLIP_WRITERS:
        return clip_files(document, path, options)
    choice = choose_clips(document, options.clips)
    takes = all_baked(document, choice.taught, options)
    if suffix == ".fbx":
        gltf = assembled(document, choice, takes, replace(options, animation_only=False))
        return {path: fbx_of(gltf.glb(), options.fps, meshes=not options.animation_only).data}
    gltf = assembled(document, choice, takes, options)
    if suffix == ".vrm" and {"VRM", "VRMC_vrm"}.isdisjoint(gltf.gltf_json.get("extensions", ())):
        raise InputError("only a whole VRM avatar can be exported as .vrm; choose .glb")
    return {path: gltf.as_text() if suffix == ".gltf" else gltf.glb()}


def _require_suffix(suffix: str, known: tuple[str, ...], what: str) -> None:
    if suffix not in known:
        raise InputError(f"{what} must end in {', '.join(known[:-1])} or {known[-1]}")
