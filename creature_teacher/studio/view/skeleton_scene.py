"""The creature while its skeleton is edited: at rest, with its bones, and the weights of those that are selected."""

import numpy as np

from creature_teacher.controls.frame import Frame
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, vec3
from creature_teacher.rigging.editing.twins import joint_offsets
from creature_teacher.studio.skeleton_mode import SkeletonMode
from creature_teacher.studio.state import State
from creature_teacher.studio.view.scene import (
    MOVING_ORANGE,
    SELECTING_BLUE,
    Ball,
    Colour,
    Cursor,
    Figure,
    Ground,
    Label,
    Line,
    Scene,
)

_BONE: Colour = (1.0, 1.0, 1.0, 0.95)
_OUTLINE: Colour = (0.01, 0.01, 0.02, 0.8)
_LINK: Colour = (1.0, 1.0, 1.0, 0.35)
_SELECTED: Colour = (1.0, 0.9, 0.2, 1.0)
_HOVERED: Colour = (0.3, 0.7, 1.0, 1.0)
_GHOST = 0.75
_JOINT_RADIUS = 0.0048  # of the creature's size
_CURSOR_M = 0.012


def skeleton_scene(state: State, mode: SkeletonMode, ground: Ground, room: bool) -> Scene:
    rig, placement, hidden = state.rig, state.placement, state.document.hidden
    tree, bent = rig.parts, _bent(state, mode)
    anchors_m, tips_m = (placement.to_room(transforms.apply(bent, ends)) for ends in _bars(state, mode))
    lines, balls = [], []
    for part in (part for part in tree.nodes if part not in hidden):
        colour = _SELECTED if part in state.selected else _HOVERED if part == mode.hovered else _BONE
        bar_m, carrier = np.array([anchors_m[part], tips_m[part]]), tree.carriers[part]
        if carrier >= 0:
            lines.append(Line(np.array([anchors_m[carrier], bar_m[0]]), _LINK, 1.0, on_top=True))
        lines += [Line(bar_m, _OUTLINE, 4.5, on_top=True), Line(bar_m, colour, 2.5, on_top=True)]
        radius_m = min(_JOINT_RADIUS * rig.size * placement.scale, 0.3 * float(np.linalg.norm(bar_m[1] - bar_m[0])))
        balls.append(Ball(vec3(bar_m[0]), radius_m, colour, on_top=True))
    if mode.grip is not None and mode.grip.part is None:
        lines.append(Line(placement.to_room(np.array(mode.grip.path)), MOVING_ORANGE, 4.0, on_top=True))
    labels = (
        () if mode.hovered not in tree.members else (Label(vec3(anchors_m[mode.hovered]), tree.names[mode.hovered]),)
    )
    tints = dict.fromkeys(state.selected, MOVING_ORANGE)
    skin_matrices = rig.model.skin_matrices(bent @ rig.skeleton.model_from_rest_node)
    figure = Figure(rig, placement.room_from_model, skin_matrices, rig.skeleton.rest.morph, _GHOST, tints, hidden)
    frame = state.last_frame or Frame(0.0)
    hands = [hand for hand in (frame.left, frame.right) if hand is not None and not hand.remote]
    cursors = tuple(Cursor(hand.position, _CURSOR_M, SELECTING_BLUE, hand.pinch) for hand in hands)
    return Scene(figure, ground, cursors, tuple(lines), tuple(balls), labels, room)


def _bars(state: State, mode: SkeletonMode) -> tuple[Floats, Floats]:
    """Anchors and tips, with the joint that is being dragged where it would be left."""
    tree, grip = state.rig.parts, mode.grip
    if mode.tool != "move" or grip is None or grip.part is None:
        return tree.anchors, tree.tips
    anchors, tips = tree.anchors.copy(), tree.tips.copy()
    to = vec3(anchors[grip.part] + grip.offset)
    for part, offset in joint_offsets(state.rig, grip.part, to, mode.mirror).items():
        tips[np.isclose(tips, anchors[part], atol=1e-3 * state.rig.size).all(1)] += offset
        anchors[part] += offset
    return anchors, tips


def _bent(state: State, mode: SkeletonMode) -> Floats:
    """(N, 4, 4) from rest: the bone that is being tried points after the hand, with all that it carries."""
    tree, grip = state.rig.parts, mode.grip
    matrices = np.tile(np.eye(4), (len(tree.anchors), 1, 1))
    if mode.tool == "bend" and grip is not None and grip.part is not None:
        anchor, bar = tree.anchors[grip.part], tree.tips[grip.part] - tree.anchors[grip.part]
        turn = quat.between(bar, bar + grip.offset)
        carried = np.isin(tree.owners, tree.carried_by(grip.part))
        matrices[carried] = transforms.compose(anchor - quat.rotate(turn, anchor), turn, np.ones(1))
    return matrices
