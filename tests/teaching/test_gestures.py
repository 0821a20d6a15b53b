import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from creature_teacher.controls.placement import Placement
from creature_teacher.maths.arrays import unit
from creature_teacher.studio.state import Haptic
from tests.support.performer import Performer, ellipse, stroke

FLAP = ellipse((0, 0.15, 0), (0, 0, 0.05), 0.8)


def bar(performer, part):
    tree, part = performer.rig.parts, performer.part(part)
    return tree.tips[part] - tree.anchors[part]


def posed_bar(performer, part):
    anchor = performer.rig.parts.anchors[performer.part(part)]
    return (performer.path_of(part) - performer.path_of(part, anchor)).mean(0)


@given(st.tuples(*[st.floats(-0.4, 0.4)] * 3), st.floats(-3, 3), st.floats(0.5, 3))
def test_the_bar_points_at_its_tip_plus_the_hands_displacement(offset, yaw, scale):
    performer = Performer("pendulum", placement=Placement((0.2, 1, -0.5), yaw, scale)).select("Pendulum")
    performer.perform(stroke(offset))
    assert np.allclose(unit(posed_bar(performer, "Pendulum")), unit(bar(performer, "Pendulum") + offset), atol=0.02)


def test_a_hand_that_follows_the_arc_passes_a_right_angle():
    performer = Performer("pendulum").select("Pendulum")
    rest, angles = bar(performer, "Pendulum"), np.linspace(0, 2.4, 50)[:, None]
    arc = np.cos(angles) * rest + np.sin(angles) * np.cross([0, 0, 1], rest)
    assert np.allclose(posed_bar(performer.perform(arc - rest), "Pendulum"), arc[-1], atol=1e-3)


def test_a_pose_on_a_posed_parent_still_follows_the_hand():
    performer = Performer("skull").select("Wing.L").perform(stroke((0, 0.2, 0.1)))
    before = posed_bar(performer, "WingTip.L")
    performer.select("WingTip.L").perform(stroke((0, 0, -0.1)))
    assert np.allclose(unit(posed_bar(performer, "WingTip.L")), unit(before + np.array([0, 0, -0.1])), atol=1e-3)


def test_each_rigid_body_has_its_own_bar_and_unselected_children_ride_along():
    performer = Performer("skull").select("Wing.L", "WingMiddle.L", "Wing.R").perform(stroke((0, 0.1, 0)))
    assert [grip.parts for grip in performer.clip.layers[0].grips] == [(1, 2), (4,)]
    for tip in ("WingTip.L", "WingTip.R"):
        assert performer.path_of(tip)[0, 1] > performer.rig.parts.tips[performer.part(tip)][1] + 0.05


def test_a_short_bar_acts_as_one_of_ten_centimetres_and_precision_quarters_the_hand():
    tiny = Performer("pendulum", placement=Placement((0, 1, 0), 0, 0.05)).select("Pendulum")
    tiny.perform(stroke((2, 0, 0)))
    assert unit(posed_bar(tiny, "Pendulum"))[0] == pytest.approx(np.sqrt(0.5), abs=0.01)
    precise = Performer("pendulum").select("Pendulum").act("precise").perform(stroke((0.4, 0, 0)))
    assert np.allclose(unit(posed_bar(precise, "Pendulum")), unit(bar(precise, "Pendulum") + np.array([0.1, 0, 0])))


def test_scaling_and_the_axis_lock():
    performer = Performer("pendulum").select("Pendulum").act("scaling", on=True).act("lock_axis", axis="up")
    rest = bar(performer, "Pendulum")
    performer.perform(stroke(0.5 * rest + [0.3, 0, 0.2]))
    assert np.allclose(posed_bar(performer, "Pendulum"), rest * [1, 1.5, 1], atol=1e-3)


def circle_other_hand(performer, axis_a, axis_b, angle_rad):
    performer.selecting_m = performer.moving_m + 0.2 * np.array(axis_a)
    performer.frame(2).frame(2, move=True)
    for angle in np.linspace(0, angle_rad, 40):
        performer.selecting_m = performer.moving_m + 0.2 * (
            np.cos(angle) * np.array(axis_a) + np.sin(angle) * np.array(axis_b)
        )
        performer.frame(select=True, move=True)
    return performer.frame(2)


def test_circling_the_other_hand_rolls_about_the_bar():
    performer = circle_other_hand(Performer("pendulum").select("Pendulum"), (0, 0, 1), (1, 0, 0), np.pi / 2)
    tip, axis = performer.rig.parts.tips[1], unit(bar(performer, "Pendulum"))
    across = np.array([1.0, 0, 0])
    assert np.allclose(performer.path_of("Pendulum"), tip)
    assert np.allclose(performer.path_of("Pendulum", tip + across)[0] - tip, np.cross(across, axis), atol=0.01)


def test_a_body_with_no_anchor_is_carried_and_turned_by_both_hands_or_by_the_toggle():
    carried = Performer("fish").act("select_all").perform(stroke((0.1, 0.2, 0)))
    assert np.allclose(carried.path_of("Head")[0] - carried.rig.parts.tips[1], (0.1, 0.2, 0))
    turned = circle_other_hand(Performer("fish").act("select_all"), (0, 0, 1), (1, 0, 0), np.pi / 2)
    x, y, z = bar(turned, "Head")
    assert np.allclose(posed_bar(turned, "Head"), (z, y, -x), atol=1e-3)
    toggled = Performer("fish").select("Body").act("turn_body").perform(stroke((0.2, 0, 0)))
    anchor = toggled.rig.parts.anchors[0]
    assert np.allclose(toggled.path_of("Body", anchor), anchor)
    assert posed_bar(toggled, "Body")[0] > 0.02


def test_a_loop_is_found_before_release_and_kept_by_it():
    performer = Performer("skull").select("Wing.L").move(FLAP)
    assert performer.state.gesture.detector.loop is not None
    assert performer.requests.count(Haptic("right", "loop")) == 1
    assert not performer.clip.layers
    assert performer.frame().clip.duration_s == pytest.approx(0.8, rel=0.02)


def test_a_short_pinch_of_the_other_hand_cancels_and_the_held_pinch_starts_nothing():
    performer = Performer("skull").select("Wing.L").move(FLAP)
    performer.frame(4, select=True, move=True).frame(move=True).perform(FLAP)
    assert not performer.clip.layers
    assert performer.state.selected


def test_a_short_loss_is_bridged_and_a_long_one_cancels():
    bridged = Performer("skull").select("Wing.L").move(FLAP).frame(6, lost=["move"]).frame(move=True).frame()
    assert bridged.clip.has_cycle
    lost = Performer("skull").select("Wing.L").move(FLAP).frame(40, lost=["move"]).perform(FLAP)
    assert not lost.clip.layers


def test_a_jumping_cursor_bends_nothing():
    performer = Performer("pendulum").select("Pendulum").frame(5, move=True)
    performer.moving_m = performer.moving_m + 1.0
    assert not performer.frame(5, move=True).frame().clip.layers


def test_a_pose_lasts_a_second_and_can_be_made_a_loop_anyway():
    performer = Performer("pendulum").select("Pendulum").perform(stroke((0.3, 0, 0), seconds=0.8))
    assert (performer.clip.duration_s, performer.state.offer) == (1, "loop_anyway")
    performer.act("loop_anyway")
    assert len(performer.clip.layers) == 1
    assert np.ptp(performer.path_of("Pendulum")[:, 0]) > 0.2
    assert not performer.act("undo").clip.has_cycle
