"""The file's own animations."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import CLIP_TOO_LONG, MAX_CLIP_S, MAX_MAGNITUDE
from creature_teacher.formats.gltf.accessors import Accessors
from creature_teacher.formats.gltf.schema import POINTER
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, length
from creature_teacher.model.clips import PointedTrack, SampledClip, Track
from creature_teacher.model.cycles import with_cycle
from creature_teacher.model.skeleton import Skeleton

_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}
_KEY_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
_NODE_POINTER = re.compile(r"/nodes/([0-9]{1,9})/(translation|rotation|scale|weights)")
_BYTE = 5121


def read_clips(
    gltf_json: Json, our_extras: list[Any], skeleton: Skeleton, accessors: Accessors, flaws: Flaws
) -> tuple[SampledClip, ...]:
    """One for each animation, even if none of its channels can be played."""
    clips = []
    times = _KeyTimes(accessors)
    for animation, name, ours in zip(gltf_json["animations"], _names(gltf_json["animations"]), our_extras, strict=True):
        tracks: dict[tuple[int, str], Track] = {}
        pointed: dict[str, PointedTrack] = {}
        samplers = dict(enumerate(animation.get("samplers", ())))
        for channel in animation.get("channels", ()):
            target, sampler = channel.get("target", {}), samplers.get(channel.get("sampler"), {})
            pointer = target.get("extensions", {}).get(POINTER, {}).get("pointer")
            node, path, width = _target(target, pointer, sampler, gltf_json, skeleton)
            if not width:
                continue
            if (track := _track(node, path, sampler, width, times, accessors)) is None:
                flaws.note("some animation channels are damaged, and are not played", name)
            elif np.abs(track.times_s[[0, -1]]).max() > MAX_CLIP_S:
                flaws.note(f"{CLIP_TOO_LONG}, and their longer channels are not played", name)
            elif pointer:
                output = gltf_json["accessors"][sampler["output"]]
                is_switch = (
                    output["componentType"] == _BYTE and not output.get("normalized") and track.interpolation == "STEP"
                )
                pointed[pointer] = PointedTrack(pointer, track, is_switch and width == 1)
            else:
                tracks[node, path] = track
        duration_s = max([0.0, *(float(track.times_s[-1]) for track in tracks.values())])
        clip = SampledClip(name, duration_s, tuple(tracks.values()), ours is not None, pointed=tuple(pointed.values()))
        loops = ours.get("loops") if isinstance(ours, dict) else None
        clip = replace(clip, markers=_markers(ours, duration_s))
        clips.append(with_cycle(clip, loops if isinstance(loops, bool) else None))
    return tuple(clips)


def _markers(ours: Any, duration_s: float) -> tuple[tuple[str, float], ...]:
    match ours:
        case {"markers": list(listed)}:
            pairs = ((each.get("name"), each.get("at_s")) for each in listed if isinstance(each, dict))
            return tuple(
                (name.encode(errors="replace").decode(), float(min(at_s, duration_s)))
                for name, at_s in pairs
                if isinstance(name, str) and isinstance(at_s, int | float) and at_s >= 0
            )
    return ()


def _target(
    target: Json, pointer: str | None, sampler: Json, gltf_json: Json, skeleton: Skeleton
) -> tuple[int, Any, int]:
    """The node, the path and the width of a key, which is 0 if there is nothing to play."""
    node, path = target.get("node", -1), target.get("path", "")
    if pointer and (own := _NODE_POINTER.fullmatch(pointer)):
        node, path = int(own[1]), own[2]
    elif pointer and "output" in sampler:  # Any other property is mixed as a translation is, number by number.
        return -1, "translation", _KEY_WIDTHS.get(gltf_json["accessors"][sampler["output"]]["type"], 0)
    start, stop = skeleton.morph_spans.get(node, (0, 0))
    width = stop - start if path == "weights" else _WIDTHS.get(path, 0)
    return node, path, width * (0 <= node < len(skeleton.parents))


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
            usable = times.shape[1] == 1 and len(times) and np.abs(times).max() <= MAX_MAGNITUDE
            self._read[index] = np.maximum.accumulate(times[:, 0].astype(float)) if usable else None
        return self._read[index]


def _track(node: int, path: Any, sampler: Json, width: int, times: _KeyTimes, accessors: Accessors) -> Track | None:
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
    if path == "rotation":
        keys = values[:, 1] if cubic else values
        size = length(keys)
        keys[:] = np.where(size > 1e-9, keys / np.maximum(size, 1e-9), quat.IDENTITY)
    return Track(node, path, interpolation, times_s, values)
