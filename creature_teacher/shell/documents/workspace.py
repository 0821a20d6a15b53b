"""One open creature: its state, what shows it, and where it came from."""

from collections.abc import Callable
from dataclasses import fields, replace

from creature_teacher.controls.frame import Frame
from creature_teacher.document.document import Document
from creature_teacher.document.source import Source
from creature_teacher.errors import InputError
from creature_teacher.formats.recording.frames import frame_from_json, frame_to_json
from creature_teacher.formats.sources.reading import open_source
from creature_teacher.playback.tasks import Outcome, Pending, Task
from creature_teacher.shell.documents.origin import Origin
from creature_teacher.shell.documents.recorder import Recorder
from creature_teacher.shell.documents.waiting import WaitingActions
from creature_teacher.shell.worker.worker import Worker
from creature_teacher.studio.actions.table import Request
from creature_teacher.studio.state import Haptic, State
from creature_teacher.studio.step import step
from creature_teacher.studio.view.presenter import Presenter, work

_WORK = tuple(field.name for field in fields(Document) if field.name != "current")


class Workspace:
    def __init__(self, state: State, origin: Origin, worker: Worker, complain: Callable[[InputError], None]) -> None:
        self.state = replace(state, open_source=open_source)
        self.origin = origin
        self.presenter = Presenter(state)
        state.playback.run_unseen = worker.run
        self.waiting = WaitingActions(worker)
        self.saved: Document | None = state.document
        self.recorder: Recorder | None = None
        self.requests: list[Request | Haptic] = []  # for the frame loop to take
        self._complain = complain
        _ = state.rig.surface, state.rig.outer_skin  # Made on first use; now is better than at the first gesture.

    @property
    def title(self) -> str:
        return self.origin.title

    @property
    def unsaved(self) -> bool:
        """Merely looking at another clip is no change."""
        now, saved = self.state.document, self.saved
        return saved is None or any(getattr(now, name) is not getattr(saved, name) for name in _WORK)

    def step(self, frame: Frame) -> None:
        """Actions with long work are taken out, and go into a later frame of their own."""
        if due := self.waiting.due(self.state.document):
            last = self.state.last_frame or frame
            if task := self._stepped(replace(last, actions=due[0]), due[1]):
                self.waiting.begin(task)
            else:
                self.waiting.passed()
        if self._stepped(frame, []):
            self.waiting.hold(frame.actions)
            self.step(replace(frame, actions=()))

    def _stepped(self, frame: Frame, outcomes: list[tuple[Task, Outcome]]) -> Task | None:
        """Or else the task that it waits for. It is stepped as it is written down, so a replay gives the same bytes."""
        written, self.state.playback.outcomes = frame_to_json(frame), outcomes
        try:
            self.state, requests = step(self.state, frame_from_json(written))
        except Pending as pending:
            return pending.task
        except InputError as error:
            if not frame.actions:
                raise
            self._complain(error)
            return self._stepped(replace(frame, actions=()), [])
        finally:
            self.state.playback.outcomes = None
        self.requests += requests
        if self.recorder is not None:
            try:
                for source in (outcome.value for _, outcome in outcomes if isinstance(outcome.value, Source)):
                    self.recorder.add_source(source)
                self.recorder.add(written)
            except InputError as error:
                self._complain(error)
                self.stop_recording()
        return None

    def work(self) -> bool:
        """Does a step of planning or baking; false if there is none to do."""
        return self.state.drive is None and work(self.state)

    def stop_recording(self) -> None:
        if self.recorder is not None:
            self.recorder.close()
            self.recorder = None
