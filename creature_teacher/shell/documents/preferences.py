"""The settings in force, written back whenever they change."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from creature_teacher.errors import InputError
from creature_teacher.formats.settings import Folders, Settings, read_settings, write_settings
from creature_teacher.shell.worker.background import Background


class Preferences:
    def __init__(self, folders: Folders, complain: Callable[[InputError], None]) -> None:
        self.folders, self._complain = folders, complain
        self._writer = Background()
        self._writes = True
        try:
            self.settings = read_settings(folders.settings_file)
        except InputError as error:
            # It may be a newer release's, so it is left as it is.
            self.settings = Settings()
            self._failed(InputError(f"{error}; using the defaults"))

    def change(self, **changes: Any) -> None:
        self._set(replace(self.settings, **changes))

    def opened(self, path: Path) -> None:
        self._set(self.settings.with_recent(path))

    def close(self) -> None:
        self._writer.close()

    def _set(self, settings: Settings) -> None:
        self._writer.collect()
        if settings != self.settings and self._writes:
            self._writer.run(lambda: write_settings(self.folders.settings_file, settings), lambda _: None, self._failed)
        self.settings = settings

    def _failed(self, error: InputError) -> None:
        self._writes = False
        self._complain(error)
