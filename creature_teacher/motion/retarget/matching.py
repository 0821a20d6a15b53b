"""Which limb of the source each limb of the creature follows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.errors import InputError
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, unit
from creature_teacher.motion.retarget.body import Body, BodyLimb, LimbKind
from creature_teacher.motion.retarget.facing import facing_turn
from creature_teacher.motion.retarget.known_bones import nodes_by_name, with_anatomy_of, with_humanoid_anatomy
from creature_teacher.motion.retarget.same_skeleton import SameSkeleton
from creature_teacher.motion.retarget.turning import arm_alignment

Basis = Literal["names", "shape", "humanoid map", "anatomy"]
_MOST_UNLIKE = 1.3  # see `_unlikeness`
_FEWEST_FINGERS = 3  # a glove with fewer stands for the whole hand, and moving one finger by it looks broken


@dataclass(frozen=True, eq=False)
class Match:
    """Where the skeletons are the same, a clip is first carried over as it is, and `source` is the creature itself."""

    source: Body
    target: Body
    basis: Basis
    pairs: dict[BodyLimb, BodyLimb]  # the source's limb for each of the target's that has one
    same: SameSkeleton | None = None

    @property
    def exact(self) -> bool:
        return self.same is not None and all(self.pairs.get(limb) == limb for limb in self.target.limbs)

    @property
    def unpaired(self) -> list[BodyLimb]:
        return [limb for limb in self.target.limbs if limb not in self.pairs]

    @property
    def legs(self) -> list[tuple[BodyLimb, BodyLimb]]:
        """Each of the target's legs that follows a leg, and that one."""
        return [(limb, other) for limb, other in self.pairs.items() if limb.kind == other.kind == "leg"]

    def corrected(self, corrections: Iterable[tuple[int, int | None]]) -> "Match":
        """Each names a limb of the target by any of its parts, and likewise the limb that it follows, or None."""
        pairs = dict(self.pairs)
        for ours, theirs in corrections:
            limb = _limb_with(self.target, ours, "the creature")
            other = None if theirs is None else _limb_with(self.source, theirs, "the source")
            if other is not None and (limb.kind == "spine") != (other.kind == "spine"):
                raise InputError("only a spine can follow a spine")
            if other is None and limb.kind == "spine":
                raise InputError("the spine cannot be left out, as it carries the rest")
            pairs.pop(limb, None)
            pairs |= {} if other is None else {limb: other}
        return replace(self, pairs=pairs)

    def require_likeness(self) -> None:
        """A spine alone says too little of how a body with legs moves, and the other way round."""
        counts = [len(body.of_kind("leg")) for body in (self.source, self.target)]
        if min(counts) > 0 or max(counts) == 0 or any(limb.kind in ("leg", "arm", "wing") for limb in self.pairs):
            return
        theirs, ours = (f"{count or 'no'} leg{'s' * (count != 1)}" for count in counts)
        missing = [self.target.label(limb).lower() for limb in self.unpaired if limb.kind != "other"]
        listed = f"; nothing matches the {', '.join(missing)}" if missing else ""
        raise InputError(f"the bodies do not match: the source has {theirs} and the creature has {ours}{listed}")


def match_bodies(source: Rig, target: Rig) -> Match:
    """It may be a poor one: see `require_likeness`."""
    names = nodes_by_name(source, target)
    same = (SameSkeleton.by_name(source, target, names) if names else None) or SameSkeleton.by_shape(source, target)
    ours = Body.of(with_humanoid_anatomy(target))
    if same is not None:
        return Match(ours, ours, "names" if names else "shape", {limb: limb for limb in ours.limbs}, same)
    theirs = Body.of(with_anatomy_of(source, ours.rig, names) if names else with_humanoid_anatomy(source))
    bones = source.model.human_bones
    known = names or {node: bones[name] for name, node in target.model.human_bones.items() if name in bones}
    pairs = {ours.spine: theirs.spine} | dict(_legs(theirs, ours))
    for kind in ("neck", "arm", "wing", "tail", "jaw"):
        pairs |= _alike(theirs, ours, kind)
    for limb in ours.limbs:  # It grows as it goes, as a feather is paired only once its wing is.
        if limb in pairs:
            pairs |= _hanging_from(theirs, ours, pairs[limb], limb, known)
    return Match(
        theirs, ours, "names" if names else "humanoid map" if bones or target.model.human_bones else "anatomy", pairs
    )


def _limb_with(body: Body, part: int, whose: str) -> BodyLimb:
    if part not in body.limb_of:
        raise InputError(f"{whose} has no part {part}")
    return body.limb_of[part]


def _legs(source: Body, target: Body) -> Iterator[tuple[BodyLimb, BodyLimb]]:
    """Fewer rows take the hindmost and, if two or more, the foremost. More rows take the source's in turn, so that
    neighbours do not step together; from a single row, that means left and right in turn."""
    given = {side: [leg for leg in source.of_kind("leg") if leg.side == side] for side in (1, -1)}
    for side in (1, -1):
        legs = [leg for leg in target.of_kind("leg") if leg.side == side]
        for row, leg in enumerate(legs):
            theirs = given[side] or given[-side]
            if len(theirs) == 1:
                yield leg, (given[-side] or theirs)[0] if (len(legs) - row) % 2 == 0 else theirs[0]
            elif len(legs) > len(theirs) > 0:
                yield leg, theirs[row % len(theirs)]
            elif theirs:
                yield leg, theirs[round(row * (len(theirs) - 1) / (len(legs) - 1)) if len(legs) > 1 else -1]


def _alike(source: Body, target: Body, kind: LimbKind) -> dict[BodyLimb, BodyLimb]:
    """Side to side, longest to longest. Any further ones follow the longest."""
    pairs: dict[BodyLimb, BodyLimb] = {}
    for side in (1, 0, -1):
        ours, theirs = (
            sorted((limb for limb in body.of_kind(kind) if limb.side == side), key=body.span, reverse=True)
            for body in (target, source)
        )
        theirs = theirs or (source.of_kind(kind) if kind == "tail" else [])
        pairs |= {limb: theirs[place if place < len(theirs) else 0] for place, limb in enumerate(ours) if theirs}
    return pairs


def _hanging_from(
    source: Body, target: Body, theirs: BodyLimb, ours: BodyLimb, known: dict[int, int]
) -> dict[BodyLimb, BodyLimb]:
    """Pairs the ears, fingers or fins of two paired limbs: those known by name, and then the most alike first."""
    given = [limb for limb in source.of_kind("other") if source.limb_of[source.mount(limb)] == theirs]
    wanted = [limb for limb in target.of_kind("other") if target.limb_of[target.mount(limb)] == ours]
    pairs = {limb: source.limb_of[known[limb.key]] for limb in wanted if known.get(limb.key) in source.limb_of}
    pairs = {limb: other for limb, other in pairs.items() if other.kind == "other"}
    if (ours.kind == "arm" and len(given) < _FEWEST_FINGERS) or theirs.side != ours.side:
        return pairs
    facing = quat.about_y(facing_turn(source.rig, target.rig))
    posed = arm_alignment(source, target, theirs, ours)[-1] if ours.kind == "arm" else quat.IDENTITY
    costs = [
        (_unlikeness(_marks(source, theirs, other, facing), _marks(target, ours, limb, posed)), row, column)
        for row, limb in enumerate(wanted)
        for column, other in enumerate(given)
        if ours.side or limb.side == other.side
    ]
    for cost, row, column in sorted(costs):
        if cost < _MOST_UNLIKE and wanted[row] not in pairs and given[column] not in pairs.values():
            pairs[wanted[row]] = given[column]
    return pairs


def _marks(body: Body, bearer: BodyLimb, limb: BodyLimb, turn: Floats) -> tuple[Floats, Floats, float, float]:
    """Which way its tip lies from its mount and from its root, how far along its bearer it is, and its size."""
    joints, mount = body.joints(limb.parts), body.mount(limb)
    along = (bearer.parts.index(mount) + 1) / len(bearer.parts) if mount in bearer.parts else 0.0
    outward = quat.rotate(turn, unit(joints[0] - body.rig.parts.anchors[mount]))
    size = np.log(max(body.span(limb) / max(body.span(bearer), 1e-12), 1e-6))
    return outward, quat.rotate(turn, unit(joints[-1] - joints[0])), along, float(size)


def _unlikeness(one: tuple[Floats, Floats, float, float], other: tuple[Floats, Floats, float, float]) -> float:
    """About 1 for two that point 60 degrees apart, or lie half their bearer apart, or differ tenfold in size."""
    ways = 0.5 * np.linalg.norm(one[0] - other[0]) + np.linalg.norm(one[1] - other[1])
    return float(ways + 2 * abs(one[2] - other[2]) + 0.4 * abs(one[3] - other[3]))
