"""The scene while borrowing: the source and the creature side by side, playing one clip in step."""

from __future__ import annotations

import colorsys
from typing import TYPE_CHECKING

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.controls.placement import Placement
from creature_teacher.derived import derived
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import UP, Floats, vec3
from creature_teacher.model.clips import SampledClip, sample_clip
from creature_teacher.motion.retarget.facing import facing_turn
from creature_teacher.studio.borrowing import Borrowing
from creature_teacher.studio.state import State
from creature_teacher.studio.view.scene import Colour, Figure, Ground, Label, Scene

if TYPE_CHECKING:  # Retargeting is loaded when something is first borrowed.
    from creature_teacher.motion.retarget.body import BodyLimb
    from creature_teacher.motion.retarget.matching import Match

_SHRUNK = 0.72  # so that both fit where the one stood
_APART = 0.3  # of the creature's size in the room, to each side
_GOLDEN_TURN = 0.381966
_TINT_SHOWS = 0.85
_LEFT_OUT: Colour = (0.1, 0.1, 0.1, _TINT_SHOWS)


def borrowing_scene(state: State, borrowing: Borrowing, room: bool) -> Scene:
    """Each body is kept over its own spot, and the ground slides under them as the creature goes."""
    rig, placement, source = state.rig, state.placement, borrowing.source.document.rig
    size_m, centre_m = rig.size * placement.scale, placement.to_room(_footing(rig))
    aside_m = _APART * size_m * placement.room_from_model[:3, :3] @ rig.anatomy.leftward / placement.scale
    ours = Placement.about(_footing(rig), centre_m + aside_m, placement.yaw, _SHRUNK * placement.scale)
    yaw, scale = placement.yaw + facing_turn(source, rig), ours.scale * _extent(rig) / _extent(source)
    theirs = Placement.about(_footing(source), centre_m - aside_m, yaw, scale)
    tints = _tints(borrowing) if borrowing.shows_pairs else (None, None)
    time_s, preview = state.playhead.time_s, borrowing.preview
    figure, gone_m = _figure(rig, preview.ours, time_s, ours, tints[1], state.document.hidden)
    beside, _ = _figure(source, preview.theirs, time_s, theirs, tints[0], borrowing.source.document.hidden)
    label = Label(
        vec3(theirs.to_room(source.middle * (1, 0, 1) + UP * (source.bounds[1, 1] + 0.04 * source.size))), "Source"
    )
    ground = Ground(vec3(centre_m), 1.1 * size_m, size_m / 8, (-float(gone_m[0]), -float(gone_m[2])))
    return Scene(figure, ground, labels=(label,), room=room, beside=beside)


def limb_colour(match: Match, limb: BodyLimb) -> Colour:
    """Of one of the source's limbs, and so of all that follow it. Neighbours in the list are far apart in hue."""
    red, green, blue = colorsys.hsv_to_rgb(0.08 + match.source.limbs.index(limb) * _GOLDEN_TURN % 1, 0.95, 0.9)
    return red, green, blue, _TINT_SHOWS


def _footing(rig: Rig) -> Floats:
    return rig.middle * (1, 0, 1) + UP * rig.floor_y


def _extent(rig: Rig) -> float:
    """Its height or its length: spread arms or wings should not make it look smaller."""
    sides = np.ptp(rig.bounds, axis=0)
    return float(max(sides[1], abs(sides @ rig.anatomy.forward), 0.3 * rig.size))


def _figure(
    rig: Rig,
    clip: SampledClip | None,
    time_s: float,
    placement: Placement,
    tints: dict[int, Colour] | None,
    hidden: frozenset[int],
) -> tuple[Figure, Floats]:
    """And how far its main body has gone over the ground, in the room."""
    skeleton, root = rig.skeleton, rig.parts.root
    pose = skeleton.rest if clip is None else sample_clip(skeleton, clip, np.array([time_s]))[0]
    frames = skeleton.model_from_node(pose)
    on_root = transforms.apply(transforms.invert(skeleton.model_from_rest_node[root]), rig.parts.anchors[root])
    gone = (transforms.apply(frames[root], on_root) - rig.parts.anchors[root]) * (1, 0, 1)
    room_from_model = placement.room_from_model.copy()
    room_from_model[:3, 3] -= (gone_m := room_from_model[:3, :3] @ gone)
    return Figure(rig, room_from_model, rig.model.skin_matrices(frames), pose.morph, 0.0, tints, hidden), gone_m


@derived
def _tints(borrowing: Borrowing) -> tuple[dict[int, Colour], dict[int, Colour]]:
    """Of the source and of the creature. A limb with no partner is dark."""
    match, rigs = borrowing.match, (borrowing.source.document.rig, borrowing.match.target.rig)
    theirs, ours = (
        dict.fromkeys(range(len(body.rig.parts.carriers)), _LEFT_OUT) for body in (match.source, match.target)
    )
    for part, limb in match.target.limb_of.items():
        while limb.kind == "other" and limb not in match.pairs:  # It only rides, so it shows as what it rides on.
            limb = match.target.limb_of[match.target.mount(limb)]
        if limb in match.pairs:
            ours[part] = limb_colour(match, match.pairs[limb])
    for part, limb in match.source.limb_of.items():
        if limb in match.pairs.values():
            theirs[part] = limb_colour(match, limb)
    if match.same is not None:  # Its limbs are named by the creature's own nodes.
        by_ours, theirs = theirs, dict.fromkeys(range(len(rigs[0].parts.carriers)), _LEFT_OUT)
        for source, target in zip(match.same.source_nodes, match.same.target_nodes, strict=True):
            theirs[int(source)] = by_ours[target]
    return theirs, ours
