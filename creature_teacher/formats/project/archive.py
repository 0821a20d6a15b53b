"""Projects: a zip of the model as a GLB, with its parts and the edits as JSON. Nothing in one is executable."""

import io
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from creature_teacher import progress
from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.detect.build import rebuild_rig
from creature_teacher.anatomy.rig import PartLayout, Rig
from creature_teacher.derived import derived
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.files.json_text import Json, parse_json_object
from creature_teacher.formats.files.limits import MAX_FILE_BYTES, require_file_size
from creature_teacher.formats.files.writing import write_atomically
from creature_teacher.formats.gltf.reader import read_glb
from creature_teacher.formats.gltf.writing.skeleton import current_glb
from creature_teacher.formats.models.reading import model_from_glb
from creature_teacher.formats.project import codec
from creature_teacher.formats.project.checks import require_fitting, require_sense, require_structure
from creature_teacher.motion.clips.clip import Clip

PROJECT_SUFFIX = ".creature"
FORMAT = "creature-teacher-project"
VERSION = 2

_EDITS, _RIG, _MAKEUP = "project.json", "rig.glb", "parts.json"
# We store members as they are, but a person who zips the folder again deflates them. Real data shrinks far less.
_MOST_INFLATION = 200


def encode_project(document: Document) -> bytes:
    """The same bytes for the same project, at any time and on any system."""
    packed, rig = io.BytesIO(), document.rig
    members = {
        _EDITS: encode_edits(document),
        _RIG: current_glb(rig.model),
        _MAKEUP: codec.encoded(_stored_layout(rig)).encode(),
    }
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            archive.writestr(member, data)
    return packed.getvalue()


def _stored_layout(rig: Rig) -> PartLayout:
    """A file numbers its bindings otherwise than edits did."""
    if not rig.model.edited:
        return rig.layout
    owners = np.array(rig.parts.owners)
    owners[rig.model.binding_nodes] = rig.layout.binding_parts
    return replace(rig.layout, binding_parts=owners[read_glb(current_glb(rig.model)).binding_nodes])


def decode_project(data: bytes, label: str) -> Document:
    """`label` names the file in errors."""
    try:
        require_file_size(len(data))
        stored = _stored_edits(_member(data, _EDITS, MAX_FILE_BYTES))
        model = model_from_glb(_member(data, _RIG, MAX_FILE_BYTES), label)
        layout = codec.decoded(PartLayout, parse_json_object(_member(data, _MAKEUP, MAX_FILE_BYTES)), "parts")
        require_fitting(model, layout)
        rig = rebuild_rig(model, layout)
        return _document(rig, stored)
    except InputError as error:
        raise error.about(label) from None


def save_project(path: Path, document: Document) -> None:
    """Under any other suffix it would not open again, and might replace a model."""
    if path.suffix.lower() != PROJECT_SUFFIX:
        raise InputError(f"a project's name must end in {PROJECT_SUFFIX}", path)
    write_atomically(path, project_file(path, document))


def project_file(path: Path, document: Document) -> bytes:
    """Refuses what would not open again, so that it never replaces a project that does."""
    try:
        require_structure(document)
        data = encode_project(document)
        require_file_size(len(data))
    except InputError as error:
        cause = error.cause.removeprefix("it is damaged: ")
        raise InputError(
            f"it was not saved, as it would not open again: {cause}. Undo, or delete a clip", path
        ) from None
    return data


def encode_edits(document: Document) -> bytes:
    """The project without its rig. Only the layers and clips that are new since the last call cost time."""
    rig, written = document.rig, io.BytesIO()  # Joining the clips' texts would hold them all several times over.
    stance = _clip_text(document.stance, None)
    text = codec.record_text(document, rig=None, clips=None, stance=stance, anatomy=codec.encoded(rig.correction))
    written.write(f'{{"format":"{FORMAT}","version":{VERSION},"project":{text[:-1]},"clips":['.encode())
    for index, clip in enumerate(progress.over(document.clips)):
        written.write(b"," * (index > 0) + _clip_text(clip, rig.model.clip_indices.get(clip.base)).encode())
    written.write(b"]}}\n")
    return written.getvalue()


def _clip_text(clip: Clip, own_base: int | None) -> str:
    """A base that is one of the model's own clips is stored as its index, and any other whole."""
    base = codec.encoded(clip.base if own_base is None else own_base)
    return f'{_settings_text(clip)[:-1]},"base":{base},"layers":{codec.encoded(clip.layers)}}}'


@derived
def _settings_text(clip: Clip) -> str:
    """Undo keeps hundreds of versions of a clip. They share its base and layers, and must not each keep that text."""
    return codec.record_text(clip, base=None, layers=None)


def decode_edits(rig: Rig, data: bytes, label: str) -> Document:
    try:
        return _document(rig, _stored_edits(data))
    except InputError as error:
        raise error.about(label) from None


def _stored_edits(data: bytes) -> Json:
    stored = parse_json_object(data)
    version = stored.get("version")
    if stored.get("format") != FORMAT:
        raise InputError("it is not a Creature Teacher project")
    if type(version) is not int or version < 1:
        raise InputError("it is damaged: it has no version number")
    if version > VERSION:
        raise InputError(
            f"it is a version {version} project, and this program reads up to version {VERSION}; "
            "update Creature Teacher to open it"
        )
    return stored


def _document(rig: Rig, stored: Json) -> Document:
    fields = stored.get("project")
    if isinstance(fields, dict):
        if (correction := fields.pop("anatomy", None)) is not None:
            rig = rig.with_anatomy(codec.decoded(Anatomy, correction, "project.anatomy"))
        fields["rig"] = rig
        clips = fields.get("clips")
        for clip in (fields.get("stance"), *(clips if isinstance(clips, list) else ())):
            if isinstance(clip, dict) and type(index := clip.get("base")) is int:
                if not 0 <= index < len(rig.model.clips):
                    raise InputError("it is damaged: one of its clips lies on a clip that the model does not have")
                clip["base"] = rig.model.clips[index]
    document = codec.decoded(Document, fields, "project")
    require_sense(document)
    return document


def _member(data: bytes, name: str, most_bytes: int) -> bytes:
    if not data.startswith(b"PK"):
        raise InputError("it is not a Creature Teacher project" if data else "it is empty")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            member = archive.getinfo(name)
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(f"its {name} is compressed by a method other than Deflate")
            if member.file_size > min(most_bytes, _MOST_INFLATION * len(data)):
                raise InputError(f"its {name} unpacks to {member.file_size:,} bytes, which is past the limit")
            with archive.open(member) as file:
                return file.read(member.file_size)
    except KeyError:
        raise InputError(f"it is not a whole Creature Teacher project: it has no {name}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError):
        raise InputError("it is damaged or cut short") from None
