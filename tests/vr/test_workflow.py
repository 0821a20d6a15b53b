"""The whole of the work, without taking the headset off."""

import json

import numpy as np
import openvr
import pytest

import creature_teacher as ct
from creature_teacher.controls.frame import Stick
from creature_teacher.formats.models.reading import read_model
from creature_teacher.formats.settings import Folders

pytestmark = pytest.mark.vr
ASIDE_M = np.linspace((0, 0, 0), (0.12, 0, 0), 8)


def middle_m(state):
    return state.placement.to_room(state.rig.bounds.mean(0))


def test_the_papers_walkthrough_from_opening_to_export_replays_to_the_same_bytes(visit, stand_in, tmp_path):
    documents = Folders.of_user().documents
    with visit(record=tmp_path / "take.jsonl") as visitor:
        files = visitor.loop.files
        visitor.click("menu:open", "open:skull").until(lambda: files.workspace.title == "skull").frames(2)
        for side, outward_m in (("L", 0.05), ("R", -0.05)):
            wing = [f"{name}.{side}" for name in ("Wing", "WingMiddle", "WingTip")]
            assert visitor.select(*wing).state.selected == set(map(visitor.part, wing))
            visitor.perform(visitor.swings((outward_m, 0.15, 0), 0.8))
            assert not visitor.move("left", (-0.5, 0.6, 0.3), frames=2).tap("left").state.selected
        visitor.select("Skull").perform(visitor.swings((0, 0.05, 0), 0.8))
        assert [layer.keeps_time for layer in visitor.state.clip.layers] == [True] * 3

        assert len(visitor.tap("left", "a/click").state.clip.layers) == 2
        assert len(visitor.tap("left", "b/click").state.clip.layers) == 3
        visitor.click("save").until(lambda: not files.workspace.unsaved)
        visitor.click("export", "ok").until((documents / "skull.glb").exists).until(lambda: not files.busy)
        taught = visitor.state.document
        visitor.click("menu:open", "open:fish").until(lambda: files.workspace.title == "fish")
        visitor.click("menu:open", f"open:{documents / 'skull.creature'}")
        visitor.until(lambda: files.workspace.title == "skull.creature")
        assert [layer.name for layer in visitor.state.clip.layers] == [layer.name for layer in taught.clip.layers]

    (clip,) = read_model(documents / "skull.glb").clips
    assert clip.duration_s == pytest.approx(0.8, abs=0.04)
    moving = {(track.node, track.path) for track in clip.tracks if np.ptp(track.values, axis=0).max() > 0.01}
    assert moving == {(0, "translation"), (1, "rotation"), (4, "rotation")}
    ct.replay(tmp_path / "take-2.jsonl").export(tmp_path / "replayed.glb")
    assert (tmp_path / "replayed.glb").read_bytes() == (documents / "skull.glb").read_bytes()
    assert stand_in.world.identified


def test_a_sprite_sheet_is_exported_from_the_panel(visit):
    sheet = Folders.of_user().documents / "pendulum.png"
    with visit() as visitor:
        visitor.select("Pendulum").perform(visitor.swings((0.15, 0, 0), 0.6))
        visitor.click("export", "format:png", "size:32", "ok").until(sheet.with_suffix(".json").exists)
        assert sheet.read_bytes().startswith(b"\x89PNG")


def test_the_first_lesson_with_its_vibrations(visit, stand_in):
    left, right = stand_in.world.hands
    with visit(None) as visitor:
        assert (visitor.state.lesson_step, left.vibrations) == (0, 0)
        assert visitor.select("Pendulum").state.lesson_step == 1
        assert (left.vibrations, right.vibrations) == (1, 0)
        assert visitor.perform(ASIDE_M).state.lesson_step == 2
        assert visitor.click("undo").state.lesson_step == 3
        assert visitor.perform(visitor.swings((0.15, 0, 0), 0.8)).state.lesson_step == 4
        assert (left.vibrations, right.vibrations) == (1, 1)
        assert visitor.perform(visitor.swings((0, 0, 0.06), 0.4, 5)).state.lesson_step == 5
        assert left.vibrations - 1 in (2, 3)  # the beats of two seconds


@pytest.mark.parametrize(("head_m", "gaze"), [((1, 1.75, 2), (1, 0, 0)), ((0, 1.15, 0), (0.01, -1, 0.01))])
def test_the_creature_faces_the_person_within_reach_standing_or_seated(visit, stand_in, head_m, gaze):
    stand_in.move_head(head_m, gaze)
    with visit() as visitor:
        ahead, placement = middle_m(visitor.state) - head_m, visitor.state.placement
        heading = np.array([gaze[0], 0, gaze[2]]) / np.hypot(gaze[0], gaze[2])
        assert ahead == pytest.approx(0.6 * heading - (0, 0.3, 0), abs=1e-3)
        assert placement.room_from_model[:3, 2] / placement.scale == pytest.approx(-heading, abs=1e-3)
        assert (visitor.board.centre_m - np.array(head_m)) @ np.cross(heading, (0, 1, 0)) > 0.5


def test_a_long_creature_shows_its_side_with_its_nose_away_from_the_panel(visit):
    with visit("fox") as visitor:
        assert np.degrees(visitor.state.placement.yaw) == pytest.approx(-60, abs=0.01)
        assert visitor.board.centre_m[0] > 0


def test_it_follows_the_headset_from_the_desk_then_stays_until_asked(visit, stand_in):
    stand_in.move_head((0.5, 0.8, 0))
    with visit() as visitor:
        stand_in.move_head((0, 1.7, 0))
        assert middle_m(visitor.rest(0.8).state) == pytest.approx((0, 1.4, -0.6))
        visitor.tap("left")
        asks = (
            lambda: (stand_in.push("left", "thumbstick/click"), visitor.rest(0.6)),
            lambda: stand_in.send(openvr.VREvent_SeatedZeroPoseReset),
            lambda: visitor.click("tab:tools", "recentre"),
        )
        for ask, height_m in zip(asks, (1.2, 1.6, 1.1), strict=True):
            before = visitor.state.placement
            stand_in.move_head((0, height_m, 0))
            stand_in.push("left", "thumbstick/click", 0)
            assert visitor.frames(2).tap("left", "thumbstick/click").rest(0.8).state.placement == before
            ask()
            assert middle_m(visitor.frames(2).state) == pytest.approx((0, height_m - 0.3, -0.6))


def test_grips_carry_and_resize_the_creature_and_carry_the_panel(visit, stand_in):
    with visit() as visitor:
        start_m, scale, board_m = middle_m(visitor.state), visitor.state.placement.scale, visitor.board.centre_m
        stand_in.push("right", "grip/click")
        visitor.frames().trace(ASIDE_M / 2).point_at("save")
        assert middle_m(visitor.state) - start_m == pytest.approx((0.06, 0, 0), abs=1e-4)
        assert visitor.board.centre_m == board_m
        stand_in.push("left", "grip/click")
        visitor.frames().trace(ASIDE_M * 2.75, "right")
        assert visitor.state.placement.scale == pytest.approx(1.5 * scale, rel=1e-3)

        for side in ("left", "right"):
            stand_in.push(side, "grip/click", 0)
        placement = visitor.frames(3).point_at_px(500, 600).state.placement
        stand_in.push("right", "grip/click")
        visitor.frames().trace(ASIDE_M, aim=visitor.board.point_m(500, 600) - visitor.at_m["right"])
        assert np.subtract(visitor.board.centre_m, board_m) == pytest.approx((0.12, 0, 0), abs=1e-4)
        assert visitor.state.placement == placement


def test_a_trigger_belongs_to_whatever_it_was_pulled_on(visit):
    with visit() as visitor:
        visitor.select("Pendulum").point_at("tab:tools").trigger("right", 1)
        assert visitor.state.gesture is None
        assert visitor.trace(ASIDE_M).state.gesture is None
        visitor.trigger("right", 0).move("right", (0.3, 0.9, 0), frames=2).trigger("right", 1).trace(ASIDE_M)
        assert visitor.point_at("help").state.gesture is not None
        visitor.trigger("right", 0, frames=4)
        assert len(visitor.state.clip.layers) == 1
        assert "undo" in visitor.loop.panel.widgets and not visitor.loop.panel.wants_keyboard

        assert not visitor.point_at("undo").click("undo", side="left").state.clip.layers
        assert visitor.state.selected


def test_a_wavering_trigger_is_one_gesture_and_a_button_makes_it_a_loop(visit, stand_in):
    with visit() as visitor:
        assert visitor.select("Pendulum").trigger("right", 0.5).state.gesture is None
        gesture = visitor.trigger("right", 0.6).state.gesture
        for pull in (0.35, 0.6, 0.4, 0.9):
            assert visitor.trigger("right", pull).trace(ASIDE_M / 4).state.gesture is gesture is not None
        assert not visitor.trigger("right", 0.2).state.clip.layers[0].keeps_time
        assert visitor.tap("right", "a/click").state.clip.layers[0].keeps_time


def test_pointing_selects_from_afar_and_the_panel_sets_hands_and_cursors(visit):
    with visit() as visitor:
        from_m = np.array([-0.2, 1.3, 0.4])
        visitor.move("left", from_m, visitor.point_m("Pendulum") - from_m, frames=2).tap("left")
        assert visitor.state.selected == {visitor.part("Pendulum")}

        panel = visitor.click("tab:tools").loop.panel
        left, top, right, bottom = panel.box_px("cursor_offset")
        visitor.point_at_px((left + right) / 2, (top + bottom) / 2, frames=2).trigger("right", 1)
        visitor.point_at_px(right + 200, bottom + 300, frames=10).trigger("right", 0)
        visitor.move("right", (0.3, 0.9, 0), (0, 0, -1), frames=2)
        assert visitor.state.last_frame.right.position == pytest.approx((0.3, 0.9, -0.2))

        visitor.click("dominant:left").move("left", (-0.3, 0.9, 0)).perform(ASIDE_M, "left")
        assert len(visitor.state.clip.layers) == 1
    saved = json.loads(Folders.of_user().settings_file.read_text())
    assert (saved["dominant"], saved["cursor_offset_m"]) == ("left", 0.2)


def test_the_stick_scrolls_the_panel(visit):
    with visit("roach") as visitor:
        before = set(visitor.click("tab:parts").loop.panel.widgets)
        visitor.stand_in.push("right", "thumbstick/position", 0, -1)
        visitor.point_at_px(500, 700).rest(0.6)
        assert set(visitor.loop.panel.widgets) - before
        assert visitor.state.last_frame.stick is None


def test_in_the_test_drive_a_stick_steers_and_buttons_jump_and_leave(visit, stand_in):
    with visit("fox") as visitor:
        visitor.loop.files.first_actions.append({"do": "drive", "on": True})
        visitor.until(lambda: visitor.state.drive)
        stand_in.push("left", "thumbstick/position", 0.1, -0.05)
        assert visitor.frames(2).state.last_frame.stick == Stick()
        stand_in.push("right", "thumbstick/position", -1, 1)
        stand_in.push("right", "a/click")
        stick = visitor.frames().state.last_frame.stick
        assert (stick.x, stick.y, stick.jump) == (pytest.approx(-0.70711), pytest.approx(0.70711), True)
        stand_in.world.dashboard = True
        assert visitor.frames().state.last_frame.stick == Stick()
        stand_in.world.dashboard = False
        assert visitor.frames(2).tap("right", "b/click").state.drive is None
