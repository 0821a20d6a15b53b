"""FBX takes as glTF animations. ufbx bakes Euler curves, pivots and layers down to linear keys."""

from collections.abc import Iterator

import numpy as np

from creature_teacher.formats.fbx.binding import Held, bake, keyframes, usable
from creature_teacher.formats.fbx.deformers import blend_channels
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import CLIP_TOO_LONG, MAX_CLIP_S
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, length

_Channel = tuple[int, str, Floats, Floats]  # node, path, times and values

_BAKE_RATE_HZ = 30.0
_SAME_TIME_S = 1e-5


def add_clips(scene: Held, mesh_nodes: list[Held], out: Appender, flaws: Flaws) -> None:
    time_accessors: dict[bytes, int] = {}
    for stack in scene.anim_stacks:
        baked = bake(scene, stack.anim, resample_rate=_BAKE_RATE_HZ, key_reduction_enabled=True)
        start_s, stop_s = _played_range(stack, baked) if baked else (0.0, np.inf)
        if baked is None or not 0 <= stop_s - start_s <= MAX_CLIP_S:
            fault = CLIP_TOO_LONG if MAX_CLIP_S < stop_s - start_s < np.inf else "some takes are damaged"
            flaws.note(f"{fault}, and are left out", stack.name)
            continue
        animation: Json = {"name": stack.name, "channels": [], "samplers": []}
        for node, path, times, values in (*_node_channels(baked), *_morph_channels(baked, mesh_nodes)):
            times, values = _cropped(times - start_s, values, stop_s - start_s)
            if path == "rotation":
                values = np.where(length(values) > 1e-9, values / length(values), quat.IDENTITY)
            if times.tobytes() not in time_accessors:
                time_accessors[times.tobytes()] = out.add_accessor(times, bounds=True)
            output = out.add_accessor(values.ravel() if path == "weights" else values)
            animation["channels"].append(
                {"sampler": len(animation["samplers"]), "target": {"node": node, "path": path}}
            )
            animation["samplers"].append({"input": time_accessors[times.tobytes()], "output": output})
        if animation["channels"]:
            out.add("animations", animation)


def _played_range(stack: Held, baked: Held) -> tuple[float, float]:
    """Several takes may share one long set of curves, and each plays its own stretch."""
    if stack.time_end > stack.time_begin:
        return stack.time_begin, stack.time_end
    return (baked.key_time_min, baked.key_time_max) if baked.key_time_max >= baked.key_time_min else (0.0, 0.0)


def _node_channels(baked: Held) -> Iterator[_Channel]:
    for node in baked.nodes:
        for path in ("translation", "rotation", "scale"):
            times, values = keyframes(getattr(node, f"{path}_keys"))
            if len(times):
                yield node.typed_id, path, times, quat.continuous(values) if path == "rotation" else values


def _morph_channels(baked: Held, mesh_nodes: list[Held]) -> Iterator[_Channel]:
    """FBX has a curve in percent for each shape; glTF keys all of a mesh's weights together."""
    curves = {
        element.element_id: keyframes(curve.keys)
        for element in baked.elements
        for curve in element.props
        if curve.name == "DeformPercent" and len(curve.keys)
    }
    for node in mesh_nodes if curves else ():
        channels = blend_channels(node.mesh)
        keyed = {
            column: curves[shape.element_id] for column, shape in enumerate(channels) if shape.element_id in curves
        }
        if keyed:
            times = np.unique(np.concatenate([own_times for own_times, _ in keyed.values()]))
            weights = np.tile(usable([channel.weight for channel in channels]), (len(times), 1))
            for column, (own_times, percents) in keyed.items():
                weights[:, column] = np.interp(times, own_times, percents[:, 0] / 100)
            yield node.typed_id, "weights", times, weights


def _cropped(times: Floats, values: Floats, duration_s: float) -> tuple[Floats, Floats]:
    """Keys from 0 to the duration, at times that strictly increase as float32."""
    inner = times[(times > _SAME_TIME_S) & (times < duration_s - _SAME_TIME_S)]
    kept = np.concatenate([[0.0], inner, [duration_s]])
    stored, first = np.unique(kept.astype(np.float32), return_index=True)
    return stored, np.column_stack([np.interp(kept[first], times, column) for column in values.T])
