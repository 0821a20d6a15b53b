"""Corrections to what was found of the creature's body. Each acts on the selection unless it names parts."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from creature_teacher.anatomy import corrections
from creature_teacher.anatomy.anatomy import Anatomy, ChainKind
from creature_teacher.errors import InputError
from creature_teacher.studio.actions.fields import Metres, Parts, Point
from creature_teacher.studio.actions.needs import selection, unless
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import Refusal, State

_AS_FOUND = "The anatomy is as it was found."
LimbKind = Literal["head", "jaw", "tail", "wing", "arm", "fin", "prop", "other"]
LIMB_KINDS: dict[LimbKind, str] = {
    "head": "Head",
    "jaw": "Jaw",
    "tail": "Tail",
    "wing": "Wing",
    "arm": "Arm",
    "fin": "Fin",
    "prop": "Held thing",
    "other": "Nothing in particular",
}


def _corrected(state: State, correct: Callable[[], Anatomy]) -> State:
    try:
        anatomy = correct()
    except InputError as error:
        raise Refusal(f"{error.cause[0].upper()}{error.cause[1:]}.") from None
    if anatomy == state.anatomy:
        raise Refusal("That changes nothing.")
    found = f"It has {len(anatomy.legs)} legs and {len(anatomy.pairs)} left-right pairs."
    return state.with_document(replace(state.document, rig=state.rig.with_anatomy(anatomy))).saying(found)


@action("Faces", "Anatomy")
def set_forward(state: State, direction: Point) -> State:
    """Says which way the creature faces, in model space, and finds its pairs and legs afresh."""
    if abs(direction[0]) + abs(direction[2]) < 1e-9:
        raise Refusal("Forward must be a level direction.")
    return _corrected(state, lambda: corrections.with_forward(state.rig, direction))


@action("Ground height", "Anatomy")
def set_ground(state: State, height: Metres) -> State:
    """Sets the height of the floor, in model space."""
    return _corrected(state, lambda: corrections.with_ground(state.anatomy, height))


@action("Is a leg", "Anatomy", needs=selection)
def mark_leg(state: State, on: bool = True, parts: Parts | None = None) -> State:
    """Makes a leg of the parts from a hip to a foot, or says that they are no leg."""
    chosen = selection(state, parts)

    def without_legs() -> Anatomy:
        anatomy = state.anatomy
        for part in sorted(chosen):
            anatomy = corrections.without_leg(state.rig, anatomy, part)
        return anatomy

    return _corrected(state, (lambda: corrections.with_leg(state.rig, state.anatomy, chosen)) if on else without_legs)


@action("Mark as", "Anatomy", needs=selection)
def mark_limb(state: State, kind: LimbKind, parts: Parts | None = None) -> State:
    """Says what the parts are, and their twins with them. For `head`, give the head, or the neck and the head; the
    spine is what leads to them. A `prop` is held in a hand, and `other` is nothing in particular."""
    chosen = selection(state, parts)
    chain_kind: ChainKind = "neck" if kind == "head" else kind
    after = _corrected(state, lambda: corrections.with_chain(state.rig, state.anatomy, chosen, chain_kind))
    again = " Find the stance again to pose it so." if state.document.stance_given else ""
    return after.saying(f"Marked as {LIMB_KINDS[kind].lower()}.{again}")


@action("Are a pair", "Anatomy", needs=selection)
def mark_pair(state: State, on: bool = True, parts: Parts | None = None) -> State:
    """Makes left and right twins of two parts, or of two limbs part by part; or parts them from their twins."""
    chosen = selection(state, parts)
    groups = state.rig.parts.connected(chosen)
    if on and (len(groups) != 2 or len(groups[0]) != len(groups[1])):
        raise Refusal("Select one part on each side, or two limbs with as many parts.")

    def changed() -> Anatomy:
        anatomy = state.anatomy
        if on:
            for one, other in zip(*groups, strict=True):
                anatomy = corrections.with_pair(state.rig, anatomy, one, other)
        else:
            for part in sorted(chosen):
                anatomy = corrections.without_pair(state.rig, anatomy, part)
        return anatomy

    return _corrected(state, changed)


@action("Reset anatomy", "Anatomy", needs=unless(lambda state: state.rig.correction, _AS_FOUND))
def reset_anatomy(state: State) -> State:
    """Takes back every correction."""
    return state.with_document(replace(state.document, rig=state.rig.with_anatomy(None))).saying(_AS_FOUND)
