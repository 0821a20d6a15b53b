"""Each part's handle bar: where it starts and ends, and how thick the skin around it is."""

import numpy as np

from creature_teacher.anatomy.skin import RestSkin
from creature_teacher.maths.arrays import TINY, UP, Bools, Floats, Ints, length, unit
from creature_teacher.model.hierarchy import total_below
from creature_teacher.model.skeleton import Skeleton

_SHORTEST_BAR = 0.01  # of the creature's size


def find_anchors(skeleton: Skeleton, members: Bools, skin: RestSkin) -> Floats:
    """(N, 3) the nodes' origins, unless loose meshes were all exported about one: then each one's inner end."""
    anchors = np.array(skeleton.model_from_rest_node[:, :3, 3])
    if skeleton.joints or np.ptp(anchors[members], axis=0).max() > 1e-4 * skin.size:
        return anchors
    middle = np.average(skin.centres, axis=0, weights=skin.areas)
    for part in np.flatnonzero(members):
        low, high = skin.boxes[part]
        axis = (high - low).argmax()
        anchors[part] = (low + high) / 2
        anchors[part, axis] = np.clip(middle[axis], low[axis], high[axis])
    return anchors


def with_root_in_body(root: int, carriers: Ints, members: Bools, anchors: Floats, skin: RestSkin) -> Floats:
    """The anchors, with the root's moved up into the body if it is a joint on the floor that holds a few stray weights.

    It stays the main body so that those vertices keep up, but must not swing the creature about the floor.
    """
    children = np.flatnonzero(members & (carriers == root))
    share = skin.areas[root] / skin.areas.sum()
    if not len(children) or share > 0.06 or len(children) + 1 == members.sum():
        return anchors
    hub = np.average(anchors[children], axis=0, weights=total_below(carriers, skin.areas)[children] + TINY)
    off_flesh = np.linalg.norm(anchors[root] - np.clip(anchors[root], *skin.boxes[root])) > 0.1 * skin.size
    on_floor = anchors[root, 1] < skin.bounds[0, 1] + 0.05 * skin.size
    if not (on_floor and hub[1] - anchors[root, 1] > 0.15 * skin.size and (off_flesh or share < 0.01)):
        return anchors
    return np.where(np.arange(len(anchors))[:, None] == root, hub, anchors)


def find_bars(order: list[int], carriers: Ints, anchors: Floats, skin: RestSkin) -> tuple[Floats, Floats]:
    """Tips (N, 3) and radii (N,) for the parts in `order`, in which each comes after its carrier."""
    children: dict[int, list[int]] = {part: [] for part in order}
    for part in order[1:]:
        children[int(carriers[part])].append(part)
    tips, radii = anchors.copy(), np.zeros(len(anchors))
    branch_areas = total_below(carriers, skin.areas)
    shortest = _SHORTEST_BAR * skin.size
    for part in order:
        carrier, anchor = carriers[part], anchors[part]
        onward = UP if carrier < 0 else unit(tips[carrier] - anchors[carrier])
        offsets = skin.held_by(part) - anchor
        centre = skin.centres[part] - anchor if len(offsets) else np.zeros(3)
        loads = branch_areas[children[part]] / max(skin.areas[part], 1e-9 * skin.size**2)
        bar = _bar_to_children(anchors[children[part]] - anchor, loads, offsets, centre, shortest)
        if bar is None:
            bar = _bar_through_flesh(offsets, centre, onward, shortest)
        tips[part] = anchor + bar
        radii[part] = max(_thickness(offsets, unit(bar)), shortest / 4)
    return tips, radii


def _bar_to_children(joints: Floats, loads: Floats, offsets: Floats, centre: Floats, shortest: float) -> Floats | None:
    """The bar to the joint that continues the part, if one does. All vectors start at the part's anchor.

    `loads` is the area of each child's branch, as a multiple of the part's own.
    """
    extent = float(length(offsets).max(initial=0.0))
    least = max(0.12 * extent, 0.1 * shortest)
    lengths = length(joints)[:, 0]
    alignments = unit(joints) @ centre / max(float(np.linalg.norm(centre)), 0.25 * extent, TINY)
    # An ear or a jaw is small beside the head, and off its axis, so it does not continue it.
    continuing = (lengths > least) & ((loads > 0.8) | (alignments > (0.5 if len(joints) == 1 else 0.85)))
    if not continuing.any():
        return None
    scores = np.where(continuing, loads / max(loads.max(), TINY) + 0.3 * alignments, -np.inf)
    best = scores.argmax()
    # Averaging twins keeps the bar of a part that bears a left and a right limb on the midline.
    twins = (np.abs(lengths - lengths[best]) < 0.1 * lengths[best]) & (scores > scores[best] - 0.2)
    bar = joints[twins].mean(0)
    return bar if np.linalg.norm(bar) > least else None


def _bar_through_flesh(offsets: Floats, centre: Floats, onward: Floats, shortest: float) -> Floats:
    """Through the middle of the skin to its far side; skin that surrounds the anchor continues its carrier."""
    if not len(offsets):
        return onward * 4 * shortest
    direction = unit(centre) if np.linalg.norm(centre) > 0.1 * length(offsets).max() + 1e-6 * shortest else onward
    bar = direction * max((offsets @ direction).max(), 0.3 * length(offsets).max(), shortest)
    # A slanting bar overshoots the skin, and a foot's would end under the floor.
    inside = np.clip(bar, offsets.min(0), offsets.max(0))
    return inside if inside @ direction > max(0.6 * float(bar @ direction), shortest) else bar


def _thickness(offsets: Floats, axis: Floats) -> float:
    if not len(offsets):
        return 0.0
    return float(length(offsets - np.outer(offsets @ axis, axis)).mean())
