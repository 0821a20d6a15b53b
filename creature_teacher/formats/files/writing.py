"""Writes a file whole or not at all."""

import contextlib
import os
import time
import uuid
from pathlib import Path

from creature_teacher.errors import InputError

_WAITS_S = (0.01, 0.03, 0.1, 0.3, 0.6)


def write_atomically(path: Path, data: bytes) -> None:
    """Replaces the file in one step, so that a crash or a full disk leaves the older one as it was."""
    target = Path(os.path.realpath(path))  # Through a link, not over it.
    draft = target.with_name(f".{uuid.uuid4().hex[:12]}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot be written: {(error.strerror or 'the system refused').lower()}", path) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while either is open, and a virus scanner or an engine's importer opens each new file."""
    for wait_s in _WAITS_S:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(wait_s)
    draft.replace(target)
