"""Skeletons and weights for meshes that the tests model."""

import numpy as np
import pytest
import trimesh

from creature_teacher.document.move_set import with_move
from creature_teacher.errors import InputError
from creature_teacher.formats.opening import open_file
from creature_teacher.maths import quat
from creature_teacher.motion.ik.standing import Standing
from creature_teacher.motion.stance.natural import natural_pose
from creature_teacher.rigging.fitting.branches import find_axis
from creature_teacher.rigging.fitting.fit import fit_bones
from creature_teacher.rigging.fitting.routes import routes_through
from creature_teacher.rigging.solid import Solid
from creature_teacher.rigging.weights import Sources, heat_weights
from creature_teacher.rigging.welding import weld
from tests.support import clay

Y_TO_Z = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def joint(bones, name):
    return bones.heads[bones.names.index(name)]


def weights_by_name(rig):
    return {rig.parts.names[part]: (rig.skin.weights * (rig.skin.parts == part)).sum(1) for part in rig.parts.nodes}


def test_a_dog_gets_a_mirrored_skeleton_with_plain_names_and_nothing_in_its_ears(dog):
    rig, anatomy = dog.rig, dog.rig.anatomy
    places = dict(zip(rig.skeleton.names, rig.skeleton.model_from_rest_node[:, :3, 3], strict=True))
    assert anatomy.forward == (0, 0, 1) and len(anatomy.legs) == 4 and len(anatomy.tails) == 1
    assert rig.parts.names[anatomy.head] == "Head" and not rig.parts.children[anatomy.head]
    assert places["Root"][1] == pytest.approx(rig.bounds[0, 1], abs=1e-6)
    for name, place in places.items():
        assert np.allclose(places[name.replace(".L", ".R")] * [-1, 1, 1], place, atol=1e-6) or name.endswith(".R")
    assert min(np.linalg.norm(places[name] - (0.11, 0.33, -0.26)) for name in ("HindShin.L", "HindFoot.L")) < 0.06


def test_weights_are_whole_keep_to_their_limb_and_hold_an_eye_rigid(dog):
    skin, weights = dog.rig.skin, weights_by_name(dog.rig)
    x, y, z = skin.positions.T
    assert skin.weights.shape[1] == 4 and np.allclose(skin.weights.sum(1), 1, atol=1e-5)
    left_hind = sum(weight for name, weight in weights.items() if name.startswith("Hind") and name.endswith(".L"))
    assert left_hind[(x > 0) & (y < 0.3) & (z < 0)].min() > 0.99 and left_hind[(x < 0) & (y < 0.4)].max() == 0
    assert left_hind[(np.abs(z) < 0.1)].max() < 0.05
    eye = np.abs(np.linalg.norm(skin.positions - (0.08, 0.96, 0.72), axis=1) - 0.025) < 1e-5
    assert eye.sum() >= 42 and (weights["Head"][eye] == 1).all()
    assert max(np.ptp(weight[skin.triangles], axis=1).max() for weight in weights.values()) < 0.75


def test_a_fitted_dog_walks_with_no_correction(dog):
    document = with_move(dog, "Walk")
    assert document.plan(document.moving_clips[0]).ground_speed > 0.2


def test_a_dog_that_was_modelled_bowing_gets_up(tmp_path):
    rig = open_file(clay.saved(tmp_path, "bowing dog")).rig
    standing = Standing.of(rig, natural_pose(rig)).rig
    (before, _), (shoulder, sole) = (
        (each.parts.anchors[each.anatomy.legs[0].parts[0]], each.anatomy.legs[0].sole) for each in (rig, standing)
    )
    assert len(rig.anatomy.legs) == 4 and shoulder[1] > before[1] + 0.1
    assert abs(sole[1] - rig.anatomy.ground_y) < 0.02 and sole[2] - shoulder[2] < 0.25


def test_a_person_with_z_up_in_millimetres_and_a_hole_and_flipped_faces_is_stood_up():
    points, triangles = clay.sculpt("person")
    whole = ~(np.linalg.norm(points[triangles[:, 0]] - (0, 1.15, 0.14), axis=1) < 0.07)
    bones = fit_bones(weld(1000 * points @ Y_TO_Z.T, triangles[whole, ::-1]))
    assert np.allclose([bones.up, bones.forward], [(0, 0, 1), (0, -1, 0)])
    for name, place in {
        "Shin.L": (0.12, 0.48, 0.02),
        "Foot.L": (0.12, 0.07, 0),
        "UpperArm.R": (-0.15, 1.39, 0),
    }.items():
        assert np.linalg.norm(joint(bones, name) / 1000 @ Y_TO_Z - place) < 0.08, name
    assert abs(joint(bones, "Chest")[1]) < 30


@pytest.mark.parametrize(("shape", "arms", "highest"), [("mouse", 2, 1.0), ("four arms", 4, 1.5)])
def test_ears_that_are_longer_than_arms_get_no_bones_but_a_second_pair_of_arms_does(shape, arms, highest):
    bones = fit_bones(weld(*clay.sculpt(shape)))
    heights = [joint(bones, name)[1] for name in bones.names if name.startswith("UpperArm")]
    assert len(heights) == arms and max(heights) < highest


def blades(root, tips, radius=0.02):
    return clay.mirrored(*(([root, tip], radius) for tip in tips))


def names_for(strokes):
    return {
        name.split(".")[0].rstrip("0123456789") for name in fit_bones(weld(*clay.surface_around(strokes, 0.02))).names
    }


def test_broad_ears_on_a_beast_are_not_wings():
    ears = blades((0.05, 0.98, 0.64), [(0.55 - 0.4 * k, 1.3 + 0.3 * k, 0.64) for k in np.linspace(0, 0.8, 14)])
    assert not names_for([*clay.SHAPES["dog"], *ears]) & {"Wing"}


def test_short_spikes_on_a_persons_back_are_not_arms():
    spikes = clay.mirrored(([(0.08, 1.15, -0.08), (0.36, 1.05, -0.25)], 0.025))
    assert not names_for([*clay.SHAPES["person"], *spikes]) & {"UpperArmB"}


def test_a_stout_body_with_no_limb_stays_on_end():
    bones = fit_bones(weld(*clay.surface_around([([(0, 0.2, 0), (0, 0.9, 0)], 0.25)], 0.03)))
    assert bones.up == pytest.approx((0, 1, 0))


def test_flat_wings_behind_a_body_are_not_a_floor():
    points, triangles = clay.surface_around([([(0, 0.3, 0.11), (0, 0.7, 0.11)], 0.1)], 0.02)
    wings = [(0, 0.5, 0), (0.6, 0.1, 0), (0.6, 0.9, 0), (-0.6, 0.9, 0), (-0.6, 0.1, 0)]
    sheet = len(points) + np.array([[0, 1, 2], [0, 3, 4]])
    assert "Hips" in fit_bones(weld(np.vstack([points, wings]), np.vstack([triangles, sheet]))).names


def test_a_body_that_only_crosses_its_mirror_plane_still_has_an_axis():
    filled = np.zeros((41, 5, 5), bool)
    filled[2:-2, 2, 2] = True
    solid = Solid(filled, np.array([-0.5, 0, 0]), 0.025)
    assert find_axis(routes_through(solid), 0.0).length > 0


def test_a_beetle_that_stands_askew_and_off_centre_has_six_legs():
    points, triangles = clay.sculpt("beetle")
    turn = quat.about_y(0.6)
    bones = fit_bones(weld(quat.rotate(turn, points) + np.array([3, 1, -2]), triangles))
    assert sum("Thigh" in name for name in bones.names) == 6 and bones.up[1] == 1
    assert abs(bones.forward @ quat.rotate(turn, np.array([0.0, 0, 1]))) > 0.998


def test_a_worm_has_no_legs_and_leads_with_its_thick_end():
    points, triangles = clay.sculpt("worm")
    bones = fit_bones(weld(points * [-1, 1, -1], triangles))
    assert bones.forward[2] == -1 and not any("." in name for name in bones.names) and len(bones.names) > 9


def test_a_dense_surface_gets_the_weights_of_a_coarse_one():
    ball = trimesh.creation.icosphere(4)
    sources = Sources(np.array([[0.0, -1.6, 0], [0, 0, 0]]), np.array([[0.0, 0, 0], [0, 1.6, 0]]))
    upper = []
    for mesh in (ball, ball.subdivide().subdivide().subdivide()):
        surface = weld(mesh.vertices * [1, 2, 1], mesh.faces)
        bones, weights = heat_weights(surface, sources)
        upper.append((weights * (bones == 1)).sum(1)[surface.of_vertex[: len(ball.vertices)]])
    assert np.abs(upper[0] - upper[1]).mean() < 0.02 and np.abs(upper[0] - upper[1]).max() < 0.12


def _two_balls():
    return clay.with_ball(clay.with_ball((np.empty((0, 3)), np.empty((0, 3), int)), (0, 0, 0), 1), (5, 0, 0), 1)


@pytest.mark.parametrize(
    ("mesh", "cause"),
    [
        ((np.array([[0.0, 0, 0], [1, 0, 1], [0, 1, 0], [1, 1, 1]]), np.array([[0, 1, 2], [2, 1, 3]])), "flat sheet"),
        ((np.array([[0.0, 0, 0], [1, 1, 1], [2, 2, 2]]), np.array([[0, 1, 2]])), "no area"),
        (_two_balls(), "several objects"),
        (
            clay.with_ball((np.array([[-9.0, 0, -9], [9, 0, -9], [0, 0, 9]]), np.array([[0, 1, 2]])), (0, 1, 0), 1),
            "floor",
        ),
    ],
)
def test_what_cannot_be_a_creature_is_told_why(mesh, cause):
    with pytest.raises(InputError, match=cause):
        fit_bones(weld(*mesh))
