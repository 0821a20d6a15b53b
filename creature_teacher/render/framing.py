"""Places a camera so that given points fill its picture."""

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.maths.arrays import Floats
from creature_teacher.studio.view.scene import Eye, perspective

# Degrees around from the creature's front, degrees above the level, and the vertical field of view.
VIEWS = {"three-quarter": (42, 18, 26), "front": (0, 8, 18), "side": (90, 8, 18), "top": (90, 90, 18)}
_FILLED = 0.86


def view_angles_rad(view: str) -> Floats:
    if view not in VIEWS:
        raise InputError(f"there is no view {view!r}; choose from {', '.join(VIEWS)}")
    return np.radians(VIEWS[view])


def camera_axes(around: float, above: float) -> Floats:
    """Its right, up and back as rows, in radians round from +Z towards -X and above the level."""
    right = np.array([np.cos(around), 0, np.sin(around)])
    back = np.array([-np.sin(around) * np.cos(above), np.sin(above), np.cos(around) * np.cos(above)])
    return np.array([right, np.cross(back, right), back])


def eye_framing(points_m: Floats, view: str, aspect: float) -> Eye:
    """For a creature that faces +Z. From the side and from above it faces the right of the picture."""
    around, above, fov = view_angles_rad(view)
    axes = camera_axes(around, above)
    seen = points_m @ axes.T
    # Each side of the frustum is slid in until it touches a point; opposite sides then meet at the eye.
    slopes = _FILLED * np.tan(fov / 2) * np.array([aspect, 1])
    highest, lowest = (seen[:, :2] + slopes * seen[:, 2:]).max(0), (seen[:, :2] - slopes * seen[:, 2:]).min(0)
    nearest, depth = seen[:, 2].max(), max(np.ptp(seen, axis=0).max(), 1e-3)
    eye_z = max(((highest - lowest) / (2 * slopes)).max(), nearest + 0.2 * depth)
    eye_from_room = np.eye(4)
    eye_from_room[:3, :3] = axes
    eye_from_room[:3, 3] = -np.append((highest + lowest) / 2, eye_z)
    distance = eye_z - nearest
    return Eye(eye_from_room, perspective(fov, aspect, 0.1 * distance, distance + 10 * depth))
