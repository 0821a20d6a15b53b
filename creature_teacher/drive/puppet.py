"""From a controller's body to the pose that is drawn: the mix, held feet and live springs. No step reads it."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.drive.baking import skin_parts
from creature_teacher.drive.body import Mover
from creature_teacher.drive.controllers import Blend
from creature_teacher.drive.feet import FootLocks
from creature_teacher.drive.motions import BlendInput, height_of, mixed, yaw_of
from creature_teacher.drive.repertoire import Repertoire
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.motion.layers.trailing import LiveSprings

_BANK_RAD = 0.6


@dataclass(frozen=True, eq=False)
class GroundedPose:
    ground_from_model: Floats  # (4, 4); it turns and moves, and does not scale
    posed: Floats  # (N, 4, 4), as `posed_from_rest` gives them
    skin_matrices: Floats
    morph: Floats


class Puppet:
    def __init__(self, repertoire: Repertoire) -> None:
        self.repertoire = repertoire
        legs = legs_of(repertoire.rig)
        masses = repertoire.masses if repertoire.live_springs else None
        self.locks = None if legs is None else FootLocks(legs)
        self._springs = None if masses is None else LiveSprings(masses)
        self._skin_parts = skin_parts(repertoire.rig)
        self._clock_s = 0.0

    def posture(self, body: Mover, controller: Blend) -> GroundedPose:
        tree, blend_inputs = self.repertoire.rig.parts, body.blend_inputs(self.repertoire)
        elapsed_s, self._clock_s = max(body.clock_s - self._clock_s, 0.0), body.clock_s
        ground_from_model = self._placed(body, blend_inputs, controller.fixed_pose)
        mix = mixed(
            [BlendInput(self.repertoire.motions["stand"], 0.0, 1.0, 0.0)] if controller.fixed_pose else blend_inputs
        )
        pose, posed = mix.parts, posed_from_rest(tree, mix.parts)
        if self.locks is not None and not controller.fixed_pose:
            pose = self.locks.hold(pose, posed, mix.down, ground_from_model, body.share_of("stand") > 0.9, elapsed_s)
        if self._springs is not None:  # Nothing that trails is part of a leg, so `posed` is still right for it.
            self._springs.follow(pose, posed, ground_from_model, elapsed_s)
        if self._springs is not None or pose is not mix.parts:
            posed = posed_from_rest(tree, pose)
        return GroundedPose(ground_from_model, posed[0], posed[0, self._skin_parts] @ mix.rest_from_bound, mix.morph)

    def _placed(self, body: Mover, blend_inputs: list[BlendInput], fixed_pose: bool) -> Floats:
        anatomy = self.repertoire.anatomy
        turn = quat.about_y(body.heading_rad - yaw_of(anatomy.forward))
        afloat = sum(blend_input.weight for blend_input in blend_inputs if blend_input.motion.afloat)
        if afloat and not fixed_pose:
            turn = quat.mul(turn, quat.from_rotvec(-_BANK_RAD * afloat * body.swerve * np.array(anatomy.forward)))
        matrix, centre = np.eye(4), np.array(anatomy.centre)
        matrix[:3, :3] = quat.to_matrix(turn)
        matrix[:3, 3] = centre - matrix[:3, :3] @ centre + (body.x, height_of(blend_inputs, fixed_pose), body.z)
        return matrix
