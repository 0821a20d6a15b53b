"""Going limp."""

from dataclasses import replace

import numpy as np

from creature_teacher.document.document import Document
from creature_teacher.maths.arrays import Vec3
from creature_teacher.motion.clips.names import free_name
from creature_teacher.motion.clips.timing import beats_at
from creature_teacher.motion.layers.limp import MOST_PUSH, Limp
from creature_teacher.studio.actions.fields import Moment, Parts, Point
from creature_teacher.studio.actions.needs import playable
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import Refusal, State
from creature_teacher.teaching.knock import Knock

_FALLING = "Letting it fall"


def _one_shot(state: State) -> None:
    if playable(state).loops:
        raise Refusal("Only a clip that plays once can go limp. Start a one-shot, or switch Looping off.")


@action("Go limp", "Moves", needs=_one_shot)
def go_limp(
    state: State,
    at_s: Moment | None = None,
    parts: Parts | None = None,
    push: Point = (0.0, 0.0, 0.0),
) -> State:
    """From the playhead, lets the selected parts fall and come to rest, or with none selected the whole body. The push
    is in model units a second."""
    if np.linalg.norm(push) > MOST_PUSH * state.rig.size:
        raise Refusal(f"A push can be at most {MOST_PUSH * state.rig.size:.3g} units a second for this creature.")
    chosen = tuple(sorted(parts or state.selected)) or (state.rig.parts.root,)
    at_s = min(state.playhead.time_s if at_s is None else at_s, state.clip.duration_s)
    limp = state.playback.long(_FALLING, _fall, state.document, chosen, at_s, push)
    name = free_name(limp.name, [layer.name for layer in state.clip.layers])
    after = _playing(state, replace(limp, id=state.document.next_id, name=name))
    return after.saying("It goes limp. Retake it to knock it over with your hand.", "retake")


@action("Knock over", "Moves")
def knock_over(state: State) -> State:
    """Works out the fall for a retake of Go limp. The studio sends it when the hand lets go."""
    knock, after = state.knock, replace(state, knock=None)
    if knock is None or all(layer.id != knock.layer for layer in state.clip.layers_of(Limp)):
        return after
    limp = state.playback.long(_FALLING, _knocked_over, state.document, knock)
    return _playing(after, limp).saying("Knocked over. Retake it for another push.", "retake")


def _playing(state: State, limp: Limp) -> State:
    assert limp.once is not None
    after = state.with_layer(limp).at_beats(limp.once.start_beats)
    return replace(after, playhead=replace(after.playhead, playing=True))


def _fall(document: Document, parts: tuple[int, ...], at_s: float, push: Vec3) -> Limp:
    from creature_teacher.motion.falling.limping import Fall, limp_layer

    at_beats = float(beats_at(document.clip, np.array([at_s]))[0]) * document.clip.has_cycle
    limp = limp_layer(document.rig, document.clip, document.stance, at_beats, Fall(frozenset(parts), np.array(push)))
    return replace(limp, by_hand=True)


def _knocked_over(document: Document, knock: Knock) -> Limp:
    from creature_teacher.motion.falling.limping import Fall, limp_layer

    rig, clip, old = document.rig, document.clip, document.clip.layer(knock.layer)
    assert old.once is not None
    fastest = MOST_PUSH * rig.size
    push = knock.push * fastest / max(float(np.linalg.norm(knock.push)), fastest)
    older = replace(clip, layers=clip.layers[: clip.layers.index(old)], set_beats=clip.set_beats or 1)
    limp = limp_layer(rig, older, document.stance, old.once.start_beats, Fall(frozenset(old.parts), push), knock.shove)
    return replace(limp, id=old.id, name=old.name, solo=old.solo, by_hand=True)
