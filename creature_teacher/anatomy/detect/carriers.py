"""What carries each part: the file's hierarchy where that makes sense, and otherwise the part that its mesh meets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.names import named_role, named_side
from creature_teacher.anatomy.skin import RestSkin
from creature_teacher.maths.arrays import TINY, Bools, Floats, Ints, length
from creature_teacher.model.hierarchy import nearest_above, top_down, total_below
from creature_teacher.model.skeleton import Skeleton

_SAME_PLACE = 0.015  # of the size


def find_carriers(skeleton: Skeleton, members: Bools, anchors: Floats, skin: RestSkin, body: int) -> Ints:
    """(N,) the part that carries each node. Among the parts, only the main body has -1: `body`, if it can be."""
    carriers = nearest_above(skeleton.parents, members)
    if body < 0 or not members[body] or carriers[body] >= 0:
        body = _main_body(carriers, members, skin)
    carriers[_loose_paws(body, carriers, members, anchors, skin)] = -1
    _attach_at_origin(skeleton, body, carriers, members, anchors, skin)
    _attach_strays(skeleton.names, body, carriers, members, anchors, skin)
    return carriers


def _main_body(carriers: Ints, members: Bools, skin: RestSkin) -> int:
    """Area alone would choose a big head or a floor. The body also bears many parts, and is in the middle."""
    tops = np.flatnonzero(members & (carriers < 0))
    areas = total_below(carriers, skin.areas)[tops]
    moments = np.column_stack([total_below(carriers, skin.areas * axis)[tops] for axis in skin.centres.T])
    off_centre = length(moments / np.maximum(areas, TINY)[:, None] - moments.sum(0) / areas.sum())[:, 0]
    scores = areas / areas.sum() + total_below(carriers, members)[tops] / members.sum() - off_centre / skin.size
    return int(tops[np.where(areas > 0, scores, -np.inf).round(6).argmax()])


def _gaps(points: Floats, parts: Ints, skin: RestSkin) -> Floats:
    """(points, parts) roughly how far each point is from each part's skin; among overlaps the nearer centre wins."""
    low, high = skin.boxes[parts, 0], skin.boxes[parts, 1]
    points = points[:, None]
    gaps = length(points - np.clip(points, low, high)) + 0.1 * length(points - skin.centres[parts])
    return np.where(skin.areas[parts] > 0, gaps[..., 0], 1e3 * skin.size)


def _loose_paws(body: int, carriers: Ints, members: Bools, anchors: Floats, skin: RestSkin) -> list[int]:
    """The body's children that are really at the end of one of its limbs, as a paw that serves as an IK target is."""
    is_child = members & (carriers == body)
    branches = np.where(is_child, np.arange(len(carriers)), nearest_above(carriers, is_child))
    areas = total_below(carriers, skin.areas)
    is_end = members & (branches >= 0) & ~is_child
    is_end[carriers[members & (carriers >= 0)]] = False
    loose = []
    for part in np.flatnonzero(is_child).tolist():
        ends = np.flatnonzero(is_end & (branches != part) & (areas[branches] > 0.5 * areas[part]))
        if not len(ends):
            continue
        to_body, *to_ends = _gaps(anchors[[part]], np.array([body, *ends]), skin)[0]
        end, to_end = ends[np.argmin(to_ends)], min(to_ends)
        seams = skin.seams.get(part, {})
        sewn_to_end = seams.get(end, 0) > 5 * seams.get(body, 0) and to_end < to_body
        apart_from_body = body not in seams and to_body > max(0.06 * skin.size, 3 * to_end)
        if to_end < 0.05 * skin.size and (sewn_to_end or apart_from_body):
            loose.append(part)
    return loose


def _attach_at_origin(
    skeleton: Skeleton, body: int, carriers: Ints, members: Bools, anchors: Floats, skin: RestSkin
) -> None:
    """Joints that fan out from the body's own, as a pelvis and a tail may, belong to it whatever skin they share."""
    beside = members & (carriers < 0) & (skeleton.parents == skeleton.parents[body])
    for part in np.flatnonzero(beside & (length(anchors - anchors[body])[:, 0] < _SAME_PLACE * skin.size)).tolist():
        if part != body and {part, body} <= skeleton.joints:
            carriers[part] = body


def _attach_strays(
    names: tuple[str, ...], body: int, carriers: Ints, members: Bools, anchors: Floats, skin: RestSkin
) -> None:
    """Grows one tree from the body, each time adding the stray branch that is most clearly joined to it."""
    branches: dict[int, list[int]] = {}
    top_of: dict[int, int] = {}
    for part in (node for node in top_down(carriers) if members[node]):
        top_of[part] = top_of.get(int(carriers[part]), part)
        branches.setdefault(top_of[part], []).append(part)
    tops = np.array([top for top in branches if top != body], np.intp)
    strays = _Strays(tops, body, names, anchors, total_below(carriers, skin.areas), skin)
    best_costs, best_parts = np.full(len(tops), np.inf), np.full(len(tops), body)
    waiting = np.ones(len(tops), bool)
    depths = np.zeros(len(carriers))  # how far each joined part is from the body, joint by joint
    joined = body
    while waiting.any():
        parts = np.array(branches[joined])
        for part in parts[parts != body]:
            depths[part] = depths[carriers[part]] + np.linalg.norm(anchors[part] - anchors[carriers[part]])
        costs = strays.costs(parts, depths[parts])
        better = costs.min(1) < best_costs
        best_costs[better], best_parts[better] = costs.min(1)[better], parts[costs.argmin(1)][better]
        row = np.where(waiting, best_costs, np.inf).argmin()
        joined, waiting[row] = int(tops[row]), False
        carriers[joined] = best_parts[row]


@dataclass(frozen=True, eq=False)
class _Strays:
    """The branches that the file hangs from no part. Results have a row for each, and a column for each given part."""

    tops: Ints
    body: int
    names: tuple[str, ...]
    anchors: Floats  # (N, 3)
    areas: Floats  # (N,) of each node's whole branch
    skin: RestSkin

    def costs(self, parts: Ints, depths: Floats) -> Floats:
        """How badly each would hang from each part of one branch. Shared skin is negative, so it outranks nearness."""
        size, areas = self.skin.size, self.areas[self.tops]
        # Two legs side by side may be as near each other as the body that bears them.
        doubt = 1 if parts[0] == self.body else 2
        costs = _gaps(self.anchors[self.tops], parts, self.skin) * doubt
        # A paw may hang from the end of a limb. A whole leg does not, though a hand rests on its hip.
        costs += np.outer(areas / self.skin.areas.sum(), depths)
        costs += 0.05 * size * (areas[:, None] > 3 * self.areas[parts])  # nor does a head hang from a bristle
        costs[(costs > 0.4 * size) & (parts != self.body)] += 10 * size  # another character touches no limb
        for column, part in enumerate(parts.tolist()):
            for other, area in self.skin.seams.get(part, {}).items():
                if (row := self._rows.get(other)) is not None:
                    costs[row, column] = -area / (doubt * (costs[row, column] + 0.02 * size)) ** 2
        costs[self._misfits(parts)] = 1e4 * size
        if parts[0] != self.body:
            costs[self._beside(parts)] = np.inf
        return costs

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {top: row for row, top in enumerate(self.tops.tolist())}

    @cached_property
    def _sides(self) -> Ints:
        return np.array([named_side(name) for name in self.names])

    @cached_property
    def _are_legs(self) -> Bools:
        return np.array([named_role(self.names[top]) == "leg" for top in self.tops])

    def _misfits(self, parts: Ints) -> Bools:
        """Where names rule it out: a leg on a tail or a neck, a left part on a right one, or a chest on either."""
        bears_no_leg = np.array([named_role(self.names[part]) not in (None, "leg") for part in parts])
        own, theirs = self._sides[self.tops, None], self._sides[parts]
        trunk_on_limb = (own == 0) & (theirs != 0) & (self.areas[self.tops, None] > self.areas[parts[0]])
        return np.outer(self._are_legs, bears_no_leg) | (own * theirs < 0) | trunk_on_limb

    def _beside(self, limb: Ints) -> Bools:
        """(strays,) which are limbs like this one that start beside it. A spider's legs share skin at the hips."""
        extent = length(self.anchors[limb] - self.anchors[limb[0]]).max()
        near = length(self.anchors[self.tops] - self.anchors[limb[0]])[:, 0] < 0.3 * extent
        return near & (self.areas[self.tops] > 0.5 * self.areas[limb[0]])
