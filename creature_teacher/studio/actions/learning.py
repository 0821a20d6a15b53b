"""Starts and ends the lesson."""

from dataclasses import replace
from typing import Annotated

from creature_teacher.studio.actions.fields import Within
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.lesson import STEPS
from creature_teacher.studio.state import State


@action("Lesson steps", "View")
def lesson_steps(state: State, on: bool, step: Annotated[int, Within(0, len(STEPS) - 1)] = 0) -> State:
    """Shows the lesson's steps from one of them, counted from 0, or skips the rest of them."""
    return replace(state, lesson_step=step if on else None)
