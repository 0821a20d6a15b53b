"""Where the creature stands in the room."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, Vec3, vec3

REACHABLE_SIZE_M = 0.9  # the diagonal of the creature's bounds
DEFAULT_CENTRE_M = (0.0, 1.2, -0.55)


@dataclass(frozen=True)
class Placement:
    position: Vec3  # of the model's origin, room space
    yaw: float  # radians about +Y
    scale: float  # metres in the room for one model unit

    @staticmethod
    def within_reach(rig: Rig, centre_m: Vec3 = DEFAULT_CENTRE_M, facing_yaw: float = 0.0) -> "Placement":
        """At a size that arms can span, facing the room's +Z turned by `facing_yaw`."""
        forward = rig.anatomy.forward
        turned = Placement((0, 0, 0), facing_yaw - float(np.arctan2(forward[0], forward[2])), 1.0)
        return turned.about(rig.middle, np.array(centre_m), turned.yaw, REACHABLE_SIZE_M / rig.size)

    @cached_property
    def room_from_model(self) -> Floats:
        return transforms.compose(np.array(self.position), quat.about_y(self.yaw), np.array([self.scale]))

    def to_room(self, points: Floats) -> Floats:
        return points @ self.room_from_model[:3, :3].T + self.position

    def to_model(self, points_m: Floats | Vec3) -> Floats:
        return self.vector_to_model(np.subtract(points_m, self.position))

    def vector_to_model(self, vectors_m: Floats | Vec3) -> Floats:
        return np.asarray(vectors_m) @ self.room_from_model[:3, :3] / self.scale**2

    @staticmethod
    def about(model_point: Floats, room_point_m: Floats, yaw: float, scale: float) -> "Placement":
        """The placement with this yaw and scale that puts a model point at a room point."""
        position = room_point_m - quat.rotate(quat.about_y(yaw), model_point * scale)
        return Placement(vec3(position), float(yaw), float(scale))
