"""One gesture bends a chain, later and wider the farther along it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.limbs import main_path
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.derived import derived
from creature_teacher.errors import InputError
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, Floats, Ints, length, unit
from creature_teacher.motion.clips.clip import Clip, Expansion
from creature_teacher.motion.clips.curve import OFFSET, ROLL, sample_evenly
from creature_teacher.motion.clips.effects import DELTA_WIDTH, ROTVEC, SHIFT, Effect, Turn
from creature_teacher.motion.layers.performed import Grip, Performed

MOST_DELAY = 3.0
# A path this long and thin undulates as a whole, where a stouter one lashes its end.
_SERPENT_PARTS, _SERPENT_SLENDERNESS = 12, 20


@dataclass(frozen=True, eq=False)
class _Path:
    """In the order in which the wave passes. It may run up to the selection's top part and down again."""

    parts: Ints
    bars: Floats  # (P, 3) each part's stretch of the path, in that order
    along: Floats  # (P,) where its middle is, from 0 to 1
    carriers: Ints  # (P,) the index of each one's carrier in the path, or P for the top
    top: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Wave(Performed):
    kind = "wave"
    kept_in_retake = (*Performed.kept_in_retake, "delay", "growth")

    delay: float | None = None  # of the far end, in periods; left out, it suits the chain's length
    growth: float | None = None  # at 0 the chain swings as wide at its start as at its end; at 1 its start is still

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (abs(self.delay or 0) <= MOST_DELAY and 0 <= (self.growth or 0) <= 1):
            raise InputError(f"a wave's delay must be within {MOST_DELAY:g} periods, and its growth from 0 to 1")

    def settings(self, tree: PartTree, anatomy: Anatomy) -> tuple[float, float]:
        """The delay and the growth in use."""
        parts = max((path.parts for grip in self.grips for path in _paths(tree, anatomy, grip.parts)), key=len)
        slenderness = length(tree.tips[parts] - tree.anchors[parts]).sum() / max(tree.radii[parts].max(), TINY)
        if any(chain.kind == "wing" and parts[-1] in chain.parts for chain in anatomy.chains):
            delay, growth = 0.22, 0.4
        elif len(parts) >= _SERPENT_PARTS and slenderness > _SERPENT_SLENDERNESS:
            delay, growth = min(0.07 * len(parts), 1.6), 0.3
        else:
            delay, growth = min(0.1 + 0.06 * len(parts), 0.55), 0.85
        return delay if self.delay is None else self.delay, growth if self.growth is None else self.growth

    def expand(self, expansion: Expansion) -> Iterable[Effect]:
        tree, anatomy = expansion.rig.parts, expansion.anatomy
        delay, growth = self.settings(tree, anatomy)
        for grip in self.grips:
            for path in _paths(tree, anatomy, grip.parts):
                yield self._turn(expansion.clip, grip, path, delay, growth)

    def _turn(self, clip: Clip, grip: Grip, path: _Path, delay: float, growth: float) -> Turn:
        curve, spans = self.shaped(), length(path.bars)[:, 0]
        weights = spans / max(spans.sum(), TINY)
        sizes = 1 - growth + growth * path.along**1.3
        sizes /= max(float(weights @ sizes), TINY)  # With no delay the tip would follow the hand.
        chord = path.bars.sum(0)
        chord = unit(chord) * np.maximum(length(chord), length(np.array(grip.bar)))
        offsets = curve.samples[:, OFFSET] @ quat.to_matrix(np.array(grip.frame))
        bends = quat.to_rotvec(quat.between(chord, chord + offsets)) + unit(chord) * curve.samples[:, ROLL]
        # Bends that come late cancel each other, so a long wave needs larger ones to swing as wide.
        middle = bends.mean(0) if curve.closed else np.zeros(3)
        bends = middle + (bends - middle) * (1 + 0.8 * delay**2 * curve.closed)
        delays_beats = delay * path.along * (self.once.length_beats if self.once else self.period_beats)

        def deltas_at(beats: Floats) -> Floats:
            phases, strengths = self.played(clip, beats[:, None] - delays_beats)
            headings = quat.from_rotvec(sample_evenly(bends, phases, curve.closed) * (strengths * sizes)[..., None])
            above = np.concatenate([headings, quat.identities(len(beats), 1)], axis=1)[:, path.carriers]
            deltas = np.zeros((*phases.shape, DELTA_WIDTH))
            deltas[..., ROTVEC] = quat.to_rotvec(quat.mul(quat.inverse(above), headings))
            if grip.free and path.parts[path.top] == grip.parts[0]:
                deltas[:, path.top, SHIFT] = _recoil(path, headings, weights * (1.05 - path.along) ** (2 * growth))
            return deltas

        return Turn(path.parts, deltas_at)


def _recoil(path: _Path, headings: Floats, masses: Floats) -> Floats:
    """(T, 3): the shift that keeps a free body's centre of mass in place, so that a swimmer's head weaves too."""
    moved = quat.rotate(headings, path.bars) - path.bars
    ends = moved.cumsum(1)
    middles = ends - moved / 2 - (ends - moved)[:, path.top, None]
    return -(masses @ middles) / max(masses.sum(), TINY)


@derived
def _paths(tree: PartTree, anatomy: Anatomy, selection: tuple[int, ...]) -> tuple[_Path, ...]:
    """One, from head to tail; but where it would run from one wing tip to the other, one out along each wing."""
    midline = tree.connected(part for part in selection if anatomy.opposite(part) == part)
    is_body = bool(midline) and midline[0][0] == selection[0] and len(midline[0]) > 2
    parts = main_path(tree, midline[0] if is_body else selection)  # A fin may well be longer than the head.
    if selection[0] not in parts:
        raise InputError("it is damaged: the parts of a wave are not connected")
    top = parts.index(selection[0])
    if top > 0 and parts[0] != parts[-1] == anatomy.opposite(parts[0]):
        sides = (parts[:top][::-1], parts[top + 1 :])
        return tuple(_path(tree, tuple(part for part in side if anatomy.opposite(part) != part)) for side in sides)
    if top > 0 and (tree.tips[parts[-1]] - tree.tips[parts[0]]) @ anatomy.forward > 0:
        parts = parts[::-1]
    return (_path(tree, parts),)


def _path(tree: PartTree, parts: tuple[int, ...]) -> _Path:
    carriers = np.array([parts.index(c) if (c := tree.carriers[part]) in parts else len(parts) for part in parts])
    top = int(carriers.argmax())
    before, after = tree.anchors[list(parts[:top])], tree.anchors[list(parts[top:])]
    # Going up towards the top, a part's anchor is the end of its stretch; the top's own stretch starts at its anchor.
    starts = np.vstack([tree.tips[parts[0]], before[:-1], after]) if top else after
    ends = np.vstack([before, after[1:], tree.tips[parts[-1]]])
    spans = length(ends - starts)[:, 0]
    return _Path(np.array(parts), ends - starts, (spans.cumsum() - spans / 2) / max(spans.sum(), TINY), carriers, top)
