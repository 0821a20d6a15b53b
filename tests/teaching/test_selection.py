import numpy as np
import pytest

from creature_teacher.controls.frame import Frame, Hand
from creature_teacher.maths.arrays import unit, vec3
from creature_teacher.studio.state import Haptic
from creature_teacher.studio.step import step
from tests.support.performer import FAR_LEFT_M, Performer, ellipse


def names(performer):
    return {performer.rig.parts.names[part] for part in performer.state.selected}


def reach(performer, part):
    performer.selecting_m = performer.point_m(part)
    return performer.frame(5)


def glide(performer, end_m, frames, select=True):
    for position_m in np.linspace(performer.selecting_m, end_m, frames + 1)[1:]:
        performer.selecting_m = position_m
        performer.frame(select=select)
    return performer


@pytest.mark.parametrize("dominant", ["right", "left"])
def test_a_near_hand_pauses_and_highlights_and_a_pinch_selects(dominant):
    performer = reach(Performer("skull", dominant=dominant), "WingTip.L")
    paused_s = performer.state.playhead.time_s
    performer.frame(10)
    assert performer.state.playhead.time_s == paused_s
    assert performer.state.selector.hovered == performer.part("WingTip.L")
    assert Haptic("left" if dominant == "right" else "right", "part") in performer.requests
    assert names(performer) == set()
    assert names(performer.frame(3, select=True).frame()) == {"WingTip.L"}
    assert glide(performer, FAR_LEFT_M, 60, select=False).state.playhead.time_s != paused_s


def test_a_slow_sweep_takes_what_it_passes_and_one_begun_in_the_selection_removes():
    performer = reach(Performer("skull"), "WingTip.L").frame(select=True)
    for part in ("WingMiddle.L", "Wing.L"):
        glide(performer, performer.point_m(part), 60)
    assert names(performer.frame()) == {"WingTip.L", "WingMiddle.L", "Wing.L"}
    glide(performer.frame(select=True), performer.point_m("WingMiddle.L"), 60)
    assert names(performer) == {"WingTip.L"}


def test_a_fast_sweep_grows_the_cursor_and_skips_nothing_between_frames():
    performer = reach(Performer("skull"), "WingTip.L").frame(select=True)
    resting_m = performer.state.selector.radius_m
    glide(performer, performer.point_m("WingTip.R"), 4)
    assert performer.state.selector.radius_m > 5 * resting_m
    assert performer.state.selected == performer.rig.parts.members


def test_a_short_pinch_outside_clears_and_a_long_one_does_not():
    performer = Performer("skull").select("Wing.L")
    assert names(performer.frame(60, select=True).frame()) == {"Wing.L"}
    assert names(performer.frame(5, select=True).frame()) == set()


def test_a_jumping_or_reappearing_hand_selects_nothing():
    performer = reach(Performer("skull"), "WingTip.L").frame(select=True)
    performer.selecting_m = performer.point_m("WingTip.R")
    assert names(performer.frame(5, select=True)) == {"WingTip.L"}
    assert names(performer.frame().frame(3, lost=["select"]).frame(5, select=True)) == {"WingTip.L"}


def test_during_a_gesture_the_other_hand_neither_pauses_nor_selects_until_it_enters_again():
    performer = reach(Performer("skull").select("Wing.L"), "Skull")
    performer.perform(ellipse((0, 0.2, 0), (0, 0, 0), 0.8))
    before_s = performer.state.playhead.time_s
    assert performer.frame(3).state.playhead.time_s != before_s
    glide(performer, FAR_LEFT_M, 30, select=False)
    assert reach(performer, "Skull").state.selector.pauses


def test_pointing_selects_from_a_distance_and_hovering_does_not_pause():
    performer = Performer("skull")
    eye_m = np.array([0.0, 1.3, 1.0])
    aim = vec3(unit(performer.point_m("Skull") - eye_m))
    state = performer.state
    for index, pinch in enumerate([False, False, True]):
        assert not state.selector.pauses
        state, _ = step(state, Frame(index / 60, left=Hand(vec3(eye_m), pinch, aim=aim)))
    assert state.selected == {performer.part("Skull")}


def test_locked_parts_cannot_be_selected():
    performer = Performer("skull")
    performer.act("lock", parts=[performer.part("WingTip.L")])
    assert "WingTip.L" not in names(reach(performer, "WingTip.L").frame(3, select=True))
    assert names(performer.frame().select("WingTip.L", "Wing.R")) == {"Wing.R"}


def test_two_grips_turn_and_resize_the_creature_about_the_hands():
    performer = Performer("skull")
    before, middle_m = performer.state.placement, np.array([0.0, 1.2, -0.4])
    for share in np.linspace(0, 1, 30):
        half_m = 0.1 * (1 + share) * np.array([np.cos(share), 0, -np.sin(share)])
        performer.selecting_m, performer.moving_m = middle_m - half_m, middle_m + half_m
        performer.frame(grip=True)
    after = performer.state.placement
    assert (after.yaw - before.yaw, after.scale / before.scale) == pytest.approx((1, 2))
    assert np.allclose(after.to_model(middle_m), before.to_model(middle_m))
