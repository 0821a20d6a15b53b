"""Curves through unevenly spaced keys: LinEuler, Slerp and Squad, and their like for plain numbers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, Ints, length

Method = Literal["lineuler", "slerp", "squad"]

_SAME_KEY = 1e-9


@dataclass(frozen=True, eq=False)
class Spacing:
    """When two or more keys fall, in rising order. A closed run goes on to its first key again, one unit later."""

    phases: Floats
    closed: bool

    @property
    def edges(self) -> Floats:
        return np.append(self.phases, self.phases[0] + 1) if self.closed else self.phases

    def ends(self, keys: Floats) -> tuple[Floats, Floats]:
        """The key that each segment starts from, and the one that it goes to."""
        return (keys, np.roll(keys, -1, 0)) if self.closed else (keys[:-1], keys[1:])

    def locate(self, phases: Floats, axes: int) -> tuple[Ints, Floats]:
        """Each phase's segment, and how far along it is, with `axes` more axes. An open run holds its ends."""
        edges = self.edges
        phases = (phases - edges[0]) % 1 + edges[0] if self.closed else phases
        place = np.interp(phases, edges, np.arange(len(edges)))
        segments = np.minimum(place.astype(int), len(edges) - 2)
        return segments, (place - segments).reshape(-1, *[1] * axes)

    def tangents(self, steps: Floats) -> tuple[Floats, Floats]:
        """From each segment's whole change, its rate of change at its start and at its end, per segment.

        The two segments at a key share one velocity, whatever their widths. It is zero at the ends of an open run,
        and beside a repeated key, which would otherwise drift while it is held.
        """
        widths = np.diff(self.edges).reshape(-1, *[1] * (steps.ndim - 1))
        earlier = np.roll(steps, 1, 0)
        velocities = (earlier + steps) / (np.roll(widths, 1, 0) + widths)
        velocities *= np.minimum(length(earlier), length(steps)) > _SAME_KEY
        if not self.closed:
            velocities[0] = 0
        return velocities * widths, np.roll(velocities, -1, 0) * widths


class ValueSpline:
    """Through keys (K, ..., C): a cubic to go with Squad, otherwise straight lines."""

    def __init__(self, spacing: Spacing, keys: Floats, method: Method) -> None:
        self._spacing = spacing
        self._starts, stops = spacing.ends(keys)
        self._steps = stops - self._starts
        self._tangents = spacing.tangents(self._steps) if method == "squad" else (self._steps, self._steps)

    def at(self, phases: Floats) -> Floats:
        segments, share = self._spacing.locate(phases, self._steps.ndim - 1)
        step, leaving, arriving = self._steps[segments], self._tangents[0][segments], self._tangents[1][segments]
        bulge = (1 - share) * (leaving - step) + share * (step - arriving)
        return self._starts[segments] + share * (step + (1 - share) * bulge)


class RotationSpline:
    """Through quaternions (K, ..., 4), the short way from each to the next."""

    def __init__(self, spacing: Spacing, keys: Floats, method: Method) -> None:
        self._spacing, self._method = spacing, method
        self._starts, self._stops = spacing.ends(quat.continuous(keys))
        self._arcs = _arcs(self._starts, self._stops)
        if method == "squad":
            # With even spacing both control points at a key are the textbook's one.
            leaving, arriving = spacing.tangents(self._arcs)
            self._controls = quat.mul(self._starts, quat.from_rotvec((leaving - self._arcs) / 2))
            before_stops = quat.mul(self._stops, quat.from_rotvec((self._arcs - arriving) / 2))
            self._control_arcs = _arcs(self._controls, before_stops)

    def at(self, phases: Floats) -> Floats:
        segments, share = self._spacing.locate(phases, self._arcs.ndim - 1)
        starts = self._starts[segments]
        along = quat.mul(starts, quat.from_rotvec(self._arcs[segments] * share))
        if self._method == "squad":
            inner = quat.mul(self._controls[segments], quat.from_rotvec(self._control_arcs[segments] * share))
            return quat.slerp(along, inner, 2 * share * (1 - share))
        if self._method == "lineuler":
            angles = to_euler(starts)
            turns = (to_euler(self._stops[segments]) - angles + np.pi) % (2 * np.pi) - np.pi
            return quat.nearest(from_euler(angles + turns * share), along)
        return along


def _arcs(starts: Floats, stops: Floats) -> Floats:
    """Rotation vectors, each the same in the frame of its start and of its stop."""
    return quat.to_rotvec(quat.mul(quat.inverse(starts), stops))


def from_euler(angles_rad: Floats) -> Floats:
    """Angles about x, y and z, applied in Unity's order: z, then x, then y."""
    x, y, z = (quat.from_rotvec(angles_rad * axis) for axis in np.eye(3))
    return quat.mul(y, quat.mul(x, z))


def to_euler(q: Floats) -> Floats:
    m = quat.to_matrix(q)
    cos_x = np.hypot(m[..., 1, 0], m[..., 1, 1])
    locked = cos_x < 1e-7
    y = np.where(locked, np.arctan2(-m[..., 2, 0], m[..., 0, 0]), np.arctan2(m[..., 0, 2], m[..., 2, 2]))
    z = np.where(locked, 0.0, np.arctan2(m[..., 1, 0], m[..., 1, 1]))
    return np.stack([np.arctan2(-m[..., 1, 2], cos_x), y, z], axis=-1)
