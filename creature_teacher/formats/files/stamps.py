"""Tells whether a file has changed since it was last read or written."""

from pathlib import Path

Stamp = tuple[int, int]  # when it was written, in nanoseconds, and its size


def stamp_of(path: Path) -> Stamp | None:
    """None if it is not there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
