"""One open creature: its state, what shows it, and where it came from."""

from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path

from creature_teacher.controls.frame import Frame
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.recording.frames import frame_from_json, frame_to_json
from creature_teacher.shell.documents.drive_start import DriveStart
from creature_teacher.shell.documents.recorder import Recorder
from creature_teacher.studio.actions.table import Request
from creature_teacher.studio.state import Haptic, State
from creature_teacher.studio.step import step
from creature_teacher.studio.view.presenter import Presenter

_WORK = tuple(field.name for field in fields(Document) if field.name != "current")


class Workspace:
    def __init__(self, state: State, title: str, complain: Callable[[InputError], None]) -> None:
        self.state = state
        self.title = title
        self.presenter = Presenter(state)
        self.drive_start = DriveStart()
        self.source_path: Path | None = None  # the model file, which an export must not overwrite unasked
        self.project_path: Path | None = None
        self.export_path: Path | None = None
        self.saved: Document | None = state.document
        self.recorder: Recorder | None = None
        self.requests: list[Request | Haptic] = []  # for the frame loop to take
        self._complain = complain
        _ = state.rig.surface  # Made on first use; now is better than at the first reach.

    @property
    def unsaved(self) -> bool:
        """Merely looking at another clip is no change."""
        now, saved = self.state.document, self.saved
        return saved is None or any(getattr(now, name) is not getattr(saved, name) for name in _WORK)

    def step(self, frame: Frame) -> None:
        """The frame is stepped as it is written down, so that a replay gives the same bytes."""
        written = frame_to_json(frame)
        try:
            self.state, requests = step(self.state, frame_from_json(written))
        except InputError as error:
            if not frame.actions:
                raise
            self._complain(error)
            return self.step(replace(frame, actions=()))
        self.requests += requests
        if self.recorder is not None:
            try:
                self.recorder.add(written)
            except InputError as error:
                self._complain(error)
                self.stop_recording()
        return None

    def work(self) -> bool:
        """Does a slice of planning or baking; false if there is none to do."""
        return self.presenter.player.work(self.state) or self.drive_start.work(self.state)

    def stop_recording(self) -> None:
        if self.recorder is not None:
            self.recorder.close()
            self.recorder = None
