"""A gesture of both hands at once."""

from creature_teacher.studio.actions.needs import unless
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped, with_tools
from creature_teacher.studio.state import State


@action(
    "Both hands",
    "Teaching",
    needs=(
        unless(
            lambda state: len(state.rig.parts.connected(state.selected)) > 1,
            "Select two separate limbs first, such as both wings, or the head and the tail.",
        ),
        unless(lambda state: state.retake is None and state.gesture is None, "Finish this take first."),
    ),
)
def both_hands(state: State, on: bool | None = None) -> State:
    """In a headset, gives each hand its own side of the selection for the next gesture: a wing or a foot in each."""
    on = flipped(state.tools.both_hands, on)
    return with_tools(state, both_hands=on).saying("Take hold with both hands, and move them together." * on)
