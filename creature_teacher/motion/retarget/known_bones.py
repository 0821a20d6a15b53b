"""Anatomy that need not be found from shape: a VRM's humanoid map gives it, and so do the names of a known skeleton."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from creature_teacher.anatomy.anatomy import Anatomy, Chain
from creature_teacher.anatomy.detect.legs import limb_through, with_legs
from creature_teacher.anatomy.rig import Rig
from creature_teacher.model.skeleton import Skeleton

_MOST_NAMES = 0.8  # of a creature's parts: so many must be found by name for the skeleton to count as the same
_SIDES = ("left", "right")


def plain_names(skeleton: Skeleton, nodes: Iterable[int]) -> dict[str, int]:
    """Nodes by name, without case, punctuation or a prefix such as `mixamorig:`. A name that two share is left out."""
    words = {node: re.findall(r"[^\W_]+", re.split(r"[:|]", skeleton.names[node])[-1].casefold()) for node in nodes}
    plain = {node: "".join(found) for node, found in words.items()}
    counts = Counter(plain.values())
    return {name: node for node, name in plain.items() if name and counts[name] == 1}


def nodes_by_name(source: Rig, target: Rig) -> dict[int, int]:
    """The source's node for each of the target's that has its name. Empty unless most of the parts have one."""
    wanted = plain_names(target.skeleton, target.skeleton.joints | target.parts.members)
    meshes = {mesh.node for mesh in source.model.meshes} - source.skeleton.joints - source.parts.members
    keyed = {track.node for clip in source.model.clips for track in clip.tracks if track.path != "weights"}
    # A bone may share its name with the mesh on it, and the bone is the one with keys.
    given = plain_names(source.skeleton, set(range(len(source.skeleton.names))) - meshes)
    given |= plain_names(source.skeleton, keyed - meshes)
    best: dict[int, int] = {}
    for theirs in _prefixes(given):
        for ours in _prefixes(wanted):
            names = {name: theirs + name.removeprefix(ours) for name in wanted}
            found = {wanted[name]: given[other] for name, other in names.items() if other in given}
            best = max(best, found, key=len)
    has_legs = all(part in best for leg in target.anatomy.legs for part in leg.parts[:3])
    return best if has_legs and len(target.parts.members & best.keys()) >= _MOST_NAMES * len(target.parts.nodes) else {}


def _prefixes(names: Iterable[str]) -> list[str]:
    """None, and each start that more than half of the names share, such as `bip01` or `def`."""
    names = list(names)
    counts = Counter(name[:size] for name in names for size in range(1, min(len(name), 40)))
    return ["", *(start for start, count in counts.items() if count > len(names) / 2)]


def with_anatomy_of(rig: Rig, other: Rig, nodes: dict[int, int]) -> Rig:
    """The rig with the limbs of another, given its node for each of that one's."""

    def own(parts: Sequence[int]) -> tuple[int, ...]:
        return tuple(nodes[part] for part in parts if nodes.get(part) in rig.parts.members)

    anatomy = replace(
        rig.anatomy,
        pairs=tuple((pair[0], pair[1]) for pair in map(own, other.anatomy.pairs) if len(pair) == 2),
        chains=tuple(Chain(chain.kind, own(chain.parts)) for chain in other.anatomy.chains if own(chain.parts)),
    )
    return _standing_on(rig, anatomy, [own(leg.parts) for leg in other.anatomy.legs])


def with_humanoid_anatomy(rig: Rig) -> Rig:
    """The rig with the limbs that its humanoid map names, if it has one."""
    bones, tree = rig.model.human_bones, rig.parts

    def run(side: str, *names: str) -> tuple[int, ...]:
        """From the first of the bones that is a part to the last, with any that lie between."""
        found = [bones[side + name] for name in names if bones.get(side + name) in tree.members]
        way = tree.lineage(found[-1])[::-1] if found else []
        return tuple(way[way.index(found[0]) :]) if found and found[0] in way else ()

    legs = [run(side, "UpperLeg", "LowerLeg", "Foot", "Toes") for side in _SIDES]
    arms = [run(side, "UpperArm", "LowerArm", "Hand") for side in _SIDES]
    chains = [Chain("neck", run("", "neck", "head")), *(Chain("arm", arm) for arm in arms)]
    chains = [chain for chain in chains if chain.parts and chain.parts[0] != tree.root]
    if not chains:
        return rig
    mapped = {part for parts in (*legs, *(chain.parts for chain in chains)) for part in parts}
    kinds = {"leg", *(chain.kind for chain in chains)}
    chains += [chain for chain in rig.anatomy.chains if chain.kind not in kinds and mapped.isdisjoint(chain.parts)]
    twins = [(left, right) for left, right in (*zip(*legs, strict=False), *zip(*arms, strict=False))]
    twins += [pair for pair in rig.anatomy.pairs if mapped.isdisjoint(pair)]
    return _standing_on(rig, replace(rig.anatomy, pairs=tuple(twins), chains=tuple(chains)), legs)


def _standing_on(rig: Rig, anatomy: Anatomy, legs: list[tuple[int, ...]]) -> Rig:
    limbs = [limb_through(rig.measures, leg) for leg in legs if leg and leg[0] != rig.parts.root]
    if limbs and {limb.parts for limb in limbs} != {leg.parts for leg in anatomy.legs}:
        anatomy = with_legs(replace(anatomy, ground_y=float(min(limb.sole[1] for limb in limbs))), limbs)
    return rig.with_anatomy(anatomy)
