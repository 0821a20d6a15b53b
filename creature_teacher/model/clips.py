"""Clips as keys on nodes, sampled as glTF defines it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from creature_teacher.derived import derived
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, unit
from creature_teacher.model.skeleton import NodePose, Skeleton


@dataclass(frozen=True, eq=False)
class Track:
    node: int
    path: Literal["translation", "rotation", "scale", "weights"]
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"]
    times_s: Floats  # (K,), never decreasing
    values: Floats  # (K, width); for CUBICSPLINE (K, 3, width): in-tangent, value, out-tangent


@dataclass(frozen=True, eq=False)
class PointedTrack:
    """Keys for any property of the file, such as a material's colour. Unless that is a node's own, its node is -1."""

    pointer: str
    track: Track
    is_switch: bool = False  # its values are true or false


@dataclass(frozen=True)
class KeySpan:
    start_s: float
    end_s: float
    closing_s: float = 0.0  # a loop's last frame, back to its first pose, where the file leaves that out

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s + self.closing_s


@dataclass(frozen=True, eq=False)
class SampledClip:
    """A clip that came with the file, at its index among the file's animations."""

    name: str
    duration_s: float
    tracks: tuple[Track, ...]
    taught: bool = False  # we exported it, so a new export of the same name replaces it
    loops: bool = True
    span: KeySpan | None = None  # where a file's clip lies among its keys; None if simply from 0 to the duration
    pointed: tuple[PointedTrack, ...] = ()
    markers: tuple[tuple[str, float], ...] = ()  # names and times, if we exported it


def rest_poses(skeleton: Skeleton, count: int) -> NodePose:
    """`count` copies of the rest pose, free to be written to."""
    rest = skeleton.rest
    channels = (rest.translation, rest.rotation, rest.scale, rest.morph)
    return NodePose(*(np.repeat(channel[None].astype(float), count, 0) for channel in channels))


def sample_clip(skeleton: Skeleton, clip: SampledClip, times_s: Floats) -> NodePose:
    pose = rest_poses(skeleton, len(times_s))
    for stack, nodes in _stacked(clip):
        values = sample_track(stack, times_s)
        if stack.path == "weights":
            start, stop = skeleton.morph_spans[stack.node]
            pose.morph[:, start:stop] = values[:, 0]
        else:
            getattr(pose, stack.path)[:, nodes] = values
    return pose


@derived
def _stacked(clip: SampledClip) -> list[tuple[Track, list[int]]]:
    return stacked(clip.tracks)


def stacked(tracks: Iterable[Track]) -> list[tuple[Track, list[int]]]:
    """Tracks joined along a second axis, and their nodes. Exporters give most tracks of a clip the same key times."""
    groups: dict[object, list[Track]] = {}
    for track in tracks:
        own_width = track.node if track.path == "weights" else None
        groups.setdefault((track.path, track.interpolation, own_width, track.times_s.tobytes()), []).append(track)
    return [
        (replace(alike[0], values=np.stack([track.values for track in alike], axis=1)), [track.node for track in alike])
        for alike in groups.values()
    ]


def sample_track(stack: Track, times_s: Floats) -> Floats:
    """(times, tracks, width), from keys that are stacked."""
    keys_s, values = stack.times_s, stack.values
    before = np.clip(np.searchsorted(keys_s, times_s, side="right") - 1, 0, len(keys_s) - 1)
    after = np.minimum(before + 1, len(keys_s) - 1)
    span_s = (keys_s[after] - keys_s[before]).astype(float)[:, None, None]
    share = np.clip((times_s - keys_s[before])[:, None, None] / np.maximum(span_s, 1e-9), 0, 1)
    a, b = values[before].astype(float), values[after].astype(float)
    if stack.interpolation == "STEP":
        sampled = a
    elif stack.interpolation == "CUBICSPLINE":
        rest = 1 - share
        sampled = rest**2 * ((1 + 2 * share) * a[:, :, 1] + share * span_s * a[:, :, 2])
        sampled += share**2 * ((1 + 2 * rest) * b[:, :, 1] - rest * span_s * b[:, :, 0])
    elif stack.path == "rotation":
        sampled = quat.slerp(unit(a), unit(b), share)
    else:
        sampled = a + (b - a) * share
    return unit(sampled) if stack.path == "rotation" else sampled
