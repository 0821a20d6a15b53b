"""Carries a base clip's channels for materials, lights and visibility into the clip that is layered over it."""

from dataclasses import replace

import numpy as np

from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.schema import POINTER
from creature_teacher.formats.takes.baking import Take
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.clips import Track, sample_track
from creature_teacher.motion.clips.timing import beats_at

_JUST_BEFORE = 1e-4  # of a cycle
_JUST_AFTER_S = 1e-6


def add_pointer_channels(gltf: Appender, animation: Json, take: Take) -> None:
    """They keep time with the base, through every repeat, change of speed and warp."""
    base = take.plan.clip.played_base
    if base is None:
        return
    for pointed in (pointed for pointed in base.pointed if pointed.track.node < 0):
        track = pointed.track
        times_s, shares = _keys(take, track, base.duration_s)
        values = sample_track(replace(track, values=track.values[:, None]), shares * base.duration_s + _JUST_AFTER_S)[
            :, 0
        ]
        output = gltf.add_accessor(values.ravel().astype(np.uint8) if pointed.is_switch else values)
        target = {"path": "pointer", "extensions": {POINTER: {"pointer": pointed.pointer}}}
        interpolation = "STEP" if track.interpolation == "STEP" else "LINEAR"
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
        animation["samplers"].append(
            {"input": gltf.add_accessor(times_s, bounds=True), "output": output, "interpolation": interpolation}
        )


def _keys(take: Take, track: Track, base_s: float) -> tuple[Floats, Floats]:
    """Times in the export, and the share of the base at each: every frame, and every key of the track's own.

    A scrolling texture ends elsewhere than it starts, so each cycle also gets a key just before the next begins.
    """
    clip, table = take.plan.clip, take.table
    frames = np.arange(table.frames + 1)
    frame_beats = beats_at(clip, frames * (clip.duration_s / table.frames))
    first, last = frame_beats[0], frame_beats[-1]
    cycles = np.arange(np.floor(first), np.ceil(last))[:, None] if clip.loops else np.zeros((1, 1))
    own = np.append(np.clip(track.times_s / (base_s or 1.0), 0, 1), (0, 1 - _JUST_BEFORE))
    own_beats = (cycles + own).ravel()
    beats = np.concatenate([own_beats[(own_beats > first) & (own_beats < last)], frame_beats])
    times_s, kept = np.unique(np.interp(beats, frame_beats, frames / table.fps).astype(np.float32), return_index=True)
    beats = beats[kept]
    shares = np.minimum(beats, last - _JUST_BEFORE / 10) % 1 if clip.loops else np.clip(beats, 0, 1)
    return times_s, shares
