"""Runs a recording through the same step as live input."""

from collections.abc import Callable
from pathlib import Path

from creature_teacher.errors import InputError
from creature_teacher.formats.recording.lines import Recording
from creature_teacher.studio.actions.table import REFUSED, Request
from creature_teacher.studio.state import State
from creature_teacher.studio.step import step


def replayed(path: Path, warn: Callable[[str], None]) -> tuple[State, Path | None]:
    """The state after its last frame, and the file that its rig came from. Requests to save or export are ignored."""
    with Recording(path, warn) as recording:
        state = recording.start()
        for warning in state.rig.model.warnings:
            warn(warning)
        for frame in recording.frames():
            try:
                state, requests = step(state, frame)
            except InputError as error:
                raise recording.at_line(error) from None
            for request in requests:
                if isinstance(request, Request) and request.do == REFUSED:
                    warn(f"{path}: line {recording.line_number} did nothing: {request.fields['why']}")
    if state.gesture is not None:
        warn(f"{path}: it ends in the middle of a gesture, which was not kept")
    return state, recording.rig_path
