"""The Python API: the studio without a window."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from creature_teacher.controls.frame import Action, Frame, Hand
from creature_teacher.errors import InputError
from creature_teacher.formats.export import (
    ExportOptions,
    export_document,
    export_warnings,
    require_source_spared,
    with_engine_suffix,
)
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.project.archive import save_project
from creature_teacher.formats.sources.reading import open_source
from creature_teacher.maths.arrays import vec3
from creature_teacher.shell.commands.info import describe
from creature_teacher.shell.replaying import replayed
from creature_teacher.studio.actions.table import REFUSED, Request, action_table
from creature_teacher.studio.state import State
from creature_teacher.studio.step import step

FilePath = str | PathLike[str]


class Studio:
    """A creature and the work on it. Get one from `open_studio` or `replay`."""

    def __init__(self, _state: State, _source: str | Path | None) -> None:
        self._state, self._source = replace(_state, open_source=open_source), _source

    def info(self) -> dict[str, Any]:
        """What `info --json` prints."""
        return describe(self._state.rig)

    def part(self, name: str) -> int:
        """The node of the part with this name, as actions want it."""
        tree = self._state.rig.parts
        for part in tree.nodes:
            if tree.names[part] == name:
                return part
        raise InputError(f"there is no part called {name!r}")

    def clips(self) -> list[dict[str, Any]]:
        """Each clip's `id`, `name`, `duration_s`, `loops`, `current`, and `layers` with `id`, `name` and `kind`."""
        return [
            {
                "id": clip.id,
                "name": clip.name,
                "duration_s": clip.duration_s,
                "loops": clip.loops,
                "current": clip is self._state.clip,
                "layers": [{"id": layer.id, "name": layer.name, "kind": layer.kind} for layer in clip.layers],
            }
            for clip in self._state.document.clips
        ]

    def do(self, action: str, /, **fields: Any) -> None:
        """Applies an action, as a button would. Raises InputError if it is malformed or cannot apply just now."""
        if action in action_table() and action_table()[action].is_request:
            raise InputError(f"the action '{action}' needs the window")
        self._step(0.0, None, ({**fields, "do": action},))

    def perform(self, offsets: Iterable[Sequence[float]], *, rate_hz: float = 90.0) -> None:
        """Pinches, moves the hand through model-space offsets at an even rate, and lets go: one gesture."""
        try:
            path = np.array(list(offsets), float)
        except (TypeError, ValueError):
            path = np.zeros(0)
        if path.ndim != 2 or path.shape[1] != 3 or not (np.abs(path) < 1e12).all() or not 0 < rate_hz < 1e6:
            raise InputError("a gesture is rows of three finite numbers, at a positive rate")
        if not self._state.selected:
            raise InputError("select a part before performing")
        path_m = self._state.placement.to_room(path)
        self._step(0.0, Hand(vec3(path_m[0])))
        for position_m in path_m:
            self._step(1 / rate_hz, Hand(vec3(position_m), pinch=True))
        self._step(1 / rate_hz, Hand(vec3(path_m[-1])))

    def save(self, path: FilePath) -> None:
        """Writes a `.creature` project."""
        save_project(Path(path), self._state.document)

    def export(
        self,
        path: FilePath,
        *,
        root_motion: bool = False,
        fps: int = 30,
        clips: Iterable[str] | None = None,
        animation_only: bool = False,
        overwrite: bool = False,
        engine: str | None = None,
    ) -> None:
        """As the `export` command, whose `--for` is `engine`. `overwrite` allows writing over the opened file."""
        kept, document = None if clips is None else tuple(clips), self._state.document
        options = ExportOptions(root_motion, fps=fps, clips=kept, animation_only=animation_only, engine=engine)
        target = with_engine_suffix(Path(path), options)
        if not overwrite:
            require_source_spared(target, self._source, document.rig)
        export_document(document, target, options)
        for warning in export_warnings(document, target, options):
            warnings.warn(f"{target}: {warning}", stacklevel=2)

    def _step(self, elapsed_s: float, hand: Hand | None, given: tuple[Action, ...] = ()) -> None:
        state = self._state
        t_s = elapsed_s + (state.last_frame.t_s if state.last_frame else 0.0)
        left, right = (None, hand) if state.dominant == "right" else (hand, None)
        self._state, requests = step(state, Frame(t_s, left, right, actions=given))
        for request in requests:
            if isinstance(request, Request) and request.do == REFUSED:
                raise InputError(request.fields["why"])


def _warn(text: str) -> None:
    warnings.warn(text, stacklevel=3)


def open_studio(source: FilePath) -> Studio:
    """Opens a model, a project or a built-in creature."""
    named = source if isinstance(source, str) else Path(source)
    document = open_file(named)
    for warning in document.rig.model.warnings:
        _warn(warning)
    return Studio(State.opening(document), named)


def replay(recording: FilePath) -> Studio:
    """The studio as it is after a recording's last frame."""
    return Studio(*replayed(Path(recording), _warn))


def actions() -> dict[str, str]:
    """The name of every action that `Studio.do` takes, and what it does."""
    return {name: entry.help for name, entry in action_table().items() if not entry.is_request}
