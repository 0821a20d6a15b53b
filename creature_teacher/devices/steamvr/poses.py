"""Tracked poses. Each is unpacked in one call: going through ctypes' fields costs ten times as much, in every frame."""

import ctypes
import math
import struct
from typing import NamedTuple

import openvr

SPACE = openvr.TrackingUniverseStanding
_POSE = struct.Struct("=12f24xi??")  # TrackedDevicePose_t, but for its velocities


class Pose(NamedTuple):
    matrix: tuple[float, ...]  # three rows of four
    is_valid: bool
    is_tracked: bool  # A pose can be called valid while only its rotation is known.
    is_connected: bool


def unpacked(pose: ctypes.Structure | ctypes.Array, offset: int = 0) -> Pose:  # type: ignore[type-arg]
    fields = _POSE.unpack_from(pose, offset)
    matrix = fields[:12]
    is_valid = fields[13] and math.isfinite(sum(matrix))
    return Pose(matrix, is_valid, is_valid and fields[12] == openvr.TrackingResult_Running_OK, fields[14])


class PoseAction:
    def __init__(self, inputs: openvr.IVRInput, action: int) -> None:
        self._get, self._action = inputs.function_table.getPoseActionDataForNextFrame, action
        self._data = data = openvr.InputPoseActionData_t()
        self._pointer, self._size, self._offset = ctypes.pointer(data), ctypes.sizeof(data), type(data).pose.offset

    def read(self, hand: int) -> Pose | None:
        """None if nothing gives it."""
        if self._get(self._action, SPACE, self._pointer, self._size, hand) or not self._data.bActive:
            return None
        return unpacked(self._data, self._offset)
