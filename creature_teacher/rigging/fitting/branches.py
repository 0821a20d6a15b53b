"""A solid's centre lines: the axis along its mirror plane, x = 0, and all that sticks out from it.

Lengths are shares of the creature's size. Nothing here depends on which way is up.
"""

from dataclasses import dataclass, replace

import numpy as np

from creature_teacher.maths.arrays import Bools, Floats, Ints, cross, length, perpendicular, unit
from creature_teacher.rigging.fitting.curves import CentreLine
from creature_teacher.rigging.fitting.routes import Routes
from creature_teacher.rigging.solid import Solid
from creature_teacher.rigging.welding import components

# A centre line accounts for the flesh within this many times its radius, and a margin.
_COVER, _COVER_MARGIN = 1.25, 0.015
_SHORTEST = 0.025
_SECTIONS = 21
_THROAT_WIDTH = 1.6  # times the width of the limb further out
_MOST_TRIED = 300  # the longest come first, so what is left by then is fur or noise


@dataclass(frozen=True, eq=False)
class Branch:
    curve: CentreLine  # from where it leaves the trunk to its tip
    own_length: float  # the part at the tip that no longer branch shares
    parent: int  # the branch that it leaves, or -1 for the trunk
    throat: float  # how far along it the trunk's flesh ends and its own begins
    crotch: float  # how far along it a gap first parts it from its twin
    flatness: float  # its usual width over its thickness
    mass: int  # the same number for branches whose flesh is joined outside the trunk

    def moved(self, matrix: Floats) -> "Branch":
        return replace(self, curve=self.curve.moved(matrix))


def find_axis(routes: Routes, tolerance: float) -> CentreLine:
    """The longest and thickest line that keeps within `tolerance` of the mirror plane."""
    points, depths = routes.solid.points, routes.solid.depths
    central = np.abs(points[:, 0]) < 0.5 * depths + 0.6 * routes.solid.step + tolerance
    steps = length(points - points[routes.previous])[:, 0]
    scores = routes.totals(steps * depths**0.7 * central)
    first = routes.to(int(np.argmax(scores * central)))
    shared = np.zeros(len(points))
    shared[first[1:]] = np.diff(scores[first])
    outwards = unit(points - points[first[0]])
    opposite = 1.5 - outwards @ outwards[first[len(first) // 2]]
    second = routes.to(int(np.argmax((scores - routes.totals(shared)) * central * opposite)))
    common = int(np.isin(second, first).sum())
    axis = routes.curve(np.concatenate([first[common - 1 :][::-1], second[common:]]))
    if axis.length > routes.solid.step:
        return axis
    # An arch only crosses the plane, so its trunk is no longer than it is thick.
    return CentreLine(axis.start + np.outer([-1, 0, 1], [0, 0, axis.radii[0]]), np.full(3, axis.radii[0]))


def find_branches(routes: Routes, axis: CentreLine) -> list[Branch]:
    """The furthest tips first."""
    solid = routes.solid
    bare = np.flatnonzero(~_covered(solid.points, axis, solid.step))
    outside = np.zeros(len(solid.points), bool)
    outside[bare] = True
    masses = components(len(outside), routes.edges[outside[routes.edges[:, 0]] & outside[routes.edges[:, 1]]])
    branches: list[Branch] = []
    for _ in range(_MOST_TRIED):
        if not len(bare):
            break
        tip = int(bare[routes.distances[bare].argmax()])
        voxels = _beyond(routes.to(tip), solid, axis)
        own, parent = voxels, -1
        for number, other in enumerate(branches):
            if other.mass == masses[tip] and len(rest := _beyond(own, solid, other.curve)) < len(own):
                own, parent = rest, number
        line = routes.curve(own)
        bare = bare[~_covered(solid.points[bare], line, solid.step)]
        if _sticks_out(line):
            curve = routes.curve(voxels)
            widths, thicknesses = _sections(solid, line)
            flatness = float(np.median((widths / thicknesses)[2:-3]))
            branches.append(
                Branch(curve, line.length, parent, _throat(solid, curve), _crotch(solid, curve), flatness, masses[tip])
            )
    return branches


def _within(points: Floats, curve: CentreLine, reaches: Floats) -> Bools:
    """Whether each point is within any of the balls of those radii along the curve."""
    squares = np.square(points).sum(1, keepdims=True) - 2 * points @ curve.points.T + np.square(curve.points).sum(1)
    return np.asarray((squares < reaches**2).any(1))


def _covered(points: Floats, curve: CentreLine, step: float) -> Bools:
    margin = max(_COVER_MARGIN, 2.5 * step)
    curve = curve.part(0, curve.length, int(curve.length / margin) + 2)
    return _within(points, curve, _COVER * curve.radii + margin)


def _beyond(voxels: Ints, solid: Solid, curve: CentreLine) -> Ints:
    """The end of a route, from where it last leaves the curve's flesh."""
    inside = np.flatnonzero(_within(solid.points[voxels], curve, curve.radii + 0.5 * solid.step))
    return voxels[inside[-1] :] if len(inside) else voxels


def _sticks_out(line: CentreLine) -> bool:
    """A bulge or a corner thickens as fast as one goes in from its tip, and a limb does not."""
    return bool((line.length - line.along - 1.2 * line.radii).max() > _SHORTEST)


def _throat(solid: Solid, curve: CentreLine) -> float:
    widths = _sections(solid, curve)[0]
    narrow = widths < _THROAT_WIDTH * np.median(widths[_SECTIONS // 4 : _SECTIONS * 3 // 5])
    return min(int(narrow.argmax()) / (_SECTIONS - 1), 0.35) * curve.length


def _crotch(solid: Solid, curve: CentreLine) -> float:
    stations = curve.part(0, 0.6 * curve.length)
    across = stations.points * np.column_stack([np.linspace(-0.5, 1, 16), np.ones((16, 2))])[:, None]
    joined = solid.holds(across).min(0)
    return float(stations.along[joined.argmin()])


def _sections(solid: Solid, line: CentreLine) -> tuple[Floats, Floats]:
    """The longest and the shortest chord across the line, at even places along it."""
    stations = line.part(0, line.length, _SECTIONS)
    tangents = unit(np.gradient(stations.smoothed(3).points, axis=0))
    first, angles = perpendicular(tangents), np.linspace(0, 2 * np.pi, 32, endpoint=False)[:, None, None]
    directions = np.cos(angles) * first + np.sin(angles) * cross(tangents, first)
    chords = solid.reach(stations.points, directions, 0.15).reshape(2, 16, -1).sum(0) + solid.step / 2
    return chords.max(0), chords.min(0)
