"""Editing the skeleton, whether it was fitted or is the artist's."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from creature_teacher.controls.placement import Placement
from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Vec3
from creature_teacher.rigging.editing.naming import ChainKind
from creature_teacher.rigging.editing.twins import with_twins
from creature_teacher.rigging.findings import findings
from creature_teacher.studio import performing
from creature_teacher.studio.actions.fields import Part, Parts, Point
from creature_teacher.studio.actions.needs import selection, unless
from creature_teacher.studio.actions.table import action
from creature_teacher.studio.actions.tools import flipped
from creature_teacher.studio.skeleton_mode import SkeletonMode, SkeletonTool
from creature_teacher.studio.state import Refusal, State
from creature_teacher.teaching.selection import Selector

Way = Literal["+x", "-x", "+y", "-y", "+z", "-z"]
_FURTHEST = 1.0  # of the creature's size, from its middle

_not_driving = unless(lambda state: state.drive is None, "End the test drive first.")


def _worked_out(state: State, label: str, edit: Callable[..., Document], *arguments: Any) -> State:
    try:
        return state.with_document(state.playback.long(label, edit, *arguments))
    except InputError as error:
        raise Refusal(f"{error.cause[0].upper()}{error.cause[1:]}.") from None


def _require_near(state: State, points: tuple[Vec3, ...]) -> None:
    if np.linalg.norm(np.array(points) - state.rig.middle, axis=1).max() > _FURTHEST * state.rig.size:
        raise Refusal("That is too far from the creature for a joint.")


def _added(before: State, after: State) -> frozenset[int]:
    return after.rig.parts.members - before.rig.parts.members


@action("Edit the skeleton", "Skeleton", needs=_not_driving)
def edit_skeleton(state: State, on: bool | None = None) -> State:
    """Shows the creature at rest with its bones, and has the hands work on those."""
    mode = (state.skeleton_mode or SkeletonMode()) if flipped(state.skeleton_mode is not None, on) else None
    return replace(performing.dropped(state), skeleton_mode=mode, selector=Selector(state.selected)).saying("")


@action("Skeleton tool", "Skeleton", needs=_not_driving)
def skeleton_tool(
    state: State, tool: SkeletonTool | None = None, kind: ChainKind | None = None, mirror: bool | None = None
) -> State:
    """Chooses whether a drag moves a joint, draws a chain or tries a bend; what is drawn; and whether twins follow."""
    mode = state.skeleton_mode or SkeletonMode()
    mirror = mode.mirror if mirror is None else mirror
    mode = replace(mode, tool=tool or mode.tool, kind=kind or mode.kind, mirror=mirror, grip=None)
    return replace(edit_skeleton(state, True), skeleton_mode=mode)


@action("Move a joint", "Skeleton")
def move_joint(state: State, part: Part, to: Point, mirror: bool = True) -> State:
    """Moves a joint to a place in model space. The skin stays where it is, and the weights near the joint follow."""
    from creature_teacher.document import skeleton

    _require_near(state, (to,))
    return _worked_out(state, "Moving the joint", skeleton.with_joint_moved, state.document, part, to, mirror)


@action("Split", "Skeleton", needs=selection)
def split_bone(state: State, parts: Parts | None = None, mirror: bool = True) -> State:
    """Puts a new joint in the middle of each selected bone."""
    from creature_teacher.document import skeleton

    chosen = with_twins(state.rig, tuple(selection(state, parts)), mirror)
    after = _worked_out(state, "Splitting", skeleton.with_bones_split, state.document, chosen)
    return after.selecting(_added(state, after))


def _removable(state: State, parts: Parts | None) -> None:
    if state.rig.parts.root in selection(state, parts):
        raise Refusal("The main body carries all the rest, so it cannot be removed.")


@action("Remove", "Skeleton", needs=_removable)
def remove_bone(state: State, parts: Parts | None = None, mirror: bool = True) -> State:
    """Removes the selected bones. Their skin goes to the bone above, and a layer that moved only them goes too."""
    from creature_teacher.document import skeleton

    chosen = with_twins(state.rig, tuple(selection(state, parts)), mirror)
    after = _worked_out(state, "Removing", skeleton.without_bones, state.document, chosen)
    before_count, count = (sum(len(clip.layers) for clip in each.document.clips) for each in (state, after))
    gone = before_count - count
    return after.saying(f"{gone} layer{'s' * (gone > 1)} moved nothing else, and went with it.") if gone else after


@action("Draw a chain", "Skeleton")
def draw_chain(
    state: State,
    stroke: tuple[Point, ...],
    kind: ChainKind = "guess",
    mirror: bool = True,
    seen_from: Point | None = None,
) -> State:
    """Adds bones along a stroke in model space, root first. With `seen_from`, it is sunk into the flesh behind it."""
    from creature_teacher.document import skeleton

    if len(stroke) < 2:
        raise Refusal("A stroke needs two points or more.")
    _require_near(state, stroke)
    after = _worked_out(state, "Adding bones", skeleton.with_chain, state.document, stroke, seen_from, kind, mirror)
    added = sorted(_added(state, after))
    mode = after.skeleton_mode and replace(after.skeleton_mode, tool="move")
    told = f"Added {after.rig.parts.names[added[0]]}{f' and {len(added) - 1} more' * (len(added) > 1)}."
    return replace(after, skeleton_mode=mode).selecting(frozenset(added)).saying(told)


def _can_be_fitted(state: State) -> None:
    model = state.rig.model
    if model.skeleton.joints and not model.fitted:
        raise Refusal("This skeleton came with the model. Edit it instead.")
    if state.document.moves_parts:
        raise Refusal("Its clips play on the bones that it has. Delete them first, or edit those bones.")


@action("Fit afresh", "Skeleton", needs=_can_be_fitted)
def fit_skeleton(state: State, up: Way | None = None, forward: Way | None = None) -> State:
    """Fits a new skeleton. `up` is the way that the model is then turned to have upwards; `forward` is its front."""
    from creature_teacher.document import skeleton

    if forward is not None and forward[1] == (up or "+y")[1]:
        raise Refusal("It cannot face straight up or down.")
    after = _worked_out(state, "Rigging", skeleton.fitted_afresh, state.rig, _vector(up), _vector(forward))
    placement = state.placement
    placement = Placement.about(after.rig.middle, placement.to_room(state.rig.middle), placement.yaw, placement.scale)
    return replace(after, placement=placement).selecting(frozenset()).saying(f"Rigged: {findings(after.anatomy)}.")


def _vector(way: Way | None) -> Vec3 | None:
    sign = -1.0 if way and way[0] == "-" else 1.0
    return way and (sign * (way[1] == "x"), sign * (way[1] == "y"), sign * (way[1] == "z"))
