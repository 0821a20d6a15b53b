"""Opens, saves and exports for the studio: off the frame loop, and never losing work without asking."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from creature_teacher.controls.frame import Action, Side
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions, export_paths, overwrites
from creature_teacher.formats.export.files import exported_files
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES
from creature_teacher.formats.files.writing import write_all, write_atomically
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.archive import PROJECT_SUFFIX, encode_project
from creature_teacher.formats.project.autosaves import Autosave, read_autosave
from creature_teacher.playback.tasks import Outcome, Task
from creature_teacher.shell.documents.autosaving import Autosaver
from creature_teacher.shell.documents.dialogue import Dialogue
from creature_teacher.shell.documents.preferences import Preferences
from creature_teacher.shell.documents.recorder import Recorder, recording_suffix
from creature_teacher.shell.documents.workspace import Workspace
from creature_teacher.shell.terminal import tell, warn
from creature_teacher.shell.worker.background import Background
from creature_teacher.shell.worker.worker import Worker
from creature_teacher.studio.driving import carried_over
from creature_teacher.studio.state import State


def free_path(folder: Path, stem: str, suffix: str) -> Path:
    stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", stem).strip(". ") or "creature"
    names = (f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}" for number in itertools.count(1))
    return next(folder / name for name in names if not _exists(folder / name))


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # Writing to it will say why.
        return False


def _opened(source: str) -> Document:
    document = open_file(source)
    _ = document.rig.surface  # Made here, it comes along, and holds up no frame.
    return document


class FileActions:
    def __init__(
        self,
        source: str,
        opened: Document,
        preferences: Preferences,
        dialogue: Dialogue,
        record: Path | None,
    ) -> None:
        self._preferences, self._dialogue, self._record = preferences, dialogue, record
        self.worker, self._writer = Worker(), Background()
        self._autosaver = Autosaver(preferences.folders.autosaves, dialogue.complain)
        self._exporting = False
        self.first_actions: list[Action] = []  # for the next frame of a creature that has just been opened
        self.workspace = self._workspace_for(source, opened, preferences.settings.dominant)
        self._start_recording(record)

    def follow(self, now_s: float) -> None:
        self.worker.collect()
        self._writer.collect()
        self._autosaver.follow(self.workspace, now_s)

    @property
    def busy(self) -> tuple[str, float | None] | None:
        """What is under way, and the share done if that is known."""
        return self.worker.busy or (None if self._writer.idle and not self.workspace.waiting else ("One moment", None))

    def in_worker(self, task: Task, then: Callable[[Any], None]) -> None:
        def arrived(outcome: Outcome) -> None:
            try:
                then(outcome.result())
            except InputError as error:
                self._dialogue.complain(error)

        self.worker.run(task, arrived)

    def stop_work(self) -> None:
        if busy := self.worker.busy:
            self.worker.stop()
            self.workspace.waiting.drop()
            self._dialogue.say(f"Stopped: {busy[0]}")

    def close(self, given_up: bool) -> None:
        """An export that is under way is finished first."""
        if self._exporting:
            self.worker.collect(wait=True)
        self.worker.close()
        self._writer.close()
        self._autosaver.close(None if given_up else self.workspace)
        self.workspace.stop_recording()

    def when_work_is_safe(self, proceed: Callable[[], None]) -> None:
        workspace = self.workspace
        if not workspace.unsaved:
            return proceed()
        path = workspace.project_path or self._default_path(PROJECT_SUFFIX)
        choices = {"Save": lambda: self._save(path, proceed), "Don't save": proceed, "Cancel": None}
        return self._dialogue.ask(f"{workspace.title} has unsaved work. Save it to {path}?", choices)

    def open(self, source: str, first_actions: tuple[Action, ...] = ()) -> None:
        def arrived(opened: Document) -> None:
            # Asked once the file has proved sound, and covering whatever was done while it loaded.
            self.when_work_is_safe(lambda: self._replace_workspace(source, opened, first_actions))

        self.in_worker(Task(f"Opening {Path(source).name}", _opened, (source,)), arrived)

    def offer_recovery(self) -> bool:
        """Whether there was anything to offer."""
        autosave = Autosave.abandoned(self._preferences.folders.autosaves)
        if autosave is not None:
            self._dialogue.ask(
                f"The studio closed with unsaved work on {autosave.about()[0]}. Bring it back?",
                {"Recover": lambda: self._recover(autosave), "Discard": autosave.discard, "Later": autosave.leave},
            )
        return autosave is not None

    def save(self, path: Path | None) -> None:
        path = path or self.workspace.project_path or self._default_path(PROJECT_SUFFIX)
        target = path if path.suffix.lower() == PROJECT_SUFFIX else path.with_name(path.name + PROJECT_SUFFIX)
        self._if_allowed([target], self.workspace.project_path, lambda: self._save(target, lambda: None))

    def export(self, path: Path | None, suffix: str, options: ExportOptions) -> None:
        workspace = self.workspace
        last = workspace.export_path if workspace.export_path and workspace.export_path.suffix == suffix else None
        path = path or last or self._default_path(suffix)
        target = path if path.suffix else path.with_name(path.name + suffix)

        document = workspace.state.document

        def baked(files: dict[Path, bytes]) -> None:
            self._exporting, workspace.export_path = False, target
            self._writer.run(
                lambda: write_all(files), lambda _: self._dialogue.say(f"Exported to {target}"), self._dialogue.complain
            )

        def start() -> None:
            self._exporting = True
            self.in_worker(Task(f"Exporting {target.name}", exported_files, (document, target, options)), baked)

        self._if_allowed(export_paths(document, target, options), workspace.export_path, start)

    def _default_path(self, suffix: str) -> Path:
        return free_path(self._preferences.folders.documents, Path(self.workspace.title).stem, suffix)

    def _if_allowed(self, paths: list[Path], ours: Path | None, write: Callable[[], None]) -> None:
        """`ours` is what this work was last written to, and may be replaced without asking."""
        path = next((path for path in paths if _exists(path)), None)
        if path is None or overwrites(paths[0], ours):
            return write()
        is_source = overwrites(path, self.workspace.source_path)
        text = f"{path.name} is the model that you opened." if is_source else f"{path} exists."
        return self._dialogue.ask(f"{text} Replace it?", {"Replace": write, "Cancel": None})

    def _save(self, path: Path, then: Callable[[], None]) -> None:
        workspace, document = self.workspace, self.workspace.state.document

        def saved(_: None) -> None:
            workspace.saved, workspace.project_path, workspace.title = document, path, path.name
            self._preferences.opened(path)
            self._dialogue.say(f"Saved to {path}")
            then()

        self._writer.run(lambda: write_atomically(path, encode_project(document)), saved, self._dialogue.complain)

    def _recover(self, autosave: Autosave) -> None:
        def arrived(opened: Document) -> None:
            title, source_path = autosave.about()
            self._replace_workspace(None, opened, ())
            self.workspace.title, self.workspace.source_path, self.workspace.saved = title, source_path, None
            self._autosaver.adopt(autosave, opened.rig)
            self._dialogue.say("Your work is back. Save it to keep it.")

        self.in_worker(Task("Recovering", read_autosave, (autosave.folder,)), arrived)

    def _replace_workspace(self, source: str | None, opened: Document, first_actions: tuple[Action, ...]) -> None:
        self.workspace.stop_recording()
        self._autosaver.discard()
        self.first_actions = list(first_actions) or carried_over(self.workspace.state)
        self.workspace = self._workspace_for(source, opened, self.workspace.state.dominant)
        if self._record is not None:
            suffix = recording_suffix(self._record)
            try:
                self._start_recording(free_path(self._record.parent, self._record.name.removesuffix(suffix), suffix))
            except InputError as error:
                self._dialogue.complain(error)

    def _workspace_for(self, source: str | None, document: Document, dominant: Side) -> Workspace:
        for warning in document.rig.model.warnings:
            warn(warning)
        state = State.opening(document, dominant=dominant)
        workspace = Workspace(state, Path(source or "").name, self.worker, self._dialogue.complain)
        if source is not None and source not in BUILT_IN_CREATURES:
            path = Path(source).absolute()
            self._preferences.opened(path)
            if path.suffix.lower() == PROJECT_SUFFIX:
                workspace.project_path = path
            else:
                workspace.source_path = path
        return workspace

    def _start_recording(self, path: Path | None) -> None:
        if path is not None:
            self.workspace.recorder = Recorder(path, self.workspace.state, self.workspace.title)
            tell(f"Recording to {path}")
