"""The runs of parts that bend as one: spine, neck, tails, wings and arms."""

from dataclasses import replace

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy, Chain
from creature_teacher.anatomy.measures import BLADE_FLATNESS, Measures
from creature_teacher.maths.arrays import UP, Floats


def _find_head(measures: Measures, paired: frozenset[int], forward: Floats) -> int:
    """The part named so, or else the bulkiest near the front and top end of the midline; perhaps the root."""
    tree, areas = measures.tree, measures.skin.areas
    middle = _midline(measures, paired)
    named = [part for part in middle if "head" in measures.roles([part])]
    if named:
        return named[0]
    if not paired:
        return tree.root
    solid = [part for part in middle if areas[part] >= 0.01 * areas.sum()] or middle
    leads = measures.centres @ (forward + 0.7 * UP)
    way = tree.lineage(max(solid, key=lambda part: leads[part]))
    # Ears, horns and jaws may lead, but the way stops short of the shoulders, where the big limbs start.
    candidates: list[int] = []
    for part in way:
        limbs = [child for child in tree.children[part] if child in paired]
        if candidates and any(measures.reaches[limb] > 0.22 * measures.size for limb in limbs):
            break
        if leads[part] < leads[way[0]] - 0.15 * measures.size:
            break
        candidates.append(part)
    return max(candidates, key=lambda part: areas[part] * (2 if len(tree.children[part]) != 1 else 1))


def with_chains(measures: Measures, anatomy: Anatomy) -> Anatomy:
    """The anatomy with the chains that its legs and pairs leave."""
    tree, forward = measures.tree, np.array(anatomy.forward)
    in_legs = frozenset(part for leg in anatomy.legs for part in tree.carried_by(leg.parts[0]))
    paired = frozenset(part for pair in anatomy.pairs for part in pair) | in_legs
    head = _find_head(measures, paired, forward)
    trunk = tree.lineage(head)[::-1]
    bearers = [
        i for i, part in enumerate(trunk[:-1]) if any(_is_limb(measures, c, paired) for c in tree.children[part])
    ]
    neck_start = bearers[-1] + 1 if bearers and bearers[-1] > 0 else max(1, len(trunk) - 2)
    chains = [Chain("spine", tuple(trunk[:neck_start])), Chain("neck", tuple(trunk[neck_start:]))]
    chains = [chain for chain in chains if len(chain.parts) > (chain.kind == "spine")]
    hips = frozenset(part for leg in anatomy.legs for part in tree.lineage(leg.parts[0]))
    on_head = frozenset(tree.carried_by(head)) if head != tree.root else frozenset()
    taken = {*trunk, *in_legs, *hips}
    for part in tree.nodes:
        if part not in taken:
            way = measures.longest_way(part, frozenset() if part in paired else paired)
            if chain := _classified(measures, way, part in paired, part in on_head, forward):
                chains.append(_without_rump(measures, chain) if anatomy.legs else chain)
            taken.update(tree.carried_by(part) if part in paired else way)
    return replace(anatomy, chains=tuple(chains))


def _midline(measures: Measures, paired: frozenset[int]) -> list[int]:
    parts = [measures.tree.root]
    for part in parts:
        parts.extend(child for child in measures.tree.children[part] if child not in paired)
    return parts


def _is_limb(measures: Measures, part: int, paired: frozenset[int]) -> bool:
    return part in paired and bool(measures.reaches[part] > 0.12 * measures.size)


def _classified(measures: Measures, way: list[int], is_paired: bool, on_head: bool, forward: Floats) -> Chain | None:
    """The way as a chain of the kind that it seems to be, or None for a lone small part."""
    tree, roles = measures.tree, measures.roles(way)
    reach = measures.reaches[way[0]] / measures.size
    run = tree.tips[way[-1]] - tree.anchors[way[0]]
    behind = (measures.branch_centres[way[0]] - measures.branch_centres[tree.root]) @ forward < 0
    trails = behind and run @ forward < -0.3 * np.linalg.norm(run) and reach > 0.1 and not on_head
    is_limb = is_paired and not on_head and reach > 0.12 and not roles & {"fin", "trim", "leg", "tail"}
    is_wing = is_limb and reach > 0.2 and (measures.is_sheet(way[0]) or measures.flatness(way) > BLADE_FLATNESS)
    if is_wing or "wing" in roles:
        return Chain("wing", tuple(way))
    if "tail" in roles or (trails and not is_paired and not roles & {"fin", "trim"}):
        return Chain("tail", tuple(way))
    if is_limb:
        return Chain("arm", _without_fingers(measures, way))
    return Chain("other", tuple(way)) if len(way) > 1 else None


def _without_rump(measures: Measures, chain: Chain) -> Chain:
    """A fish swims with its whole rear, but a walker's tail starts where the names say, if they do."""
    start = next((i for i, part in enumerate(chain.parts) if "tail" in measures.roles([part])), 0)
    return Chain(chain.kind, chain.parts[start:]) if chain.kind == "tail" else chain


def _without_fingers(measures: Measures, way: list[int]) -> tuple[int, ...]:
    for count, part in enumerate(way, 1):
        if (
            len(measures.tree.children[part]) > 1
            and count > 1
            and measures.reaches[part] < 0.65 * measures.reaches[way[0]]
        ):
            return tuple(way[:count])
    return tuple(way)
