"""What carries each part: the file's hierarchy where that makes sense, and otherwise the part that its mesh meets."""

import numpy as np

from creature_teacher.creature.flesh import Flesh
from creature_teacher.creature.membership import nearest_above, top_down, total_below
from creature_teacher.creature.model import Skeleton
from creature_teacher.maths.arrays import Bools, Floats, Ints, length


def find_carriers(skeleton: Skeleton, members: Bools, flesh: Flesh) -> Ints:
    """(N,) the part that carries each node. Among the parts, only the main body has -1."""
    carriers = nearest_above(skeleton.parents, members)
    anchors = skeleton.model_from_rest_node[:, :3, 3]
    tops = np.flatnonzero(members & (carriers < 0))
    # Area alone would make a big shell or a floor the body; the body is also what the most parts hang from.
    bulk = total_below(carriers, flesh.areas) / flesh.areas.sum() + total_below(carriers, members) / members.sum()
    body = int(tops[bulk[tops].round(6).argmax()])
    for part in np.flatnonzero(members & (carriers == body)).tolist():
        if _hangs_loose(part, carriers, members, anchors, flesh):
            carriers[part] = -1
    _attach_strays(body, carriers, members, anchors, flesh)
    return carriers


def _gaps(points: Floats, parts: Ints, flesh: Flesh) -> Floats:
    """(points, parts) roughly how far each point is from each part's flesh; among overlaps the nearer centre wins."""
    low, high = flesh.boxes[parts, 0], flesh.boxes[parts, 1]
    points = points[:, None]
    gaps = length(points - np.clip(points, low, high)) + 0.1 * length(points - flesh.centres[parts])
    return np.where(flesh.areas[parts] > 0, gaps[..., 0], 1e3 * flesh.size)


def _hangs_loose(part: int, carriers: Ints, members: Bools, anchors: Floats, flesh: Flesh) -> bool:
    """Whether a child of the body is really at the end of one of its limbs, as a paw that serves as an IK target is."""
    body = int(carriers[part])
    if not flesh.areas[part] or not flesh.areas[body] or body in flesh.seams.get(part, {}):
        return False
    to_body = _gaps(anchors[[part]], np.array([body]), flesh).item()
    if to_body < 0.08 * flesh.size:
        return False
    branches = np.where(carriers == body, np.arange(len(carriers)), nearest_above(carriers, carriers == body))
    limb_ends = members & (branches >= 0) & (branches != part)
    limb_ends[carriers[members & (carriers >= 0)]] = False
    if not limb_ends.any():
        return False
    candidates = np.flatnonzero(limb_ends)
    gaps = _gaps(anchors[[part]], candidates, flesh)[0]
    is_smaller = (
        flesh.areas[branches == part].sum() < flesh.areas[branches == branches[candidates[gaps.argmin()]]].sum()
    )
    return bool(gaps.min() < 0.3 * to_body and is_smaller)


def _attach_strays(body: int, carriers: Ints, members: Bools, anchors: Floats, flesh: Flesh) -> None:
    """Grows one tree from the body, each time adding the stray branch that is most clearly joined to it."""
    branches: dict[int, list[int]] = {}
    top_of: dict[int, int] = {}
    for part in (node for node in top_down(carriers) if members[node]):
        top_of[part] = top_of.get(int(carriers[part]), part)
        branches.setdefault(top_of[part], []).append(part)
    strays = np.array([top for top in branches if top != body], np.intp)
    row_of = {top: row for row, top in enumerate(strays.tolist())}
    # A seam counts as a negative gap, so that shared skin outranks mere nearness.
    best_gaps, best_parts = np.full(len(strays), np.inf), np.full(len(strays), body)
    waiting = np.ones(len(strays), bool)
    joined = body
    while waiting.any():
        parts = np.array(branches[joined])
        # Two legs side by side may be as near each other as the body that bears them.
        gaps = _gaps(anchors[strays], parts, flesh) * (1 if joined == body else 2)
        for column, part in enumerate(branches[joined]):
            for other, area in flesh.seams.get(part, {}).items():
                if other in row_of:
                    nearness = 1 / (gaps[row_of[other], column] + 0.02 * flesh.size)
                    gaps[row_of[other], column] = -area * nearness**2
        better = gaps.min(1) < best_gaps
        best_gaps[better], best_parts[better] = gaps.min(1)[better], parts[gaps.argmin(1)][better]
        row = np.where(waiting, best_gaps, np.inf).argmin()
        joined, waiting[row] = int(strays[row]), False
        carriers[joined] = best_parts[row]
