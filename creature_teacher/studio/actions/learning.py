"""Starts and ends the lesson."""

from dataclasses import replace

from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import State


@action("Lesson steps", "View")
def lesson_steps(state: State, on: bool) -> State:
    """Shows the lesson's steps from the first, or skips the rest of them."""
    return replace(state, lesson_step=0 if on else None)
