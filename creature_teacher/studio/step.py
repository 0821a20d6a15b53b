"""One frame of input in, the next state out. Live input and replay both come through here."""

from dataclasses import replace

from creature_teacher.controls.frame import Action, Frame, other_side
from creature_teacher.playback.tasks import Pending
from creature_teacher.studio import (
    advice,
    counting_in,
    driving,
    lesson,
    morphing,
    performing,
    selecting,
    skeleton_hands,
)
from creature_teacher.studio.actions.table import REFUSED, Request, perform
from creature_teacher.studio.state import Haptic, State
from creature_teacher.teaching import grabbing

_BORROWING = "Borrow the ticked clips, or cancel, first."


def step(state: State, frame: Frame) -> tuple[State, list[Request | Haptic]]:
    """A state is stepped once. Actions go first: a malformed one raises InputError, and a long one `Pending`."""
    before = state = advice.faded(state, frame.t_s)
    requests: list[Request | Haptic] = []
    for given in frame.actions:
        state, request = _acted(state, given)
        requests += [request] if request else []
    if state.drive is not None:
        return driving.driven(state, state.drive, frame), requests
    if state.skeleton_mode is not None and state.borrowing is None and not grabbing.gripping(frame):
        state, request = skeleton_hands.follow(state, state.skeleton_mode, frame)
        return replace(state, last_frame=frame, pinch_is_spent=True), [*requests, *filter(None, [request])]
    elapsed_s = frame.t_s - state.last_frame.t_s if state.last_frame else 0.0
    if state.borrowing is not None:
        return _watched(state, state.borrowing.preview.theirs.duration_s, frame, elapsed_s), requests
    loop_before = state.gesture and state.gesture.detector.loop
    state = _handled(_played(_dated(before, state, frame), elapsed_s), frame, elapsed_s)
    if state.knock not in (None, before.knock):
        state, request = _knocked_over(state)
        requests += [request] if request else []
    state = _dated(before, state, frame)
    state = lesson.followed(before, replace(state, last_frame=frame))
    if state.selector.hovered not in (None, before.selector.hovered):
        requests.append(Haptic(other_side(state.dominant), "part"))
    if state.gesture and (state.gesture.detector.loop is None) != (loop_before is None):
        requests.append(Haptic(state.dominant, "lapse" if loop_before else "loop"))
    on_the_beat = state.gesture and performing.clip_to_join(state).has_cycle and state.beats % 1 < before.beats % 1
    if on_the_beat or (state.gesture and counting_in.count(state) != counting_in.count(before)):
        requests.append(Haptic(other_side(state.dominant), "beat"))
    return state, requests


def _acted(state: State, given: Action) -> tuple[State, Request | None]:
    after, request = perform(state, given)
    if driving.edits(state, after):
        return state.saying(driving.NO_EDITS), Request(REFUSED, {"why": driving.NO_EDITS})
    if after.borrowing is not None and (after.document is not state.document or after.drive or after.retake):
        return state.saying(_BORROWING), Request(REFUSED, {"why": _BORROWING})
    if after.borrowing is not None and state.borrowing is None:
        after = performing.dropped(after)
    if after.document is not state.document or after.placement != state.placement or after.retake != state.retake:
        after = performing.dropped(after)  # What it took hold of has changed under it.
    if after.document is not state.document:
        after = replace(after, retake=None)
    if after.tools.both_hands and (after.selected != state.selected or after.retake is not None or after.skeleton_mode):
        after = replace(after, tools=replace(after.tools, both_hands=False))
    if after.selected and after.tools.morphs:
        after = replace(after, tools=replace(after.tools, morphs=()))
    return driving.prepared(after), request


def _knocked_over(state: State) -> tuple[State, Request | None]:
    """A window cannot wait for a fall in mid-frame, so it is asked to send the action in the next."""
    try:
        return _acted(state, {"do": "knock_over"})
    except Pending:
        return state, Request("knock_over", {})


def _dated(before: State, after: State, frame: Frame) -> State:
    return after if after.document is before.document else replace(after, edited_s=frame.t_s)


def _played(state: State, elapsed_s: float) -> State:
    playhead = state.playhead
    if performing.holds_time(state) or (state.gesture is None and (not playhead.playing or state.selector.pauses)):
        return state
    time_s = (playhead.time_s + elapsed_s * playhead.rate) % state.clip.duration_s
    return replace(state, playhead=replace(playhead, time_s=time_s))


def _watched(state: State, duration_s: float, frame: Frame, elapsed_s: float) -> State:
    """While borrowing, the playhead goes through the preview, and the hands can only carry the two bodies about."""
    playhead, placement = state.playhead, state.placement
    time_s = (playhead.time_s + elapsed_s * playhead.rate * playhead.playing) % (duration_s or 1.0)
    if state.last_frame and grabbing.gripping(frame):
        placement = grabbing.grabbed(placement, state.last_frame, frame, state.rig.size)
    return replace(
        state, playhead=replace(playhead, time_s=time_s), placement=placement, last_frame=frame, pinch_is_spent=True
    )


def _handled(state: State, frame: Frame, elapsed_s: float) -> State:
    selecting_hand = frame.hands(state.dominant)[0]
    if state.gesture is None and state.last_frame and grabbing.gripping(frame):
        placement = grabbing.grabbed(state.placement, state.last_frame, frame, state.rig.size)
        selector = state.selector.busy_elsewhere(selecting_hand)
        return replace(state, placement=placement, selector=selector, pinch_is_spent=True)
    was_teaching = state.gesture is not None
    state = advice.after_gesture(state, performing.follow(state, frame))
    if was_teaching or state.gesture is not None or state.tools.both_hands:
        return replace(state, selector=state.selector.busy_elsewhere(selecting_hand))
    state = replace(state, selector=selecting.follow(state, selecting_hand, frame.t_s, elapsed_s))
    return morphing.followed(state, selecting_hand)
