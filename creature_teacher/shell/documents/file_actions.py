"""Opens, saves and exports for the studio: off the frame loop, and never losing work without asking."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from creature_teacher.controls.frame import Action, Side
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions, export_paths, exported_files, overwrites
from creature_teacher.formats.export.warnings import export_warnings
from creature_teacher.formats.files.stamps import stamp_of
from creature_teacher.formats.files.writing import free_path, write_all
from creature_teacher.formats.opening import is_project, open_file
from creature_teacher.formats.project.archive import PROJECT_SUFFIX, project_file
from creature_teacher.formats.project.autosaves import Autosave, read_autosave
from creature_teacher.formats.sprites.options import SpriteOptions
from creature_teacher.playback.tasks import Outcome, Task
from creature_teacher.shell.documents.autosaving import Autosaver
from creature_teacher.shell.documents.dialogue import Choices, Dialogue
from creature_teacher.shell.documents.origin import Origin
from creature_teacher.shell.documents.preferences import Preferences
from creature_teacher.shell.documents.recorder import Recorder, recording_suffix, set_aside
from creature_teacher.shell.documents.workspace import Workspace
from creature_teacher.shell.terminal import tell, warn
from creature_teacher.shell.worker.background import Background
from creature_teacher.shell.worker.worker import Worker
from creature_teacher.studio import lesson
from creature_teacher.studio.actions.table import action_table
from creature_teacher.studio.driving import carried_over
from creature_teacher.studio.state import State


def _load_actions() -> None:
    action_table()


def _opened(source: str) -> Document:
    document = open_file(source)
    _ = document.rig.surface, document.rig.outer_skin  # Made here, they come along, and hold up no frame.
    return document


class _Export(NamedTuple):
    files: dict[Path, bytes]
    replaced: list[Path]  # those that the person is asked about
    warnings: list[str]


def _exported(document: Document, path: Path, options: ExportOptions) -> _Export:
    files = exported_files(document, path, options)
    return _Export(files, export_paths(document, path, options), export_warnings(document, path, options))


def _drawn(document: Document, path: Path, options: SpriteOptions) -> _Export:
    from creature_teacher.render.sprites import sprite_files

    files = sprite_files(document, path, options)
    return _Export(files, list(files), [])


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
        self.workspace = self._workspace_for(Origin.of(source), opened, preferences.settings.dominant)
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

    def warm_up(self) -> None:
        """Starts the worker process, so that the first long action does not wait for that too."""
        self.worker.run(Task("", _load_actions), lambda _: None)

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
        if not workspace.unsaved or lesson.on_the_pendulum(workspace.state):
            return proceed()
        path = workspace.origin.project_path or self._default_path(PROJECT_SUFFIX)
        choices = {"Save": lambda: self._save(path, proceed), "Don't save": proceed, "Cancel": None}
        return self._dialogue.ask(f"{workspace.title} has unsaved work. Save it to {path}?", choices)

    def open(self, source: str, first_actions: tuple[Action, ...] = ()) -> None:
        def arrived(opened: Document) -> None:
            # Asked once the file has proved sound, and covering whatever was done while it loaded.
            self.when_work_is_safe(lambda: self._replace_workspace(origin, opened, first_actions))

        origin = Origin.of(source)
        self.in_worker(Task(f"Opening {Path(source).name}", _opened, (source,)), arrived)

    def offer_recovery(self) -> bool:
        """Whether there was anything to offer."""
        autosave = Autosave.abandoned(self._preferences.folders.autosaves)
        if autosave is not None:
            self._dialogue.ask(
                f"The studio closed with unsaved work on {autosave.about().title}. Bring it back?",
                {"Recover": lambda: self._recover(autosave), "Discard": autosave.discard, "Later": autosave.leave},
            )
        return autosave is not None

    def save(self, path: Path | None) -> None:
        path = path or self.workspace.origin.project_path or self._default_path(PROJECT_SUFFIX)
        target = path if is_project(path) else path.with_name(path.name + PROJECT_SUFFIX)
        self._save(target, lambda: None)

    def export(self, path: Path | None, suffix: str, options: ExportOptions | SpriteOptions) -> None:
        origin, document = self.workspace.origin, self.workspace.state.document
        last = origin.export_path if origin.export_path and origin.export_path.suffix == suffix else None
        path = path or last or self._default_path(suffix)
        target = path if path.suffix else path.with_name(path.name + suffix)

        def written(export: _Export) -> None:
            origin.export_path = target
            for_engine = [each.name for each in export.files if each not in export.replaced]
            beside = [f"Beside it: {', '.join(for_engine)}"] if for_engine else []
            self._dialogue.say("\n".join((f"Exported to {target}", *beside, *export.warnings)))

        def made(export: _Export) -> None:
            self._exporting = False
            self._write(origin, export.replaced, lambda: export.files, lambda: written(export), None)

        self._exporting = True
        make = _drawn if isinstance(options, SpriteOptions) else _exported
        self.in_worker(Task(f"Exporting {target.name}", make, (document, target, options)), made)

    def _default_path(self, suffix: str) -> Path:
        return free_path(self._preferences.folders.documents, Path(self.workspace.title).stem, suffix)

    def _write(
        self,
        origin: Origin,
        paths: list[Path],
        contents: Callable[[], dict[Path, bytes]],
        then: Callable[[], None],
        keep_both: Callable[[], None] | None,
    ) -> None:
        """Asks before it replaces a file that is not as we left it. That is looked at just before writing."""

        def write(asked: bool) -> Path | None:
            if not asked and (theirs := next((path for path in paths if not origin.is_ours(path)), None)):
                return theirs
            write_all(contents())
            origin.stamps |= {path: stamp_of(path) for path in paths}
            return None

        def finished(theirs: Path | None) -> None:
            if theirs is None:
                return then()
            choices: Choices = {"Replace": lambda: attempt(True), "Cancel": None}
            if origin.knows(theirs):
                text = f"Another program or studio has changed {theirs.name} since this one had it."
                choices = {"Keep both": keep_both, **choices} if keep_both else choices
            elif overwrites(theirs, origin.model_path):
                text = f"{theirs.name} is the model that you opened."
            else:
                text = f"{theirs} exists."
            return self._dialogue.ask(f"{text} Replace it?", choices)

        def attempt(asked: bool) -> None:
            self._writer.run(lambda: write(asked), finished, self._dialogue.complain)

        attempt(False)

    def _save(self, path: Path, then: Callable[[], None]) -> None:
        workspace, document = self.workspace, self.workspace.state.document

        def saved() -> None:
            workspace.saved, workspace.origin.project_path, workspace.origin.title = document, path, path.name
            self._preferences.opened(path)
            self._dialogue.say(f"Saved to {path}")
            then()

        def keep_both() -> None:
            self._save(free_path(path.parent, path.stem, path.suffix), then)

        self._write(workspace.origin, [path], lambda: {path: project_file(path, document)}, saved, keep_both)

    def _recover(self, autosave: Autosave) -> None:
        def arrived(opened: Document) -> None:
            about = autosave.about()
            model_path, project_path = (Path(path) if path else None for path in (about.source, about.project))
            stamps = {project_path: about.stamp} if project_path else {}
            self._replace_workspace(Origin(about.title, model_path, project_path, stamps=stamps), opened, ())
            self.workspace.saved = None
            self._autosaver.adopt(autosave, opened.rig)
            self._dialogue.say("Your work is back. Save it to keep it.")

        self.in_worker(Task("Recovering", read_autosave, (autosave.folder,)), arrived)

    def _replace_workspace(self, origin: Origin, opened: Document, first_actions: tuple[Action, ...]) -> None:
        self.workspace.stop_recording()
        self._autosaver.discard()
        before = self.workspace.state
        if not opened.moving_clips:  # With nothing to drive, its first steps are of more use.
            before = replace(before, drive=None)
        self.first_actions = list(first_actions) or [*carried_over(before), *lesson.continued(before, opened)]
        self.workspace = self._workspace_for(origin, opened, self.workspace.state.dominant)
        if self._record is not None:
            suffix = recording_suffix(self._record)
            try:
                self._start_recording(free_path(self._record.parent, self._record.name.removesuffix(suffix), suffix))
            except InputError as error:
                self._dialogue.complain(error)

    def _workspace_for(self, origin: Origin, document: Document, dominant: Side) -> Workspace:
        for warning in document.rig.model.warnings:
            warn(warning)
        if path := origin.project_path or origin.model_path:
            self._preferences.opened(path)
        return Workspace(State.opening(document, dominant=dominant), origin, self.worker, self._dialogue.complain)

    def _start_recording(self, path: Path | None) -> None:
        if path is not None:
            if earlier := set_aside(path):
                tell(f"The earlier recording is now {earlier}")
            self.workspace.recorder = Recorder(path, self.workspace.state, self.workspace.title)
            tell(f"Recording to {path}")
