"""The plane between left and right, and the parts that face each other across it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.measures import Measures
from creature_teacher.anatomy.names import named_side, without_side, without_side_or_serial
from creature_teacher.maths.arrays import UP, Floats, cross, length, unit

_OFF_PLANE = 0.004  # of the creature's size: skin centred nearer the plane than this is on the midline
_SCORED_PARTS = 300


@dataclass(frozen=True, eq=False)
class Plane:
    normal: Floats  # unit and level
    offset: float

    @cached_property
    def lengthwise(self) -> Floats:
        """Level and in the plane: forward, if the normal points left."""
        return cross(self.normal, UP)

    def sideways(self, points: Floats) -> Floats:
        """Signed distances from the plane."""
        return points @ self.normal - self.offset

    def mirror(self, points: Floats) -> Floats:
        return points - 2 * self.sideways(points)[..., None] * self.normal

    def fold(self, points: Floats) -> Floats:
        """The points, with those behind the plane mirrored, so that left and right can be compared."""
        return points - 2 * np.minimum(self.sideways(points), 0)[..., None] * self.normal


def find_plane(measures: Measures, normal: Floats | None = None) -> Plane:
    """The upright plane that best mirrors the creature. Unless names or `normal` tell, X is favoured."""
    parts = list(measures.tree.nodes[:: len(measures.tree.nodes) // _SCORED_PARTS + 1])
    anchors = measures.tree.anchors[list(measures.tree.nodes)]
    if normal is None:
        level = (anchors - anchors.mean(0))[:, ::2]
        principal = [np.array([x, 0.0, z]) for x, z in np.linalg.eigh(level.T @ level)[1].T]
        left = np.abs(_named_left(measures))
        normals = [(np.eye(3)[0], 0.0), (np.eye(3)[2], 0.2)]
        if left.any():
            normals = [(np.eye(3)[left.argmax()], 0.0)]
        normals += [(axis, 0.35) for axis in principal if _mirrors_joints(measures, axis)]
    else:
        normals = [(normal, 0.0)]
    planes = [
        (Plane(normal, float(offset)), handicap)
        for normal, handicap in normals
        for offset in (np.median(anchors @ normal), anchors[0] @ normal)
    ]
    return max(planes, key=lambda entry: round(_likeness(measures, parts, entry[0]) - entry[1], 6))[0]


def _named_twins(measures: Measures) -> list[tuple[int, int]]:
    """Left and right parts that have one name between them, each pair after the pair that carries it."""
    names = measures.tree.names
    free = [part for part in measures.tree.nodes[1:] if named_side(names[part])]
    pairs: dict[int, tuple[int, int]] = {}
    for stem in (without_side, without_side_or_serial):
        alike: dict[tuple[str, ...], list[int]] = {}
        for part in (part for part in free if part not in pairs):
            alike.setdefault(stem(names[part]), []).append(part)
        for found in alike.values():
            if len(found) == 2 and sum(named_side(names[part]) for part in found) == 0:
                a, b = found if named_side(names[found[0]]) > 0 else found[::-1]
                pairs[a] = pairs[b] = (a, b)
    return [pairs[part] for part in free if part in pairs and pairs[part][0] == part]


def _lie_apart(measures: Measures, plane: Plane, a: int, b: int) -> bool:
    """By their skin or by their anchors: collar bones may start on the midline, and hands may cross it."""
    by_flesh, by_anchor = (
        plane.sideways(points[[a, b]]) for points in (measures.branch_centres, measures.tree.anchors)
    )
    return bool(by_flesh.prod() < 0 or by_anchor.prod() < -((_OFF_PLANE * measures.size) ** 2))


def _named_left(measures: Measures) -> Floats:
    """From right to left by the names, level and unit; or zero. Hips and shoulders tell it in any pose."""
    pairs = _named_twins(measures)
    paired = {part for pair in pairs for part in pair}
    left = np.zeros(3)
    for a, b in pairs:
        if measures.tree.carriers[measures.tree.carriers[a]] not in paired:
            left += (measures.tree.anchors[a] - measures.tree.anchors[b]) * measures.reaches[a] * [1, 0, 1]
    return unit(left) if np.linalg.norm(left) > 1e-4 * measures.size**2 else np.zeros(3)


def _mirrors_joints(measures: Measures, normal: Floats) -> bool:
    """Whether most joints mirror closely. A creature in a twisted stance leans off its axis too, and mirrors badly."""
    anchors = measures.tree.anchors[list(measures.tree.nodes)]
    plane = Plane(normal, float(anchors.mean(0) @ normal))
    if np.abs(normal).max() > 0.94 and np.abs(plane.sideways(anchors)).max() < 0.03 * measures.size:
        return False  # a lone spine a little off its axis is a fish saved with its tail to one side
    mirrored = plane.mirror(anchors[:: len(anchors) // _SCORED_PARTS + 1])
    return bool((length(mirrored[:, None] - anchors).min(1) < 0.02 * measures.size).mean() > 0.8)


def _likeness(measures: Measures, parts: list[int], plane: Plane) -> float:
    """How well the parts match their mirror images.

    Twins are the real evidence. Parts that lie in the plane are so only for a creature that is longest along it.
    """
    misses = _mirror_misses(measures, parts, list(measures.tree.nodes), plane)
    aside = np.abs(plane.sideways(measures.centres[parts]))
    matches = np.exp(-((misses.min(1) / (0.02 * measures.size + 0.25 * aside)) ** 2))
    twinned = np.array(measures.tree.nodes)[misses.argmin(1)] != parts
    ends = np.vstack([measures.tree.anchors[parts], measures.tree.tips[parts]])
    long, wide, tall = np.ptp(ends @ np.array([plane.lengthwise, plane.normal, UP]).T, axis=0)
    is_long = long > max(1.2 * wide, 1.2 * tall, 0.4 * measures.size)
    return float((matches * np.where(twinned, 2, 1 if is_long else 0.1)).mean())


def _mirror_misses(measures: Measures, these: list[int], those: list[int], plane: Plane) -> Floats:
    """(these, those) how far each part's mirror image is from each other part, by anchor and middle of skin."""
    marks = np.stack([measures.tree.anchors, measures.centres], axis=1)
    middle = measures.centres[measures.tree.root]
    a, b = (plane.mirror(marks[these]) - middle).reshape(-1, 6), (marks[those] - middle).reshape(-1, 6)
    misses = np.sqrt(np.maximum((a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T, 0) / 2)
    # The two halves of a snake mirror each other too, but a twin never carries its twin.
    misses[measures.carries(these, those) | measures.carries(those, these).T] = measures.size
    return misses


def find_twins(measures: Measures, plane: Plane) -> dict[int, int]:
    """Each paired part's twin, both ways round."""
    twins: dict[int, int] = {}
    carriers = measures.tree.carriers
    for a, b in _named_twins(measures):
        if _lie_apart(measures, plane, a, b) or twins.get(int(carriers[a])) == carriers[b]:
            twins[a], twins[b] = b, a
    _pair_by_place(measures, plane, twins)
    _pair_by_build(measures, plane, twins)
    return twins


def _pair_by_place(measures: Measures, plane: Plane, twins: dict[int, int]) -> None:
    """Parts that are each other's nearest mirror images."""
    sides = plane.sideways(measures.branch_centres)
    free = [part for part in measures.tree.nodes[1:] if part not in twins]
    these, those = ([part for part in free if sign * sides[part] > _OFF_PLANE * measures.size] for sign in (1, -1))
    if not these or not those:
        return
    misses = _mirror_misses(measures, these, those, plane)
    for row, column in enumerate(misses.argmin(1).tolist()):
        a, b = these[row], those[column]
        close = misses[row, column] < min(0.02 * measures.size, 0.5 * sides[a], -0.5 * sides[b])
        if close and misses[:, column].argmin() == row:
            twins[a], twins[b] = b, a


def _pair_by_build(measures: Measures, plane: Plane, twins: dict[int, int]) -> None:
    """Limbs that are built alike on opposite sides, though the file was saved with them in different poses."""
    tree = measures.tree
    sides = plane.sideways(measures.branch_centres)
    for carrier in tree.nodes:
        other = twins.get(carrier, carrier)
        these, those = ([child for child in tree.children[part] if child not in twins] for part in (carrier, other))
        if other == carrier:
            these = [part for part in these if sides[part] > _OFF_PLANE * measures.size]
            those = [part for part in those if sides[part] < -_OFF_PLANE * measures.size]
        if not these or not those:
            continue
        unlike = _unlikeness(measures, plane, these, those, settled=other != carrier)
        for row in np.argsort(unlike.min(1), kind="stable").tolist():
            column = int(unlike[row].argmin())
            if unlike[row, column] < 1:
                twins[these[row]], twins[those[column]] = those[column], these[row]
                unlike[:, column] = np.inf


def _unlikeness(measures: Measures, plane: Plane, these: list[int], those: list[int], settled: bool) -> Floats:
    """(these, those) below 1 for branches that may be twins. `settled` says that their carriers are twins."""

    def contrast(values: Floats) -> Floats:
        a, b = values[these][:, None], values[those]
        return np.abs(a - b) / (np.maximum(a, b) + 1e-12 * values.max())

    anchors = measures.tree.anchors
    apart = length(plane.mirror(anchors[these])[:, None] - anchors[those])[..., 0] / measures.reaches[these][:, None]
    build = contrast(measures.reaches) + 0.5 * contrast(measures.branch_counts) + 0.3 * contrast(measures.branch_areas)
    if settled:
        return build + contrast(measures.steps + 0.01 * measures.size) * 2 + 0.1 * apart
    # A tail and a neck are built alike too, and on a crooked spine they lie on opposite sides.
    between = measures.branch_centres[these][:, None] - measures.branch_centres[those]
    in_line = np.abs(between @ plane.normal) < 0.2 * np.abs(between @ plane.lengthwise)
    heads = [[measures.roles([part]) == {"head"} for part in parts] for parts in (these, those)]
    return 1.3 * build + 1.5 * apart + in_line + np.not_equal.outer(*heads)
