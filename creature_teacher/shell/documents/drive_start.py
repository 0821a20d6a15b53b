"""Starts a test drive without holding up a frame."""

from collections.abc import Iterable

from creature_teacher.controls.frame import Action
from creature_teacher.motion.slices import Job
from creature_teacher.studio.actions.tools import flipped
from creature_teacher.studio.driving import repertoire_in
from creature_teacher.studio.state import State


class DriveStart:
    """Holds the `drive` action back while its clips are baked in spare time.

    The step sees the action only when it is let through, and it is recorded then, so a replay needs no clock.
    """

    def __init__(self) -> None:
        self._waiting = False
        self._job: Job[None] | None = None
        self._job_of: object = None

    @property
    def busy(self) -> str | None:
        return "Preparing the test drive" if self._waiting else None

    def passed(self, state: State, actions: Iterable[Action]) -> tuple[Action, ...]:
        """The actions to step now. Asking again, or cancelling, calls a waiting start off."""
        passed: list[Action] = []
        for action in actions:
            if action["do"] == "drive" and state.drive is None:
                self._waiting = flipped(self._waiting, action.get("on"))
            elif action["do"] == "cancel" and self._waiting and state.gesture is None:
                self._waiting = False
            else:
                passed.append(action)
        if self._waiting and not passed and self._preparing(state).done:
            self._waiting = False
            return ({"do": "drive", "on": True},)
        return tuple(passed)

    def work(self, state: State) -> bool:
        """Does a slice; false if there is none to do. During a drive it makes the turns, in case MoveTree is chosen."""
        if state.drive is not None:
            return repertoire_in(state).making_turns.advance()
        return self._waiting and self._preparing(state).advance()

    def _preparing(self, state: State) -> Job[None]:
        wanted = (state.document, state.drive_setup)
        if self._job is None or wanted != self._job_of:
            self._job, self._job_of = Job(state.drive_setup.preparing, state.rig, state.document), wanted
        return self._job
