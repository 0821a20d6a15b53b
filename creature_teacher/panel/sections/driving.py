"""The Drive tab: the test drive."""

from creature_teacher.panel.ui import Ui
from creature_teacher.studio.state import State


def is_driving(state: State) -> bool:
    """While it is, the panel turns to this tab, puts the teaching tools away, and refreshes by the clock."""
    return False


def section(ui: Ui) -> None:
    """The whole tab."""
