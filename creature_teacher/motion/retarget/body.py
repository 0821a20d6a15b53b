"""A creature as retargeting sees it: limbs, each a run of parts that is paired as a whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from creature_teacher.anatomy.limbs import past_collar_bone
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths.arrays import Floats, length

LimbKind = Literal["spine", "neck", "leg", "arm", "wing", "tail", "jaw", "other"]
_SIDES = {1: "Left", -1: "Right", 0: ""}


@dataclass(frozen=True)
class BodyLimb:
    kind: LimbKind
    parts: tuple[int, ...]  # a spine runs from rear to front, and any other limb outwards
    side: int = 0  # 1 left, -1 right
    girdle: tuple[int, ...] = ()  # the collar bone or the half of a pelvis between the trunk and the limb

    @property
    def key(self) -> int:
        """The node by which actions name it."""
        return self.parts[0]


@dataclass(frozen=True, eq=False)
class Body:
    rig: Rig
    limbs: tuple[BodyLimb, ...]  # the spine first; any other after the limb that it hangs from

    @staticmethod
    def of(rig: Rig) -> "Body":
        main = list(_main_limbs(rig))
        return Body(rig, (*main, *_other_limbs(rig, main)))

    @property
    def spine(self) -> BodyLimb:
        return self.limbs[0]

    @property
    def heads(self) -> tuple[int, ...]:
        """The head, if it is a part of its own."""
        return tuple(neck.parts[-1] for neck in self.of_kind("neck"))

    def of_kind(self, kind: LimbKind) -> list[BodyLimb]:
        return [limb for limb in self.limbs if limb.kind == kind]

    @cached_property
    def limb_of(self) -> dict[int, BodyLimb]:
        """For every part. What lies above the spine counts as spine, and what is held as the hand's."""
        found = {part: limb for limb in self.limbs for part in (*limb.girdle, *limb.parts)}
        for part in self.rig.parts.nodes:
            found.setdefault(part, found.get(int(self.rig.parts.carriers[part]), self.spine))
        return found

    def mount(self, limb: BodyLimb) -> int:
        """The part that a limb other than the spine hangs from."""
        return int(self.rig.parts.carriers[(limb.girdle or limb.parts)[0]])

    def joints(self, parts: tuple[int, ...]) -> Floats:
        """(len(parts) + 1, 3) the anchors of an outward run of parts, and its tip."""
        return np.vstack([self.rig.parts.anchors[list(parts)], self.rig.parts.tips[parts[-1]]])

    def span(self, limb: BodyLimb) -> float:
        return float(length(np.diff(self.joints(limb.parts), axis=0)).sum())

    def label(self, limb: BodyLimb) -> str:
        """As a person would call it: "Left front leg", or the name of its first part."""
        alike = [other for other in self.of_kind(limb.kind) if other.side == limb.side]
        if limb.kind == "other":
            return self.rig.parts.names[limb.key]
        place = alike.index(limb)
        if limb.kind == "leg" and len(alike) == 2:
            return f"{_SIDES[limb.side]} {('front', 'hind')[place]} leg"
        return f"{_SIDES[limb.side]} {limb.kind} {place + 1 if len(alike) > 1 else ''}".strip().capitalize()


def _main_limbs(rig: Rig) -> Iterator[BodyLimb]:
    tree, anatomy = rig.parts, rig.anatomy
    spine, neck = _spine_and_neck(rig)
    taken = {*tree.lineage(spine[0]), *tree.lineage(spine[-1]), *neck}
    yield BodyLimb("spine", spine)
    if neck:
        yield BodyLimb("neck", neck)
    runs: list[tuple[LimbKind, tuple[int, ...], int]]
    runs = [("leg", leg.parts, 1 if leg.side == "left" else -1) for leg in anatomy.legs]
    runs += [("arm", _from_shoulder(rig, arm), anatomy.side_of(arm[0])) for arm in anatomy.arms]
    runs += [("wing", wing, anatomy.side_of(wing[0])) for wing in anatomy.wings]
    runs += [("tail", tail, anatomy.side_of(tail[0])) for tail in anatomy.tails]
    runs += [("jaw", jaw, 0) for jaw in anatomy.chains_of("jaw")]
    for kind, parts, side in runs:
        if taken.isdisjoint(parts):
            between = [part for part in tree.lineage(parts[0])[:0:-1] if part not in taken]
            girdle = tuple(between) if kind in ("leg", "arm") else ()
            taken.update(parts, girdle)
            yield BodyLimb(kind, parts, side, girdle)


def _from_shoulder(rig: Rig, arm: tuple[int, ...]) -> tuple[int, ...]:
    """An arm whose hand is one with its forearm may have a collar bone too, so the last part is counted twice."""
    return past_collar_bone(rig.parts, rig.anatomy, (*arm, arm[-1]))[:-1]


def _spine_and_neck(rig: Rig) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """From the pelvis to the chest, and on to the head. A fish or a snake is all spine, from its tail to its head."""
    tree, anatomy = rig.parts, rig.anatomy
    neck = next(iter(anatomy.chains_of("neck")), ())
    chest = int(tree.carriers[neck[0]]) if neck else (anatomy.spine or (tree.root,))[-1]
    if anatomy.legs:
        hind = [leg.parts[0] for leg in anatomy.legs if leg.row == anatomy.legs[-1].row]
        pelvis = _fork(tree, int(tree.carriers[hind[0]]), int(tree.carriers[hind[-1]]))
        return _way(tree, pelvis, chest), neck
    if anatomy.arms or anatomy.wings:
        return _way(tree, tree.root, chest), neck
    tail = max(anatomy.tails, key=lambda parts: rig.measures.reaches[parts[0]], default=())
    if not tail and not neck:
        return tuple(rig.measures.longest_way(tree.root)), ()
    return _way(tree, (tail or (tree.root,))[-1], (neck or (chest,))[-1]), ()


def _fork(tree: PartTree, one: int, other: int) -> int:
    above = set(tree.lineage(other))
    return next(part for part in tree.lineage(one) if part in above)


def _way(tree: PartTree, start: int, end: int) -> tuple[int, ...]:
    fork, up, down = _fork(tree, start, end), tree.lineage(start), tree.lineage(end)
    return (*up[: up.index(fork)], *down[down.index(fork) :: -1])


def _other_limbs(rig: Rig, main: list[BodyLimb]) -> Iterator[BodyLimb]:
    """Ears, fingers, fins and feathers: each longest run of what is left."""
    tree = rig.parts
    taken = {part for limb in main for part in (*limb.girdle, *limb.parts)} | set(tree.lineage(main[0].parts[0]))
    taken.update(part for prop in rig.anatomy.props for part in tree.carried_by(prop))
    for part in tree.nodes:
        if part not in taken:
            way = tuple(rig.measures.longest_way(part, frozenset(taken)))
            taken.update(way)
            yield BodyLimb("other", way, rig.anatomy.side_of(part))
