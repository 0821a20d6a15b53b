"""How the time and memory of opening a rig grow with its size. Run: python -m benchmarks.loading"""

import json
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np

from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.models import open_rig, read_model

VERTEX_COUNTS = (50_000, 500_000)
JOINTS = 64
AROUND = 200
REPEATS = 3


def tube_glb(vertex_count: int) -> bytes:
    """A tube on a chain of joints one unit apart, with normals, texture coordinates and four weights a vertex."""
    ring, step = np.divmod(np.arange(vertex_count), AROUND)
    height, angle = ring / (ring[-1] + 1) * JOINTS, step / AROUND * 2 * np.pi
    normals = np.column_stack([np.cos(angle), np.zeros(vertex_count), np.sin(angle)])
    here = np.arange(vertex_count - AROUND)
    beside = (here - step[here]) + (step[here] + 1) % AROUND
    corners = np.column_stack([here, here + AROUND, beside, beside, here + AROUND, beside + AROUND])
    joints = np.minimum(height.astype(int), JOINTS - 4)[:, None] + np.arange(4)
    weights = np.exp(-np.square(joints + 0.5 - height[:, None]))
    binds = np.tile(np.eye(4), (JOINTS, 1, 1))
    binds[:, 3, 1] = -np.arange(JOINTS)

    out = Appender({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, JOINTS]}]})
    for joint in range(JOINTS):
        children = {"children": [joint + 1]} if joint + 1 < JOINTS else {}
        out.add("nodes", {"translation": [0, min(joint, 1), 0], **children})
    attributes = {
        "POSITION": out.add_accessor(normals + np.outer(height, [0, 1, 0]), bounds=True),
        "NORMAL": out.add_accessor(normals),
        "TEXCOORD_0": out.add_accessor(np.column_stack([angle, height])),
        "JOINTS_0": out.add_accessor(joints.astype(np.uint8)),
        "WEIGHTS_0": out.add_accessor(weights / weights.sum(1, keepdims=True)),
    }
    primitive = {"attributes": attributes, "indices": out.add_accessor(corners.ravel().astype(np.uint32))}
    skin = out.add("skins", {"joints": list(range(JOINTS)), "inverseBindMatrices": out.add_accessor(binds)})
    out.add("nodes", {"mesh": out.add("meshes", {"primitives": [primitive]}), "skin": skin})
    return out.glb()


def _cost(load: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """The least CPU time in seconds, and the peak of allocated memory in megabytes."""
    times_s = []
    for _ in range(REPEATS):
        start_s = time.process_time()
        load(path)
        times_s.append(time.process_time() - start_s)
    tracemalloc.start()
    load(path)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(min(times_s), 3), round(peak_bytes / 1e6, 1)


def measure() -> dict[str, dict[str, float]]:
    """`read` is the file alone; `open` also works out the body parts."""
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tube.glb"
        for count in VERTEX_COUNTS:
            row = {"file_mb": round(path.write_bytes(tube_glb(count)) / 1e6, 1)}
            row["read_cpu_s"], row["read_peak_mb"] = _cost(read_model, path)
            row["open_cpu_s"], row["open_peak_mb"] = _cost(open_rig, path)
            results[f"{count} vertices"] = row
    return results


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
