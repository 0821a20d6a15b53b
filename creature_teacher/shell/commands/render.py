"""`render`: draws a rig, a project or an exported file to a picture, with no window."""

from pathlib import Path

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.pictures import ANIMATED_SUFFIXES, picture_suffix, write_picture
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.evaluation.baking import Table, bake
from creature_teacher.motion.evaluation.plan import plan_of
from creature_teacher.render.filming import film
from creature_teacher.shell.terminal import tell, warn

_MOST_SIDE_PX = 8192
_MOST_STRIP_FRAMES = 64
# Every frame is held until it is encoded. A clip too long for this is drawn at a lower frame rate.
_MOST_PIXELS = 200_000_000


def run(
    file: str,
    out: Path,
    clip: str | None,
    size_px: tuple[int, int] = (640, 480),
    view: str = "three-quarter",
    strip: int | None = None,
) -> int:
    animated = picture_suffix(out) in ANIMATED_SUFFIXES
    _require_sensible(out, animated, size_px, strip)
    rig, document = open_file(file)
    warn(*rig.model.warnings)
    chosen = (
        _default_clip(rig, document, animated or bool(strip)) if clip is None else _named_clip(document, clip, file)
    )
    table = None if chosen is None else bake(plan_of(rig, document, chosen))
    count = _frame_count(table, size_px) if animated else strip or 1
    frames = film(rig, table, count, size_px, view, anatomy=document.anatomy)
    write_picture(out, frames, table.duration_s if table else 1.0)
    shown = "the rest pose" if chosen is None else repr(chosen.name)
    tell(f"Drew {shown} to {out}")
    return 0


def _require_sensible(out: Path, animated: bool, size_px: tuple[int, int], strip: int | None) -> None:
    width, height = size_px
    if not (1 <= width <= _MOST_SIDE_PX and 1 <= height <= _MOST_SIDE_PX):
        raise InputError(f"a picture's sides must be from 1 to {_MOST_SIDE_PX} pixels, not {width}x{height}", out)
    if strip is None:
        return
    if animated:
        raise InputError("a strip is a still picture, so its name must end in .png", out)
    most = min(_MOST_STRIP_FRAMES, _MOST_PIXELS // (width * height))
    if not 1 <= strip <= most:
        raise InputError(f"a strip of this size holds from 1 to {most} frames, not {strip}", out)


def _frame_count(table: Table | None, size_px: tuple[int, int]) -> int:
    return min(table.frames, _MOST_PIXELS // (size_px[0] * size_px[1])) if table else 1


def _has_motion(clip: Clip) -> bool:
    return bool(clip.layers) or clip.base is not None


def _default_clip(rig: Rig, document: Document, moving: bool) -> Clip | None:
    """What the person taught if anything, the current clip first; otherwise the file's first where motion is wanted."""
    clips = [clip for clip in document.clips if _has_motion(clip)]
    taught = [clip for clip in clips if not clip.untouched]
    exported = [clip for clip in clips if clip.base is not None and rig.model.clips[clip.base].taught]
    if document.clip in clips:
        return document.clip
    if taught or exported:
        return (taught or exported)[-1]
    if moving and clips:
        return clips[0]
    return document.stance if document.stance.layers else None


def _named_clip(document: Document, name: str, file: str) -> Clip:
    """Where no name matches exactly, `walk` also finds our export's `Walk-loop` and Blender's `Armature|Walk`."""
    exact = [clip for clip in document.clips if clip.name == name]
    loose = [clip for clip in document.clips if _bare(clip.name) == _bare(name)]
    clips = [clip for clip in exact + loose if _has_motion(clip)] or exact
    if not clips:
        names = ", ".join(repr(clip.name) for clip in document.clips if _has_motion(clip))
        raise InputError(
            f"it has no clip named {name!r}; " + (f"its clips are {names}" if names else "it has no clips"), file
        )
    return clips[0]


def _bare(name: str) -> str:
    return name.rpartition("|")[2].removesuffix("-loop").casefold()
