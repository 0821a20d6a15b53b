"""The file's own animations."""

import numpy as np

from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import MAX_CLIP_S, MAX_MAGNITUDE
from creature_teacher.formats.gltf.accessors import Accessors
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, length
from creature_teacher.model.clips import SampledClip, Track
from creature_teacher.model.skeleton import Skeleton

_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}


def read_clips(
    gltf_json: Json, taught: list[bool], skeleton: Skeleton, accessors: Accessors, flaws: Flaws
) -> tuple[SampledClip, ...]:
    """One for each animation, even if none of its channels can be played."""
    clips = []
    times = _KeyTimes(accessors)
    for animation, name, ours in zip(gltf_json["animations"], _names(gltf_json["animations"]), taught, strict=True):
        tracks: dict[tuple[int, str], Track] = {}
        samplers = dict(enumerate(animation.get("samplers", ())))
        for channel in animation.get("channels", ()):
            target = channel.get("target", {})
            node, path = target.get("node"), target.get("path")
            start, stop = skeleton.morph_spans.get(node, (0, 0))
            width = stop - start if path == "weights" else _WIDTHS.get(path, 0)
            if node is None or width == 0:  # it animates a material, a light or a camera
                continue
            if track := _track(target, samplers.get(channel.get("sampler"), {}), width, times, accessors):
                tracks[node, path] = track
            else:
                flaws.note("some animation channels are damaged, and are not played", name)
        duration_s = max((float(track.times_s[-1]) for track in tracks.values()), default=0.0)
        clips.append(SampledClip(name, max(duration_s, 0.0), tuple(tracks.values()), ours))
    return tuple(clips)


def _names(animations: list[Json]) -> list[str]:
    names = [animation.get("name", "") for animation in animations]
    taken = set(names)
    for index, name in enumerate(names):
        if not name.strip():
            name = f"Clip {index + 1}"
            while name in taken:
                name += "+"
            names[index] = name
    return names


class _KeyTimes:
    """Channels share their key times, so each list is checked once and tracks hold the same array."""

    def __init__(self, accessors: Accessors) -> None:
        self._accessors = accessors
        self._read: dict[int, Floats | None] = {}

    def __getitem__(self, index: int) -> Floats | None:
        if index not in self._read:
            times = self._accessors.floats(index)
            usable = times.shape[1] == 1 and len(times) and np.abs(times).max() <= MAX_CLIP_S
            self._read[index] = np.maximum.accumulate(times[:, 0].astype(float)) if usable else None
        return self._read[index]


def _track(target: Json, sampler: Json, width: int, times: _KeyTimes, accessors: Accessors) -> Track | None:
    if "input" not in sampler or "output" not in sampler or (times_s := times[sampler["input"]]) is None:
        return None
    interpolation = sampler.get("interpolation", "LINEAR")
    cubic = interpolation == "CUBICSPLINE"
    per_key = 3 * width if cubic else width
    stored = accessors.floats(sampler["output"])
    if stored.size != len(times_s) * per_key or not np.abs(stored).max() <= MAX_MAGNITUDE:
        return None
    accessors.spend(4 * stored.size)
    values = stored.astype(float).reshape((-1, 3, width) if cubic else (-1, width))
    if target["path"] == "rotation":
        keys = values[:, 1] if cubic else values
        size = length(keys)
        keys[:] = np.where(size > 1e-9, keys / np.maximum(size, 1e-9), quat.IDENTITY)
    return Track(target["node"], target["path"], interpolation, times_s, values)
