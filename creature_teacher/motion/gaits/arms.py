"""A biped's arms in a gait. Each swings against the leg on its side, clear of the body and the floor."""

import numpy as np

from creature_teacher.anatomy.limbs import past_collar_bone
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, UP, Floats, cross, length, unit
from creature_teacher.motion.gaits.cycle import Cycle, Turns
from creature_teacher.motion.gaits.trunk import Trunk

_CAUTIONS = np.linspace(0, 1, 9)  # from a free swing to a small one, held well out from the body
_TRIED = slice(None, None, 9)  # the phases at which a swing is tried
_MOST_OBSTACLES, _MOST_POINTS = 6, 24
_PROP_REACH = 0.6  # of the arm's length: a hand that reaches farther than this is holding something
_CAUTION_COST = 0.1  # of the arm's length: how deep a touch full caution is worth avoiding


def swinging_arms(cycle: Cycle, trunk: Trunk) -> Turns:
    anatomy = cycle.legs.anatomy
    turns: Turns = {}
    if cycle.legs.biped and cycle.gains.arms:
        found = [chain.parts for chain in anatomy.chains if chain.kind == "arm"]
        arms = sorted({*found, *(tuple(anatomy.opposite(part) for part in arm) for arm in found)})
        boxes = _body_boxes(cycle, arms)
        for arm in arms:
            if trunk.turns.keys().isdisjoint(arm):
                turns |= _Arm(cycle, trunk, past_collar_bone(cycle.legs.tree, anatomy, arm)[:3]).turns(boxes)
    return turns


def _body_boxes(cycle: Cycle, arms: list[tuple[int, ...]]) -> Floats:
    """(B, 2, 3): the bounds of the largest parts that are neither arm nor shin."""
    tree, boxes = cycle.legs.tree, cycle.rig.skin.boxes
    tops = [arm[0] for arm in arms] + [part for leg in cycle.legs.anatomy.legs for part in leg.parts[1:2]]
    parts = np.array(sorted(tree.members.difference(*(tree.carried_by(top) for top in tops))))
    volumes = np.ptp(boxes[parts], axis=1).prod(1)
    return boxes[parts[np.argsort(-volumes)[: min(_MOST_OBSTACLES, int((volumes > 0).sum()))]]]


class _Arm:
    """Its upper arm, forearm and hand, as far as it has them."""

    def __init__(self, cycle: Cycle, trunk: Trunk, parts: tuple[int, ...]) -> None:
        tree = cycle.legs.tree
        self._cycle, self._trunk, self._parts = cycle, trunk, parts
        self._joints = tree.anchors[list(parts)]
        self._bones = np.diff(np.vstack([self._joints, tree.tips[parts[-1]]]), axis=0)
        self._length = max(float(length(self._bones[:2]).sum()), TINY)
        self._side = (
            1.0 if (self._joints[0] + self._bones[0] - cycle.legs.anatomy.centre) @ cycle.leftward > 0 else -1.0
        )
        self._points = self._outer_points()
        self._holds = len(parts) == 3 and length(self._points - self._joints[2]).max() > _PROP_REACH * self._length

    def turns(self, boxes: Floats) -> Turns:
        caution = np.zeros(1)
        if self._depths(caution, boxes)[0] > 0:
            caution = _CAUTIONS[[(self._depths(_CAUTIONS, boxes) + _CAUTION_COST * _CAUTIONS).argmin()]]
        lineage = self._cycle.legs.tree.lineage(self._parts[0])
        chest = next(self._trunk.turns[part] for part in lineage if part in self._trunk.turns)
        return dict(zip(self._parts, quat.mul(chest, self._swing(caution, slice(None))[:, 0]), strict=True))

    def _outer_points(self) -> Floats:
        """(n, 3): the farthest corners of the last part and all it carries, and points on the way out to them."""
        rig, wrist = self._cycle.rig, self._joints[-1]
        boxes = rig.skin.boxes[self._cycle.legs.tree.carried_by(self._parts[-1])]
        points = np.vstack([wrist + self._bones[-1], *boxes[np.ptp(boxes, axis=1).any(1)].mean(1)])
        skin = np.vstack([rig.skin.held_by(part) for part in rig.parts.carried_by(self._parts[-1])] + [points])
        axes = np.vstack([np.eye(3), -np.eye(3), unit(np.array([[1, 1, 1], [1, -1, 1], [-1, 1, 1], [-1, -1, 1]]))])
        ends = skin[np.unique((skin @ axes.T).argmax(0))]
        return np.vstack([ends, wrist + 0.65 * (ends - wrist)])[:_MOST_POINTS]

    def _swing(self, cautions: Floats, phases: slice) -> Floats:
        """(parts, C, K, 4) against the chest."""
        cycle, caution, flight = self._cycle, cautions[:, None], self._cycle.flight * min(self._cycle.vigour, 1)
        size = cycle.gains.arms * min(cycle.vigour, 1.2) * (1 - 0.45 * caution) * (0.7 if self._holds else 1)
        ahead, later = (self._ahead(delay)[phases] for delay in (0.02 - 0.03 * flight, 0.08 - 0.04 * flight))
        swing = size * (0.33 + 0.37 * flight) * ahead - (0.04 + 0.16 * flight) * min(cycle.gains.arms, 1)
        # About the axis that takes it forwards: across the body if it hangs, and upright if it sticks out.
        axis = unit(cross(unit(self._bones[0]), cycle.forward) - 0.8 * cycle.leftward)
        out = quat.from_rotvec(self._side * (0.08 * flight + 0.6 * caution[..., None]) * cycle.forward)
        upper = quat.mul(quat.from_rotvec(swing[..., None] * axis), out)
        if len(self._parts) == 1:
            return upper[None]
        forearm = unit(self._bones[1])
        bent = float(np.arcsin(np.clip(forearm @ cycle.forward, 0, 1)))
        bend = max(0.2 + 1.15 * flight - bent, 0) * min(cycle.gains.arms, 1) * (1 - 0.4 * caution)
        bend = bend + size * (0.16 + 0.08 * flight) * (later + 1 - flight)
        hinge = unit(cross(forearm, cycle.forward) - 0.3 * cycle.leftward)
        splayed = quat.from_rotvec(self._side * (0.5 * caution[..., None] - 0.2 * flight) * UP)
        # A hand trails its forearm a little. One that holds something keeps it steady instead.
        wrist = -0.55 * (bend + swing) if self._holds else 0.35 * size * (later - ahead)
        lower = quat.mul(splayed, quat.from_rotvec(np.array([bend, bend + wrist])[..., None] * hinge))
        return np.array([upper, *quat.mul(upper, lower)])[: len(self._parts)]

    def _ahead(self, delay: float) -> Floats:
        """(K,): with the other side's leg, or in a hop against both."""
        cycle, ahead = self._cycle, self._cycle.ahead(delay)
        return -self._side * cycle.left_minus_right(ahead, cycle.rear) + 0.6 * ahead.mean(1)

    def _depths(self, cautions: Floats, boxes: Floats) -> Floats:
        """(C,) in lengths of the arm: how much deeper each swing goes into the body or the floor than it stands."""
        turns = quat.to_matrix(self._swing(cautions, _TRIED))
        wrists = self._joints[0] + (turns[:-1] @ self._bones[:-1, None, None, :, None])[..., 0].sum(0)
        points = wrists[..., None, :] + (self._points - self._joints[-1]) @ turns[-1].swapaxes(-1, -2)
        inside = _inside(points, boxes) - _inside(self._points, boxes)
        upward = self._trunk.posed[_TRIED, self._parts[0], 1]
        heights = (points @ upward[:, :3, None])[..., 0] + upward[:, 3:]
        floor_y = min(float(self._cycle.legs.soles[:, 1].min()), float(self._points[:, 1].min()))
        return np.maximum(inside, 2 * (floor_y - heights)).max((1, 2)).clip(0) / self._length


def _inside(points: Floats, boxes: Floats) -> Floats:
    """How deep each point is in any of the boxes, taken with rounded corners as bodies have."""
    halves = np.ptp(boxes, axis=1) / 2
    shares = np.abs(points[..., None, :] - boxes.mean(1)) / halves
    return ((1 - np.cbrt((shares * shares * shares) @ np.ones(3))) * halves.min(1)).max(-1, initial=0)
