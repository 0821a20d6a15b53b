"""The files that an open document came from and goes to."""

from dataclasses import dataclass, field
from pathlib import Path

from creature_teacher.formats.export import overwrites
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES
from creature_teacher.formats.files.stamps import Stamp, stamp_of
from creature_teacher.formats.opening import is_project


@dataclass
class Origin:
    title: str
    model_path: Path | None = None  # which an export must not overwrite unasked
    project_path: Path | None = None
    export_path: Path | None = None
    stamps: dict[Path, Stamp | None] = field(default_factory=dict)  # of files as we last read or wrote them

    @staticmethod
    def of(source: str) -> "Origin":
        """Make it before the file is read, so that a change meanwhile is noticed."""
        origin, path = Origin(Path(source).name), Path(source).absolute()
        if is_project(path):
            origin.project_path, origin.stamps[path] = path, stamp_of(path)
        elif source not in BUILT_IN_CREATURES:
            origin.model_path = path
        return origin

    def is_ours(self, path: Path) -> bool:
        """Whether it may be replaced without asking: it is gone, or is as we left it."""
        now = stamp_of(path)
        return now is None or any(now == then and overwrites(path, known) for known, then in tuple(self.stamps.items()))

    def knows(self, path: Path) -> bool:
        return any(overwrites(path, known) for known in tuple(self.stamps))
