"""Each part's handle bar: where it ends, and how thick the flesh around it is."""

import numpy as np

from creature_teacher.creature.flesh import Flesh
from creature_teacher.maths.arrays import UP, Floats, Ints, length, unit

_SHORTEST_BAR = 0.01  # of the creature's size


def find_bars(order: list[int], carriers: Ints, anchors: Floats, flesh: Flesh) -> tuple[Floats, Floats]:
    """Tips (N, 3) and radii (N,) for the parts in `order`, in which each comes after its carrier."""
    children: dict[int, list[int]] = {part: [] for part in order}
    for part in order[1:]:
        children[int(carriers[part])].append(part)
    tips, radii = anchors.copy(), np.zeros(len(anchors))
    shortest = _SHORTEST_BAR * flesh.size
    for part in order:
        carrier, anchor = carriers[part], anchors[part]
        onward = UP if carrier < 0 else unit(tips[carrier] - anchors[carrier])
        offsets = flesh.held_by(part) - anchor
        centre = flesh.centres[part] - anchor if len(offsets) else np.zeros(3)
        bar = _bar_to_children(anchors[children[part]] - anchor, offsets, centre, shortest)
        if bar is None:
            bar = _bar_through_flesh(offsets, centre, onward, shortest)
        tips[part] = anchor + bar
        radii[part] = max(_thickness(offsets, unit(bar)), shortest / 4)
    return tips, radii


def _bar_to_children(joints: Floats, offsets: Floats, centre: Floats, shortest: float) -> Floats | None:
    """The bar to the joint that continues the part, if one does. All vectors start at the part's anchor."""
    extent = float(length(offsets).max(initial=0.0))
    least = max(0.15 * extent, 0.1 * shortest)
    joints = joints[length(joints)[:, 0] > least]
    if not len(joints):
        return None
    alignments = unit(joints) @ unit(centre)
    lopsided = np.linalg.norm(centre) > 0.25 * extent
    if lopsided and alignments.max() < (0.3 if len(joints) == 1 else 0.8):
        return None
    # Averaging the ties keeps the bar of a part that bears a left and a right limb on the midline.
    bar = joints[alignments >= alignments.max() - 0.02].mean(0)
    return bar if np.linalg.norm(bar) > least else None


def _bar_through_flesh(offsets: Floats, centre: Floats, onward: Floats, shortest: float) -> Floats:
    """Through the middle of the flesh to its far side; flesh that surrounds the anchor continues its carrier."""
    if not len(offsets):
        return onward * 4 * shortest
    direction = unit(centre) if np.linalg.norm(centre) > 0.1 * length(offsets).max() + 1e-6 * shortest else onward
    return direction * max((offsets @ direction).max(), 0.3 * length(offsets).max(), shortest)


def _thickness(offsets: Floats, axis: Floats) -> float:
    if not len(offsets):
        return 0.0
    return float(length(offsets - np.outer(offsets @ axis, axis)).mean())
