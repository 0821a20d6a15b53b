"""What the shell tells the panel: all that surrounds the work without being part of it."""

from dataclasses import dataclass

from creature_teacher.studio.actions.requests import DragPass


@dataclass(frozen=True)
class Question:
    """It blocks other work until an `answer` action gives one of the choices. The first is the default."""

    text: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool = False


@dataclass(frozen=True)
class Control:
    """One line of the controls shown on screen, such as ("Right-drag", "Move the selection")."""

    how: str
    does: str


@dataclass(frozen=True)
class ShellStatus:
    title: str = ""  # the open file's name
    unsaved: bool = False
    built_in: tuple[str, ...] = ()
    recent: tuple[str, ...] = ()  # paths, newest first
    busy: tuple[str, float | None] | None = None  # long work, and its share done if that is known
    notice: Notice | None = None  # from the shell, shown for as long as it is given
    question: Question | None = None
    hints: tuple[Control, ...] = ()  # the few controls that matter just now
    controls: tuple[Control, ...] = ()  # all of the device's, for the help
    show_help: bool = False
    frame_ms: tuple[float, ...] | None = None  # the latest frames' working time, if the display is on
    in_headset: bool = False  # no keyboard and no system dialogs; the texture holds the panel alone
    drag_pass: DragPass = "move"
    latch: bool = False
    cursor_offset_m: float = 0.0
