"""Finds the model in a downloaded zip, and unpacks it with its side files into a temporary folder."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from creature_teacher.errors import InputError
from creature_teacher.formats.files.flaws import listed, quoted
from creature_teacher.formats.files.limits import MAX_ZIPPED_FILES, require_at_most, require_file_size

ZIP_SUFFIX = ".zip"

_UTF_8_NAME, _ENCRYPTED = 0x800, 0x1  # bits of a member's flags
# Packs come with the artist's own files, which are often most of their size and which no model refers to.
_NEVER_SIDE_FILES = (".blend", ".blend1", ".max", ".ma", ".mb", ".c4d", ".spp", ".ztl", ".unitypackage", ".mp4", ".zip")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)

_Members = dict[PurePosixPath, zipfile.ZipInfo]


@contextmanager
def unzipped(path: Path, *kinds: tuple[str, ...]) -> Iterator[Path]:
    """The one file of the first kind that the zip holds. A kind is a list of suffixes, the preferred one first."""
    with tempfile.TemporaryDirectory(prefix="creature-teacher-", ignore_cleanup_errors=True) as folder:
        try:
            found = _unpack(path, Path(folder), (*kinds, (ZIP_SUFFIX,)))
            if found.suffix.lower() == ZIP_SUFFIX:  # Sketchfab wraps the artist's own zip in one of its own.
                found = _unpack(found, found.parent, kinds)
        except _DAMAGE:
            raise InputError("the zip is damaged or cut short; download it again") from None
        except OSError as error:
            raise InputError(f"it cannot be unpacked ({error.strerror})") from None
        yield found


def _unpack(path: Path, folder: Path, kinds: tuple[tuple[str, ...], ...]) -> Path:
    suffixes = [suffix for kind in kinds for suffix in kind]
    with zipfile.ZipFile(path) as archive:
        require_at_most(len(archive.infolist()), MAX_ZIPPED_FILES, "files")
        members = _members(archive)
        model = next(filter(None, (_only_one(members, kind) for kind in kinds)), None)
        if model is None:
            raise InputError(
                f"the zip holds no model that can be read, only other files{listed([name.name for name in members])}"
            )
        unneeded = (*suffixes, *_NEVER_SIDE_FILES)
        wanted = [name for name in members if name == model or name.suffix.lower() not in unneeded]
        require_file_size(sum(members[name].file_size for name in wanted))
        for name in wanted:
            _extract(archive, members[name], folder / name)
    return folder / model


def _members(archive: zipfile.ZipFile) -> _Members:
    """The files, each under a path that cannot lead out of a folder, without those that macOS adds."""
    members = {}
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if not member.flag_bits & _UTF_8_NAME:
            with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
                name = name.encode("cp437").decode()
        steps = [step.replace(":", "_") for step in name.split("/") if step.strip(". ")]
        if steps and not name.endswith("/") and steps[0] != "__MACOSX" and not steps[-1].startswith("._"):
            members[PurePosixPath(*steps)] = member
    return members


def _only_one(members: _Members, suffixes: tuple[str, ...]) -> PurePosixPath | None:
    found = [name for name in members if name.suffix.lower() in suffixes]
    if not found:
        return None
    best = min(found, key=lambda name: suffixes.index(name.suffix.lower()))
    # The same name in another format is the same model.
    rivals = [
        name
        for name in found
        if name.suffix.lower() == best.suffix.lower() or name.stem.casefold() != best.stem.casefold()
    ]
    if len(rivals) > 1:
        names = listed([str(name) for name in rivals])
        raise InputError(f"the zip holds several files to choose from{names}; unpack it, and open the one you want")
    return best


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> None:
    """A link becomes a plain file, and no more is written than the zip declares."""
    if member.flag_bits & _ENCRYPTED:
        raise InputError("the zip has a password; unpack it, and open the model inside")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"its {quoted(member.filename)} is not compressed by Deflate; unpack the zip yourself")
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as packed, target.open("wb") as file:
        shutil.copyfileobj(packed, file)
