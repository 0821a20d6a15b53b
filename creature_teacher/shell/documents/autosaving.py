"""Keeps an autosave in step with the open work."""

from collections.abc import Callable
from pathlib import Path

from creature_teacher.anatomy.rig import Rig
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.project.archive import encode_edits
from creature_teacher.formats.project.autosaves import About, Autosave
from creature_teacher.shell.documents.workspace import Workspace
from creature_teacher.shell.worker.background import Background

_SLIDER_REST_S = 0.5  # a slider changes the project every frame


class Autosaver:
    def __init__(self, autosaves: Path, complain: Callable[[InputError], None]) -> None:
        self._autosaves, self._complain = autosaves, complain
        self._writer = Background()
        self._autosave: Autosave | None = None
        self._written: Document | None = None
        self._rig: Rig | None = None  # that the autosave holds
        self._written_s = 0.0
        self._failing = False

    def follow(self, workspace: Workspace, now_s: float) -> None:
        self._writer.collect()
        if workspace.state.document is self._written and (workspace.unsaved or self._autosave is None):
            return
        sliding = workspace.state.history.drag is not None and now_s - self._written_s < _SLIDER_REST_S
        if self._writer.idle and not sliding:
            self._written_s = now_s
            self._write(workspace)

    def adopt(self, autosave: Autosave, rig: Rig) -> None:
        """Goes on with a recovered one, so that there is never a moment without it."""
        self.discard()
        self._autosave, self._rig = autosave, rig

    def discard(self) -> None:
        """The work is saved, or the person has given it up."""
        if self._autosave is not None:
            self._writer.run(self._autosave.discard, lambda _: None, self._failed)
        self._autosave = self._written = None

    def close(self, unsaved: Workspace | None) -> None:
        """Work that the person has not given up stays, to be offered back."""
        if unsaved is None:
            self.discard()
        else:
            self._write(unsaved)
        self._writer.close()
        if self._autosave is not None:
            self._autosave.leave()

    def _write(self, workspace: Workspace) -> None:
        if not workspace.unsaved:
            self.discard()
            self._written = workspace.state.document
            return
        rig, outdated = workspace.state.rig, None
        if self._rig is not None and (self._rig.model, self._rig.layout) != (rig.model, rig.layout):
            outdated, self._autosave = self._autosave, None  # It stays until one with the new skeleton is whole.
        autosave = self._autosave = self._autosave or Autosave.new(self._autosaves)
        self._rig = rig
        self._written = workspace.state.document
        origin = workspace.origin
        source, project = (str(path.absolute()) if path else None for path in (origin.model_path, origin.project_path))
        stamp = origin.stamps.get(origin.project_path) if origin.project_path else None
        about, document = About(origin.title, source, project, stamp), self._written

        def write() -> None:
            autosave.write(about, rig, encode_edits(document))
            if outdated is not None:
                outdated.discard()

        self._writer.run(write, self._succeeded, self._failed)

    def _succeeded(self, _: None) -> None:
        self._failing = False

    def _failed(self, error: InputError) -> None:
        if not self._failing:
            self._complain(InputError(f"autosave is not working, so save your work elsewhere. {error}"))
        self._failing = True
