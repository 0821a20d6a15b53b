"""Files whose default pose is of no use."""

import numpy as np
import pytest

from creature_teacher.formats.gltf.container import Appender, unpack_glb
from creature_teacher.formats.models.reading import read_model, rig_from_glb
from creature_teacher.formats.project.archive import decode_project, encode_project
from creature_teacher.maths import quat
from creature_teacher.model.clips import sample_clip
from creature_teacher.motion.ik.standing import Standing
from creature_teacher.motion.stance.natural import natural_pose
from creature_teacher.shell.commands.info import describe
from tests.support.exports import Export
from tests.support.performer import Performer, ellipse, rig_named

FOX = rig_named("fox")
HIPS, HEAD = FOX.parts.root, FOX.anatomy.head


def saved_with(changes, clip_keys=None):
    """The fox, with other defaults for some nodes, and perhaps a clip that holds these (node, path) at a value."""
    gltf_json, binary = unpack_glb(FOX.model.source_glb)
    for node, change in changes.items():
        gltf_json["nodes"][node] |= {path: np.asarray(value, float).tolist() for path, value in change.items()}
    gltf = Appender(gltf_json, binary)
    for (node, path), value in (clip_keys or {}).items():
        times, values = gltf.add_accessor(np.array([0.0, 1.0]), bounds=True), gltf.add_accessor(np.tile(value, (2, 1)))
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        gltf.add(
            "animations", {"name": "Idle", "samplers": [{"input": times, "output": values}], "channels": [channel]}
        )
    return rig_from_glb(gltf.glb(), "fox.glb")


def turned(node, *rotvec):
    return {"rotation": quat.mul(quat.from_rotvec(np.array(rotvec, float)), FOX.skeleton.rest.rotation[node])}


def lying():
    return saved_with({HIPS: turned(HIPS, 0, 0, np.pi / 2)})


def tiny():
    return saved_with({HIPS: {"scale": [0.01] * 3}}, {(HIPS, "scale"): np.ones(3)})


@pytest.mark.parametrize(("make", "fault"), [(lying, "lying down"), (tiny, "at the wrong size")])
def test_it_rests_in_its_bind_pose_and_says_so_and_the_file_keeps_its_defaults(make, fault, tmp_path):
    rig = make()
    assert rig.model.warnings == (f"It was saved {fault}, so its stance is taken from its bind pose.",)
    assert [leg.parts for leg in rig.anatomy.legs] == [leg.parts for leg in FOX.anatomy.legs]
    person = Performer(rig).select("Tail1").perform(ellipse((0.05, 0, 0), (0, 0.01, 0), 0.8))
    reopened = decode_project(encode_project(person.state.document), "fox.creature")
    assert reopened.rig.bounds == pytest.approx(FOX.bounds, abs=1e-4)

    Export(reopened, tmp_path)
    exported = read_model(next(tmp_path.glob("*.glb")))
    skeleton = exported.skeleton
    assert skeleton.rest.rotation == pytest.approx(rig.model.saved_pose.rotation)
    assert skeleton.rest.scale == pytest.approx(rig.model.saved_pose.scale)
    played = skeleton.model_from_node(sample_clip(skeleton, exported.clips[-1], np.array([0.3])))[0]
    assert played[HEAD, :3, 3] == pytest.approx(FOX.parts.anchors[HEAD], abs=1e-4)

    info = describe(rig)
    for parts, places in ((info["parts"], skeleton), (info["standing"]["parts"], FOX.skeleton)):
        anchor = next(part["anchor"] for part in parts if part["node"] == HEAD)
        assert anchor == pytest.approx(places.model_from_rest_node[HEAD, :3, 3], abs=1e-4)


def test_its_own_clip_still_has_the_saved_values_that_it_does_not_key():
    rig = saved_with({HIPS: {"scale": [0.01] * 3}, HEAD: turned(HEAD, 0, 1, 0)}, {(HIPS, "scale"): np.ones(3)})
    played = sample_clip(rig.skeleton, rig.model.clips[-1], np.array([0.5]))[0]
    assert played.rotation[HEAD] == pytest.approx(turned(HEAD, 0, 1, 0)["rotation"], abs=1e-6)


def test_one_saved_in_mid_gallop_keeps_that_pose_until_it_gets_its_stance():
    hips = [leg.parts[0] for leg in FOX.anatomy.legs]
    rig = saved_with({hip: turned(hip, swing, 0, 0) for hip, swing in zip(hips, (-1.2, -0.3, 1.2, 0.9), strict=True)})
    assert "mid-movement" in rig.model.warnings[0]
    assert rig.model.saved_pose is None
    standing = Standing.of(rig, natural_pose(rig)).rig
    for leg, expected in zip(standing.anatomy.legs, FOX.anatomy.legs, strict=True):
        assert leg.sole == pytest.approx(expected.sole, abs=1e-3)


def test_a_sound_pose_is_kept_though_the_bind_pose_or_a_clip_lies_down():
    tipped = turned(HIPS, np.pi / 2, 0, 0)["rotation"]
    rig = saved_with({HEAD: turned(HEAD, 0, 0.8, 0)}, {(HIPS, "rotation"): tipped})
    assert (rig.model.warnings, rig.model.saved_pose) == ((), None)
