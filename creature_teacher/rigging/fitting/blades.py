"""The bones of a wing or a fin: a spar near its leading edge, and lines from that to its trailing edge."""

from dataclasses import dataclass

import numpy as np

from creature_teacher.maths.arrays import Floats, length, unit
from creature_teacher.rigging.fitting.curves import CentreLine
from creature_teacher.rigging.fitting.pairing import LimbBranch

_LEADING = np.array([0.0, 0.3, 1.0])  # a wing that is swept right back leads with its upper edge
_SPAR = 0.08  # of the way from the foremost centre line to the hindmost; the leading edge lies further out
_STATIONS = np.linspace(0.15, 0.85, 8)  # of the span; nearer the body, a wing runs into the tail


@dataclass(frozen=True, eq=False)
class Blade:
    spar: CentreLine
    trailing_edge: CentreLine


def blade_of(limb: LimbBranch) -> Blade:
    curve = limb.curve
    if len(limb.ribs) < 3:
        return Blade(curve, curve)
    points = np.vstack([line.points for line in (curve, *limb.ribs)])
    span = curve.end - curve.start
    shares = (points - curve.start) @ span / (span @ span)
    across = (points - curve.start - shares[:, None] * span)[shares > _STATIONS[0]]
    chord = np.linalg.svd(across - across.mean(0), full_matrices=False)[2][0]
    chord *= np.copysign(1, chord @ _LEADING)
    spar, edge = [], []
    for share in _STATIONS:
        section = points[np.argsort(np.abs(shares - share), kind="stable")[: max(len(points) // 14, 3)]]
        ahead = section @ chord
        spar.append(section[np.abs(ahead - (ahead.max() - _SPAR * np.ptp(ahead))).argmin()])
        edge.append(section[ahead.argmin()])
    root = _root(curve, np.array(spar[0]), chord)
    radii = np.full(len(spar) + 2, curve.mean_radius(0.1, 0.6))
    return Blade(*(CentreLine(np.array([root, *line, curve.end]), radii).smoothed(1) for line in (spar, edge)))


def _root(curve: CentreLine, first: Floats, chord: Floats) -> Floats:
    """Beside the trunk, level with where the spar begins."""
    lengthwise = unit(chord * [0, 1, 1])
    shift = float((first - curve.start) @ lengthwise)
    return curve.start + lengthwise * np.clip(shift, -0.3 * curve.length, length(first - curve.start)[0])
