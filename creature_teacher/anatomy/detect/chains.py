"""The runs of parts that bend as one: spine, neck, jaw, tails, wings, arms and fins, and what the hands hold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy, Chain, ChainKind
from creature_teacher.anatomy.detect.head import find_head, find_jaw
from creature_teacher.anatomy.measures import BLADE_FLATNESS, Measures
from creature_teacher.anatomy.names import named_prop
from creature_teacher.maths.arrays import Floats, length, unit

# Lengths are shares of the creature's size.
_SHORTEST_LIMB = 0.12  # a shorter pair is ears, fangs or plates
_SHORTEST_WING = 0.2
_SHORTEST_ARM_ON_HEAD = 0.25
_SHORTEST_TAIL = 0.1
_TRAILING = 0.3  # cosine: a tail or a plume heads at least this much backwards
_FEATHER_FORKS = 2  # a limb that forks backwards at this many joints in a row bears feathers, and not fingers
_SWIMMER_FIN = 0.6  # of a legless body's length: a shorter blade could not fly it
_HAND_REACH = 0.65  # of the arm's: a fork with less than this beyond it is the hand
_PROP_LENGTH = 0.75  # of the arm's before it: no hand is this long
_PROP_ACROSS = 0.6  # sine: and a held thing lies across the arm, where a claw or a blade-arm continues it


def with_chains(measures: Measures, anatomy: Anatomy) -> Anatomy:
    """The anatomy with the chains that its legs and pairs leave. Those that the person marked stay as they are."""
    tree, forward = measures.tree, np.array(anatomy.forward)
    in_legs = frozenset(part for leg in anatomy.legs for part in tree.carried_by(leg.parts[0]))
    paired = frozenset(part for pair in anatomy.pairs for part in pair) | in_legs
    marked = [chain for chain in anatomy.chains if chain.marked and in_legs.isdisjoint(chain.parts)]
    in_marked = frozenset(part for chain in marked for part in chain.parts)
    neck = next((chain for chain in marked if chain.kind == "neck"), None)
    head = neck.parts[-1] if neck else find_head(measures, paired | in_marked, forward)
    trunk = tree.lineage(head)[::-1]
    neck_start = trunk.index(neck.parts[0]) if neck else _neck_start(measures, trunk, paired)
    chains = [Chain("spine", tuple(trunk[:neck_start])), neck or Chain("neck", tuple(trunk[neck_start:]))]
    chains = [chain for chain in chains if len(chain.parts) > (chain.kind == "spine")]
    chains += [chain for chain in marked if set(trunk).isdisjoint(chain.parts)]
    taken = {*trunk, *in_legs, *in_marked, *(part for leg in anatomy.legs for part in tree.lineage(leg.parts[0]))}
    for top in (chain.parts[0] for chain in marked if chain.parts[0] in paired and chain.kind != "prop"):
        taken.update(tree.carried_by(top), tree.lineage(top))
    if all(chain.kind != "jaw" for chain in marked):
        jaw = find_jaw(measures, paired | in_marked, head, forward, by_shape=len(anatomy.legs) <= 4)
        if jaw is not None and jaw not in taken:
            chains.append(Chain("jaw", tuple(measures.longest_way(jaw, paired))))
            taken.update(chains[-1].parts)
    on_head = frozenset(tree.carried_by(head)) if head != tree.root else frozenset()
    chains += _Branches(measures, replace(anatomy, chains=tuple(marked)), paired, on_head).chains(taken)
    return replace(anatomy, chains=tuple(chains))


def _neck_start(measures: Measures, trunk: list[int], paired: frozenset[int]) -> int:
    """Just past the last part that bears limbs."""
    limbs = {part for part in paired if measures.reaches[part] > _SHORTEST_LIMB * measures.size}
    bearers = [i for i, part in enumerate(trunk[:-1]) if not limbs.isdisjoint(measures.tree.children[part])]
    return bearers[-1] + 1 if bearers and bearers[-1] > 0 else max(1, len(trunk) - 2)


@dataclass(frozen=True)
class _Branches:
    """What hangs from the trunk, legs aside."""

    measures: Measures
    anatomy: Anatomy  # with only the marked chains
    paired: frozenset[int]
    on_head: frozenset[int]

    @property
    def forward(self) -> Floats:
        return np.array(self.anatomy.forward)

    def chains(self, taken: set[int]) -> Iterator[Chain]:
        measures, tree = self.measures, self.measures.tree
        for arm in self.anatomy.arms:
            yield from self._prop_chains(self._props(arm[0]))
        for part in tree.nodes:
            if part in taken:
                continue
            way = measures.longest_way(part, frozenset(taken) if part in self.paired else self.paired | taken)
            taken.update(tree.carried_by(part) if part in self.paired else way)
            kind = self._limb_kind(part) if part in self.paired else self._lone_kind(way)
            if kind == "arm":
                props = self._props(part)
                yield Chain("arm", self._without_fingers(measures.longest_way(part, frozenset(props))))
                yield from self._prop_chains(props)
            elif kind == "tail" and self.anatomy.legs:
                # A fish swims with its whole rear, but a walker's tail starts where the names say, if they do.
                start = next((i for i, each in enumerate(way) if "tail" in measures.roles([each])), 0)
                yield Chain("tail", tuple(way[start:]))
            elif kind != "other" or len(way) > 1:
                yield Chain(kind, tuple(way))

    def _prop_chains(self, props: list[int]) -> Iterator[Chain]:
        marked = {part for chain in self.anatomy.chains for part in chain.parts}
        return (Chain("prop", tuple(self.measures.longest_way(prop))) for prop in props if prop not in marked)

    def _lone_kind(self, way: list[int]) -> ChainKind:
        measures, tree, roles = self.measures, self.measures.tree, self.measures.roles(way)
        if "wing" in roles or "tail" in roles:
            return "wing" if "wing" in roles else "tail"
        behind = (measures.branch_centres[way[0]] - measures.branch_centres[tree.root]) @ self.forward < 0
        # A wasp's abdomen and a scorpion's tail set out backwards and curl round.
        runs = unit(tree.tips[[way[0], way[-1]]] - tree.anchors[way[0]])
        is_long = measures.reaches[way[0]] > _SHORTEST_TAIL * measures.size
        trails = behind and is_long and (runs @ self.forward).min() < -_TRAILING and way[0] not in self.on_head
        return "tail" if trails and not roles & {"fin", "trim"} else "other"

    def _limb_kind(self, top: int) -> ChainKind:
        """Twins are of one kind, though one may hold a shield."""
        kinds = [self._own_kind(part) for part in sorted({top, self.anatomy.opposite(top)})]
        return "arm" if "arm" in kinds else kinds[0]

    def _own_kind(self, top: int) -> ChainKind:
        measures = self.measures
        props = self._props(top)
        way = measures.longest_way(top, frozenset(props))
        roles, reach = measures.roles(way), measures.reaches[top] / measures.size
        for role in ("wing", "tail", "fin"):
            if role in roles and (role != "wing" or reach > _SHORTEST_LIMB):
                return role
        is_trimming = top in self.on_head and not self._is_arm_on_head(top, way)
        if is_trimming or reach <= _SHORTEST_LIMB or roles & {"trim", "leg"} or self._is_plume(way):
            return "other"
        is_blade = not props and (measures.is_sheet(top) or measures.flatness(way) > BLADE_FLATNESS)
        if not self.anatomy.legs and self._swims_with(top, is_blade):
            return "fin"
        return "wing" if reach > _SHORTEST_WING and (is_blade or self._is_feathered(way)) else "arm"

    def _is_arm_on_head(self, top: int, way: list[int]) -> bool:
        """One bone may be both a biped's chest and its head. Arms then start lower on it than ears, and are long."""
        measures, tree = self.measures, self.measures.tree
        anchor, reach = tree.anchors[top], measures.reaches[top]
        is_low = anchor[1] < measures.centres[tree.carriers[top], 1] and tree.tips[way[-1], 1] < anchor[1] + reach / 2
        return bool(len(self.anatomy.legs) == 2 and is_low and reach > _SHORTEST_ARM_ON_HEAD * measures.size)

    def _swims_with(self, top: int, is_blade: bool) -> bool:
        width, height, long = np.ptp(self.measures.skin.bounds @ self._axes(), axis=0)
        is_short = self.measures.reaches[top] < _SWIMMER_FIN * long and width < long
        return bool(is_short and (is_blade or long > height))

    def _axes(self) -> Floats:
        return np.array([self.anatomy.leftward, (0, 1, 0), self.anatomy.forward]).T

    def _is_plume(self, way: list[int]) -> bool:
        """It starts behind every hip and trails, as no arm or wing does."""
        anchors = self.measures.tree.anchors
        hips = [anchors[leg.parts[0]] @ self.forward for leg in self.anatomy.legs]
        trail = unit(self.measures.tree.tips[way[-1]] - anchors[way[0]]) @ self.forward
        return bool(hips and anchors[way[0]] @ self.forward < min(hips) and trail < -np.sqrt(0.5))

    def _is_feathered(self, way: list[int]) -> bool:
        tree = self.measures.tree
        forks = [
            part
            for part in way
            for child in tree.children[part]
            if child not in way and unit(tree.tips[child] - tree.anchors[child]) @ self.forward < -np.sqrt(0.5)
        ]
        return len(set(forks)) >= _FEATHER_FORKS

    def _props(self, top: int) -> list[int]:
        """The parts of an arm that are things it holds: named so, or long rigid ends that lie across it."""
        tree, found = self.measures.tree, list[int]()
        for part in tree.carried_by(top)[1:]:
            lineage = tree.lineage(part)
            is_held = part in self.anatomy.props or named_prop(tree.names[part])
            is_held = is_held or self._lies_across(part, lineage[: lineage.index(top)])
            if is_held and set(found).isdisjoint(lineage):
                found.append(part)
        return found

    def _lies_across(self, part: int, arm: list[int]) -> bool:
        measures, tree = self.measures, self.measures.tree
        points = measures.skin.held_by(part)
        if tree.children[part] or len(arm) < 2 or len(points) < 3 or measures.skin.seams.get(part):
            return False
        if "hand" in measures.roles([part]):
            return False
        forearm = unit(tree.anchors[part] - tree.anchors[tree.carriers[arm[1]]])
        axis = np.linalg.eigh(np.cov(points.T))[1][:, -1]
        is_long = np.ptp(points @ axis) > _PROP_LENGTH * measures.steps[arm].sum()
        return bool(is_long and length(np.cross(axis, forearm))[0] > _PROP_ACROSS)

    def _without_fingers(self, way: list[int]) -> tuple[int, ...]:
        measures = self.measures
        for count, part in enumerate(way[1:], 2):
            is_near_end = measures.reaches[part] < _HAND_REACH * measures.reaches[way[0]]
            children = measures.tree.children[part]
            # Fingers may hang straight from a forearm, with no hand between.
            if len(children) > (1 if is_near_end else 2):
                return tuple(way[:count])
        return tuple(way)
