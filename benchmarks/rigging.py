"""The time that rigging takes, how that grows, and the weights beside Blender's automatic ones."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trimesh

from benchmarks.equipment import corpus
from benchmarks.findings import Finding, Lacking
from creature_teacher.document.document import Document
from creature_teacher.document.skeleton import with_joint_moved
from creature_teacher.formats.models.reading import open_rig, read_model
from creature_teacher.maths.arrays import Floats, Ints, vec3
from creature_teacher.model.clips import sample_clip
from creature_teacher.model.model import Model
from creature_teacher.rigging.reweighting import Weigher, with_new_weights
from creature_teacher.rigging.solid import Solid
from creature_teacher.rigging.weights import Sources, heat_weights, heaviest, nearest_bones
from creature_teacher.rigging.welding import Welded

_ANIMATED = (
    *(f"m2m_{name}.glb" for name in ("bird", "dragon", "fox", "horse", "shark", "snake", "spider")),
    *("kaykit_knight.glb", "khronos_cesium_man.gltf", "khronos_fox/Fox.gltf", "sketchfab_phoenix.glb"),
    *(f"quaternius_{name}.glb" for name in ("frog", "wasp", "wolf")),
)
_TRIANGLE_COUNTS = (50_000, 500_000)
_SHARES = np.array([0.1, 0.5, 0.7])


def measure() -> Iterator[Finding]:
    if sys.platform != "linux":
        raise Lacking("Linux, to read a child process's time and memory")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield _corpus_time(folder)
        yield from _growth(folder)
        yield _edit_time()
        yield from _beside_blender(folder)


def _rig(mesh: Path, folder: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes of the whole command."""
    command = [sys.executable, "-m", "creature_teacher", "rig", str(mesh), "-o", str(folder / "rigged.glb")]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{mesh} was not rigged")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def _corpus_time(folder: Path) -> Finding:
    times_s = [_rig(mesh, folder)[0] for mesh in sorted(corpus("meshes").glob("*.obj"))]
    for name in _ANIMATED:
        skin = open_rig(corpus(f"rigs/{name}")).skin
        trimesh.Trimesh(skin.positions, skin.triangles, process=False).export(folder / "stripped.obj")
        times_s.append(_rig(folder / "stripped.obj", folder)[0])
    work = f"`rig` on {len(times_s)} meshes: median"
    return Finding(work, float(np.median(times_s)), "s", 5, f"{max(times_s):.1f} s at worst")


def _growth(folder: Path) -> Iterator[Finding]:
    cat, runs = trimesh.load_mesh(corpus("meshes/cat.obj")), []
    for count in _TRIANGLE_COUNTS:
        while (wanted := (count - len(cat.faces)) // 3) > 0:
            cat = cat.subdivide(np.argsort(cat.triangles_center[:, 0])[:wanted])
        cat.export(folder / "dense.obj")
        runs.append(_rig(folder / "dense.obj", folder))
    (small_s, _), (large_s, large_mb) = runs
    yield Finding(f"`rig` on {_TRIANGLE_COUNTS[1]:,} triangles", large_s, "s", 30, f"{small_s:.1f} s on a tenth")
    yield Finding("Its peak memory", large_mb, "MB", 2000)


def _edit_time() -> Finding:
    rig = open_rig(corpus("rigs/m2m_sintel.glb"))
    knee, times_s = rig.anatomy.legs[0].parts[1], []
    for rise in (0.01, 0.02, 0.03):
        start_s = time.process_time()
        with_joint_moved(Document.for_rig(rig), knee, vec3(rig.parts.anchors[knee] + np.array([0, rise, 0])), True)
        times_s.append(time.process_time() - start_s)
    return Finding(f"Moving a joint, on {len(rig.skin.triangles):,} triangles", float(np.median(times_s)), "s", 1)


@dataclass
class _Blender:
    """It is given the same welded surface and bones as we are. What it leaves out goes to the nearest bone."""

    python: str
    folder: Path
    most_left_out: float = 0.0

    def __call__(self, mesh: Welded, sources: Sources, solid: Solid) -> tuple[Ints, Floats]:
        given, made, scale = self.folder / "given.npz", self.folder / "made.npz", 10 / mesh.size
        heads, tails = scale * sources.heads, scale * sources.tails
        np.savez(given, points=scale * mesh.points, triangles=mesh.triangles, heads=heads, tails=tails)
        script = Path(__file__).with_name("blender_weights.py")
        subprocess.run([self.python, "-P", script, given, made], check=True, capture_output=True)
        with np.load(made) as answer:
            weights = answer["weights"]
        left_out = ~weights.any(1)
        self.most_left_out = max(self.most_left_out, left_out.mean())
        weights[left_out] = nearest_bones(mesh.points[left_out], mesh.normals[left_out], sources, solid)[0]
        return heaviest(weights)


def _beside_blender(folder: Path) -> Iterator[Finding]:
    models = [read_model(corpus(f"rigs/{name}")) for name in _ANIMATED]
    yield _deformation("Our weights", models, heat_weights, 0.15)
    if not (python := os.environ.get("CREATURE_TEACHER_BPY")):
        raise Lacking("a Python with the bpy package, named by CREATURE_TEACHER_BPY")
    blender = _Blender(python, folder)
    yield _deformation("Blender's", models, blender, None)
    yield Finding("Vertices that Blender left out, on its worst rig", 100 * blender.most_left_out, "%")


def _deformation(whose: str, models: list[Model], weigh: Weigher, most: float | None) -> Finding:
    gaps = [_gaps(model, with_new_weights(model, weigh)) for model in models]
    means, tails = [each.mean() for each in gaps], [np.percentile(each, 99) for each in gaps]
    detail = f"{max(means):.2f} at worst; 99th percentile {np.median(tails):.2f}, and {max(tails):.1f} at worst"
    return Finding(f"{whose}: distance from the artist's poses, median", float(np.median(means)), "%", most, detail)


def _gaps(artist: Model, made: Model) -> Floats:
    """Of every skinned vertex in some poses from the artist's clips, in percent of the longest side."""

    def skinned(model: Model, matrices: Floats) -> Floats:
        return np.vstack([model.skinned_positions(mesh, matrices) for mesh in model.meshes if mesh.skinned])

    skeleton, gaps = artist.skeleton, []
    for clip in artist.clips[:: len(artist.clips) // 12 + 1]:
        poses = skeleton.model_from_node(sample_clip(skeleton, clip, _SHARES * clip.duration_s))
        gaps += [skinned(artist, each) - skinned(made, each) for each in artist.skin_matrices(poses)]
    size = np.ptp(skinned(artist, artist.skin_matrices(skeleton.model_from_rest_node)), axis=0).max()
    return np.linalg.norm(gaps, axis=2) * 100 / size
