"""Blender's own FBX import puts joints and vertices where ours does."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree

from creature_teacher.formats.models.reading import read_model
from creature_teacher.model.clips import sample_clip
from tests.support.needs import corpus, need

pytestmark = pytest.mark.engines

# File: a take, when it starts in the file, and times in it that fall on the file's frames.
TAKES = {
    "quaternius_dragon.fbx": ("DragonArmature|Dragon_Attack", 0, (0.25, 0.5)),
    "quaternius_robot.fbx": ("RobotArmature|Robot_Dance", 0, (0.5, 1.5)),
    "ufbx_kenney_character.fbx": ("Take 001", 0, (0, 0.5)),
    "ufbx_slime_ascii.fbx": ("Idle", 1 / 30, (0, 1)),
    "ufbx_sausage_ascii.fbx": ("spin", 20 / 24, (0, 0.5)),
}


@pytest.fixture(scope="module")
def blender_poses():
    python = os.environ.get("CREATURE_TEACHER_BPY") or (importlib.util.find_spec("bpy") and sys.executable)
    need(python, "Blender: install bpy, or set CREATURE_TEACHER_BPY to a Python that has it")
    jobs = [
        {"file": str(corpus(f"rigs/{name}")), "take": take, "times_s": [start_s + time_s for time_s in times_s]}
        for name, (take, start_s, times_s) in TAKES.items()
    ]
    script = Path(__file__).with_name("blender_fbx_poses.py")
    done = subprocess.run([python, script, json.dumps(jobs)], capture_output=True, text=True, check=False)
    assert "\nPOSES " in done.stdout, done.stderr
    return dict(zip(TAKES, json.loads(done.stdout.split("\nPOSES ")[1].splitlines()[0]), strict=True))


@pytest.mark.parametrize("name", TAKES)
def test_posed_joints_and_vertices_agree(blender_poses, name):
    model = read_model(corpus(f"rigs/{name}"))
    skeleton, (take, _, times_s) = model.skeleton, TAKES[name]
    poses = sample_clip(skeleton, next(clip for clip in model.clips if clip.name == take), np.array(times_s, float))
    for moment, theirs in enumerate(blender_poses[name]):
        model_from_node = skeleton.model_from_node(poses[moment])
        matrices = model.skin_matrices(model_from_node)
        vertices = np.vstack([model.skinned_positions(mesh, matrices) for mesh in model.meshes])
        size = np.linalg.norm(np.ptp(vertices, axis=0))
        their_vertices = KDTree(theirs["vertices"])
        assert len(theirs["joints"]) >= 3
        joints = [
            min(
                np.linalg.norm(model_from_node[node, :3, 3] - place)
                for node, own in enumerate(skeleton.names)
                if own == bone
            )
            for bone, place in theirs["joints"].items()
        ]
        assert max(joints) < 1e-3 * size
        assert their_vertices.query(vertices)[0].max() < 1e-3 * size
