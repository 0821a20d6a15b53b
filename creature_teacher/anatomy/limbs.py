"""The limbs and paths that a part or a selection stands for."""

from collections.abc import Iterable

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import length


def past_collar_bone(tree: PartTree, anatomy: Anatomy, arm: tuple[int, ...]) -> tuple[int, ...]:
    """Swinging an arm from its collar bone caves the shoulder in. One starts near the midline, or is short."""
    if len(arm) < 4:
        return arm
    joints = tree.anchors[list(arm[:3])]
    out, spans = np.abs((joints - anatomy.centre) @ np.array(anatomy.leftward)), length(np.diff(joints, axis=0))
    return arm[1:] if out[0] < 0.35 * out[1] or spans[0, 0] < 0.65 * spans[1, 0] else arm


def held_by(rig: Rig, arm: tuple[int, ...]) -> tuple[int, ...]:
    """The props in this arm's hand."""
    return tuple(prop for prop in rig.anatomy.props if arm[0] in rig.parts.lineage(prop))


def limb_of(rig: Rig, anatomy: Anatomy, part: int) -> tuple[int, ...]:
    """The whole leg, tail, wing or other limb that the part is in, rootward end first."""
    for limb in [leg.parts for leg in anatomy.legs] + [chain.parts for chain in anatomy.chains]:
        if part in limb:
            return limb
    tree = rig.parts
    for leg in anatomy.legs:
        if part in tree.carried_by(leg.parts[0]):
            return leg.parts
    if part == tree.root:
        return (part,)
    while (carrier := int(tree.carriers[part])) != tree.root and len(tree.children[carrier]) == 1:
        part = carrier
    run = [part]
    while len(tree.children[run[-1]]) == 1:
        run.append(tree.children[run[-1]][0])
    return tuple(run)


def main_path(tree: PartTree, selection: Iterable[int]) -> tuple[int, ...]:
    """The longest path through a connected selection, end to end; it may go up to the top part and down again.

    It starts at the end with the shorter way to the top part. Of several connected groups, the largest is used.
    """
    group = max(tree.connected(selection), key=len, default=())
    if not group:
        return ()
    bars = np.linalg.norm(tree.tips - tree.anchors, axis=1)
    depth: dict[int, float] = {}  # the length of the longest way down from each part's anchor
    ways: dict[int, list[tuple[float, int]]] = {}  # that length through each selected child, longest first
    for part in reversed(group):
        below = [child for child in tree.children[part] if child in depth]
        steps = np.linalg.norm(tree.anchors[below] - tree.anchors[part], axis=1).tolist()
        ways[part] = sorted(((step + depth[c], c) for step, c in zip(steps, below, strict=True)), reverse=True)
        depth[part] = ways[part][0][0] if below else float(bars[part])

    def descent(part: int) -> list[int]:
        path = [part]
        while ways[path[-1]]:
            path.append(ways[path[-1]][0][1])
        return path

    top = group[0]
    return (*(descent(ways[top][1][1])[::-1] if len(ways[top]) > 1 else ()), *descent(top))
