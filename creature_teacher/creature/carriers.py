"""What carries each part: the file's hierarchy where that makes sense, and otherwise the part that its mesh meets."""

import numpy as np

from creature_teacher.creature.flesh import Flesh
from creature_teacher.creature.membership import nearest_above, top_down, total_below
from creature_teacher.creature.model import Skeleton
from creature_teacher.maths.arrays import TINY, Bools, Floats, Ints, length


def find_carriers(skeleton: Skeleton, members: Bools, anchors: Floats, flesh: Flesh) -> Ints:
    """(N,) the part that carries each node. Among the parts, only the main body has -1."""
    carriers = nearest_above(skeleton.parents, members)
    body = _main_body(carriers, members, flesh)
    carriers[_loose_paws(body, carriers, members, anchors, flesh)] = -1
    _attach_strays(body, carriers, members, anchors, flesh)
    return carriers


def _main_body(carriers: Ints, members: Bools, flesh: Flesh) -> int:
    """Area alone would choose a big head or a floor. The body also bears many parts, and is in the middle."""
    tops = np.flatnonzero(members & (carriers < 0))
    areas = total_below(carriers, flesh.areas)[tops]
    moments = np.column_stack([total_below(carriers, flesh.areas * axis)[tops] for axis in flesh.centres.T])
    off_centre = length(moments / np.maximum(areas, TINY)[:, None] - moments.sum(0) / areas.sum())[:, 0]
    scores = areas / areas.sum() + total_below(carriers, members)[tops] / members.sum() - off_centre / flesh.size
    return int(tops[np.where(areas > 0, scores, -np.inf).round(6).argmax()])


def _gaps(points: Floats, parts: Ints, flesh: Flesh) -> Floats:
    """(points, parts) roughly how far each point is from each part's flesh; among overlaps the nearer centre wins."""
    low, high = flesh.boxes[parts, 0], flesh.boxes[parts, 1]
    points = points[:, None]
    gaps = length(points - np.clip(points, low, high)) + 0.1 * length(points - flesh.centres[parts])
    return np.where(flesh.areas[parts] > 0, gaps[..., 0], 1e3 * flesh.size)


def _loose_paws(body: int, carriers: Ints, members: Bools, anchors: Floats, flesh: Flesh) -> list[int]:
    """The body's children that are really at the end of one of its limbs, as a paw that serves as an IK target is."""
    is_child = members & (carriers == body)
    branches = np.where(is_child, np.arange(len(carriers)), nearest_above(carriers, is_child))
    areas = total_below(carriers, flesh.areas)
    is_end = members & (branches >= 0) & ~is_child
    is_end[carriers[members & (carriers >= 0)]] = False
    loose = []
    for part in np.flatnonzero(is_child).tolist():
        ends = np.flatnonzero(is_end & (branches != part) & (areas[branches] > 0.5 * areas[part]))
        if not len(ends):
            continue
        to_body, *to_ends = _gaps(anchors[[part]], np.array([body, *ends]), flesh)[0]
        end, to_end = ends[np.argmin(to_ends)], min(to_ends)
        seams = flesh.seams.get(part, {})
        sewn_to_end = seams.get(end, 0) > 5 * seams.get(body, 0) and to_end < to_body
        apart_from_body = body not in seams and to_body > max(0.06 * flesh.size, 3 * to_end)
        if to_end < 0.05 * flesh.size and (sewn_to_end or apart_from_body):
            loose.append(part)
    return loose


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
        doubt = 1 if joined == body else 2
        gaps = _gaps(anchors[strays], parts, flesh) * doubt
        for column, part in enumerate(branches[joined]):
            for other, area in flesh.seams.get(part, {}).items():
                if other in row_of:
                    nearness = 1 / (gaps[row_of[other], column] + 0.02 * flesh.size)
                    gaps[row_of[other], column] = -area * (nearness / doubt) ** 2
        better = gaps.min(1) < best_gaps
        best_gaps[better], best_parts[better] = gaps.min(1)[better], parts[gaps.argmin(1)][better]
        row = np.where(waiting, best_gaps, np.inf).argmin()
        joined, waiting[row] = int(strays[row]), False
        carriers[joined] = best_parts[row]
