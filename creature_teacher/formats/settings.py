"""The person's settings, and the folders in which the studio keeps things for them."""

import json
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import platformdirs

from creature_teacher.controls.frame import Side
from creature_teacher.errors import InputError
from creature_teacher.formats.files.json_text import Json, parse_json_object
from creature_teacher.formats.files.writing import write_atomically

FORMAT = "creature-teacher-settings"
VERSION = 1
_MOST_RECENT = 10
_APP = "creature-teacher"


@dataclass(frozen=True)
class Folders:
    settings: Path
    autosaves: Path
    documents: Path  # where work goes when there is no dialog to ask

    @staticmethod
    def of_user() -> "Folders":
        """The platform's own, unless CREATURE_TEACHER_HOME names one folder for everything."""
        if home := os.environ.get("CREATURE_TEACHER_HOME"):
            return Folders(Path(home), Path(home, "autosaves"), Path(home, "documents"))
        return Folders(
            platformdirs.user_config_path(_APP, appauthor=False),
            platformdirs.user_data_path(_APP, appauthor=False) / "autosaves",
            platformdirs.user_documents_path() / "Creature Teacher",
        )

    @property
    def settings_file(self) -> Path:
        return self.settings / "settings.json"


@dataclass(frozen=True)
class Settings:
    dominant: Side = "right"
    latch: bool = False
    cursor_offset_m: float = 0.0
    lesson_seen: bool = False
    recent: tuple[str, ...] = ()

    def with_recent(self, path: Path) -> "Settings":
        newest = str(path.absolute())
        return replace(self, recent=(newest, *(old for old in self.recent if old != newest))[:_MOST_RECENT])


def read_settings(path: Path) -> Settings:
    """The defaults where there is no file yet."""
    try:
        return _settings_from(parse_json_object(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})", path) from None
    except InputError as error:
        raise error.about(path) from None


def _settings_from(fields: Json) -> Settings:
    if fields.get("format") != FORMAT or fields.get("version") != VERSION:
        raise InputError(f"it is not a settings file of version {VERSION}")
    offset_m, recent = fields.get("cursor_offset_m"), fields.get("recent")
    return Settings(
        "left" if fields.get("dominant") == "left" else "right",
        fields.get("latch") is True,
        min(max(offset_m, -0.1), 0.2) if isinstance(offset_m, int | float) else 0.0,
        fields.get("lesson_seen") is True,
        tuple(path for path in recent if isinstance(path, str))[:_MOST_RECENT] if isinstance(recent, list) else (),
    )


def write_settings(path: Path, settings: Settings) -> None:
    write_atomically(path, json.dumps({"format": FORMAT, "version": VERSION, **asdict(settings)}, indent=2).encode())
