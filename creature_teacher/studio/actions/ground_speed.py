"""How fast a clip carries the creature over the ground."""

from dataclasses import replace
from typing import Annotated

from creature_teacher.anatomy.rig import Rig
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


def _of_gait(rig: Rig, clip: Clip, stance: Clip) -> float:
    return drafted(expansion_of(rig, clip, stance), Travel()).ground_speed


def ground_speed_of(state: State) -> float:
    """In model units a second. A gait's is known without the rest of its plan."""
    if state.clip.newest(Gait, playing=True):
        return state.playback.remembered(_of_gait, state.rig, state.clip, state.document.stance)
    return 0.0 if state.clip.base is None else state.plan.ground_speed


def _may_travel(state: State) -> None:
    if playable(state).base is None and not state.clip.newest(Gait, playing=True):
        raise Refusal(_STILL)


@action("Ground speed", "Walking", needs=_may_travel)
def ground_speed(
    state: State, speed: Annotated[float, Within(*GROUND_SPEED_LIMITS)], whole_frames: bool = True
) -> State:
    """Makes the clip travel this many model units a second, to match your game. A gait's stride and tempo share the
    change, and it lasts whole frames so that its export is as fast. A clip from the file changes only its tempo."""
    if not (now := ground_speed_of(state)):
        raise Refusal(_STILL)
    if not (gait := state.clip.newest(Gait, playing=True)):
        return _by_tempo(state, speed)
    gait = gait.faster(speed / now)
    state = _by_tempo(state.with_layer(gait), speed)
    if not whole_frames:
        return state
    longer = frames_in(state.clip) / DEFAULT_FPS / state.clip.duration_s
    return _by_tempo(state.with_layer(replace(gait, stride=min(gait.stride * longer, MOST_GAIN))), speed)


def _by_tempo(state: State, speed: float) -> State:
    tempo, (slowest, fastest) = state.clip.speed * speed / max(ground_speed_of(state), TINY), SPEED_LIMITS
    if not slowest <= tempo <= fastest:
        raise Refusal(
            f"That would play it {tempo:.3g} times as fast as it was made: it can be {slowest:g} to {fastest:g}."
        )
    return state.with_clip(replace(state.clip, speed=tempo))
