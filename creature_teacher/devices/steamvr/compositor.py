"""SteamVR's compositor: it paces the frames, tracks the head and takes the eyes' pictures."""

import ctypes
import sys
import time
from collections.abc import Sequence
from functools import cache

import numpy as np
import openvr

from creature_teacher.devices.headset.protocol import HeadsetLost
from creature_teacher.devices.steamvr.codes import name_of
from creature_teacher.devices.steamvr.lenses import EYES
from creature_teacher.devices.steamvr.poses import SPACE, unpacked
from creature_teacher.maths.arrays import Floats

_ROUTINE = (openvr.VRCompositorError_None, openvr.VRCompositorError_DoNotHaveFocus)
_UNSHAREABLE = (
    openvr.VRCompositorError_TextureIsOnWrongDevice,
    openvr.VRCompositorError_TextureUsesUnsupportedFormat,
    openvr.VRCompositorError_SharedTexturesNotSupported,
)
_MOST_FAILED_FRAMES, _FAILED_FRAME_S = 60, 0.03
_MOST_GL_ERRORS = 8


class Compositor:
    """It calls the function table itself, as the package's wrappers raise for codes that are routine."""

    def __init__(self) -> None:
        self._calls = openvr.VRCompositor().function_table
        self._calls.setTrackingSpace(SPACE)
        self._poses = (openvr.TrackedDevicePose_t * 1)()  # The headset is device 0.
        self._texture = openvr.Texture_t(None, openvr.TextureType_OpenGL, openvr.ColorSpace_Gamma)
        self._failure: int | None = None  # of this frame
        self._failed_frames = 0

    def wait(self) -> Floats | None:
        """The head's pose for the coming frame, or None if it is unknown or another program has the headset."""
        self._bear_with_failure()
        code = self._calls.waitGetPoses(self._poses, len(self._poses), None, 0)
        self._failure = None if code in _ROUTINE else code
        head = unpacked(self._poses)
        return None if code or not head.is_valid else np.array((*head.matrix, 0.0, 0.0, 0.0, 1.0)).reshape(4, 4)

    def submit(self, textures: Sequence[int]) -> None:
        for eye, name in zip(EYES, textures, strict=True):
            self._texture.handle = name
            code = self._calls.submit(eye, self._texture, None, openvr.Submit_Default)
            if code in _UNSHAREABLE:
                raise HeadsetLost(
                    f"SteamVR cannot take the studio's pictures ({name_of('VRCompositorError', code)}). "
                    "Have Python use the graphics card that the headset is plugged into, and update its driver."
                )
            if code not in _ROUTINE and self._failure is None:
                self._failure = code
        gl = _opengl()
        gl.glFlush()  # or the driver may sit on the frame until the next one
        for _ in range(_MOST_GL_ERRORS):  # SteamVR leaves errors of its own behind
            if not gl.glGetError():
                break

    def _bear_with_failure(self) -> None:
        self._failed_frames = 0 if self._failure is None else self._failed_frames + 1
        if self._failure is None:
            return
        if self._failed_frames > _MOST_FAILED_FRAMES:
            cause = name_of("VRCompositorError", self._failure)
            raise HeadsetLost(f"SteamVR has stopped answering ({cause}). Restart it, then press F11.")
        time.sleep(_FAILED_FRAME_S)  # A failing compositor paces nothing.


@cache
def _opengl() -> ctypes.CDLL:
    """moderngl has no glFlush."""
    if sys.platform == "win32":
        return ctypes.WinDLL("opengl32")
    return ctypes.CDLL("libGL.so.1")
