"""Undo, and the selection."""

from collections.abc import Callable
from dataclasses import replace

from creature_teacher.anatomy.anatomy import Chain
from creature_teacher.anatomy.limbs import limb_of, past_collar_bone
from creature_teacher.document.history import History
from creature_teacher.studio import performing
from creature_teacher.studio.actions.fields import Part, Parts
from creature_teacher.studio.actions.needs import unless
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.driving import NO_EDITS, edits
from creature_teacher.studio.state import State


def _allowed(state: State, wanted: Callable[[], History]) -> bool:
    """A test drive lets only a change of roles be undone or redone."""
    return state.drive is None or not edits(state, state.with_history(wanted()))


_may_undo = unless(lambda state: not state.history.past or _allowed(state, state.history.undone), NO_EDITS)
_may_redo = unless(lambda state: not state.history.future or _allowed(state, state.history.redone), NO_EDITS)
_has_past = unless(lambda state: state.gesture or state.history.past, "Nothing to undo.")
_has_future = unless(lambda state: state.history.future, "Nothing to redo.")


@action(
    "Undo",
    "Edit",
    "Ctrl+Z",
    undoable=False,
    needs=(_may_undo, _has_past),
)
def undo(state: State) -> State:
    """Takes back the last gesture or edit."""
    if state.gesture is not None:
        return performing.dropped(state).saying("Cancelled.")
    return state.with_history(state.history.undone()).saying(f"Undid: {state.history.past[-1].label}.")


@action(
    "Redo",
    "Edit",
    "Ctrl+Y Ctrl+Shift+Z",
    undoable=False,
    needs=(_may_redo, _has_future),
)
def redo(state: State) -> State:
    """Does again what was undone."""
    history = state.history.redone()
    document, here = history.present, state.clip
    changes_here = any(clip.id == here.id and clip is not here for clip in (document.stance, *document.clips))
    if changes_here and document.current != here.id:  # Another clip was looked at before the undo.
        history = replace(history, present=replace(document, current=here.id))
    return state.with_history(history).saying(f"Redid: {state.history.future[-1].label}.")


@action("Select", "Selection")
def select(state: State, parts: Parts) -> State:
    """Replaces the selection. Hidden and locked parts are left out."""
    return state.selecting(frozenset(parts) - state.document.hidden - state.document.locked)


@action("Select all", "Selection", "Ctrl+A")
def select_all(state: State) -> State:
    """Selects the whole creature, to move it as one."""
    return select(state, state.rig.parts.nodes)


@action("Select limb", "Selection")
def select_limb(state: State, part: Part, add: bool = False) -> State:
    """Selects the whole leg, wing, tail or neck that a part belongs to."""
    limb = limb_of(state.rig, state.anatomy, part)
    if Chain("arm", limb) in state.anatomy.chains:
        limb = past_collar_bone(state.rig.parts, state.anatomy, limb)
    return select(state, (*limb, *(state.selected if add else ())))
