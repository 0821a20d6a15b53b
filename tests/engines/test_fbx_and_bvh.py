"""ufbx, Autodesk's reader, three.js and Blender pose our FBX and BVH exports of varied rigs as we do."""

from itertools import cycle

import pytest

from creature_teacher.formats.bvh.writing import joint_names
from tests.support.engine_cases import CLIP, TOLERANCE, in_metres
from tests.support.judges import autodesk_poses, blender_poses, three_poses_by_name, ufbx_poses

pytestmark = pytest.mark.engines


@pytest.fixture(scope="module")
def fbx(cases):
    """Each rig for one engine, or for none. The sweep tries every pairing."""
    engines = cycle(("unreal", "unity", None))
    return {kind: case.posing(f"-{(engine := next(engines))}.fbx", engine=engine) for kind, case in cases.items()}


@pytest.mark.parametrize("judge", [ufbx_poses, autodesk_poses, three_poses_by_name, blender_poses])
def test_joints_skin_takes_and_textures_of_our_fbx(cases, fbx, judge):
    for (kind, case), theirs in zip(cases.items(), judge(*fbx.values()), strict=True):
        model, in_three = case.rig.model, judge is three_poses_by_name
        if in_three and "unreal" in fbx[kind].path.name:
            theirs = in_metres(theirs)
        assert case.joint_error(theirs) < TOLERANCE, kind
        if judge is not autodesk_poses and (case.has_few_weights or not in_three):
            assert case.skin_error(theirs) < TOLERANCE, kind
        # Autodesk's converter drops a take in which nothing moves.
        assert CLIP in theirs.clips and (len(theirs.clips) == 1 + bool(model.clips) or judge is autodesk_poses), kind
        assert theirs.images or not any(mesh.material.texture for mesh in model.meshes), kind


def test_an_animation_only_fbx_poses_the_skeleton(cases):
    case = cases["fox"]
    (theirs,) = three_poses_by_name(case.posing("-bare.fbx", animation_only=True, engine="unity"))
    assert case.joint_error(theirs) < TOLERANCE and not theirs.points.size


@pytest.mark.parametrize("judge", [three_poses_by_name, blender_poses])
def test_readers_that_differ_on_positions_agree_on_our_bvh(cases, judge):
    posings = [case.posing(".bvh") for case in cases.values()]
    for (kind, case), theirs in zip(cases.items(), judge(*posings), strict=True):
        assert case.joint_error(theirs, joint_names(case.rig, list(case.rig.parts.nodes))) < TOLERANCE, kind
