import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.anatomy.posing import PartPose, posed_from_rest, rotations_of
from creature_teacher.maths import quat
from creature_teacher.motion.ik.chains import Aim, Chains, Limb
from creature_teacher.motion.ik.legs import legs_of
from tests.support.performer import rig_named

FORWARD = np.array([0.0, 0.0, 1.0])
STRAIGHT = [(0, 1, 0), (0, 0.5, 0), (0, 0, 0)]
BENT = [(0, 1, 0), (0, 0.5, 0.2), (0, 0, 0)]
ZIGZAG = [(0, 1, 0), (0, 0.7, 0.15), (0, 0.35, -0.15), (0, 0, 0)]
WITH_EMPTY_BONES = [(0, 1, 0), (0, 1, 0), (0, 0.5, 0.2), (0, 0.5, 0.2), (0, 0, 0)]
LONG = [(0, 1 - k / 12, 0.1 * np.sin(np.pi * k / 12)) for k in range(13)]


def solved(points, targets, **aim):
    """The joints of a chain on a root, and its parts' rotations, for each target."""
    points, count = np.array(points, float), len(points)
    anchors = np.vstack([[0, 2, 0], points[:-1]])
    tree = PartTree(tuple(range(count)), ("",) * count, np.arange(count) - 1, anchors, points, np.ones(count))
    chains = Chains.of(tree, [Limb.of(tree, range(1, count), count - 1, points[-1], FORWARD, zigzags=count < 6)])
    pose = PartPose.at_rest(len(targets), count)
    chains.solve(pose, posed_from_rest(tree, pose), Aim(np.array(targets, float)[:, None], **aim), np.ones(1, bool))
    return chains.joints(posed_from_rest(tree, pose))[:, 0], pose.rotation


@pytest.mark.parametrize("points", [BENT, ZIGZAG, WITH_EMPTY_BONES, LONG])
@given(st.floats(-0.4, 0.4), st.floats(0.2, 0.5), st.floats(-0.4, 0.4))
def test_the_end_gets_to_a_target_within_reach(points, x, y, z):
    joints, _ = solved(points, [(x, y, z)])
    assert joints[0, -1] == pytest.approx([x, y, z], abs=0.003)
    assert joints[0, 0] == pytest.approx(points[0])


@pytest.mark.parametrize("points", [STRAIGHT, BENT, ZIGZAG, WITH_EMPTY_BONES, LONG])
def test_a_target_where_the_end_is_changes_nothing(points):
    assert np.abs(quat.to_rotvec(solved(points, [points[-1]])[1])).max() < 1e-7


@pytest.mark.parametrize("points", [STRAIGHT, BENT, ZIGZAG, LONG, [(0, 1, 0), (0, 0.5, -0.01), (0, 0, 0)]])
def test_nothing_pops_on_the_way_through_full_stretch(points):
    heights = np.linspace(0.3, -0.4, 1401)
    joints, _ = solved(points, np.outer(heights, [0, 1, 0]))
    speeds = np.linalg.norm(np.diff(joints, axis=0), axis=-1) / (heights[0] - heights[1])
    assert speeds.max() < 4


@pytest.mark.parametrize("points", [STRAIGHT, BENT])
def test_the_knee_stays_in_front_all_round_a_step(points):
    turn = np.linspace(0, 2 * np.pi, 100)
    joints, _ = solved(points, np.column_stack([0.2 * np.cos(turn), 0.4 + 0.2 * np.cos(turn), 0.5 * np.sin(turn)]))
    assert (np.cross(joints[:, 1] - joints[:, 0], joints[:, 2] - joints[:, 1])[:, 0] > 0).all()


def test_a_joint_limit_holds_every_joint():
    _, rotations = solved(ZIGZAG, [(0.5, 0.8, 0.3), (0, 0.9, -0.6)], limit_rad=0.3)
    assert np.linalg.norm(quat.to_rotvec(rotations), axis=-1).max() == pytest.approx(0.3)


@pytest.mark.parametrize("points", [BENT, [(0, 1, 0), (0, 1, 0), (0, 1, 0)], [(0, 1, 0), (0, 0, 0)]])
def test_targets_at_the_hip_behind_it_and_far_away_give_unit_rotations(points):
    _, rotations = solved(points, [(0, 1, 0), (0, 3, 0), (1e6, 0, 0)])
    assert np.linalg.norm(rotations, axis=-1) == pytest.approx(1)


def test_planted_legs_put_soles_in_place_and_leave_feet_turned_as_they_were():
    rig = rig_named("fox")
    legs, pose = legs_of(rig), PartPose.at_rest(1, len(rig.parts.carriers))
    pose.shift[:, rig.parts.root] = np.array([0.1, -0.15, 0.05]) * legs.lengths[0]
    pose.rotation[:, rig.parts.root] = quat.from_rotvec(np.array([0.05, 0.1, 0.1]))
    posed = posed_from_rest(rig.parts, legs.planted(pose, legs.soles[None]))
    assert legs.soles_in(posed)[0] == pytest.approx(legs.soles, abs=0.003 * legs.lengths[0])
    assert rotations_of(posed[0, legs.last_parts]) == pytest.approx(pose.rotation[0, [rig.parts.root] * 4])
