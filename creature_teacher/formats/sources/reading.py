"""Opens the file that motion is borrowed from."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath

import numpy as np

from creature_teacher.anatomy.detect.build import build_rig
from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.document.source import Source
from creature_teacher.errors import InputError
from creature_teacher.formats.files.text import decode_text
from creature_teacher.formats.gltf.reader import read_glb, read_without_meshes
from creature_teacher.formats.models.reading import glb_of
from creature_teacher.formats.opening import is_project, read_bytes
from creature_teacher.formats.project.archive import PROJECT_SUFFIX, decode_project
from creature_teacher.formats.sources.stick_figure import stick_figure
from creature_teacher.maths import quat
from creature_teacher.model.clips import SampledClip, sample_clip
from creature_teacher.model.cycles import with_cycle
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import Skeleton

MOTION_SUFFIXES = (".bvh", ".vrma")  # these hold no creature
SOURCE_SUFFIXES = (".glb", ".gltf", ".vrm", ".fbx", *MOTION_SUFFIXES, PROJECT_SUFFIX)
_EXPORTERS_NAMES = ("Clip 1", "Take 001", "mixamo.com", "Layer0", "Unreal Take", "Scene", "animation")
_NO_CLIPS = "it has no clips to borrow"
_LONGEST_LOOP_S = 6.0
_FEWEST_SHOWN = 0.25  # of the nodes that clips move: a mesh that follows fewer is a prop or a placeholder


def open_source(path: str) -> Source:
    """A model, a built-in creature or a project; or a skeleton with clips, which gets a body of sticks."""
    is_whole = is_project(path) or _is_capture(path)
    return source_from(path, read_bytes(Path(path)) if is_whole else glb_of(path))


def source_from(path: str, file: bytes) -> Source:
    """From a `Source.file`, without touching the disk."""
    name = PureWindowsPath(path).stem  # which takes either kind of slash, as a recording may come from any system
    try:
        if is_project(path):
            document = decode_project(file, path)
        else:
            rig = _capture(file, name) if _is_capture(path) else _rig_in(file, name)
            clips = tuple(_whole(rig.skeleton, clip) for clip in rig.model.clips)
            document = Document.for_rig(replace(rig, model=replace(rig.model, clips=clips)))
        if not document.moving_clips:
            raise InputError(_NO_CLIPS)
    except InputError as error:
        raise error.about(path) from None
    except MemoryError:
        raise InputError("there is not enough memory to open it", path) from None
    return Source(path, file, document)


def _whole(skeleton: Skeleton, clip: SampledClip) -> SampledClip:
    """A borrowed clip is its maker's key for key, so a loop keeps the frames that only repeat an end."""
    span, keyed = clip.span, with_cycle(clip, loops=False).span
    if span is None or keyed is None:
        return clip
    turns = sample_clip(skeleton, clip, np.array([keyed.start_s, span.end_s, keyed.end_s])).rotation
    from_first, from_end = np.abs(quat.nearest(turns[:2], turns[2]) - turns[2]).sum((1, 2))
    return replace(
        clip, span=replace(span, start_s=keyed.start_s, end_s=keyed.end_s if from_end < from_first else span.end_s)
    )


def _is_capture(path: str) -> bool:
    return Path(path).suffix.lower() == ".bvh"


def _capture(file: bytes, name: str) -> Rig:
    from creature_teacher.formats.bvh.reading import read_bvh
    from creature_teacher.formats.sources.capture import stood_up

    skeleton, clip = stood_up(*read_bvh(decode_text(file), name))
    # A long capture starts and ends with a person standing still, and is no loop for that.
    clip = with_cycle(clip) if clip.duration_s <= _LONGEST_LOOP_S else replace(clip, loops=False)
    return build_rig(stick_figure(skeleton, (clip,)))


def _rig_in(glb: bytes, file_name: str) -> Rig:
    bare, has_mesh = read_without_meshes(glb)
    if not bare.clips:
        raise InputError(_NO_CLIPS)
    if has_mesh:
        moved = {track.node for clip in bare.clips for track in clip.tracks if track.path == "rotation"}
        model = read_glb(glb)
        if len(moved.intersection(model.binding_nodes.tolist())) >= _FEWEST_SHOWN * len(moved):
            return build_rig(_named(model, file_name))
    figure = stick_figure(bare.skeleton, bare.clips)
    return build_rig(_named(replace(figure, forward_hint=bare.forward_hint, human_bones=bare.human_bones), file_name))


def _named(model: Model, file_name: str) -> Model:
    """Where a pack has a file for each clip, the file has the name, and the clip has whatever the exporter gave it."""
    played = [clip for clip in model.clips if clip.tracks and clip.duration_s > 0]
    if len(played) == 1 and played[0].name.rpartition("|")[2] in _EXPORTERS_NAMES:
        return replace(model, clips=(with_cycle(replace(played[0], name=file_name)),))
    return model
