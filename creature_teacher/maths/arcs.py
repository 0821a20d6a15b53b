"""Steady movement over level ground, turning as it goes. A left turn, about +Y, is positive."""

import numpy as np

from creature_teacher.maths.arrays import Floats

_QUARTER_TURN = np.array([[0.0, 0.0, -1.0], [0.0, 0.0, 0.0], [1.0, 0.0, 0.0]])
_LEVEL = np.array([1.0, 0.0, 1.0])


def yawed(vectors: Floats, angles_rad: Floats | float) -> Floats:
    """Vectors (..., 3) turned about +Y by angles (...)."""
    angles = np.asarray(angles_rad)[..., None]
    return vectors + (np.cos(angles) - 1) * (vectors * _LEVEL) + np.sin(angles) * (vectors @ _QUARTER_TURN)


def velocities_at(points: Floats, velocity: Floats, turn_rad: float) -> Floats:
    """Of points that ride on a body whose origin has this velocity. It and the turn are for one unit of time."""
    return velocity + turn_rad * (points @ _QUARTER_TURN)


def along_arc(velocities: Floats, turn_rad: float, times: Floats) -> Floats:
    """(..., 3): how far points that set out at these velocities have gone after these times (...)."""
    if not turn_rad:
        return times[..., None] * velocities
    return (times * np.sinc(turn_rad * times / (2 * np.pi)))[..., None] * yawed(velocities, turn_rad * times / 2)
