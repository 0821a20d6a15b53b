"""Starts the studio: the file first, then the headset, then the window, so that each fault is told before the next."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from creature_teacher.controls.frame import Action
from creature_teacher.devices import steamvr
from creature_teacher.devices.desktop.window import Window
from creature_teacher.devices.headset.protocol import Headset
from creature_teacher.errors import InputError
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.settings import Folders
from creature_teacher.motion.kinds import layer_kinds
from creature_teacher.shell.documents.dialogue import Dialogue
from creature_teacher.shell.documents.file_actions import FileActions
from creature_teacher.shell.documents.preferences import Preferences
from creature_teacher.shell.documents.recorder import recording_suffix
from creature_teacher.shell.frame_loop import START_LESSON, TITLE, FrameLoop
from creature_teacher.shell.stations.desktop import DesktopStation
from creature_teacher.shell.stations.station import Station
from creature_teacher.shell.terminal import tell
from creature_teacher.studio.actions.table import action_table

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
    action_table()
    layer_kinds()  # It imports modules, which would otherwise hold up the first gesture.
    gc.freeze()  # A full collection would otherwise walk every imported module: 40 ms of some frame.
    opened = open_file(source)
    with ExitStack() as stack:
        window, station = _opened_station(stack, headset, size_px, dialogue)
        window.wait_for_display(not station.in_room)
        files = FileActions(source, opened, preferences, dialogue, record)
        files.first_actions = list(first_actions)
        if not files.offer_recovery() and first_run:
            files.first_actions.append(START_LESSON)
            preferences.change(lesson_seen=True)
        loop = FrameLoop(window, station, partial(_enter_headset, dialogue), files, preferences, dialogue)
        stack.callback(loop.close)
        yield loop


def _opened_station(
    stack: ExitStack, wanted: bool | None, size_px: tuple[int, int] | None, dialogue: Dialogue
) -> tuple[Window, Station]:
    headset, why_not = None, None
    try:
        headset = None if wanted is False else steamvr.connect(insist=bool(wanted))
    except InputError as error:
        if wanted:
            raise
        why_not = error
    with ExitStack() as on_failure:
        if headset is not None:
            on_failure.callback(headset.close)
        window = Window(TITLE, size_px)
        on_failure.pop_all()
    stack.callback(window.close)
    if headset is not None:
        stack.callback(headset.close)  # while the window's context is there, whatever fails next
        return window, _headset_station(dialogue, window, headset)
    if why_not is not None:
        tell(f"Opening on the desktop: {why_not}.")
    return window, DesktopStation(window)


def _enter_headset(dialogue: Dialogue, window: Window) -> Station:
    return _headset_station(dialogue, window, steamvr.connect(insist=True))


def _headset_station(dialogue: Dialogue, window: Window, headset: Headset) -> Station:
    from creature_teacher.shell.stations.headset import HeadsetStation

    return HeadsetStation(window, headset, dialogue.complain)
