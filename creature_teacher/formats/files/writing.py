"""Writes files whole or not at all."""

import contextlib
import errno
import itertools
import os
import re
import time
import uuid
from collections.abc import Mapping
from pathlib import Path

from creature_teacher.errors import InputError

_WAITS_S = (0.01, 0.03, 0.1, 0.3, 0.6)
_ABANDONED_AFTER_S = 600  # A younger draft may be one that another studio is still writing.


def write_atomically(path: Path, data: bytes) -> None:
    write_all({path: data})


def write_all(files: Mapping[Path, bytes]) -> None:
    """Every file is drafted before any is replaced, so a crash or a full disk leaves the older ones as they were."""
    targets = {path: Path(os.path.realpath(path)) for path in files}  # Through a link, not over it.
    drafts = {path: target.with_name(f".{uuid.uuid4().hex[:12]}.part") for path, target in targets.items()}
    try:
        for path, data in files.items():
            _require_replaceable(targets[path])
            drafts[path].parent.mkdir(parents=True, exist_ok=True)
            _sweep(drafts[path].parent)
            with drafts[path].open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path in files:
            _replace(drafts[path], targets[path])
    except OSError as error:
        raise InputError(f"cannot be written: {(error.strerror or 'the system refused').lower()}", path) from error
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink(missing_ok=True)


def _require_replaceable(target: Path) -> None:
    """Renaming asks only the folder's leave, so a file's own protection has to be looked at."""
    if target.is_dir():
        raise OSError(errno.EISDIR, "it is a folder")
    if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only")


def _sweep(folder: Path) -> None:
    """Removes the drafts of saves that were killed."""
    with contextlib.suppress(OSError):
        for draft in folder.glob(f".{'[0-9a-f]' * 12}.part"):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_S:
                draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while either is open, and a virus scanner or an engine's importer opens each new file."""
    for wait_s in _WAITS_S:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(wait_s)
    draft.replace(target)


def free_path(folder: Path, stem: str, suffix: str) -> Path:
    stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", stem).strip(". ") or "creature"
    names = (f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}" for number in itertools.count(1))
    return next(folder / name for name in names if not _exists(folder / name))


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # Writing to it will say why.
        return False
