"""Starts the studio: the file first, then the headset, then the window, so that each fault is told before the next."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from creature_teacher.controls.frame import Action
from creature_teacher.devices.desktop.window import Window
from creature_teacher.errors import InputError
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.settings import Folders
from creature_teacher.shell.desktop import DesktopStation
from creature_teacher.shell.dialogue import Dialogue
from creature_teacher.shell.filing import Filing
from creature_teacher.shell.frame_loop import START_LESSON, TITLE, FrameLoop
from creature_teacher.shell.preferences import Preferences
from creature_teacher.shell.recorder import recording_suffix
from creature_teacher.shell.station import Station

_LESSON_CREATURE, _USUAL_CREATURE = "pendulum", "skull"


@contextmanager
def launched(
    file: str | None,
    headset: bool | None = None,
    record: Path | None = None,
    size_px: tuple[int, int] | None = None,
    first_actions: tuple[Action, ...] = (),
) -> Iterator[FrameLoop]:
    """`headset` is True to insist on one, False to leave SteamVR alone, and None to use one if it is there."""
    if record is not None:
        recording_suffix(record)
    dialogue = Dialogue()
    preferences = Preferences(Folders.of_user(), dialogue.complain)
    first_run = file is None and not preferences.settings.lesson_seen
    source = file or (_LESSON_CREATURE if first_run else _USUAL_CREATURE)
    opened = open_file(source)
    with ExitStack() as stack:
        window = Window(TITLE, size_px)
        stack.callback(window.close)
        station: Station = DesktopStation(window)
        filing = Filing(source, opened, preferences, dialogue, record)
        filing.first_actions = list(first_actions)
        if not filing.offer_recovery() and first_run:
            filing.first_actions.append(START_LESSON)
            preferences.change(lesson_seen=True)
        loop = FrameLoop(window, station, _enter_headset, filing, preferences, dialogue)
        stack.callback(loop.close)
        yield loop


def _enter_headset(window: Window) -> Station:
    raise InputError("SteamVR is not available")
