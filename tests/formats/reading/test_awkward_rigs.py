"""The kinds of rig that have broken other programs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from creature_teacher.anatomy.detect.build import build_rig
from tests.support.gltf_builder import (
    ARMATURE,
    BENT,
    ELBOW,
    FOREARM,
    POSITIONS,
    QUARTER_ABOUT_X,
    QUARTER_ABOUT_Z,
    SHOULDER,
    SKIN,
    Arm,
    posed,
    translation,
)


@pytest.fixture
def arm():
    arm = Arm()
    arm.bend()
    return arm


def require_poses(arm, rest=POSITIONS, bent=BENT, warning=None):
    model = arm.model()
    assert_allclose(posed(model), rest, atol=1e-4)
    assert_allclose(posed(model, 1), bent, atol=1e-4)
    assert [warning in text for text in model.warnings] == [True] * bool(warning)
    rig = build_rig(model)
    assert_allclose(rig.bounds, [rest.min(0), rest.max(0)], atol=1e-4)
    return rig


def test_an_armature_in_centimetres_comes_out_in_metres(arm):
    arm.nodes[ARMATURE]["scale"] = [0.01] * 3
    arm.nodes[ELBOW]["translation"] = [0, 100, 0]
    arm.bind(np.diag([100, 100, 100, 1]) @ [np.eye(4), translation(0, -1, 0)])
    require_poses(arm)


def test_an_armature_both_turned_and_shrunk_is_applied_once(arm):
    arm.nodes[ARMATURE] |= {"rotation": QUARTER_ABOUT_X, "scale": [0.5] * 3, "children": [SHOULDER, SKIN]}
    arm.gltf_json["scenes"][0]["nodes"] = [ARMATURE]
    turn = 0.5 * np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]).T
    require_poses(arm, POSITIONS @ turn, BENT @ turn)


def test_a_node_between_joints_that_the_skin_does_not_list_still_moves_them(arm):
    arm.nodes[SHOULDER]["children"] = []
    arm.child(SHOULDER, translation=[0, 0.75, 0], children=[ELBOW])
    arm.nodes[ELBOW]["translation"] = [0, 0.25, 0]
    assert require_poses(arm).parts.nodes == (SHOULDER, ELBOW)


def test_one_mesh_follows_each_of_its_skins(arm):
    shoulder = arm.child(ARMATURE, translation=[3, 0, 0])
    elbow = arm.child(shoulder, translation=[0, 1, 0])
    arm.child(ARMATURE, mesh=0, skin=arm.add("skins", arm.skin | {"joints": [shoulder, elbow]}))
    beside = POSITIONS + np.array([3, 0, 0])
    require_poses(arm, np.vstack([POSITIONS, beside]), np.vstack([BENT, beside]))


def test_copies_of_one_skin_are_one_skeleton(arm):
    arm.child(ARMATURE, mesh=arm.add("meshes", arm.gltf_json["meshes"][0]), skin=arm.add("skins", arm.skin))
    rig = require_poses(arm, np.vstack([POSITIONS] * 2), np.vstack([BENT] * 2))
    assert rig.model.binding_nodes.tolist() == [SHOULDER, ELBOW]


def test_sixteen_weights_all_count(arm):
    arm.skin["joints"] = [arm.child(SHOULDER if number < 12 else ELBOW) for number in range(16)]
    arm.bind([np.eye(4)] * 12 + [translation(0, -1, 0)] * 4)
    for number in range(4):
        arm.set(f"JOINTS_{number}", np.tile(np.arange(4, dtype=np.uint8) + 4 * number, (16, 1)))
        arm.set(f"WEIGHTS_{number}", np.full((16, 4), 1 / 16))
    all_turned = np.column_stack([1 - POSITIONS[:, 1], 1 + POSITIONS[:, 0], POSITIONS[:, 2]])
    require_poses(arm, bent=0.75 * POSITIONS + 0.25 * all_turned)


def test_weights_that_fall_short_of_one_are_rescaled(arm):
    arm.set("WEIGHTS_0", np.tile([0.7, 0, 0, 0], (16, 1)))
    require_poses(arm, warning="do not sum to one")


def test_vertices_with_no_weights_follow_their_first_joint(arm):
    arm.set("WEIGHTS_0", np.outer(~FOREARM, [1.0, 0, 0, 0]))
    require_poses(arm, warning="no weights")


def test_a_joint_scaled_by_minus_one_on_all_axes(arm):
    arm.nodes[ELBOW]["scale"] = [-1, -1, -1]
    arm.bind([np.eye(4), np.diag([-1, -1, -1, 1]) @ translation(0, -1, 0)])
    require_poses(arm)


@pytest.mark.parametrize("mirror", [(-1, 1, 1), (1, -1, 1), (1, 1, -2), (-1, -1, -1)])
def test_a_matrix_that_holds_a_reflection(arm, mirror):
    arm.nodes[ARMATURE]["matrix"] = np.diag([*mirror, 1]).ravel().tolist()
    require_poses(arm, POSITIONS * mirror, BENT * mirror)


def test_an_animated_node_given_as_a_matrix_keeps_its_place(arm):
    arm.nodes[ELBOW] = {"matrix": translation(0, 1, 0).T.ravel().tolist()}
    require_poses(arm)


def test_absent_inverse_bind_matrices_are_the_identity(arm):
    del arm.skin["inverseBindMatrices"]
    arm.set("POSITION", POSITIONS - np.outer(FOREARM, [0, 1, 0]))
    require_poses(arm)


def test_inverse_bind_matrices_at_an_offset(arm):
    arm.bind([translation(9, 9, 9), np.eye(4), translation(0, -1, 0)])
    arm.gltf_json["accessors"][-1] |= {"byteOffset": 64, "count": 2}
    require_poses(arm)


def test_a_file_saved_away_from_its_bind_pose_rests_as_saved(arm):
    arm.nodes[ELBOW]["rotation"] = QUARTER_ABOUT_Z
    assert_allclose(posed(require_poses(arm, rest=BENT).model, 0), POSITIONS, atol=1e-6)


def test_control_bones_are_not_parts(arm):
    arm.skin["joints"] += [arm.child(ARMATURE, name=name, translation=[0, 2, 1]) for name in ("hand_ik", "MCH-pole")]
    arm.bind([np.eye(4), translation(0, -1, 0), np.eye(4), np.eye(4)])
    assert require_poses(arm).parts.nodes == (SHOULDER, ELBOW)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_weights_stored_as_integers(arm, dtype):
    arm.set("JOINTS_0", np.tile(np.array([0, 1, 0, 0], np.uint8), (16, 1)))
    shares = np.where(FOREARM[:, None], [1, 4, 0, 0], [5, 0, 0, 0])
    arm.set("WEIGHTS_0", (shares * (np.iinfo(dtype).max // 5)).astype(dtype), normalized=True)
    require_poses(arm, bent=0.2 * POSITIONS + 0.8 * BENT)


def test_quantised_keys_in_a_strided_view():
    arm = Arm()
    keys = np.rint(np.array([[0, 0, 0, 1], QUARTER_ABOUT_Z]) * 32767).astype(np.int16)
    output = arm.accessor(np.hstack([keys, np.full((2, 12), 999, np.int16)]), type="VEC4", normalized=True)
    arm.gltf_json["bufferViews"][-1]["byteStride"] = 32
    arm.clip(output)
    require_poses(arm)


def test_a_sparse_accessor_with_no_base_view(arm):
    sparse = {
        "count": 8,
        "indices": {"bufferView": arm.add_view(np.flatnonzero(FOREARM).astype("u1").tobytes()), "componentType": 5121},
        "values": {"bufferView": arm.add_view(bytes([1, 0, 0, 0] * 8))},
    }
    arm.attributes["JOINTS_0"] = arm.add(
        "accessors", {"componentType": 5121, "count": 16, "type": "VEC4", "sparse": sparse}
    )
    require_poses(arm)


def test_two_root_bones_in_one_skin_make_one_creature(arm):
    del arm.nodes[SHOULDER]["children"]
    arm.nodes[ARMATURE]["children"].append(ELBOW)
    parts = require_poses(arm).parts
    assert parts.members == {SHOULDER, ELBOW} and parts.carriers[parts.nodes[1]] == parts.root


def test_two_bones_of_one_name_stay_apart(arm):
    arm.nodes[SHOULDER]["name"] = arm.nodes[ELBOW]["name"] = "Bone"
    names = require_poses(
        arm, warning='share a name, which engines that find bones by name may confuse ("Bone")'
    ).parts.names
    assert names[SHOULDER] != names[ELBOW]


def test_a_leaf_bone_ends_where_its_mesh_does(arm):
    assert_allclose(require_poses(arm).parts.tips[ELBOW], [0, 2, 0], atol=0.15)


def test_an_object_on_a_bone_scaled_to_zero(arm):
    arm.child(arm.child(SHOULDER, translation=[0, 0.5, 0], scale=[0, 0, 0]), mesh=0)
    point = np.tile([0, 0.5, 0], (16, 1))
    require_poses(arm, np.vstack([POSITIONS, point]), np.vstack([BENT, point]))


def test_a_bone_of_zero_length_still_has_a_bar(arm):
    arm.nodes[SHOULDER]["translation"], arm.nodes[ELBOW]["translation"] = [0, 1, 0], [0, 0, 0]
    arm.bind([translation(0, -1, 0)] * 2)
    parts = require_poses(arm).parts
    assert all(np.linalg.norm(parts.tips[part] - parts.anchors[part]) > 0.1 for part in parts.nodes)
