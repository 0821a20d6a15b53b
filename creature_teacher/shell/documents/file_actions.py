"""Opens, saves and exports for the studio: off the frame loop, and never losing work without asking."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path

from creature_teacher.anatomy.rig import Rig
from creature_teacher.controls.frame import Action, Side
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions, export_paths, exporting, overwrites
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES
from creature_teacher.formats.files.writing import write_atomically
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.archive import PROJECT_SUFFIX, encode_project
from creature_teacher.formats.project.autosaves import Autosave
from creature_teacher.motion.slices import Job
from creature_teacher.shell.documents.autosaving import Autosaver
from creature_teacher.shell.documents.background import Background
from creature_teacher.shell.documents.dialogue import Dialogue
from creature_teacher.shell.documents.preferences import Preferences
from creature_teacher.shell.documents.recorder import Recorder, recording_suffix
from creature_teacher.shell.documents.workspace import Workspace
from creature_teacher.shell.terminal import tell, warn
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


class FileActions:
    def __init__(
        self,
        source: str,
        opened: tuple[Rig, Document],
        preferences: Preferences,
        dialogue: Dialogue,
        record: Path | None,
    ) -> None:
        self._preferences, self._dialogue, self._record = preferences, dialogue, record
        self._worker = Background()
        self._autosaver = Autosaver(preferences.folders.autosaves, dialogue.complain)
        self._export: tuple[Job[Callable[[], None]], Path] | None = None
        self.busy: str | None = None
        self.first_actions: list[Action] = []  # for the next frame of a creature that has just been opened
        self.workspace = self._workspace_for(source, *opened, preferences.settings.dominant)
        self._start_recording(record)

    def follow(self, now_s: float) -> None:
        self._worker.collect()
        self._autosaver.follow(self.workspace, now_s)

    def work(self) -> bool:
        """Does about a millisecond of an export; false if there is none to do."""
        if self._export is None:
            return False
        (job, path), self._export = self._export, None  # One that fails or is interrupted is given up.
        try:
            job.advance()
        except InputError as error:
            self._failed(error)
            return True
        if job.done:
            self._worker.run(job.finish(), lambda _: self._finished(f"Exported to {path}"), self._failed)
        else:
            self._export = job, path
        return True

    def close(self, given_up: bool) -> None:
        while self.work():
            pass
        self._worker.close()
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
        def arrived(opened: tuple[Rig, Document]) -> None:
            self.busy = None
            # Asked once the file has proved sound, and covering whatever was done while it loaded.
            self.when_work_is_safe(lambda: self._replace_workspace(source, opened, first_actions))

        self._begin(
            f"Opening {Path(source).name}", lambda: self._worker.run(lambda: open_file(source), arrived, self._failed)
        )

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

        def start() -> None:
            self._export = Job(exporting, workspace.state.rig, workspace.state.document, target, options), target
            workspace.export_path = target

        paths = export_paths(workspace.state.rig, workspace.state.document, target, options)
        self._if_allowed(paths, workspace.export_path, lambda: self._begin(f"Exporting {target.name}", start))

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

        rig = workspace.state.rig
        self._worker.run(lambda: write_atomically(path, encode_project(rig, document)), saved, self._dialogue.complain)

    def _recover(self, autosave: Autosave) -> None:
        def arrived(opened: tuple[Rig, Document]) -> None:
            title, source_path = autosave.about()
            self._replace_workspace(None, opened, ())
            self.workspace.title, self.workspace.source_path, self.workspace.saved = title, source_path, None
            self._autosaver.adopt(autosave)
            self._finished("Your work is back. Save it to keep it.")

        self._begin("Recovering", lambda: self._worker.run(autosave.read, arrived, self._failed))

    def _begin(self, doing: str, start: Callable[[], None]) -> None:
        if self.busy is not None:
            return self._dialogue.say(f"One moment: {self.busy}")
        self.busy = doing
        return start()

    def _finished(self, text: str) -> None:
        self.busy = None
        self._dialogue.say(text)

    def _failed(self, error: InputError) -> None:
        self.busy = None
        self._dialogue.complain(error)

    def _replace_workspace(
        self, source: str | None, opened: tuple[Rig, Document], first_actions: tuple[Action, ...]
    ) -> None:
        self.workspace.stop_recording()
        self._autosaver.discard()
        self.first_actions = list(first_actions) or carried_over(self.workspace.state)
        self.workspace = self._workspace_for(source, *opened, self.workspace.state.dominant)
        if self._record is not None:
            suffix = recording_suffix(self._record)
            try:
                self._start_recording(free_path(self._record.parent, self._record.name.removesuffix(suffix), suffix))
            except InputError as error:
                self._dialogue.complain(error)

    def _workspace_for(self, source: str | None, rig: Rig, document: Document, dominant: Side) -> Workspace:
        for warning in rig.model.warnings:
            warn(warning)
        state = State.opening(rig, document, dominant=dominant)
        workspace = Workspace(state, Path(source or "").name, self._dialogue.complain)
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
