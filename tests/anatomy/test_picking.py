import numpy as np
import pytest

from creature_teacher.maths import quat, transforms
from creature_teacher.teaching.picking import Picker
from tests.support.sketches import Sketch

BODY, ARM, WHISKER = 0, 1, 2
INWARD = np.array([0.0, 0.0, -1.0])


@pytest.fixture(scope="module")
def rig():
    sketch = Sketch()
    sketch.bone("", -1, (0, 0, 0), (0, 2, 0), 0.5)
    sketch.bone("", BODY, (0, 1, 0.8), (2, 1, 0.8), 0.1)
    sketch.bone("", BODY, (-0.5, 1, 0), (-2, 1, 0), 0.002)
    return sketch.rig()


def at_rest():
    return np.tile(np.eye(4), (3, 1, 1))


def test_distance_is_to_the_flesh_and_nothing_inside_it(rig):
    picker = Picker(rig, at_rest())
    assert picker.nearest(np.array([0.1, 1.0, -0.2])) == (BODY, 0)
    assert picker.nearest(np.array([1.5, 1.4, 0.8])) == (ARM, pytest.approx(0.3, abs=0.01))
    assert picker.nearest(np.array([0.0, 0.7, -30.0])) == (BODY, pytest.approx(29.5, abs=0.01))


def test_a_ray_picks_the_front_part_even_in_the_middle_of_a_big_triangle(rig):
    picker = Picker(rig, at_rest())
    assert picker.pointed(np.array([0.3, 1.0, 5.0]), INWARD) == (ARM, pytest.approx(4.1))
    for x, y in np.random.default_rng(0).uniform([-0.45, 0.05], [0.45, 0.8], (50, 2)):
        assert picker.pointed(np.array([x, y, 5.0]), 3 * INWARD) == (BODY, pytest.approx(4.5, abs=0.05))


def test_a_ray_forgives_a_near_miss_of_a_thin_part_only(rig):
    picker = Picker(rig, at_rest())
    assert picker.pointed(np.array([-1.5, 1.03, 5.0]), INWARD)[0] == WHISKER
    assert picker.pointed(np.array([-1.5, 1.3, 5.0]), INWARD) is None
    assert picker.pointed(np.array([0.0, 0.5, 5.0]), -INWARD) is None


def test_a_fast_sweep_skips_nothing(rig):
    picker = Picker(rig, at_rest())
    assert picker.swept(np.array([0.3, 1, 9.0]), np.array([0.3, 1, -9.0]), 0.001) == [BODY, ARM]
    assert picker.swept(np.array([-1.3, 9.0, 0]), np.array([-1.3, -9.0, 0]), 0.02) == [WHISKER]
    beside_arm = np.array([1.5, 1.3, 0.8])
    assert [picker.swept(beside_arm, beside_arm, radius) for radius in (0.15, 0.25)] == [[], [ARM]]


def test_picking_follows_the_pose(rig):
    pose = at_rest()
    pose[ARM] = transforms.compose(np.array([5.0, 0, 0]), quat.about_y(np.pi / 2), np.array([2.0]))
    picker = Picker(rig, pose)
    assert picker.nearest(transforms.apply(pose[ARM], np.array([1.5, 1.4, 0.8]))) == (ARM, pytest.approx(0.6, abs=0.02))
    assert picker.pointed(np.array([0.3, 1.0, 5.0]), INWARD)[0] == BODY


def test_excluded_parts_are_not_there(rig):
    assert Picker(rig, at_rest(), frozenset({ARM})).pointed(np.array([0.3, 1.0, 5.0]), INWARD)[0] == BODY
    nothing, point = Picker(rig, at_rest(), rig.parts.members), np.array([0.0, 1.0, 0.0])
    assert (nothing.nearest(point), nothing.pointed(point, INWARD), nothing.swept(point, -point, 1)) == (None, None, [])


def test_the_quick_bound_never_rules_out_flesh_that_is_in_range(rig):
    pose = at_rest()
    pose[ARM] = transforms.compose(np.array([1.0, 0, 0]), quat.about_y(1.0), np.array([2.0]))
    picker = Picker(rig, pose)
    for point in np.random.default_rng(0).normal(0, 3, (200, 3)):
        assert picker.may_be_within(point, picker.nearest(point)[1] + 1e-9)
    assert not picker.may_be_within(np.array([0.0, 9.0, 0.0]), 1.0)
    assert not Picker(rig, pose, frozenset(range(3))).may_be_within(np.zeros(3), 1.0)
