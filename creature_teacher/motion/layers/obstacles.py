"""Keeps trailing parts out of the floor and the body, which is taken as a capsule about each of its largest parts."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import TINY, UP, Floats, Ints, dot, length, unit

_MOST_CAPSULES = 10
_ROUNDS = 6


@dataclass(frozen=True, eq=False)
class Obstacles:
    tree: PartTree
    parts: Ints  # (B,) the capsules'
    floor_y: float
    radii: Floats  # (P,) of the trailing parts
    moved_by: Floats  # (P, P) 1 where the first one's tip moves when the second turns

    @staticmethod
    def around(tree: PartTree, trailing: Ints, floor_y: float) -> "Obstacles":
        loose = {part for top in trailing.tolist() for part in tree.carried_by(top)}
        solid = np.array([part for part in tree.nodes if part not in loose])
        volumes = tree.radii[solid] ** 2 * (length(tree.tips[solid] - tree.anchors[solid])[:, 0] + tree.radii[solid])
        moved_by = np.array([np.isin(trailing, tree.lineage(part)) for part in trailing.tolist()], float)
        return Obstacles(tree, solid[np.argsort(-volumes)[:_MOST_CAPSULES]], floor_y, tree.radii[trailing], moved_by)

    def cleared(self, capsules: Floats, tips: Floats, bars: Floats, trailed: Floats) -> Floats:
        """The `trailed` bars (T, P, 3), turned as far as they must be. `tips` and `bars` are as animated, and
        `capsules` holds the matrices of this one's parts. A tip may always go as near as the animation takes it."""
        ends = [transforms.apply(capsules, each[self.parts])[:, None] for each in (self.tree.anchors, self.tree.tips)]
        least = np.minimum(length(_away(tips, *ends)), (self.tree.radii[self.parts] + self.radii[:, None])[..., None])
        lowest = np.minimum(tips[..., 1], self.floor_y + self.radii)
        own_share = np.linalg.inv(self.moved_by)
        for _ in range(_ROUNDS):
            places = tips + self.moved_by @ (trailed - bars)
            away = _away(places, *ends)
            pushes = (unit(away) * np.maximum(least - length(away), 0)).sum(2)
            pushes += UP * np.maximum(lowest - places[..., 1] - pushes[..., 1], 0)[..., None]
            if not pushes.any():
                break
            trailed = unit(trailed + own_share @ pushes) * length(bars)
        return trailed


def _away(points: Floats, starts: Floats, stops: Floats) -> Floats:
    """(T, P, B, 3): to each point from the nearest point of each capsule's axis."""
    offsets, axes = points[:, :, None] - starts, stops - starts
    return offsets - axes * np.clip(dot(offsets, axes) / np.maximum(dot(axes, axes), TINY), 0, 1)
