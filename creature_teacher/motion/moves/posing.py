"""Poses a standing creature in an animator's terms, at many times at once.

Pitch raises the nose, and leans an upright body back. Yaw and roll go to the creature's left. An angle or a share is a
number, or an array with a value for each time.
"""

from collections.abc import Sequence

import numpy as np

from creature_teacher.anatomy.posing import PartPose, posed_from_rest
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, cross, unit
from creature_teacher.motion.moves.physique import Parts, Physique
from creature_teacher.motion.stance.wings import wing_poses

Amount = Floats | float


class Poser:
    def __init__(self, body: Physique, count: int = 1) -> None:
        self.body = body
        self.pose = PartPose.at_rest(count, len(body.tree.carriers))

    def way(self, forward: Amount = 0.0, up: Amount = 0.0, left: Amount = 0.0) -> Floats:
        """(..., 3) in model space."""
        return np.stack(np.broadcast_arrays(forward, up, left), axis=-1) @ self.body.axes

    def rotvec(self, pitch: Amount = 0.0, yaw: Amount = 0.0, roll: Amount = 0.0) -> Floats:
        return self.way(-np.asarray(roll), yaw, -np.asarray(pitch))

    def delayed(self, values: Floats, lag_s: float) -> Floats:
        """A single pose has no time to lag in."""
        return values

    def turn(self, part: int, rotvec: Floats) -> None:
        """In its carrier's frame."""
        self.pose.rotation[:, part] = quat.mul(quat.from_rotvec(rotvec), self.pose.rotation[:, part])

    def shift(self, forward: Amount = 0.0, up: Amount = 0.0, left: Amount = 0.0) -> None:
        """The whole body."""
        self.pose.shift[:, self.body.tree.root] += self.way(forward, up, left)

    def tilt(self, pitch: Amount = 0.0, yaw: Amount = 0.0, roll: Amount = 0.0, about: Floats | None = None) -> None:
        """The whole body, about a point of it: by default, the middle between its legs."""
        body = self.body
        arm = ((body.hips + body.shoulders) / 2 if about is None else about) - body.tree.anchors[body.tree.root]
        before = quat.rotate(self.pose.rotation[:, body.tree.root], arm)
        self.turn(body.tree.root, self.rotvec(pitch, yaw, roll))
        self.pose.shift[:, body.tree.root] += before - quat.rotate(self.pose.rotation[:, body.tree.root], arm)

    def bend(self, parts: Parts, pitch: Amount = 0.0, yaw: Amount = 0.0, roll: Amount = 0.0, lag_s: float = 0) -> None:
        """The joints share the angles, and the last is `lag_s` late."""
        for index, part in enumerate(parts, 1):
            rotvec = self.rotvec(pitch, yaw, roll) / len(parts)
            self.turn(part, self.delayed(rotvec, lag_s * index / len(parts)))

    def swing(self, parts: Parts, towards: Floats, angle: Amount, lag_s: float = 0.0) -> None:
        """As `bend`, but each part turns from however it lies towards a direction."""
        for index, part in enumerate(parts, 1):
            rotvec = unit(cross(self.body.direction(part), towards)) * np.asarray(angle)[..., None] / len(parts)
            self.turn(part, self.delayed(rotvec, lag_s * index / len(parts)))

    def aim(self, part: int, towards: Floats, share: Amount = 1.0, pointer: Floats | None = None) -> None:
        """Points it in a model-space direction: its bar, or a `pointer` that it carries."""
        now = quat.rotate(self.orientation(part), self.body.direction(part) if pointer is None else pointer)
        self._turn_in_model(part, quat.to_rotvec(quat.between(now, towards)) * np.asarray(share)[..., None])

    def face(self, pitch: Amount = 0.0, yaw: Amount = 0.0, roll: Amount = 0.0, share: Amount = 1.0) -> None:
        """Holds the head at these angles whatever the body does, with the upper neck's help."""
        parts = self.body.neck[-2:]
        wanted = quat.mul(quat.from_rotvec(self.rotvec(yaw=yaw)), quat.from_rotvec(self.rotvec(pitch, roll=roll)))
        if parts:
            miss = quat.to_rotvec(quat.mul(wanted, quat.inverse(self.orientation(parts[-1]))))
            for part in parts:
                self._turn_in_model(part, miss * np.asarray(share)[..., None] / len(parts))

    def reorient(self, parts: Sequence[int], turns: Floats, frame: int = -1) -> None:
        """Turns each part by its own rotation (T, P, 4), which those that it carries among them do not inherit.
        The rotations are in the frame of another part, or else of the model."""
        tree, axes = self.body.tree, self.orientation(frame)
        wanted = {
            part: quat.mul(quat.mul(axes, turns[:, index]), quat.mul(quat.inverse(axes), self.orientation(part)))
            for index, part in enumerate(parts)
        }
        for part in sorted(parts, key=tree.nodes.index):
            carrier = int(tree.carriers[part])
            above = wanted[carrier] if carrier in wanted else self.orientation(carrier)
            self.pose.rotation[:, part] = quat.mul(quat.inverse(above), wanted[part])

    def blend(self, *poses: tuple["Poser", Amount]) -> None:
        """Adds single poses, each by its weight. As one gives way to another the joints go straight between them."""
        rotvecs = sum(quat.to_rotvec(key.pose.rotation) * np.reshape(weight, (-1, 1, 1)) for key, weight in poses)
        self.pose.rotation[:] = quat.mul(quat.from_rotvec(np.asarray(rotvecs)), self.pose.rotation)

    def open_jaw(self, angle: Amount) -> None:
        if self.body.anatomy.jaw is not None:
            self.bend((self.body.anatomy.jaw,), pitch=-np.asarray(angle))

    def spread_wings(self, share: Amount) -> None:
        """From as they stand, at 0, to spread for flight."""
        wings, standing = wing_poses(self.body.modelled), self.body.standing
        if wings is None:
            return
        pose, spread = standing.to_rest(self.pose), wings.at(np.ones(1))
        shares = np.broadcast_to(np.reshape(share, (-1, 1, 1)), (len(pose.rotation), 1, 1))
        pose.rotation[:, wings.parts] = quat.slerp(pose.rotation[:, wings.parts], spread.rotation, shares)
        pose.shift[:, wings.parts] += (spread.shift - pose.shift[:, wings.parts]) * shares
        pose.scale[:, wings.parts] *= (spread.scale / pose.scale[:, wings.parts]) ** shares
        self.pose = standing.from_rest(pose)

    def orientation(self, part: int) -> Floats:
        """(T, 4) in model space."""
        rotation = quat.identities(len(self.pose.rotation))
        for each in self.body.tree.lineage(part):
            rotation = quat.mul(self.pose.rotation[:, each], rotation)
        return rotation

    def places(self, parts: Sequence[int], points: Floats) -> Floats:
        """(T, P, 3): where a point of each part has got to."""
        return transforms.apply(posed_from_rest(self.body.tree, self.pose)[:, list(parts)], points)

    def _turn_in_model(self, part: int, rotvec: Floats) -> None:
        self.turn(part, quat.rotate(quat.inverse(self.orientation(int(self.body.tree.carriers[part]))), rotvec))
