"""The hand guides a tip, and the chain behind it follows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace

import numpy as np

from creature_teacher.anatomy.limbs import limb_of, main_path
from creature_teacher.errors import InputError
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.clips.clip import Expansion
from creature_teacher.motion.clips.curve import OFFSET, ROLL, sample_evenly
from creature_teacher.motion.clips.effects import Effect
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.motion.ik.reaching import TipPath
from creature_teacher.motion.layers.performed import Grip, Performed, Swing


@dataclass(frozen=True, eq=False, kw_only=True)
class Reach(Performed):
    kind = "reach"
    kept_in_retake = (*Performed.kept_in_retake, "limit_rad")

    limit_rad: float | None = None  # how far any joint may leave its pose

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.limit_rad is not None and not 0 <= self.limit_rad <= math.pi:
            raise InputError("a joint limit must be from 0 to a half turn")

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        curve, root = self.shaped(), expansion.rig.parts.root
        guides = np.hstack([curve.samples[:, OFFSET], curve.samples[:, ROLL]])

        def guide_at(beats: Floats) -> Floats:
            phases, strengths = self.played(expansion.clip, beats)
            return sample_evenly(guides, phases, curve.closed) * strengths[:, None]

        for grip in self.grips:
            if grip.parts[0] == root:  # The main body has nothing to reach from, so it is carried as ever.
                yield from replace(self._as_swing(), grips=(grip,)).expand(expansion)
                continue
            chain = _chain_of(grip, expansion)
            frame = np.array(grip.frame) if chain[0] == grip.parts[0] else quat.IDENTITY
            yield TipPath(chain, guide_at, frame, curve.constant, math.pi if self.limit_rad is None else self.limit_rad)

    def _as_swing(self) -> Swing:
        return Swing(**{each.name: getattr(self, each.name) for each in fields(Swing)})


def _chain_of(grip: Grip, expansion: Expansion) -> tuple[int, ...]:
    """Any piece of a leg stands for the leg, and a lone part brings its limb: a hand alone could reach nowhere."""
    rig, anatomy = expansion.rig, expansion.anatomy
    legs = legs_of(rig)
    if legs is not None and (leg := legs.touched_by(grip.parts)) is not None:
        return anatomy.legs[leg].parts
    if len(grip.parts) == 1:
        limb = tuple(part for part in limb_of(rig, anatomy, grip.parts[0]) if part != rig.parts.root)
        return limb[: limb.index(grip.parts[0]) + 1] if grip.parts[0] in limb else grip.parts
    path = main_path(rig.parts, grip.parts)
    return path[path.index(grip.parts[0]) :] if grip.parts[0] in path else grip.parts[:1]
