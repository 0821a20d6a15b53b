"""How fast a clip carries the creature over the ground."""

from dataclasses import replace
from typing import Annotated

from creature_teacher.document.document import Document
from creature_teacher.maths.arrays import TINY
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS, frames_in
from creature_teacher.motion.evaluation.plan import drafted, expansion_of
from creature_teacher.motion.evaluation.travel import Travel
from creature_teacher.motion.gaits.gait import MOST_GAIN, Gait
from creature_teacher.studio.actions.clips import SPEED_LIMITS
from creature_teacher.studio.actions.fields import Within
from creature_teacher.studio.actions.needs import playable
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import Refusal, State

GROUND_SPEED_LIMITS = (1e-6, 1e6)
_STILL = "This clip does not travel. Choose a gait first."


def _speed_of(document: Document, clip: Clip) -> float:
    """In model units a second. A gait's is known without the rest of its plan."""
    if clip.newest(Gait, playing=True):
        return drafted(expansion_of(document.rig, clip, document.stance), Travel()).ground_speed
    return document.plan(clip).ground_speed


def _may_travel(state: State) -> None:
    if playable(state).base is None and not state.clip.newest(Gait, playing=True):
        raise Refusal(_STILL)


@action("Ground speed", "Walking", needs=_may_travel)
def ground_speed(state: State, speed: Annotated[float, Within(*GROUND_SPEED_LIMITS)]) -> State:
    """Makes the clip travel this many model units a second, to match your game. A gait's stride and tempo share the
    change, and it lasts whole frames so that its export is as fast. A clip from the file changes only its tempo."""
    return state.with_clip(state.playback.long("Setting the speed", _at_speed, state.document, speed))


def _at_speed(document: Document, speed: float) -> Clip:
    clip = document.clip
    if not (now := _speed_of(document, clip)):
        raise Refusal(_STILL)
    if not (gait := clip.newest(Gait, playing=True)):
        return _by_tempo(document, clip, speed)
    gait = gait.faster(speed / now)
    clip = _by_tempo(document, clip.with_layer(gait), speed)
    longer = frames_in(clip) / DEFAULT_FPS / clip.duration_s
    return _by_tempo(document, clip.with_layer(replace(gait, stride=min(gait.stride * longer, MOST_GAIN))), speed)


def _by_tempo(document: Document, clip: Clip, speed: float) -> Clip:
    tempo, (slowest, fastest) = clip.speed * speed / max(_speed_of(document, clip), TINY), SPEED_LIMITS
    if not slowest <= tempo <= fastest:
        raise Refusal(
            f"That would play it {tempo:.3g} times as fast as it was made: it can be {slowest:g} to {fastest:g}."
        )
    return replace(clip, speed=tempo)
