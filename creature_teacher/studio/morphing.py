"""The face's part in a step: a morph target is in hand in place of a selection."""

from dataclasses import replace

import numpy as np

from creature_teacher.controls.frame import Hand
from creature_teacher.maths.arrays import unit
from creature_teacher.studio.selecting import picker_at_playhead
from creature_teacher.studio.state import State
from creature_teacher.teaching.face import expressions_at
from creature_teacher.teaching.selection import pointed_part

_OTHERS_NAMED = 3


def chosen(state: State, names: tuple[str, ...], aside: str = "") -> State:
    state = state.selecting(frozenset())
    state = replace(state, tools=replace(state.tools, morphs=names, touches_face=False))
    return state.saying(f"{', '.join(names)}: take hold and move up. Twice over makes a loop. {aside}".strip())


def followed(state: State, hand: Hand | None) -> State:
    """Selecting a part lets go of the morph target; or chooses one, if the face was waiting for a touch."""
    tools = state.tools
    if not state.selected or not (tools.morphs or tools.touches_face):
        return state
    state = replace(state, tools=replace(tools, morphs=(), touches_face=False))
    if not tools.touches_face or hand is None:
        return state
    picker, place_m, is_near = picker_at_playhead(state), np.array(hand.position), state.selector.near
    hit = picker.nearest(state.placement.to_model(place_m)) if is_near else pointed_part(picker, state.placement, hand)
    if hit is None:  # It was selected from the list.
        return state
    if not is_near:
        place_m = place_m + unit(np.array(hand.aim)) * hit[1]
    names = expressions_at(state.rig, picker.at_rest(hit[0], state.placement.to_model(place_m)))
    state = replace(state, selector=replace(state.selector, selected=frozenset(), sweep=None))
    if not names:
        return replace(state, tools=tools).saying("No morph target moves that place. Select another.")
    others = ", ".join(names[1 : 1 + _OTHERS_NAMED])
    return chosen(state, (names[0],), others and f"Also there: {others}.")
