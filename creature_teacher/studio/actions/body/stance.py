"""The natural stance, and wings that are spread in one clip."""

from dataclasses import replace
from typing import Annotated

from creature_teacher.document.stance import with_fresh_stance, with_natural_stance
from creature_teacher.motion.layers.posture import Posture
from creature_teacher.motion.stance import wings
from creature_teacher.studio.actions.fields import Within
from creature_teacher.studio.actions.needs import playable, unless
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import Refusal, State

MOST_STRENGTH = 1.5
_NO_WINGS = "No wings were found. If it has some, select one and mark it under Anatomy."


def natural_postures(state: State) -> list[Posture]:
    return [layer for layer in state.document.stance.layers_of(Posture) if not layer.absolute]


def on_natural_stance(state: State) -> State:
    """For an action that makes a gait or a move."""
    if state.document.stance_given:
        return state
    return state.with_document(state.playback.long("Finding the stance", with_natural_stance, state.document))


def _with_postures(state: State, postures: list[Posture]) -> State:
    stance = state.document.stance
    for posture in postures:
        stance = stance.with_layer(posture)
    return state.with_document(state.document.with_clip(stance))


@action("Natural stance", "Anatomy")
def natural_stance(state: State, on: bool | None = None) -> State:
    """Folds the wings, lets tail and arms hang, shuts the mouth and stands the creature on its feet, under all taught
    clips. The first gait or move turns it on."""
    postures = natural_postures(state)
    is_on = any(not posture.muted for posture in postures)
    wanted = not is_on if on is None else on
    if not wanted:
        state = _with_postures(state, [replace(posture, muted=True) for posture in postures]) if is_on else state
        given = state.document if state.document.stance_given else replace(state.document, stance_given=True)
        return state.with_document(given).saying("It stands as it was modelled.")
    if not postures:
        return find_stance(state)
    return state if is_on else _with_postures(state, [replace(posture, muted=False) for posture in postures])


@action("Find the stance again", "Anatomy")
def find_stance(state: State) -> State:
    """Works out the natural stance afresh, as after correcting the anatomy. Limbs that you posed are left alone."""
    after = state.with_document(state.playback.long("Finding the stance", with_fresh_stance, state.document))
    names = [posture.name.lower() for posture in natural_postures(after)]
    if not names and not natural_postures(state):
        raise Refusal("It stands naturally as it is.")
    return after.saying(f"Natural stance: {', '.join(names)}." if names else "It stands naturally as it is.")


@action("Shape the stance", "Anatomy")
def tune_stance(state: State, name: str, strength: Annotated[float, Within(0, MOST_STRENGTH)]) -> State:
    """Scales one layer of the natural stance, such as Wings or Tail: 0 is as modelled, and 1 as it was found."""
    named = [posture for posture in natural_postures(state) if posture.name == name]
    if not named:
        raise Refusal("The natural stance has no layer of that name.")
    return _with_postures(state, [replace(posture, strength=strength, muted=False) for posture in named])


@action("Spread the wings", "Anatomy", needs=(playable, unless(lambda state: state.anatomy.wings, _NO_WINGS)))
def spread_wings(state: State) -> State:
    """Adds a layer that holds the wings out in this clip, to teach a flap on. Its strength is how far they open."""
    layer = state.playback.long("Spreading the wings", wings.spread_wings, state.rig, state.document.next_id)
    return state.with_layer(layer).saying("The wings are spread in this clip.")
