"""Bending a clip's time. Every layer, the travel and the footfalls follow."""

from dataclasses import replace
from typing import Annotated

from creature_teacher.document.document import Document
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.refining.warping import Stretch, Warp, aligned
from creature_teacher.studio.actions.fields import Share, Within
from creature_teacher.studio.actions.needs import moving
from creature_teacher.studio.actions.refining.splicing import chosen_parts, other_clip
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.state import Refusal, State

SHORTEST_STRETCH = 0.02
MOST_WARP = 5.0


@action("Warp", "Retiming", needs=moving)
def warp(state: State, start: Share, end: Share, speed: Annotated[float, Within(1 / MOST_WARP, MOST_WARP)]) -> State:
    """Plays one stretch, in shares of the unwarped clip, this many times as fast as the rest. The length stays."""
    if end - start < SHORTEST_STRETCH - 1e-9:
        raise Refusal("The stretch must end after it starts.")
    if end - start > 1 - SHORTEST_STRETCH + 1e-9:
        raise Refusal("That stretch is the whole clip. Change its speed instead.")
    return state.with_clip(replace(moving(state), warp=Stretch(start, end, speed).warp))


@action("Even time", "Retiming")
def clear_warp(state: State) -> State:
    """Takes the warp out of the clip."""
    return state.with_clip(replace(state.clip, warp=())) if state.clip.warp else state


def _alignment(document: Document, model: Clip, parts: tuple[int, ...]) -> tuple[Warp, float] | None:
    plans = document.plan(), document.plan(model)
    return aligned(*plans) or (aligned(*plans, parts) if parts else None)


@action("Match timing", "Retiming", needs=moving)
def match_timing(state: State, clip: int | None = None, name: str | None = None, length: bool = True) -> State:
    """Warps this clip to strike its poses when another clip does, and takes that one's length unless told not to."""
    ours, model = moving(state), other_clip(state, clip, name)
    found = state.playback.long("Matching timing", _alignment, state.document, model, chosen_parts(state))
    if found is None:
        raise Refusal(f"This clip and {model.name} have too little in common. Select one limb to match them by.")
    knots, start = found
    speed = min(max(ours.speed * ours.duration_s / model.duration_s, 0.05), 20) if length else ours.speed
    status = f"Matched {model.name}" + (f" from {start * model.duration_s:.2f} s into it." if start else ".")
    return state.with_clip(replace(ours, warp=knots, speed=speed)).saying(status)
