"""`sprites`: draws clips to a sprite sheet, with its atlas."""

import os
import sys
from pathlib import Path
from typing import Any

from creature_teacher import progress
from creature_teacher.errors import InputError
from creature_teacher.formats.files.writing import write_all
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.sprites.atlas import is_our_atlas
from creature_teacher.formats.sprites.options import ATLAS_SUFFIX, SHEET_SUFFIX, SpriteOptions
from creature_teacher.render.sprites import sprite_files
from creature_teacher.shell.terminal import printable, warn

_PROGRESS = "\rDrawing sprites: {:4.0%}"


def run(file: str, out: Path, clips: list[str] | None, overwrite: bool, **chosen: Any) -> int:
    """Prints the files that were written."""
    options = SpriteOptions(clips=None if clips is None else tuple(clips), **chosen)
    if not overwrite and out.suffix.lower() == SHEET_SUFFIX:
        _require_others_spared(out)
    document = open_file(file)
    warn(*document.rig.model.warnings)
    try:
        with progress.heard_by(lambda share: _show(_PROGRESS.format(share))):
            files = sprite_files(document, out, options)
    finally:
        _show("\r" + " " * len(_PROGRESS.format(1)) + "\r")
    write_all(files)
    for path in files:
        print(printable(str(path)))
    return 0


def _require_others_spared(out: Path) -> None:
    """A model's texture is often a PNG of the model's own name."""
    atlas = out.with_suffix(ATLAS_SUFFIX)
    for path in (out, atlas):
        if os.path.isfile(path) and not is_our_atlas(atlas):  # noqa: PTH113 (it does not raise on a bad name)
            cause = "it exists, and is not of an earlier sprite sheet"
            raise InputError(f"{cause}; choose another name, or pass --overwrite to replace it", path)


def _show(line: str) -> None:
    if sys.stderr.isatty():
        print(line, end="", file=sys.stderr, flush=True)
