"""The Khronos validator and the engines that run here load our glTF exports of varied rigs, and pose them as we do."""

from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.formats.opening import open_file
from tests.support.engine_cases import CLIP, FRAMES, TOLERANCE
from tests.support.godot import godot_poses
from tests.support.judges import babylon_poses, blender_poses, playcanvas_poses, three_poses, validator_errors
from tests.support.needs import corpus
from tests.support.taught import taught

pytestmark = pytest.mark.engines

# Blender places the rigid meshes of this file unlike three.js, in the source as in the export.
BLENDER_MISPLACES_MESHES = "morphs, two skins"


@pytest.fixture(scope="module")
def for_godot(cases):
    return {kind: case.posing("-godot.glb", engine="godot") for kind, case in cases.items()}


def test_other_peoples_rigs_are_among_those_judged(cases):
    corpus("rigs")
    assert len(cases) >= 10


def test_the_validator_finds_no_error_that_the_source_lacks(cases, for_godot):
    paths = []
    for kind, case in cases.items():
        paths += [case.stem.with_name(case.stem.name + "-source.glb"), for_godot[kind].path]
        paths[-2].write_bytes(case.rig.model.source_glb)
        paths += [case.export("-all.glb", clips=None), case.export("-some.gltf", fps=24)]
        paths += [case.export("-bare.glb", animation_only=True)]
        document = open_file(paths[-2])
        again = taught(document.rig, replace(document, current=document.clips[-2].id))
        paths += [replace(case, document=again).export("-again.glb", fps=12)]
    errors = validator_errors(*paths)
    added = {path.name: errors[number] - errors[number - number % 6] for number, path in enumerate(paths)}
    assert {name: codes for name, codes in added.items() if codes} == {}


def test_three_js_puts_every_node_and_vertex_where_we_do(cases, for_godot):
    kinds = [kind for kind in cases if kind != "Draco"]  # its Draco decoder needs a browser
    posings = [(kind, cases[kind].posing(".glb" if number % 3 else ".gltf")) for number, kind in enumerate(kinds)]
    posings += [(kind, for_godot[kind]) for kind in ("fox", "rigid parts", "meshopt") if kind in cases]
    for (kind, _), theirs in zip(posings, three_poses(*(posing for _, posing in posings)), strict=True):
        case, parts = cases[kind], list(cases[kind].rig.parts.nodes)
        most = TOLERANCE * case.rig.size
        assert np.abs(theirs.model_from_node[:, parts] - case.matrices[:, parts])[..., 3].max() < most, kind
        for mesh, one, other in zip(case.rig.model.meshes, theirs.vertices, case.vertices, strict=True):
            few_weights = ~mesh.weights[:, 4:].any(1)  # three.js reads four
            assert np.abs(one - other)[:, few_weights].max() < most, kind
        assert max(np.ptp(mesh, axis=0).max() for mesh in case.vertices) > 20 * most, kind


def test_blender_poses_our_glb_as_we_do(cases, for_godot):
    # Blender 5.0 has no meshopt decoder, so it reads that model only once the compression is undone.
    posings = {kind: for_godot[kind] if kind in ("Draco", "meshopt") else cases[kind].posing(".glb") for kind in cases}
    *seen, bare = blender_poses(*posings.values(), cases["built-in"].posing("-bare.glb", animation_only=True))
    for (kind, case), theirs in zip(cases.items(), seen, strict=True):
        assert case.joint_error(theirs) < TOLERANCE, kind
        assert kind == BLENDER_MISPLACES_MESHES or case.skin_error(theirs) < TOLERANCE, kind
    assert cases["built-in"].joint_error(bare) < TOLERANCE and not bare.points.size


def test_godot_3_loops_the_clip_and_takes_travel_and_heading_from_the_root(cases, for_godot):
    for (kind, case), theirs in zip(cases.items(), godot_poses(*for_godot.values()), strict=True):
        table = case.take.table
        assert case.joint_error(theirs) < TOLERANCE and CLIP in theirs.loops, kind
        assert np.abs(theirs.travel - table.travel[FRAMES[-1]]).max() < TOLERANCE * case.rig.size, kind
        assert theirs.heading_rad == pytest.approx(table.heading_rad[FRAMES[-1]], abs=1e-3), kind
    assert cases["fox"].take.table.heading_rad[FRAMES[-1]] > 0.1


def test_babylon_js_poses_the_joints_with_root_motion(cases, for_godot):
    for (kind, case), theirs in zip(cases.items(), babylon_poses(*for_godot.values()), strict=True):
        assert case.joint_error(theirs) < TOLERANCE, kind


def test_playcanvas_poses_the_joints_with_root_motion(cases):
    posings = [case.posing("-unity.glb", engine="unity", animation_only=True) for case in cases.values()]
    for (kind, case), theirs in zip(cases.items(), playcanvas_poses(*posings), strict=True):
        assert case.joint_error(theirs) < TOLERANCE, kind
