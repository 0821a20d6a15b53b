"""Stage 6: parts that trail the body on springs, settled into a closed cycle, or stepped live by a game.

The tip of each part is a mass on a spring to its animated place, slacker the farther along the chain it is. The parts
then aim at the masses. No mass pulls on another, so a chain of fifty parts is as stable as one of two.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy
from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.posing import PartPose
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arcs import yawed
from creature_teacher.maths.arrays import Floats, Ints, dot, length, unit
from creature_teacher.maths.springs import Springs, SpringState
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.effects import DELTA_WIDTH, ROTVEC, Effect, Turn
from creature_teacher.motion.clips.timing import times_at
from creature_teacher.motion.layers.obstacles import Obstacles

STEP_S = 1 / 60
_TIP_RATES_RAD_S = (4.0, 30.0)  # at no stiffness and at full
_MOST_LEAN_RAD = 1.2
_SETTLING_S = 12.0
_LONGEST_FRAME_S = 0.25


@dataclass(frozen=True, eq=False)
class Trailing(Effect):
    """Stage 6. All but the parts are shares from 0 to 1, and strength may be more."""

    parts: tuple[int, ...]
    stiffness: float
    damping: float
    drag: float
    strength: float
    collides: bool = True  # with the floor and the body

    def mirrored(self, anatomy: Anatomy, delay_beats: float, strength: float) -> "Trailing | None":
        twins = tuple(twin for part in self.parts if (twin := anatomy.opposite(part)) != part)
        return replace(self, parts=twins, strength=self.strength * strength) if twins else None


def free_to_trail(tree: PartTree, anatomy: Anatomy, parts: Sequence[int]) -> list[int]:
    """Without the main body, the legs and what carries them: springs there would lift planted feet."""
    bearing = {tree.root, *(part for leg in anatomy.legs for part in tree.lineage(leg.parts[-1]))}
    return [part for part in parts if part not in bearing]


@dataclass(frozen=True, eq=False)
class Masses:
    """Every trailing part of a clip. Arrays have a row for each."""

    tree: PartTree
    parts: Ints
    above: Ints  # the row of each one's carrier, or P if that does not trail
    rates_rad_s: Floats  # (P, 1), as are the rest
    damping: Floats
    drag: Floats
    strength: Floats
    obstacles: Obstacles | None

    @staticmethod
    def of(rig: Rig, effects: Sequence[Trailing]) -> "Masses | None":
        """Where two effects hold a part, the newer one counts."""
        tree, anatomy = rig.parts, rig.anatomy
        rows: dict[int, tuple[float, float, float, float]] = {}
        for effect in effects:
            tip_rate = _TIP_RATES_RAD_S[0] * (_TIP_RATES_RAD_S[1] / _TIP_RATES_RAD_S[0]) ** effect.stiffness
            for group in tree.connected(free_to_trail(tree, anatomy, effect.parts)):
                along: dict[int, float] = {}
                for part in group:
                    bar = float(length(tree.tips[part] - tree.anchors[part])[0])
                    along[part] = along.get(int(tree.carriers[part]), 0.0) + bar
                farthest = max(along.values())
                for part, distance in along.items():
                    rate = tip_rate * (farthest / distance) ** 0.8
                    rows[part] = (rate, 0.1 + 0.9 * effect.damping, effect.drag * 0.5 * tip_rate, effect.strength)
        if not rows:
            return None
        row_of = {part: row for row, part in enumerate(rows)}
        above = np.array([row_of.get(int(tree.carriers[part]), len(rows)) for part in rows])
        parts, (rates_rad_s, damping, drag, strength) = np.array(list(rows)), np.array(list(rows.values())).T[..., None]
        floor_y = rig.floor_y if anatomy.legs else -np.inf  # What has no legs may be swimming or flying.
        obstacles = Obstacles.around(tree, parts, floor_y) if any(effect.collides for effect in effects) else None
        return Masses(tree, parts, above, rates_rad_s, damping, drag, strength, obstacles)

    def springs(self, step_s: float) -> Springs:
        return Springs(self.rates_rad_s, self.damping, self.drag, step_s)

    def frames_in(self, posed: Floats) -> Floats:
        """(T, rows, 4, 4): the matrices of the parts, then of their carriers, then of any obstacles."""
        solid = self.parts[:0] if self.obstacles is None else self.obstacles.parts
        return posed[:, np.concatenate([self.parts, self.tree.carriers[self.parts], solid])]

    def tips(self, frames: Floats) -> Floats:
        return transforms.apply(frames[:, : len(self.parts)], self.tree.tips[self.parts])

    def deltas(self, frames: Floats, offsets: Floats) -> Floats:
        """(T, P, DELTA_WIDTH) that aim the parts at masses which are these offsets (T, P, 3) from their tips."""
        at_rest = self.tree.tips[self.parts] - self.tree.anchors[self.parts]
        own_frames, carriers, solid = np.split(frames, [len(self.parts), 2 * len(self.parts)], axis=1)
        bars: Floats = (own_frames[..., :3, :3] @ at_rest[..., None])[..., 0]
        pull = self.strength * (offsets - _rows_above(offsets, self.above, np.zeros(3)))
        spans = np.maximum(length(bars), 1e-12)
        pull, bars = pull / spans, unit(bars)
        pull -= bars * dot(bars, pull)
        lean = _MOST_LEAN_RAD * np.tanh(length(pull) / _MOST_LEAN_RAD)
        trailed = bars * np.cos(lean) + unit(pull) * np.sin(lean)
        if self.obstacles is not None:
            trailed = self.obstacles.cleared(solid, self.tips(frames), bars * spans, trailed * spans)
        aimed = quat.between(bars, trailed)
        own = quat.to_rotvec(quat.mul(quat.inverse(_rows_above(aimed, self.above, quat.IDENTITY)), aimed))
        deltas = np.zeros((*offsets.shape[:2], DELTA_WIDTH))
        deltas[..., ROTVEC] = unit((own[..., None, :] @ carriers[..., :3, :3])[..., 0, :]) * length(own)
        return deltas


def _rows_above(values: Floats, above: Ints, otherwise: Floats) -> Floats:
    return np.concatenate([values, np.broadcast_to(otherwise, (len(values), 1, len(otherwise)))], axis=1)[:, above]


def spring_times_s(clip: Clip) -> Floats:
    return np.linspace(0, clip.duration_s, max(round(clip.duration_s / STEP_S), 8) + 1)


def settled(masses: Masses, clip: Clip, frames: Floats, travel: Floats, headings_rad: Floats) -> Turn:
    """Runs the springs through the clip, a loop until it repeats itself. Arrays have a row for each spring time."""
    steps = len(frames) - 1
    springs = masses.springs(clip.duration_s / steps)
    over_ground = np.diff(yawed(masses.tips(frames), headings_rad[:, None]) + travel[:, None], axis=0)
    velocities = yawed(over_ground, -(headings_rad[1:] + headings_rad[:-1])[:, None] / 2) / springs.step_s
    if clip.loops:  # The last pose is the first, so a base clip that does not close would strike the springs.
        velocities[-1] = (velocities[-2] + velocities[0]) / 2
    table = masses.deltas(frames, _run(springs, velocities, clip.loops))[: steps if clip.loops else None]
    return Turn(masses.parts, lambda beats: sample_evenly(table, times_at(clip, beats) / clip.duration_s, clip.loops))


def _run(springs: Springs, velocities: Floats, loops: bool) -> Floats:
    """(steps + 1, P, 3) offsets."""
    state = SpringState.riding(velocities[0])
    for _ in range(2 + int(_SETTLING_S / (springs.step_s * len(velocities))) if loops else 1):
        states = springs.run(state, velocities)
        offsets, state = states.offsets, SpringState(states.offsets[-1], states.velocities[-1])
        if np.abs(offsets[-1] - offsets[0]).max() <= 1e-3 * np.abs(offsets).max():
            break
    residue = (offsets[-1] - offsets[0]) * loops
    return offsets - np.linspace(0, 1, len(offsets))[:, None, None] * residue


class LiveSprings:
    """Trails parts behind a creature that a game moves. Give it poses from a plan `without_springs`."""

    def __init__(self, masses: Masses) -> None:
        self._masses, self._springs = masses, masses.springs(STEP_S)
        self._state = self._before = SpringState.riding(np.zeros((len(masses.parts), 3)))
        self._tips: Floats | None = None
        self._moved: Floats = np.zeros((len(masses.parts), 3))  # by the tips in the time not yet stepped
        self._owed_s = 0.0

    def follow(self, pose: PartPose, posed: Floats, world_from_model: Floats, elapsed_s: float) -> None:
        """Adds the springs to `pose`, whose matrices are `posed`; both have one time. `world_from_model` turns and
        moves the creature, in model units, and does not scale it."""
        frames = self._masses.frames_in(posed)
        self._advance(transforms.apply(world_from_model, self._masses.tips(frames)[0]), elapsed_s)
        offsets = self._before.offsets + (self._state.offsets - self._before.offsets) * (self._owed_s / STEP_S)
        deltas = self._masses.deltas(frames, (offsets @ world_from_model[:3, :3])[None])
        Turn(self._masses.parts, lambda _: deltas).apply(pose, np.zeros(1))

    def _advance(self, tips: Floats, elapsed_s: float) -> None:
        before, self._tips = self._tips, tips
        if before is None or elapsed_s > _LONGEST_FRAME_S:
            return
        self._moved = self._moved + tips - before
        self._owed_s += elapsed_s
        while self._owed_s >= STEP_S:
            velocities = self._moved / self._owed_s
            self._before, self._state = self._state, self._springs.step(self._state, velocities)
            self._moved, self._owed_s = self._moved - velocities * STEP_S, self._owed_s - STEP_S
