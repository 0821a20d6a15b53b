"""Bare hands, read from SteamVR's skeletal input."""

import numpy as np
import openvr
import pytest

import creature_teacher as ct
from creature_teacher.motion.clips.curve import OFFSET
from tests.support.steamvr import manifests

pytestmark = pytest.mark.vr
ASIDE_M = np.linspace((0, 0, 0), (0.12, 0, 0), 8)


@pytest.mark.parametrize("kind", [*manifests.BARE_HANDS, "oculus_touch"])
def test_a_pinch_selects_and_teaches_and_replays_whichever_driver_gives_the_hands(visit_bare, stand_in, kind, tmp_path):
    stand_in.use_bare_hands(kind)
    with visit_bare(record=tmp_path / "take.jsonl") as visitor:
        visitor.select("Pendulum").perform(visitor.swings((0.15, 0, 0), 0.5, 2.4))
        stand_in.push("left", "x/click")  # as fingers do, where a driver passes a hand off as a controller
        (layer,) = visitor.frames(3).state.clip.layers
        assert layer.keeps_time and visitor.state.clip.cycle_s == pytest.approx(0.5, rel=0.03)
    assert ct.replay(tmp_path / "take.jsonl")._state.clip.cycle_s == visitor.state.clip.cycle_s


def test_the_pinch_has_hysteresis_and_its_point_stays_put_as_the_fingers_move(visit_bare):
    with visit_bare() as visitor:
        visitor.select("Pendulum")
        for side in ("left", "right"):
            hands = [
                getattr(visitor.trigger(side, closed).state.last_frame, side) for closed in (0, 0.75, 1, 0.75, 0.5)
            ]
            assert [hand.pinch for hand in hands] == [False, False, True, True, False]
            assert np.ptp([hand.position for hand in hands], axis=0).max() < 1e-4
            assert np.linalg.norm(hands[0].position - visitor.at_m[side]) < 0.015
        assert not visitor.state.clip.layers


def hidden(stand_in, on):
    stand_in.track(stand_in.hand("right").pose, valid=not on)


def inactive(stand_in, on):
    stand_in.hand("right").skeleton_is_inactive = on


def disconnected(stand_in, on):
    stand_in.connect("right", not on)
    stand_in.send(openvr.VREvent_TrackedDeviceRoleChanged)


@pytest.mark.parametrize("fault", [hidden, inactive, disconnected])
def test_tracking_that_drops_out_in_a_fast_swing_is_bridged_but_not_for_ever(visit_bare, stand_in, fault):
    with visit_bare() as visitor:
        gesture = visitor.select("Pendulum").trigger("right", 1).state.gesture
        swings_m = visitor.at_m["right"] + visitor.swings((0.3, 0, 0), 0.8, 3.3)
        for frame, at_m in enumerate(swings_m):
            if frame % 36 in (15, 21):  # where the hand is fastest
                fault(stand_in, frame % 36 == 15)
            visitor.shape("right", 0, pinch=float(frame % 36 not in (21, 22, 23))).move("right", at_m)
        fault(stand_in, True)
        visitor.rest(0.5)
        fault(stand_in, False)
        assert visitor.rest(0.2).state.gesture is gesture
        (layer,) = visitor.trigger("right", 0).state.clip.layers
        assert visitor.state.clip.cycle_s == pytest.approx(0.8, rel=0.03)
        swing_m = np.ptp(layer.curve.samples[:, OFFSET], axis=0).max() * visitor.state.placement.scale
        assert swing_m == pytest.approx(0.6, rel=0.03)

        visitor.trigger("right", 1).trace(ASIDE_M)
        fault(stand_in, True)
        visitor.rest(0.8)
        fault(stand_in, False)
        assert visitor.trace(ASIDE_M).state.gesture is None
        assert visitor.trigger("right", 0).state.clip.layers == (layer,)


def test_a_fist_carries_the_creature_and_two_turn_and_resize_it_without_a_pinch(visit_bare):
    with visit_bare() as visitor:
        before = visitor.select("Pendulum").state.placement
        carried = visitor.shape("right", fist=0.5).shape("right", fist=1).trace(ASIDE_M).state.placement
        assert np.subtract(carried.position, before.position) == pytest.approx((0.12, 0, 0), abs=1e-3)
        visitor.shape("left", fist=1).trace(np.linspace((0, 0, 0), (0.3, 0, -0.3), 8))
        assert visitor.state.placement.scale > 1.3 * before.scale and visitor.state.placement.yaw > before.yaw + 0.2
        state = visitor.shape("left").shape("right", fist=0.5).shape("right").state
        assert state.selected and not state.clip.layers
        # A pinch is a pinch, whatever the other fingers do.
        assert visitor.shape("right", others=1).shape("right", pinch=1, others=1).state.gesture is not None


def test_the_palm_menu_does_what_buttons_do(visit_bare):
    with visit_bare() as visitor:
        menu = visitor.loop.station.wearer.palm_menu
        assert not visitor.select("Pendulum").perform(ASIDE_M).loop.station.wearer.palm_menu.buttons
        assert visitor.show_palm().poke_menu("Loop it anyway").state.clip.layers[0].keeps_time
        assert not visitor.poke_menu("Undo").poke_menu("Undo").state.clip.layers
        assert len(visitor.poke_menu("Redo").state.clip.layers) == 1
        assert visitor.poke_menu("Precise").state.tools.precise

        # Neither a finger swept across it, nor the headset's own pinch towards the face, does anything.
        before, home_m = visitor.state, visitor.at_m["right"]
        for _, place_m in menu.buttons:
            visitor.put_fingertip("right", place_m, (0, 0, -1), frames=2)
        after = visitor.move("right", home_m).tap("left").state
        assert (after.document, after.tools, after.selected) == (before.document, before.tools, before.selected)

        assert not visitor.poke_menu("Cancel").state.selected
        placement = visitor.shape("right").shape("right", fist=1).trace(ASIDE_M).shape("right").state.placement
        assert visitor.poke_menu("Recentre").state.placement == before.placement != placement
        visitor.move("left", (-0.3, 0.9, 0), frames=2)
        assert not menu.buttons


def test_a_finger_clicks_drags_and_scrolls_the_panel_which_is_within_reach(visit_bare, stand_in):
    with visit_bare("roach") as visitor:
        panel, head_m = visitor.loop.panel, stand_in.room_from_head[:3, 3]
        corners_m = [visitor.board.point_m(x_px, y_px) for x_px in (0, 1024) for y_px in (0, 1280)]
        assert np.linalg.norm(corners_m - head_m, axis=1).max() < 0.65

        x_px, y_px = visitor.click("tab:tools").find("precise")
        for height_m in (-0.05, -0.02, 0.03, 0.03):  # from behind
            visitor.touch_px(x_px, y_px, height_m, frames=2)
        assert not visitor.state.tools.precise
        for height_m in (0.0, 0.008, 0.0, -0.12, 0.008, 0.03):  # one push, trembling and far too deep
            visitor.touch_px(x_px, y_px, height_m, frames=2)
        assert visitor.frames(2).state.tools.precise

        x_px, y_px = visitor.find("cursor_offset")
        assert visitor.drag_px((x_px, y_px), (1000, y_px + 30)).loop.preferences.settings.cursor_offset_m > 0.15

        before = set(visitor.click("tab:parts").loop.panel.widgets)
        visitor.drag_px((400, 850), (410, 500))
        assert set(panel.widgets) - before and not visitor.state.selected


def test_a_pinch_clicks_the_panel_from_afar_and_a_fist_carries_it(visit_bare, stand_in):
    with visit_bare() as visitor:
        pointing, target_m = visitor.loop.station.wearer.pointing, visitor.board.point_m(*visitor.find("tab:tools"))
        visitor.move("right", np.add(target_m, (0.06, 1.43, 0.11)) / 2, frames=2)
        for _ in range(5):  # as a person brings the dot onto the button
            visitor.move(
                "right", visitor.at_m["right"] + 0.4 * np.subtract(target_m, pointing.dots_m["right"]), frames=4
            )
        assert not pointing.poking
        assert "precise" in visitor.tap("right").frames(2).loop.panel.widgets
        centre_m, placement = visitor.board.centre_m, visitor.state.placement
        visitor.shape("right", fist=1).trace(np.linspace((0, 0, 0), (0, -0.1, 0), 5)).shape("right")
        assert visitor.board.centre_m[1] < centre_m[1] - 0.1 and visitor.state.placement == placement


def test_a_pinch_steers_the_test_drive(visit_bare, stand_in):
    stand_in.move_head((0, 1.6, 0), (1, 0, 0))
    with visit_bare("fox") as visitor:
        visitor.loop.files.first_actions.append({"do": "drive", "on": True})
        visitor.until(lambda: visitor.state.drive).trigger("left", 1)
        stick = visitor.trace([(0.1, 0, 0)], "left").state.last_frame.stick
        assert (stick.x, stick.y, stick.jump) == (pytest.approx(0, abs=0.01), pytest.approx(1, abs=0.01), False)
        stick = visitor.trace([(-0.1, 0.12, 0.1)], "left").state.last_frame.stick
        assert (stick.x, stick.jump) == (pytest.approx(1, abs=0.01), True)
        assert visitor.trigger("left", 0).state.last_frame.stick.x == 0
        stand_in.move_head((0, 1.6, 0))
        assert visitor.show_palm().poke_menu("Stop driving").state.drive is None


def test_a_bare_hand_works_beside_a_controller_and_picking_one_up_presses_nothing(visit_bare, stand_in):
    with visit_bare() as visitor:
        near = visitor.select("Pendulum").trigger("right", 1).trace(ASIDE_M).board
        stand_in.use_controllers("knuckles", ["right"])
        stand_in.move_hand("right", (0.3, 0.9, 0), (0, -1, 0))
        stand_in.push("right", "trigger/pull")
        assert (visitor.rest(0.8).state.gesture, visitor.state.clip.layers) == (None, ())
        for pull, x_m in ((0, 0.3), (0, 0.3), (1, 0.3), (1, 0.38), (0, 0.38)):
            stand_in.push("right", "trigger/pull", pull)
            stand_in.move_hand("right", (x_m, 0.9, 0), (0, -1, 0))
            visitor.frames(2)
        assert len(visitor.state.clip.layers) == 1 and visitor.state.last_frame.left.bare
        stand_in.use_controllers("knuckles")
        assert visitor.frames(3).board.size > near.size


def test_controllers_pay_for_no_skeleton(visit, stand_in):
    with visit() as visitor:
        calls = stand_in.world.skeleton_calls
        assert not visitor.frames(45).state.last_frame.right.bare
        assert stand_in.world.skeleton_calls - calls == 4
