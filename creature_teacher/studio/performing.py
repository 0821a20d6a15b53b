"""The moving hand's part in a step: gestures begin, are followed, and end as layers."""

from dataclasses import replace

import numpy as np

from creature_teacher.controls.frame import Frame, Hand
from creature_teacher.document.document import Document
from creature_teacher.motion.clips.clip import LONGEST_CLIP_S, STANCE_ID, Clip, Layer
from creature_teacher.motion.clips.names import free_name
from creature_teacher.motion.clips.ratios import ratio_label
from creature_teacher.motion.clips.timing import time_at
from creature_teacher.motion.clips.trimming import held
from creature_teacher.motion.gaits.pace import with_step_as_drawn, without_default_gait
from creature_teacher.motion.layers.limp import Limp
from creature_teacher.motion.layers.performed import Performed
from creature_teacher.motion.loops import close_gesture
from creature_teacher.studio import correcting, counting_in
from creature_teacher.studio.state import Posed, Refusal, State
from creature_teacher.teaching import keeping
from creature_teacher.teaching.gesture import Gesture, GestureStart
from creature_teacher.teaching.handle_bar import bar_ends, take_hold
from creature_teacher.teaching.knock import Knock, release_velocity
from creature_teacher.teaching.two_hands import towards_other_hand


def _muted(document: Document, layer_id: int) -> Document:
    clip = held(document.clip).without_layer(layer_id)
    # Without the layer the clip might lose its cycle or shorten; the beat that is being matched must go on.
    return document.with_clip(
        replace(clip, set_beats=round(document.clip.span_beats) if clip.loops else clip.set_beats)
    )


def _grounded(document: Document) -> Document:
    return document.with_clip(replace(document.clip, grounded=True))


def playing_document(state: State) -> Document:
    """The document as it is shown: a layer that is being retaken is silent, and a correction has its feet pinned."""
    remembered = state.playback.remembered
    document = state.document if state.retake is None else remembered(_muted, state.document, state.retake)
    return remembered(_grounded, document) if state.gesture and state.gesture.start.grounds else document


def holds_time(state: State) -> bool:
    """Whether the gesture keeps the clip still. Under any other it plays, even if it was paused."""
    return state.gesture is not None and (state.gesture.start.correction is not None or state.count_in_s is not None)


def clip_to_join(state: State) -> Clip:
    """The clip whose tempo the gesture must fit. A retake of its only loop sets the tempo anew, and so does a step
    that replaces a gait's default one."""
    clip = state.clip if state.retake is None else state.clip.without_layer(state.retake)
    return clip if state.tools.once or not clip.loops else without_default_gait(state.rig, clip, tuple(state.selected))


def live_layers(state: State, gesture: Gesture) -> list[Layer]:
    """What the hand is doing now, as layers."""
    layers: list[Layer] = []
    for start in gesture.start.of_each_hand():
        still = keeping.held_still(start, gesture.sample, state.document.next_id + len(layers))
        layers += keeping.with_twin(still, start, state.anatomy, still.id + 1)
    return layers


def dropped(state: State) -> State:
    return state if state.gesture is None else replace(state, gesture=None, pinch_is_spent=True)


def follow(state: State, frame: Frame) -> State:
    other, hand = frame.hands(state.dominant)
    if state.gesture is None:
        if hand is None:
            return state
        if hand.pinch and not state.pinch_is_spent:
            second = other if state.tools.both_hands and other and not other.remote else None
            return state if second and not second.pinch else _begun(state, frame.t_s, hand, second)
        return state if hand.pinch or not state.pinch_is_spent else replace(state, pinch_is_spent=False)
    match state.gesture.follow(frame.t_s, hand, other, state.tools):
        case "released":
            still_pinches = hand is None or hand.pinch  # if it is the other of two hands that let go
            return _released(replace(state, gesture=None, pinch_is_spent=still_pinches), state.gesture, frame.t_s)
        case "full":
            kept = _released(dropped(state), state.gesture, frame.t_s)
            return kept.saying(
                f"A gesture lasts at most {LONGEST_CLIP_S / 60:g} minutes, so this one was kept up to here."
            )
        case "cancelled":
            return dropped(state).saying("Cancelled.")
        case "lost":
            return dropped(state).saying("Lost sight of your hand, so that gesture was dropped.")
    if hand is None or state.last_frame is None:
        return state
    return counting_in.followed(state, state.gesture, frame.t_s, frame.t_s - state.last_frame.t_s, hand)


def _begun(state: State, t_s: float, hand: Hand, second: Hand | None) -> State:
    """`second` is the selecting hand, if it performs too."""
    if not (state.selected or state.tools.morphs):
        return replace(state, pinch_is_spent=True).saying("Select a part first, then move it.")
    clip, document = state.clip, playing_document(state)
    tools = replace(state.tools, once=(state.tools.once or not clip.loops) and clip.id != STANCE_ID)
    if state.retake is not None:
        old = clip.layer(state.retake)
        once = bool(old.once) and not old.is_correction
        tools = replace(tools, kind=old.retake_tool, mirror_phase=None, once=once, morphs=old.expressions)
        state = state.at_beats(old.once.peak_beats) if old.once else state  # It takes the old one's place in time too.
    start = GestureStart((), tools, state.placement, t_s, state.beats, state.playhead.rate)
    if correcting.is_ready(state):
        start = correcting.as_correction(state, start, state.playback.plan(document))
    else:
        mean_pose = state.playback.mean_pose(document)
        grips = take_hold(state.rig.parts, mean_pose, state.selected, tools, state.placement.scale)
        start = replace(start, grips=grips, may_count_in=tools.once and counting_in.is_offered(state))
    if second is not None and len(start.grips) > 1:
        others = bodies_of_other_hand(state, hand, second)
        grips = tuple(grip for grip in start.grips if grip.parts not in others)
        other_grips = tuple(grip for grip in start.grips if grip.parts in others)
        start = replace(start, grips=grips, other_grips=other_grips, tools=replace(start.tools, mirror_phase=None))
    return replace(state, gesture=Gesture(start, hand, state.anatomy), count_in_s=None, posed=None).saying("")


def bodies_of_other_hand(state: State, hand: Hand, other: Hand) -> list[tuple[int, ...]]:
    """The groups of the selection that the selecting hand takes when both perform."""
    tree, posed = state.rig.parts, state.playback.mean_pose(playing_document(state))
    bodies = list(tree.connected(state.selected))
    tips_m = state.placement.to_room(np.array([bar_ends(tree, posed[list(body)], body)[1] for body in bodies]))
    return [bodies[index] for index in towards_other_hand(tips_m, hand.position, other.position)]


def _still(state: State, gesture: Gesture, start: GestureStart) -> Performed:
    name = keeping.layer_name(state.rig.parts, start)
    return keeping.held_still(start, gesture.sample, state.document.next_id, name)


def _released(state: State, gesture: Gesture, t_s: float) -> State:
    start = gesture.start
    if state.retake is not None and any(fall.id == state.retake for fall in state.clip.layers_of(Limp)):
        performed = keeping.as_performed(_still(state, gesture, start), start, gesture, state.clip, state.beats)
        shove = performed.layer if keeping.moved(gesture) else None
        return replace(state, retake=None, knock=Knock(state.retake, shove, release_velocity(gesture)))
    after, kept = state, None
    names: list[str] = []
    for each in start.of_each_hand():
        still = _still(after, gesture, each)
        if state.clip.id == STANCE_ID:
            kept = keeping.as_pose(still, gesture, state.clip, 0.0)
        else:
            kept = keeping.keep(gesture, each, still, clip_to_join(state), t_s, state.beats)
        if kept is not None:
            after, names = _joined(after, each, kept), [*names, kept.layer.name]
    if kept is not None:
        history = state.history.after(after.document, f"Teach {' and '.join(names)}")
        after = replace(after, history=history, tools=replace(after.tools, both_hands=False))
    if len(names) > 1:
        after = after.saying(f"{after.status} So does {names[0]}." if kept and kept.layer.keeps_time else "Kept both.")
    is_pose = gesture.start.correction is None and (kept is None or not kept.layer.keeps_time)
    if not is_pose or state.clip.id == STANCE_ID or state.retake is not None or not keeping.moved(gesture):
        return after
    added = tuple(layer.id for layer in after.clip.layers[len(state.clip.layers) :])
    status = "No repeat was found." if kept is None else "Kept as a pose. Do a movement twice to make a loop."
    after = replace(after, posed=Posed(gesture, after.history.revision, added))
    return after.saying(status, offer="loop_anyway")


def looped_anyway(state: State) -> State:
    posed = state.posed
    if posed is None or posed.revision != state.history.revision:
        raise Refusal("Move a part first: this makes a loop of the last gesture.")
    clip, gesture = state.clip, posed.gesture
    for layer_id in posed.layer_ids:
        clip = clip.without_layer(layer_id)
    loop = close_gesture(np.array(gesture.times_s), np.array(gesture.samples_m))
    now_s = state.last_frame.t_s if state.last_frame else loop.end_s
    after = state.with_clip(clip)
    for start in gesture.start.of_each_hand():
        kept = keeping.as_loop(_still(after, gesture, start), start, loop, clip, now_s, state.beats)
        after = _joined(after, start, kept)
    return replace(after, posed=None)


def _joined(state: State, start: GestureStart, kept: keeping.Kept) -> State:
    clip = replace(state.clip, cycle_s=kept.clip.cycle_s, trim=kept.clip.trim)
    if kept.layer.is_correction:
        clip = replace(clip, grounded=clip.grounded or start.grounds)
    elif kept.layer.once and kept.clip.has_cycle:
        clip = held(clip)
    if state.retake is not None:
        layer = clip.layer(state.retake).retaken(kept.layer)
    else:
        layer = replace(kept.layer, name=free_name(kept.layer.name, [each.name for each in clip.layers]))
    for new in keeping.with_twin(layer, start, state.anatomy, layer.id + 1):
        clip = clip.with_layer(new)
    clip = with_step_as_drawn(state.rig, clip, layer)
    after = replace(state.with_clip(clip), retake=None).at_beats(kept.beats)
    if layer.keeps_time:
        after = replace(after, playhead=replace(after.playhead, playing=True))
    return after.saying(_told(layer, clip))


def _told(layer: Layer, clip: Clip) -> str:
    if layer.once and layer.is_correction:
        at_s = time_at(clip, layer.once.peak_beats)
        return f"Corrected the moment at {at_s:.2f} s. Drag the ends of its bar to widen it."
    if not layer.keeps_time:
        return f"Kept {layer.name}."
    if layer.once:
        return f"{layer.name} plays once, at {time_at(clip, layer.once.start_beats):.2f} s."
    period = f"{layer.name} loops every {layer.period_beats * clip.beat_s:.2f} s"
    return f"{period}." if layer.period_beats == 1 else f"{period}, {ratio_label(layer.repeats, layer.cycles)}."
