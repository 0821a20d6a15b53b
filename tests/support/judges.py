"""Other people's programs as judges of an export: the Khronos validator, three.js and Blender.

The npm packages `gltf-validator` and `three` are found on NODE_PATH. Blender is the Python, with `bpy`, that
CREATURE_TEACHER_BPY names. Each call starts one process, so give it many files at once.
"""

import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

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
class BlenderPose:
    joints: dict[str, np.ndarray]  # (T, 3) in model space, for each bone and object by name
    bounds: np.ndarray  # (T, 2, 3) of the posed meshes
    clips: list[str]
    images: int  # how many of its images have pixels


def validator_errors(*paths):
    """For each file, the set of its error codes."""
    return [set(codes) for codes in _ask([_node(), SCRIPTS / "validator.cjs"], [str(path) for path in paths])]


def three_poses(*posings):
    return [
        ThreePose(
            np.reshape(answer["matrices"], (len(answer["matrices"]), -1, 4, 4)).swapaxes(2, 3),
            [np.reshape(mesh, (len(mesh), -1, 3)) for mesh in answer["meshes"]],
        )
        for answer in _ask([_node(), SCRIPTS / "three.cjs"], _questions(posings))
    ]


def blender_poses(*posings):
    return [
        BlenderPose(
            {name: np.array(path) for name, path in answer["joints"].items()},
            np.array(answer["bounds"]),
            answer["clips"],
            answer["images"],
        )
        for answer in _ask([bpy_python(), SCRIPTS / "blender_poses.py"], _questions(posings))
    ]


def bpy_python():
    python = os.environ.get("CREATURE_TEACHER_BPY", "")
    need(python and shutil.which(python), "Blender: a Python with the bpy package, named by CREATURE_TEACHER_BPY")
    return python


def _node():
    need(_node_has_judges(), "node, with the npm packages gltf-validator and three on NODE_PATH")
    return "node"


@cache
def _node_has_judges():
    probe = ["node", "-e", "require.resolve('gltf-validator'); require.resolve('three')"]
    return shutil.which("node") and subprocess.run(probe, capture_output=True, cwd=SCRIPTS).returncode == 0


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
