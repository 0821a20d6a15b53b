import json

import numpy as np
import pytest

import creature_teacher as ct
from creature_teacher.formats.files.bundled import bundled
from creature_teacher.formats.models.reading import read_model
from creature_teacher.motion.clips.curve import OFFSET, ROLL
from tests.support.window_driver import studio_window

pytestmark = [pytest.mark.gui, pytest.mark.usefixtures("display")]
TO_ONE_SIDE_PX = np.linspace((0, 0), (60, 0), 5)[1:]


def selected(window):
    return {window.state.rig.parts.names[part] for part in window.state.selected}


def name_file(window, path):
    window.click("text").key("ctrl+a").type(str(path)).key("Return")


def test_the_lesson_comes_once_and_advances_as_each_step_is_done():
    with studio_window() as window:
        chick_px = window.pixel_of("Pendulum")
        assert window.state.lesson_step == 0
        assert window.tap(chick_px).state.lesson_step == 1
        assert window.drag(TO_ONE_SIDE_PX).state.lesson_step == 2
        assert window.key("ctrl+z").state.lesson_step == 3
        assert window.point(chick_px).drag(window.swings((50, 0), 0.8)).state.lesson_step == 4
        assert window.point((130, 150)).drag(window.swings((0, 25), 0.4, 4)).state.lesson_step == 5
        assert [layer.repeats for layer in window.state.clip.layers] == [1, 2]
        assert window.key("ctrl+q").loop.quitting
    with studio_window() as window:
        assert (window.state.lesson_step, window.loop.dialogue.question) == (None, None)


def test_open_teach_edit_undo_save_reopen_and_export(tmp_path):
    model, document, out = tmp_path / "my skull.glb", tmp_path / "work.creature", tmp_path / "out.glb"
    model.write_bytes(bundled("rigs", "skull.glb").read_bytes())
    with studio_window("pendulum", record=tmp_path / "take.jsonl") as window:
        files = window.loop.files
        name_file(window.key("ctrl+o"), model)
        window.until(lambda: files.workspace.title == model.name)

        window.tap(window.pixel_of("WingMiddle.L"), times=2)
        assert selected(window) == {"Wing.L", "WingMiddle.L", "WingTip.L"}
        window.drag(window.swings((0, 50), 0.8))
        (layer,) = window.state.clip.layers
        assert window.click(f"mute:{layer.id}").state.clip.layers[0].muted
        assert window.click("undo").state.clip.layers == (layer,)

        name_file(window.click("save"), document)
        window.until(lambda: not files.workspace.unsaved)
        window.click("menu:open", "open:fish").until(lambda: files.workspace.title == "fish")
        name_file(window.key("ctrl+o"), document)
        window.until(lambda: files.workspace.title == document.name)
        name_file(window.click("export", "ok"), out)
        window.until(out.exists)

    (clip,) = read_model(out).clips
    assert (clip.name, clip.duration_s) == ("Clip-loop", pytest.approx(0.8, abs=0.04))
    moving = [(track.node, track.path) for track in clip.tracks if np.ptp(track.values, axis=0).max() > 0.01]
    assert moving == [(1, "rotation")]
    ct.replay(tmp_path / "take-2.jsonl").export(tmp_path / "replayed.glb")
    assert (tmp_path / "replayed.glb").read_bytes() == out.read_bytes()
    assert json.loads((tmp_path / "take-2.jsonl").read_text().splitlines()[0])["rig"] == model.name


def test_a_trackpad_does_it_all_with_taps(tmp_path):
    document, out = tmp_path / "work.creature", tmp_path / "out.glb"
    with studio_window("pendulum", size_px=(880, 640)) as window:
        files = window.loop.files
        window.click("menu:open", "open:skull").until(lambda: files.workspace.title == "skull")
        window.click("latch", "view:front").tap(window.pixel_of("WingTip.L"))
        assert not window.tap().glide(-TO_ONE_SIDE_PX[:, ::-1]).key("Escape").state.clip.layers
        window.tap().glide(window.swings((0, 40), 0.8)).tap()
        for drag_pass, offsets_px in (("roll", TO_ONE_SIDE_PX), ("depth", TO_ONE_SIDE_PX[:, ::-1])):
            window.click(f"drag_pass:{drag_pass}").tap((150, 150)).glide(offsets_px).tap()
        flap, roll, depth = window.state.clip.layers
        assert flap.keeps_time and abs(roll.curve.samples[0, ROLL][0]) > 0.3
        assert np.abs(depth.curve.samples[0, OFFSET]).argmax() == 2

        window.click(f"mute:{roll.id}", "undo")
        name_file(window.click("save"), document)
        window.until(lambda: not files.workspace.unsaved)
        before = files.workspace
        name_file(window.key("ctrl+o"), document)
        window.until(lambda: files.workspace is not before)
        assert [layer.muted for layer in window.state.clip.layers] == [False] * 3
        name_file(window.click("export", "ok"), out)
        window.until(out.exists)
    assert [clip.name for clip in read_model(out).clips] == ["Clip-loop"]


def test_the_mouse_sweeps_rolls_cancels_and_moves_the_view(tmp_path):
    with studio_window("skull") as window:
        camera = window.key("1").loop.station.camera
        tip_px, root_px = window.pixel_of("WingTip.L"), window.pixel_of("Wing.L")
        window.point(tip_px).send("keydown", "shift").drag([(root_px - tip_px) / 2, root_px - tip_px])
        assert selected(window.send("keyup", "shift")) == {"Wing.L", "WingMiddle.L", "WingTip.L"}

        window.point((150, 120)).send("mousedown", 1).glide(TO_ONE_SIDE_PX).send("click", 3).send("mouseup", 1)
        assert not window.state.clip.layers and len(window.state.selected) == 3
        window.send("keydown", "ctrl").drag(TO_ONE_SIDE_PX).send("keyup", "ctrl")
        assert abs(window.state.clip.layers[0].curve.samples[0, ROLL][0]) > 0.3
        assert selected(window.tap((150, 120))) == set()

        yaw, target_m, distance_m = camera.yaw, camera.target_m, camera.distance_m
        window.drag(TO_ONE_SIDE_PX, button=3).drag(TO_ONE_SIDE_PX, button=2).send("click", 4)
        assert camera.yaw < yaw and camera.distance_m < distance_m and not np.allclose(camera.target_m, target_m)

        (tmp_path / "broken.glb").write_bytes(b"glTF")
        name_file(window.key("ctrl+o"), tmp_path / "broken.glb")
        window.until(lambda: window.loop.dialogue.notice)
        assert "broken.glb" in window.loop.dialogue.notice.text and window.state.clip.layers


def test_slips_of_the_hand_switch_nothing_on_and_lose_nothing():
    with studio_window("skull") as window:
        tools = window.state.tools
        window.tap(window.pixel_of("WingMiddle.L")).send("mousedown", 1).glide(TO_ONE_SIDE_PX[:, ::-1])
        window.send("mouseup", 1)
        assert len(selected(window)) == 3 and len(window.state.clip.layers) == 1, "a double click can go on as a drag"

        window.point((150, 120)).send("mousedown", 1).glide(TO_ONE_SIDE_PX[:2])
        window.send("key", "ctrl+o", "Delete", "ctrl+z").send("mouseup", 1)
        assert (window.state.tools, len(window.state.clip.layers), window.state.status) == (tools, 1, "Cancelled.")
        assert len(selected(window.key("ctrl+r").tap((150, 120)))) == 3
