"""Other people's programs as judges of an export.

npm packages are found on NODE_PATH. Blender is the Python, with `bpy`, that CREATURE_TEACHER_BPY names.
Each call starts one process, so give it many files at once.
"""

import json
import os
import platform
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from creature_teacher.formats.gltf.container import unpack_glb
from creature_teacher.formats.models.reading import read_model
from creature_teacher.model.clips import sample_clip
from tests.support.needs import need

SCRIPTS = Path(__file__).with_name("judge_scripts")


@dataclass(frozen=True)
class Posing:
    """A clip of a file, by name, at some times. A BVH file's one clip needs no name."""

    path: Path
    clip: str | None
    times_s: tuple[float, ...]
    fps: int = 30


@dataclass(frozen=True)
class ThreePose:
    model_from_node: np.ndarray  # (T, N, 4, 4), by node index
    vertices: list[np.ndarray]  # (T, V, 3) in model space for each of Model.meshes: the vertices that triangles use


@dataclass(frozen=True)
class Seen:
    """What a program that knows nodes by name made of a file."""

    joints: dict[str, np.ndarray]  # (T, 3) in model space, for each bone and object
    clips: list[str]
    points: np.ndarray | None = None  # (T, V, 3): some of the posed vertices, if it skins them
    images: int | None = None  # how many it found


def validator_errors(*paths):
    """For each file, the set of its error codes."""
    return [
        set(codes)
        for codes in _ask([_node("gltf-validator"), SCRIPTS / "validator.cjs"], [str(path) for path in paths])
    ]


def three_poses(*posings):
    return [
        ThreePose(
            np.reshape(answer["matrices"], (len(answer["matrices"]), -1, 4, 4)).swapaxes(2, 3),
            [np.reshape(mesh, (len(mesh), -1, 3)) for mesh in answer["meshes"]],
        )
        for answer in _ask([_node("three"), SCRIPTS / "three.cjs"], _questions(posings))
    ]


def blender_poses(*posings):
    return _seen([bpy_python(), SCRIPTS / "blender_poses.py"], posings)


def three_poses_by_name(*posings):
    """Of FBX and BVH files."""
    return _seen([_node("three"), SCRIPTS / "three_named.cjs"], posings)


def babylon_poses(*posings):
    return _seen([_node("@babylonjs/core", "@babylonjs/loaders"), SCRIPTS / "babylon.cjs"], posings)


def playcanvas_poses(*posings):
    """It cannot load a texture here."""
    return _seen([_node("playcanvas"), SCRIPTS / "playcanvas.cjs"], posings)


def vrma_poses(*posings):
    """Of avatars, each with a .vrma for its clip: node places (T, N, 3), and expressions' weights by name."""
    answers = _ask([_node("three", "@pixiv/three-vrm-animation"), SCRIPTS / "vrma.cjs"], _questions(posings))
    return [(np.array(answer["places"]), answer["expressions"]) for answer in answers]


def ufbx_poses(*posings):
    """Through our own FBX reader, which is ufbx and shares no code with the writer."""
    return [_played(read_model(one.path), one) for one in posings]


def autodesk_poses(*posings):
    """Through FBX2glTF, which has Autodesk's SDK in it. It bakes at 24 fps, and its skin weights are unsound."""
    program = _package("fbx2gltf") / "bin" / platform.system().replace("Windows", "Windows_NT") / "FBX2glTF"
    seen = []
    for one in posings:
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copy(one.path, Path(folder, "given.fbx"))  # It unpacks textures beside the file.
            subprocess.run(
                [program, "--binary", "-i", copy, "-o", Path(folder, "back")], capture_output=True, check=True
            )
            seen.append(replace(_played(read_model(Path(folder, "back.glb")), one), points=None))
    return seen


def _played(model, posing):
    skeleton, clips = model.skeleton, [clip.name for clip in model.clips]
    poses = sample_clip(skeleton, model.clips[clips.index(posing.clip)], np.array(posing.times_s))
    matrices = skeleton.model_from_node(poses)
    points = [
        np.concatenate([model.skinned_positions(mesh, *skin) for mesh in model.meshes])
        for skin in zip(model.skin_matrices(matrices), poses.morph, strict=True)
    ]
    joints = {name: matrices[:, node, :3, 3] for node, name in enumerate(skeleton.names)}
    return Seen(joints, clips, np.array(points), len(unpack_glb(model.source_glb)[0].get("images", ())))


def _seen(command, posings):
    return [
        Seen(
            {name: np.array(path) for name, path in answer["joints"].items()},
            answer["clips"],
            np.array(answer["points"]) if "points" in answer else None,
            answer.get("images"),
        )
        for answer in _ask(command, _questions(posings))
    ]


def bpy_python():
    python = os.environ.get("CREATURE_TEACHER_BPY", "")
    need(python and shutil.which(python), "Blender: a Python with the bpy package, named by CREATURE_TEACHER_BPY")
    return python


def _node(*packages):
    for package in packages:
        _package(package)
    need(shutil.which("node"), "Node.js")
    return "node"


def _package(name):
    folders = [Path(folder, name) for folder in os.environ.get("NODE_PATH", "").split(os.pathsep) if folder]
    found = next(filter(Path.is_dir, folders), None)
    need(found, f"the npm package {name} on NODE_PATH")
    return found


def _questions(posings):
    return [
        {"path": str(one.path), "clip": one.clip, "times": [float(t) for t in one.times_s], "fps": one.fps}
        for one in posings
    ]


def _ask(command, questions):
    """The answer comes in a file, as the judges print chatter of their own."""
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "answers.json")
        asked = json.dumps(questions)
        done = subprocess.run([*command, answers], input=asked, capture_output=True, encoding="utf-8", errors="replace")
        assert answers.exists(), f"{command[-1].name} failed:\n{done.stdout[-1000:]}\n{done.stderr[-3000:]}"
        return json.loads(answers.read_bytes())
