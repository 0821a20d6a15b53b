"""`render`: draws a rig, a project or an exported file to a picture, with no window."""

from pathlib import Path

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.pictures import ANIMATED_SUFFIXES, picture_suffix, write_picture
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.names import matching
from creature_teacher.motion.evaluation.baking import Table, bake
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
    document = open_file(file)
    warn(*document.rig.model.warnings)
    chosen = _default_clip(document, animated or bool(strip)) if clip is None else _named_clip(document, clip, file)
    table = None if chosen is None else bake(document.plan(chosen))
    count = _frame_count(table, size_px) if animated else strip or 1
    frames = film(document.rig, table, count, size_px, view)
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


def _default_clip(document: Document, moving: bool) -> Clip | None:
    """What the person taught if anything, the current clip first; otherwise the file's first where motion is wanted."""
    clips = document.moving_clips
    taught = [clip for clip in clips if not clip.untouched]
    exported = [clip for clip in clips if clip.base is not None and clip.base.taught]
    if document.clip in clips:
        return document.clip
    if taught or exported:
        return (taught or exported)[-1]
    if moving and clips:
        return clips[0]
    return document.stance if document.stance.layers else None


def _named_clip(document: Document, name: str, file: str) -> Clip:
    for clips in (document.moving_clips, document.clips):
        if found := matching(name, [clip.name for clip in clips]):
            return clips[found[0]]
    names = ", ".join(repr(clip.name) for clip in document.moving_clips)
    raise InputError(
        f"it has no clip named {name!r}; " + (f"its clips are {names}" if names else "it has no clips"), file
    )
