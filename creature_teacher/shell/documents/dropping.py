"""A file that is dropped on the window may be a creature to open, motion to borrow, or either."""

from pathlib import Path
from typing import Literal

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.formats.sources.reading import MOTION_SUFFIXES, SOURCE_SUFFIXES, open_source
from creature_teacher.playback.tasks import Task
from creature_teacher.shell.documents.dialogue import Dialogue
from creature_teacher.shell.documents.file_actions import FileActions

Use = Literal["open", "borrow", "either"]


def offer_dropped(path: str, files: FileActions, dialogue: Dialogue) -> None:
    """It asks only where both make sense."""
    name, suffix, workspace = Path(path).name, Path(path).suffix.lower(), files.workspace

    def borrow() -> None:
        files.first_actions += [{"do": "drive", "on": False}, {"do": "borrow_from", "path": path}]

    def decided(use: Use) -> None:
        if use != "either":
            return files.open(path) if use == "open" else borrow()
        choices = {"Open it": lambda: files.open(path), "Borrow its motion": borrow, "Cancel": None}
        return dialogue.ask(f"Open {name}, or put its clips on {workspace.title}?", choices)

    if suffix in MOTION_SUFFIXES or suffix not in SOURCE_SUFFIXES:
        return decided("borrow" if suffix in MOTION_SUFFIXES else "open")
    return files.in_worker(Task(f"Reading {name}", _use_of, (path, workspace.state.rig)), decided)


def _use_of(path: str, rig: Rig) -> Use:
    from creature_teacher.motion.retarget.matching import match_bodies

    try:
        source = open_source(path).document.rig
        if source.model.is_sticks:
            return "borrow"
        match_bodies(source, rig).require_likeness()
    except InputError:  # If it is damaged, opening it will say how.
        return "open"
    return "either"
