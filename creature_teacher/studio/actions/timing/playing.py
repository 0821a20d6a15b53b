"""The playhead."""

from dataclasses import replace
from typing import Annotated, Any

from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.studio.actions.fields import Moment, Within
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped
from creature_teacher.studio.state import State


def _with_playhead(state: State, **changes: Any) -> State:
    return replace(state, playhead=replace(state.playhead, **changes))


@action("Play or pause", "Time", "Space")
def play(state: State, on: bool | None = None) -> State:
    """Plays or pauses the clip. A limb that is moved while it is paused corrects that moment."""
    return _with_playhead(state, playing=flipped(state.playhead.playing, on))


@action("Scrub", "Time", {"Home": {"time_s": 0.0}})
def scrub(state: State, time_s: Moment) -> State:
    """Pauses at a time in the clip."""
    return _with_playhead(state, playing=False, time_s=min(time_s, state.clip.duration_s))


@action("Step", "Time", {"Left": {"frames": -1}, "Right": {"frames": 1}})
def step_frames(state: State, frames: Annotated[int, Within(-1000, 1000)]) -> State:
    """Pauses, and goes on or back by whole frames."""
    count = max(2, round(state.clip.duration_s * DEFAULT_FPS))
    frame_s = state.clip.duration_s / count
    return scrub(state, (round(state.playhead.time_s / frame_s) + frames) % count * frame_s)


@action("Slow motion", "Time")
def slow_motion(state: State, rate: Annotated[float, Within(0.1, 1)]) -> State:
    """Slows the clip down. What is taught meanwhile plays that much faster at full speed."""
    return _with_playhead(state, rate=rate)


@action("Motion trails", "Time", "T")
def trails(state: State, on: bool | None = None) -> State:
    """Shows the path that each selected tip takes through the clip."""
    return _with_playhead(state, trails=flipped(state.playhead.trails, on))
