"""The hands' part in a step while the skeleton is being edited. Either hand does everything."""

from dataclasses import replace

import numpy as np

from creature_teacher.controls.frame import Action, Frame, Hand, Side
from creature_teacher.maths.arrays import vec3
from creature_teacher.studio.actions.table import SEND, Request
from creature_teacher.studio.skeleton_mode import SkeletonMode
from creature_teacher.studio.state import State
from creature_teacher.teaching.bone_grips import BoneGrip, bone_under

_LEAST_DRAG_M = 0.006  # any less is a click, or the tremor of a pinch
_STROKE_POINTS = 40


def follow(state: State, mode: SkeletonMode, frame: Frame) -> tuple[State, Request | None]:
    """A finished drag is sent back as an action, so that it is recorded, undone and worked out as any other is."""
    both: dict[Side, Hand | None] = {"left": frame.left, "right": frame.right}
    hands = {side: hand for side, hand in both.items() if hand is not None}
    fresh = [side for side, hand in hands.items() if hand.pinch and side not in mode.pinched]
    mode = replace(mode, pinched=frozenset(side for side, hand in hands.items() if hand.pinch))
    if mode.grip is not None:
        hand = hands.get(mode.gripping)
        if hand is not None and hand.pinch:
            return replace(state, skeleton_mode=replace(mode, grip=mode.grip.followed(state.placement, hand))), None
        edit = _edit(state, mode, mode.grip, hand) if hand else None
        return replace(state, skeleton_mode=replace(mode, grip=None)), Request(SEND, {"action": edit}) if edit else None
    tree, document = state.rig.parts, state.document
    parts = [] if mode.tool == "draw" else sorted(tree.members - document.hidden - document.locked)
    under = {side: bone_under(tree, parts, state.placement, hand) for side, hand in hands.items()}
    mode = replace(mode, hovered=next((part for part in under.values() if part is not None), None))
    for side in fresh[:1]:
        part = under[side]
        state = state.selecting(frozenset() if part is None else frozenset([part]))
        if part is not None or mode.tool == "draw":
            held = state.rig.middle if part is None else (tree.tips if mode.tool == "bend" else tree.anchors)[part]
            mode = replace(mode, grip=BoneGrip.taken(part, held, state.placement, hands[side]), gripping=side)
    return replace(state, skeleton_mode=mode), None


def _edit(state: State, mode: SkeletonMode, grip: BoneGrip, hand: Hand) -> Action | None:
    if mode.tool == "bend" or np.ptp(grip.path, axis=0).max() * state.placement.scale < _LEAST_DRAG_M:
        return None
    if grip.part is not None:
        to = state.rig.parts.anchors[grip.part] + grip.offset
        return {"do": "move_joint", "part": grip.part, "to": list(vec3(to)), "mirror": mode.mirror}
    kept = np.unique(np.linspace(0, len(grip.path) - 1, _STROKE_POINTS).astype(int))
    eye = {} if grip.sight is None else {"seen_from": list(vec3(state.placement.to_model(hand.position)))}
    stroke = [list(vec3(grip.path[index])) for index in kept]
    return {"do": "draw_chain", "stroke": stroke, "kind": mode.kind, "mirror": mode.mirror, **eye}
