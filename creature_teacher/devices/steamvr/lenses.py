"""Each eye's place, view and hidden area."""

import numpy as np
import openvr

from creature_teacher.devices.headset.protocol import Lens
from creature_teacher.maths.arrays import Floats

EYES = (openvr.Eye_Left, openvr.Eye_Right)
Point = tuple[float, float]


def _matrix_of(pose: openvr.HmdMatrix34_t) -> Floats:
    """A (4, 4) copy: the runtime writes over its own on the next frame."""
    matrix = np.eye(4)
    matrix[:3] = np.frombuffer(pose, np.float32).reshape(3, 4)
    return matrix


def read_lens(system: openvr.IVRSystem, eye: int, hidden_area: Floats) -> Lens:
    # What OpenVR calls the top is the lower edge. Its own projection matrix has Direct3D's range of depths.
    return Lens(_matrix_of(system.getEyeToHeadTransform(eye)), system.getProjectionRaw(eye), hidden_area)


def read_hidden_area(system: openvr.IVRSystem, eye: int) -> Floats:
    """Only what is hidden whichever way up the mesh is read: Valve's header does not say, and a wrong guess would
    put black corners in view on a headset whose mask is lopsided."""
    mesh = system.getHiddenAreaMesh(eye)
    count = mesh.unTriangleCount if mesh.pVertexData else 0
    upright = np.array([corner.v[:] for corner in mesh.pVertexData[: 3 * count]]).reshape(count, 3, 2)
    flipped = upright * (1, -1) + (0, 1)
    near = (upright.min(1)[:, None] < flipped.max(1)) & (upright.max(1)[:, None] > flipped.min(1))
    corners: list[Point] = []
    for first, second in np.argwhere(near.all(-1)):
        shared = _overlap(upright[first].tolist(), flipped[second].tolist())
        for index in range(2, len(shared)):
            corners += (shared[0], shared[index - 1], shared[index])
    return np.array(corners, np.float32).reshape(-1, 2)


def _overlap(polygon: list[Point], triangle: list[Point]) -> list[Point]:
    """Sutherland and Hodgman's clipping, for a triangle of either winding."""
    for index in range(3):
        start, end, apex = triangle[index - 2], triangle[index - 1], triangle[index]
        inward = _leftness(start, end, apex)
        depths = [_leftness(start, end, point) * inward for point in polygon]
        kept: list[Point] = []
        for at, ((x, y), depth) in enumerate(zip(polygon, depths, strict=True)):
            (x0, y0), depth0 = polygon[at - 1], depths[at - 1]
            if (depth > 0) != (depth0 > 0):
                share = depth0 / (depth0 - depth)
                kept.append((x0 + share * (x - x0), y0 + share * (y - y0)))
            if depth > 0:
                kept.append((x, y))
        polygon = kept
    return polygon


def _leftness(start: Point, end: Point, point: Point) -> float:
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])
