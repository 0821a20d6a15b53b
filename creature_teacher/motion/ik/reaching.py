"""Stage 5 for chains that are not legs, and the effect that guides any tip."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.derived import derived
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import UP, Floats, cross, length, unit
from creature_teacher.motion.clips.effects import Effect, reflection_of
from creature_teacher.motion.ik.chains import Aim, Chains, Limb

GUIDE_OFFSET, GUIDE_SWIVEL = slice(0, 3), slice(3, 4)
GUIDE_WIDTH = 4


@dataclass(frozen=True, eq=False)
class TipPath(Effect):
    """Stage 5: the tip of a chain leaves its posed place. Paths on one tip add."""

    parts: tuple[int, ...]  # rootward first, each carried by the one before
    guide_at: Callable[[Floats], Floats]  # beats (T,) -> (T, GUIDE_WIDTH), model space
    frame: Floats  # (4,) how the first part's carrier was turned when the path was taught
    constant: bool
    limit_rad: float

    def carried_at(self, beats: Floats, carrier: Floats) -> Floats:
        """The guide as it rides on the first part's carrier, whose posed matrices are given (T, 4, 4)."""
        guide = self.guide_at(beats)
        on_carrier = guide[:, GUIDE_OFFSET] @ quat.to_matrix(self.frame)
        return np.hstack([(carrier[:, :3, :3] @ on_carrier[..., None])[..., 0], guide[:, GUIDE_SWIVEL]])

    def mirrored(self, anatomy: Anatomy, delay_beats: float, strength: float) -> "TipPath | None":
        twins = tuple(anatomy.opposite(part) for part in self.parts)
        if twins[-1] == self.parts[-1]:
            return None
        reflection = reflection_of(anatomy)
        across = -np.eye(GUIDE_WIDTH)
        across[GUIDE_OFFSET, GUIDE_OFFSET] = reflection
        return replace(
            self,
            parts=twins,
            guide_at=lambda beats: self.guide_at(beats - delay_beats) @ (strength * across),
            frame=np.append(-reflection @ self.frame[:3], self.frame[3]),
        )


def follow_paths(tree: PartTree, anatomy: Anatomy, paths: Iterable[TipPath], pose: PartPose, beats: Floats) -> None:
    """Solves each chain once, rootward ones first, so that an arm's path rides on a guided spine."""
    by_tip: dict[int, list[TipPath]] = {}
    for path in paths:
        by_tip.setdefault(path.parts[-1], []).append(path)
    for tip in sorted(by_tip, key=tree.nodes.index):
        shared = by_tip[tip]
        chains = _chains_of(tree, anatomy, max((path.parts for path in shared), key=len))
        posed = posed_from_rest(tree, pose)
        guide = np.sum([path.carried_at(beats, posed[:, tree.carriers[path.parts[0]]]) for path in shared], axis=0)
        aim = Aim(
            chains.joints(posed)[:, :, -1] + guide[:, None, GUIDE_OFFSET],
            guide[:, None, GUIDE_SWIVEL],
            min(path.limit_rad for path in shared),
        )
        chains.solve(pose, posed, aim, np.ones(1, bool))


@derived
def _chains_of(tree: PartTree, anatomy: Anatomy, parts: tuple[int, ...]) -> Chains:
    # The twins of a chain need not be one, so the way is taken afresh from the tree.
    lineage = tree.lineage(parts[-1])[:-1]
    parts = tuple(lineage[: lineage.index(parts[0]) + 1 if parts[0] in lineage else len(parts)][::-1])
    end = tree.tips[parts[-1]]
    offsets = tree.anchors[list(parts)] - tree.anchors[parts[0]]
    chord = end - tree.anchors[parts[0]]
    aside = cross(unit(chord), cross(offsets, unit(chord)))
    juts = aside[length(aside).argmax()]
    if length(juts) < 0.03 * length(chord):
        # Elbows point back. What runs fore and aft, as a tail does, arches.
        juts = UP if abs(unit(chord) @ anatomy.forward) > 0.7 else -np.array(anatomy.forward)
    return Chains.of(tree, [Limb.of(tree, parts, parts[-1], end, juts, zigzags=False)])
