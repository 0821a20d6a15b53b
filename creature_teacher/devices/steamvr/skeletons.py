"""Bare hands, through SteamVR's skeletal input."""

import ctypes

import numpy as np
import openvr

from creature_teacher.controls.frame import Side
from creature_teacher.devices.headset.hand_shape import JOINTS
from creature_teacher.devices.steamvr.poses import PoseAction
from creature_teacher.maths.arrays import Floats

_BONES = 31  # the root, the wrist and the digits, and five helpers


class HandSkeleton:
    """One hand's. A controller gives a skeleton too, but only one that measures the whole hand is a bare hand."""

    def __init__(self, inputs: openvr.IVRInput, action_set: str, side: Side) -> None:
        self._calls = inputs.function_table
        self._action = inputs.getActionHandle(f"{action_set}/in/{side}_hand")
        self._root = PoseAction(inputs, self._action)
        self._data, self._level = openvr.InputSkeletalActionData_t(), ctypes.c_uint32()
        self._bones = (openvr.VRBoneTransform_t * _BONES)()
        self._positions_m = np.frombuffer(self._bones, np.float32).reshape(_BONES, -1)[1 : 1 + JOINTS, :3]

    def is_bare(self) -> bool:
        if self._calls.getSkeletalActionData(self._action, self._data, ctypes.sizeof(self._data)):
            return False
        if not self._data.bActive or self._calls.getSkeletalTrackingLevel(self._action, self._level):
            return False
        return bool(self._level.value == openvr.VRSkeletalTracking_Full)

    def joints_m(self) -> Floats | None:
        """In the room, or None while the hand is out of sight. The bones are given against the action's own pose."""
        root = self._root.read(openvr.k_ulInvalidInputValueHandle)
        if root is None or not root.is_tracked:
            return None
        space, motion = openvr.VRSkeletalTransformSpace_Model, openvr.VRSkeletalMotionRange_WithoutController
        if self._calls.getSkeletalBoneData(self._action, space, motion, self._bones, _BONES):
            return None
        room_from_root = np.reshape(root.matrix, (3, 4))
        joints_m = self._positions_m @ room_from_root[:, :3].T + room_from_root[:, 3]
        return joints_m if np.isfinite(joints_m).all() else None
