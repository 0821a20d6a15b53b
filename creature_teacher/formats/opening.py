"""Opens whatever a person names: a built-in creature, a model or a project."""

from pathlib import Path

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.files.limits import require_file_size
from creature_teacher.formats.models.reading import open_rig
from creature_teacher.formats.project.archive import PROJECT_SUFFIX, decode_project


def is_project(source: str | Path) -> bool:
    return Path(source).suffix.lower() == PROJECT_SUFFIX


def open_file(source: str | Path) -> Document:
    """A model comes with a new document: its own clips, and an empty one to teach."""
    if is_project(source):
        return decode_project(read_bytes(Path(source)), str(source))
    return Document.for_rig(open_rig(source))


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError("it is not an ordinary file" if path.exists() else "there is no such file")
        require_file_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})", path) from None
    except InputError as error:
        raise error.about(path) from None
