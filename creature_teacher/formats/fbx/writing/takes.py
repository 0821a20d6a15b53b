"""Clips as takes, with a key on every frame."""

import math
from dataclasses import dataclass

import numpy as np

from creature_teacher.formats.fbx.writing.nodes import CHANNELS, Nodes
from creature_teacher.formats.fbx.writing.objects import TICKS_A_SECOND, Objects, animatable, integers, text, time
from creature_teacher.formats.fbx.writing.records import Record
from creature_teacher.formats.takes.baking import require_room_for
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.clips import SampledClip, sample_clip

_CHANNEL_OF_PATH = {"translation": "T", "rotation": "R", "scale": "S"}
_LINEAR_KEYS = {
    "KeyAttrFlags": integers(0x104),
    "KeyAttrDataFloat": integers([0, 0, 0x0D050D05, 0]).view("<f4"),  # no slopes, and the default tangent weights
}
_ON_A_FRAME = 1e-2  # frames; a glTF time is a 32-bit float


@dataclass(frozen=True)
class AnimationStack:
    name: str
    clip: SampledClip
    notes: str  # kept as a user property


def key_times_s(clip: SampledClip, fps: int) -> Floats:
    """Every frame, and the clip's end if that falls between two."""
    frames = max(clip.duration_s * fps, 1.0)
    times_s = np.arange(math.ceil(frames - _ON_A_FRAME) + 1) / fps
    if times_s[-1] * fps > frames + _ON_A_FRAME:
        times_s[-1] = clip.duration_s
    return times_s


def add_takes(
    out: Objects, nodes: Nodes, morphs: list[tuple[int, Record]], takes: list[AnimationStack], fps: int
) -> None:
    """`morphs` pairs places in NodePose.morph with channels. Every take keys all that any does, so none leaves a pose
    behind for the next."""
    skeleton = nodes.spaces.skeleton
    tracks = {(track.node, track.path) for take in takes for track in take.clip.tracks}
    # Some readers leave a bone with no keys in its bind pose, and not at rest.
    tracks |= {(bone, path) for bone in nodes.bones for path in ("translation", "rotation")}
    keyed = sorted(
        (node, _CHANNEL_OF_PATH[path]) for node, path in tracks if path != "weights" and node in nodes.models
    )
    weighted = {place for node, path in tracks if path == "weights" for place in range(*skeleton.morph_spans[node])}
    for take in takes:
        require_room_for(take.name, take.clip.duration_s, fps, skeleton)
        times_s = key_times_s(take.clip, fps)
        poses = sample_clip(skeleton, take.clip, times_s)
        channels, layer = nodes.spaces.channels(poses), _Layer(out, take, times_s)
        for node, channel in keyed or [(min(nodes.models), "T")]:  # Readers drop a take with no curve.
            layer.key(nodes.models[node], CHANNELS[channel], channel, ("X", "Y", "Z"), channels[channel][:, node])
        for place, shape in morphs:
            if place in weighted:
                layer.key(shape, "DeformPercent", "DeformPercent", ("DeformPercent",), 100 * poses.morph[:, [place]])


class _Layer:
    """Adds a take, and then curves to its one layer."""

    def __init__(self, out: Objects, take: AnimationStack, times_s: Floats) -> None:
        self._out, self._ticks = out, np.rint(times_s * TICKS_A_SECOND).astype("<i8")
        properties = [time(name, 0) for name in ("LocalStart", "ReferenceStart")]
        properties += [time(name, times_s[-1]) for name in ("LocalStop", "ReferenceStop")]
        properties += [text("creature_teacher", take.notes, "U")] if take.notes else []
        stack = out.add("AnimationStack", take.name, "", properties)
        self._layer = out.add("AnimationLayer", take.name, "")
        out.connect(self._layer, stack)

    def key(self, target: Record, slot: str, name: str, components: tuple[str, ...], keys: Floats) -> None:
        out, columns = self._out, dict(zip((f"d|{part}" for part in components), keys.T.astype("<f4"), strict=True))
        firsts = [animatable(component, "Number", values[0]) for component, values in columns.items()]
        curves = out.add("AnimationCurveNode", name, "", firsts)
        out.connect(curves, self._layer)
        out.connect(curves, target, slot)
        # three.js takes a curve's missing keys from its neighbours', so all keep theirs unless all are still.
        kept = slice(None) if any(np.ptp(values) for values in columns.values()) else [0, -1]
        for component, values in columns.items():
            curve = out.add("AnimationCurve", "", "", Default=float(values[0]), KeyVer=4008)
            curve.fields(KeyTime=self._ticks[kept], KeyValueFloat=values[kept], **_LINEAR_KEYS)
            out.connect(curve.fields(KeyAttrRefCount=integers(len(values[kept]))), curves, component)
