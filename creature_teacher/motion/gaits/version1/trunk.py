"""How the trunk, the head and a biped's arms go with the feet in a version 1 gait."""

import numpy as np

from creature_teacher.anatomy.limbs import past_collar_bone
from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, UP, Bools, Floats, cross, length, unit
from creature_teacher.motion.clips.curve import sample_evenly
from creature_teacher.motion.clips.effects import DELTA_WIDTH, ROTVEC, SHIFT
from creature_teacher.motion.gaits.settings import Gains
from creature_teacher.motion.gaits.stepping import Stride
from creature_teacher.motion.ik.legs import Legs

BODY_PHASES = np.arange(64) / 64
Deltas = dict[int, Floats]  # for each part, (phases, DELTA_WIDTH)
_HEAD_STEADINESS = 0.75


class TrunkMotion:
    def __init__(self, rig: Rig, legs: Legs, stride: Stride, style: Gains, springing: bool) -> None:
        self._rig, self._legs, self._style, self._springing = rig, legs, style, springing
        self._forward, self._leftward = np.array(legs.anatomy.forward), np.array(legs.anatomy.leftward)
        self._biped, self._flight = legs.biped, stride.flight
        self._front, self._rear = legs.rows == legs.rows.min(), legs.rows == legs.rows.max()
        self._leg_length = float(legs.lengths.mean())
        self._upright = float(np.clip((legs.hips - legs.soles)[:, 1].mean() / self._leg_length, 0.1, 1))
        self._vigour = min(float((stride.on_ground * length(stride.travel)).mean()) / self._leg_length / 0.5, 1.3)
        self._onward = float(unit(stride.travel) @ self._forward)
        angles = 2 * np.pi * (stride.since_landing(BODY_PHASES) - stride.on_ground / 2)
        self._bearing, self._bearing_twice = np.cos(angles), np.cos(2 * angles)  # 1 in the middle of a foot's stance
        self._ahead = -np.sin(angles) * self._onward  # 1 when it is foremost

    def trunk(self) -> Deltas:
        tree, style = self._legs.tree, self._style
        front_y, rear_y = self._rise(self._front), self._rise(self._rear)
        front, rear = (self._legs.hips[girdle].mean(0) for girdle in (self._front, self._rear))
        span = max(float((front - rear) @ self._forward), 0.7 * self._leg_length)
        pitch = (rear_y - front_y) / span  # nose down
        if self._biped:
            pitch = self._vigour * self._onward * (0.03 + 0.14 * self._flight) - 0.5 * rear_y / self._leg_length
        leaning = (self._bearing * self._legs.sides).mean(1) * style.sway * self._vigour * self._upright
        whole = np.outer(style.pitch * pitch, self._leftward) + np.outer(0.02 * leaning, self._forward)

        deltas = self._shoulder_blades() | self._spine(whole)
        root = deltas[tree.root]
        root[:, SHIFT] = np.outer(style.bob * self._rise(self._front | self._rear), UP)
        root[:, SHIFT] += np.outer((0.03 - 0.02 * self._flight) * self._leg_length * leaning, self._leftward)
        root[:, SHIFT] -= cross(whole, (front + rear) / 2 - tree.anchors[tree.root])  # It turns about its middle.
        return deltas

    def _rise(self, girdle: Bools) -> Floats:
        """Of the body over these legs. Where the sides alternate, only what comes twice a cycle is left."""
        once, twice = self._bearing[:, girdle].mean(1), self._bearing_twice[:, girdle].mean(1)
        size = self._vigour * self._upright * self._leg_length
        if self._springing:
            return -size * (0.07 * once + (0.022 + 0.02 * self._flight) * twice)
        return size * (0.02 if self._biped else 0.014) * twice

    def _spine(self, whole: Floats) -> Deltas:
        """The hips and the shoulders each turn with their own legs, the spine shares the difference, and the neck
        takes most of it back out, since animals keep their heads steady."""
        tree, anatomy = self._legs.tree, self._legs.anatomy
        size = self._style.flex * self._vigour
        front_yaw, rear_yaw = (-(self._ahead * self._legs.sides)[:, each].mean(1) for each in (self._front, self._rear))
        gathered = (self._ahead[:, self._rear].mean(1) - self._ahead[:, self._front].mean(1)) / 2
        arch = np.outer(0.2 * size * gathered, self._leftward)
        hips, shoulders = self._bearer(self._rear), self._bearer(self._front)
        if self._biped:
            spines = [chain.parts[-1] for chain in anatomy.chains if chain.kind == "spine"]
            shoulders, front_yaw = (spines or [hips])[0], -1.4 * rear_yaw
        rear = whole + np.outer(0.08 * size * rear_yaw, UP) - arch
        front = whole + np.outer(0.08 * size * front_yaw, UP) + arch

        to_rear, to_front = tree.lineage(hips), tree.lineage(shoulders)
        back, fore = (
            [part for part in to_rear if part not in to_front],
            [part for part in to_front if part not in to_rear],
        )
        if not back and not fore:
            front = rear = rear if self._biped else (front + rear) / 2
        middle = rear + (front - rear) * len(back) / max(len(back) + len(fore), 1)
        turns = {tree.root: middle}
        turns |= {part: (rear - middle) / len(back) for part in back} | {
            part: (front - middle) / len(fore) for part in fore
        }
        for chain in anatomy.chains:
            if chain.kind == "neck" and shoulders in tree.lineage(chain.parts[0]):
                neck = [part for part in chain.parts if part not in to_rear + to_front]
                turns |= {part: -_HEAD_STEADINESS * front / len(neck) for part in neck}
            elif chain.kind == "tail" and not {*chain.parts} & {*to_rear, *to_front}:
                turns |= self._tail(chain.parts, rear, rear_yaw)
        return {part: _turning(rotvecs) for part, rotvecs in turns.items()}

    def _tail(self, parts: tuple[int, ...], rump: Floats, yaw: Floats) -> dict[int, Floats]:
        """It echoes the rump, later towards its tip."""
        bounce = self._rise(self._rear) / self._leg_length * self._style.bob
        echo = 0.6 * rump + self._style.flex * (
            np.outer(0.2 * self._vigour * yaw, UP) + np.outer(2 * bounce, self._leftward)
        )
        along = np.arange(1, len(parts) + 1) / len(parts)
        headings = sample_evenly(echo, BODY_PHASES - 0.25 * along[:, None], closed=True) * (0.4 + along)[:, None, None]
        return dict(zip(parts, np.diff(headings, axis=0, prepend=rump[None]), strict=True))

    def _shoulder_blades(self) -> Deltas:
        """A bone that carries one leg and nothing else swings a little with it."""
        tree, legs, deltas = self._legs.tree, self._legs, {}
        for index, leg in enumerate(legs.anatomy.legs):
            blade = int(tree.carriers[leg.parts[0]])
            if len(tree.children[blade]) == 1 and legs.anatomy.opposite(blade) != blade and not self._biped:
                bar = legs.hips[index] - tree.anchors[blade]
                swing_rad = min(0.05 * legs.lengths[index] / max(float(length(bar)[0]), TINY), 0.15)
                swing = self._style.flex * self._vigour * swing_rad * self._ahead[:, index]
                deltas[blade] = _turning(np.outer(swing, cross(unit(bar), self._forward)))
        return deltas

    def _bearer(self, girdle: Bools) -> int:
        """The part of the trunk that carries all these legs."""
        tree = self._legs.tree
        lineages = [tree.lineage(int(hip))[1:] for hip in self._legs.chains.bones[girdle, 0]]
        return next(part for part in lineages[0] if all(part in lineage for lineage in lineages))

    def arms(self, posed_already: frozenset[int]) -> Deltas:
        """Each swings against the leg on its side. Arms that stick out, as most rigs' do at rest, are let down."""
        deltas: Deltas = {}
        if not self._biped or not self._style.arms:
            return deltas
        anatomy = self._legs.anatomy
        arms = [chain.parts for chain in anatomy.chains if chain.kind == "arm"]
        for arm in sorted({*arms, *(tuple(anatomy.opposite(part) for part in arm) for arm in arms)}):
            deltas |= self._arm(past_collar_bone(self._legs.tree, anatomy, arm), posed_already.isdisjoint(arm))
        return deltas

    def _arm(self, arm: tuple[int, ...], lets_down: bool) -> Deltas:
        tree = self._legs.tree
        shoulder = tree.anchors[arm[0]]
        side = 1.0 if (tree.tips[arm[-1]] - self._legs.anatomy.centre) @ self._leftward > 0 else -1.0
        ahead = (self._ahead * self._legs.sides).mean(1) * -side
        swing = self._style.arms * self._vigour * (0.28 + 0.35 * self._flight) * ahead - 0.2 * self._flight * lets_down
        turn = quat.from_rotvec(np.outer(-swing, self._leftward))
        pointing = unit(tree.tips[arm[0]] - shoulder)
        hanging = self._hanging(arm, side)
        if lets_down and pointing[1] > hanging[1]:
            turn = quat.mul(turn, quat.between(pointing, hanging))
        deltas = {arm[0]: _turning(quat.to_rotvec(turn))}
        if len(arm) > 1:
            forearm = unit(tree.tips[arm[1]] - tree.anchors[arm[1]])
            bent = float(np.arcsin(np.clip(forearm @ self._forward, 0, 1)))
            bend = lets_down * max(0.25 + 1.05 * self._flight - bent, 0) + 0.1 * self._style.arms * self._vigour * (
                1 + ahead
            )
            deltas[arm[1]] = _turning(np.outer(bend, unit(cross(forearm, self._forward))))
        return deltas

    def _hanging(self, arm: tuple[int, ...], side: float) -> Floats:
        """The direction nearest to straight down in which the arm clears the body."""
        tree, outward = self._legs.tree, side * self._leftward
        shoulder = tree.anchors[arm[0]]
        reach = float(length(tree.tips[arm[-1]] - shoulder)[0])
        trunk = [*tree.lineage(arm[0])[1:], *self._legs.chains.bones[:, 0].tolist()]
        offsets = np.vstack([self._rig.skin.held_by(part) for part in trunk]) - shoulder
        beside = offsets[(offsets[:, 1] < -0.4 * reach) & (offsets[:, 1] > -reach)]
        angles = np.arctan2(beside @ outward + tree.radii[arm[0]], -beside[:, 1])
        angle = np.clip(angles.max(initial=2.5 * tree.radii[arm[0]] / max(reach, TINY)), 0.15, 0.7)
        return outward * np.sin(angle) - UP * np.cos(angle)


def _turning(rotvecs: Floats) -> Floats:
    deltas = np.zeros((len(rotvecs), DELTA_WIDTH))
    deltas[:, ROTVEC] = rotvecs
    return deltas
