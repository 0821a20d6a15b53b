"""Luo and Neff's descriptors of a motion's style, and how far apart they put two clips."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass

import numpy as np

from creature_teacher.maths.arrays import UP, Floats
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.evaluation.baking import frames_in
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.refining.capturing import tips_at

_MOST_MOMENTS = 150


@dataclass(frozen=True)
class Descriptors:
    """Lengths are in creature sizes, so they do not depend on the model's units."""

    energy_mean: float  # of the sum over all parts of their tips' squared speeds
    energy_variance: float
    space_mean: float  # of the volume of the box around the tips
    space_variance: float


@dataclass(frozen=True)
class Donor:
    clip: Clip
    manhattan: Descriptors  # the distance on each descriptor alone
    mahalanobis: float  # on all four together


def descriptors_of(plan: Plan) -> Descriptors:
    rig, clip = plan.rig, plan.clip
    frames = frames_in(clip)
    starts = np.unique(np.linspace(0, frames - 1, min(frames, _MOST_MOMENTS)).astype(int))
    keys, frame_s = np.union1d(starts, starts + 1), clip.duration_s * (1 - 1e-9) / frames
    tips = tips_at(plan, keys * frame_s) / rig.size
    before = keys.searchsorted(starts)
    energy = (((tips[before + 1] - tips[before]) / frame_s) ** 2).sum((1, 2))
    axes = np.array([plan.anatomy.leftward, UP, plan.anatomy.forward])
    space = np.ptp(tips[before] @ axes.T, axis=1).prod(1)
    return Descriptors(float(energy.mean()), float(energy.var()), float(space.mean()), float(space.var()))


def ranked_donors(described: Mapping[Clip, Descriptors], host: Clip) -> list[Donor]:
    """All but the host, nearest in energy variance first: of the study's distances, it best predicted its ratings."""
    rows = np.array([astuple(descriptors) for descriptors in described.values()])
    differences = rows - astuple(described[host])
    donors = [
        Donor(clip, Descriptors(*np.abs(difference).tolist()), float(distance))
        for clip, difference, distance in zip(described, differences, _mahalanobis(rows, differences), strict=True)
    ]
    return sorted((donor for donor in donors if donor.clip is not host), key=lambda d: d.manhattan.energy_variance)


def _mahalanobis(rows: Floats, differences: Floats) -> Floats:
    """Under the rows' covariance. With fewer than five clips that is singular, and its pseudo-inverse serves."""
    if len(rows) < 2:
        return np.zeros(len(differences))
    # The descriptors differ by many orders of magnitude, which the pseudo-inverse would take for singularity.
    spreads = np.where(rows.std(0) > 0, rows.std(0), 1.0)
    inverse, scaled = np.linalg.pinv(np.cov((rows / spreads).T), 1e-9), differences / spreads
    return np.sqrt(np.maximum(((scaled @ inverse) * scaled).sum(1), 0))
