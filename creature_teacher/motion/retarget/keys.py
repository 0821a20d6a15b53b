"""The times at which a borrowed clip is keyed, and its tracks."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, length
from creature_teacher.model.clips import Track
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation import sampling

FRAME_RATE_HZ = 30
_RUN_FRAMES = 128
_SAME = 1e-5  # of a quaternion, a scale or the creature's size
_PATHS: tuple[Literal["translation", "rotation", "scale"], ...] = ("translation", "rotation", "scale")


def frame_times(duration_s: float, rate_hz: float = FRAME_RATE_HZ) -> Floats:
    """From the first moment to the last. A pose, which lasts no time, has its one moment twice."""
    return np.linspace(0, duration_s, max(round(duration_s * rate_hz), 1) + 1)


def in_runs(frames: int) -> list[slice]:
    """Matrices for every node are made a run of frames at a time, so that a long take needs no more memory for them."""
    return sampling.runs(frames, _RUN_FRAMES)


def tracks_of(rig: Rig, times_s: Floats, runs: Sequence[NodePose]) -> tuple[Track, ...]:
    """A channel that stays at rest gets no track, and one that stays elsewhere gets a single key."""
    skeleton, tracks = rig.skeleton, []
    scales = np.append(length(skeleton.model_from_rest_node[:, :3, 0]), 1.0)[skeleton.parents]
    for path in _PATHS:
        values, rest = np.concatenate([getattr(run, path) for run in runs]), getattr(skeleton.rest, path)
        if path == "rotation":
            values = quat.continuous(np.concatenate([rest[None], values]))[1:]
        units = {"translation": rig.size / np.maximum(scales, 1e-30), "scale": np.abs(rest).max(1)}.get(path, 1.0)
        moves = np.ptp(values, axis=0).max(1) > _SAME * units
        for node in np.flatnonzero(np.abs(values - rest).max((0, 2)) > _SAME * units).tolist():
            keys = slice(None if moves[node] else 1)
            tracks.append(
                Track(node, path, "LINEAR", times_s if moves[node] else times_s[keys], values[keys, node].copy())
            )
    for node, (start, stop) in skeleton.morph_spans.items():
        weights = np.concatenate([run.morph[:, start:stop] for run in runs])
        if (weights != skeleton.rest.morph[start:stop]).any():
            tracks.append(Track(node, "weights", "LINEAR", times_s, weights))
    return tuple(tracks)
