"""The move set."""

from dataclasses import replace
from typing import Annotated

from creature_teacher.document import move_set
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.motion.moves.physique import Physique
from creature_teacher.motion.moves.style import MoveName, Weapon
from creature_teacher.motion.moves.suitability import weapons_of, why_not
from creature_teacher.studio.actions.fields import Within
from creature_teacher.studio.actions.limbs import given
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import Refusal, State

Slider = Annotated[float, Within(-1, 1)]


def physique_in(state: State) -> Physique:
    """As it was modelled, which is enough to tell which moves and attacks it can have."""
    return state.playback.remembered(Physique.at_rest, state.rig)


@action("Bring to life", "Moves")
def bring_to_life(state: State) -> State:
    """Gives the creature every move that suits its body: idle, walk, run, jump, attack, hit, death and so on. Each is
    made of layers that you can change. A clip that already has a move's name is kept."""
    outcome = state.playback.long("Bringing it to life", move_set.brought_to_life, state.document)
    if not outcome.added:
        raise Refusal(" ".join(("It has all the moves that suit it.", *outcome.lacking)))
    made = f"Made {len(outcome.added)} moves." if len(outcome.added) > 1 else f"Made {outcome.added[0]}."
    return _showing(state, outcome.document).saying(" ".join((made, *outcome.notes)), "drive")


def _suits(state: State, move: MoveName) -> None:
    if reason := why_not(physique_in(state), move):
        raise Refusal(f"It cannot have {move}: {reason}.")


@action("Add a move", "Moves", needs=_suits)
def add_move(state: State, move: MoveName) -> State:
    """Makes one move of the set, as a new clip."""
    try:
        document = state.playback.long(f"Making {move}", move_set.with_move, state.document, move)
    except InputError as error:
        raise Refusal(f"{error.cause[0].upper()}{error.cause[1:]}.") from None
    return _showing(state, document).saying(f"Made {document.clip.name}. Its layers can be muted, tuned and retaken.")


def _armed(state: State, attack: Weapon | None = None) -> None:
    if attack is not None and attack not in weapons_of(physique_in(state)):
        raise Refusal(f"It can attack with: {', '.join(weapons_of(physique_in(state)))}.")


@action("Style", "Moves", needs=_armed)
def move_style(
    state: State,
    light: Slider | None = None,
    lively: Slider | None = None,
    sneaking: Slider | None = None,
    attack: Weapon | None = None,
) -> State:
    """Colours the whole move set, from heavy to light, calm to lively and proud to sneaking, and chooses what it
    attacks with. What you have changed in its clips stays."""
    before = state.document.move_set.style
    style = replace(before, **given(light=light, lively=lively, sneaking=sneaking, weapon=attack))
    if style == before:
        return state
    document = state.playback.long("Restyling the moves", move_set.restyled, state.document, style)
    if attack is not None and (made := move_set.made_moves(document).get("Attack")):
        document = replace(document, current=made.clip)
    return state.with_document(document)


def _shareable(state: State) -> None:
    if not move_set.has_step_to_share(state.document):
        raise Refusal("This needs a move set, and a step taught to a leg in the current clip.")


@action("Use in every gait", "Moves", needs=_shareable)
def share_step(state: State) -> State:
    """Gives the step that was taught in this clip to the walk, the run and the turns of the move set."""
    document = state.playback.long("Sharing the step", move_set.with_step_shared, state.document)
    return state.with_document(document).saying("Every gait of the set takes this step.")


def _showing(state: State, document: Document) -> State:
    after = state.with_document(document).selecting(frozenset())
    return replace(after, playhead=replace(after.playhead, playing=True))
