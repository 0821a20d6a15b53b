"""The files beside the model. A person may edit them, and then a later export leaves them alone."""

import hashlib
import os
from importlib import resources
from pathlib import Path

from creature_teacher.document.document import Document
from creature_teacher.formats.godot.scene import scene_of
from creature_teacher.formats.godot.text import section
from creature_teacher.formats.takes.baking import Take
from creature_teacher.formats.takes.options import ExportOptions

_COMMENT_MARKS = {".tscn": ";", ".gd": "#"}
_STAMP = "Written by Creature Teacher, which replaces this file unless you change it."


def godot_files(
    document: Document, takes: list[Take], model: Path, root_bone: str, options: ExportOptions
) -> dict[Path, bytes]:
    files = {}
    if takes and not options.animation_only:
        scene, script = (model.with_suffix(suffix) for suffix in _COMMENT_MARKS)
        texts = {
            scene: scene_of(document, takes, model, script, root_bone, options.root_motion),
            script: resources.files(__package__).joinpath("creature.gd").read_text("utf-8"),
        }
        files = {path: _stamped(text.encode(), path) for path, text in texts.items() if not _is_edited(path)}
    # Godot keeps the model's id and the person's own choices there.
    if not os.path.lexists(settings := model.with_name(model.name + ".import")):
        files[settings] = _import_settings(options.fps).encode()
    return files


def edited_files(model: Path) -> list[Path]:
    return [path for suffix in _COMMENT_MARKS if _is_edited(path := model.with_suffix(suffix))]


def _stamped(body: bytes, path: Path) -> bytes:
    return body + f"\n{_COMMENT_MARKS[path.suffix]} {_STAMP} {hashlib.sha256(body).hexdigest()[:12]}\n".encode()


def _is_edited(path: Path) -> bool:
    """Or is somebody else's altogether. One that cannot be read is left for the writing to report."""
    try:
        data = path.read_bytes().replace(b"\r\n", b"\n")
    except OSError:
        return False
    return data != _stamped(data.removesuffix(b"\n").rpartition(b"\n")[0], path)


def _import_settings(fps: int) -> str:
    """By default Godot resamples clips and drops keys, which moves a paw by up to 2% of the creature's size."""
    parameters = {
        "animation/fps": fps,
        "animation/optimizer/enabled": False,  # Godot 3's name for it
        "_subresources": {"nodes": {"PATH:AnimationPlayer": {"optimizer/enabled": False}}},
    }
    remap = {"importer": "scene", "importer_version": 1, "type": "PackedScene"}
    return section("remap", {}, remap) + "\n" + section("params", {}, parameters)
