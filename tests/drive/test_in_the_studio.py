import importlib
import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from creature_teacher.controls.frame import Frame, Hand, Head, Stick
from creature_teacher.devices.desktop.camera import Camera
from creature_teacher.devices.desktop.steering import Gamepad, Steering, read_gamepad
from creature_teacher.formats.recording.frames import frame_to_json
from creature_teacher.formats.recording.lines import header_of, line_of
from creature_teacher.maths import transforms
from creature_teacher.shell.replaying import replayed
from creature_teacher.studio.driving import NO_EDITS, carried_over
from creature_teacher.studio.step import step
from creature_teacher.studio.view.drive_presenter import DrivePresenter
from tests.support.driver import AHEAD, LEFT, Driver, opened, walking
from tests.support.performer import Performer, stroke

pytestmark = pytest.mark.drive


def place_m(scene):
    """Of the creature's middle."""
    return transforms.apply(scene.figure.room_from_model, scene.figure.rig.bounds.mean(0))


def scenes(driver, push, seconds, room, head=None):
    presenter = DrivePresenter()
    return [
        presenter.scene(driver.hold(push, 1 / driver.rate_hz, head=head).state, driver.state.drive, room)
        for _ in range(round(seconds * driver.rate_hz))
    ]


def test_a_drive_replays(tmp_path):
    state = walking("roach")
    driver = Driver(state, "movetree").hold(AHEAD, 1).hold(LEFT, 0.5, jump=True)
    lines = [header_of(state, "roach"), *map(frame_to_json, driver.frames)]
    (tmp_path / "drive.jsonl").write_bytes(b"".join(map(line_of, lines)))
    assert replayed(tmp_path / "drive.jsonl", pytest.fail)[0].drive.body == driver.body


@pytest.mark.parametrize("edit", [{"do": "retime", "speed": 2}, {"do": "ground"}, {"do": "hide", "parts": [3]}])
def test_nothing_changes_the_project_during_a_drive(edit):
    driver = Driver(walking("roach")).hold(AHEAD, 0.2).frame(actions=(edit,))
    assert driver.state.history is walking("roach").history
    assert driver.state.status == NO_EDITS


def test_hands_rest_during_a_drive_and_teach_again_straight_after():
    performer = Performer("skull")
    performer.select(performer.rig.parts.nodes[1]).act("drive").perform(stroke((0, 0.2, 0)))
    assert performer.clip.layers == ()
    performer.act("drive").frame().perform(stroke((0, 0.2, 0)))
    assert performer.state.drive is None and len(performer.clip.layers) == 1


@pytest.mark.parametrize(("yaw", "pitch"), [(0.0, 0.2), (2.0, -0.4), (-1.0, math.pi / 2)])
def test_the_stick_is_relative_to_the_head(yaw, pitch):
    camera, state = Camera(), walking("roach")
    camera.yaw, camera.pitch = yaw, pitch
    driver = Driver(replace(state, placement=replace(state.placement, yaw=0.7)), "switch", 30)
    shown = scenes(driver, (0.6, 0.8), 0.5, room=True, head=camera.head)
    way = place_m(shown[-1]) - place_m(shown[1])
    wanted = 0.6 * camera.axes[0] + 0.8 * np.array([-math.sin(yaw), 0, -math.cos(yaw)])
    assert way / np.linalg.norm(way) == pytest.approx(wanted, abs=1e-3)


def test_on_the_desktop_the_creature_stays_in_view_and_the_grid_keeps_to_the_ground():
    driver = Driver(opened("animated fox"), rate_hz=30)
    shown, placement = scenes(driver, AHEAD, 7, room=False), driver.state.placement
    assert np.ptp([place_m(scene) for scene in shown], axis=0).max() < 0.5
    ground = shown[-1].ground
    cells = (driver.body.z * placement.scale + ground.scroll_m[1]) / ground.cell_m
    assert driver.body.z * placement.scale > 5 and cells == pytest.approx(round(cells))


def test_in_a_room_it_runs_on_the_real_floor_and_stays_near():
    head = Head((0.0, 1.7, 1.0), (0.0, 0.0, 0.0, 1.0))
    shown = scenes(Driver(opened("animated fox"), rate_hz=30), (1, 0), 5, room=True, head=head)
    away_m = np.array([place_m(scene) - head.position for scene in shown])[:, ::2]
    assert away_m[0] == pytest.approx((0, -1.8), abs=0.2)
    assert 4.5 < np.linalg.norm(away_m, axis=1).max() < 5.3
    assert [scene.ground.centre_m[1] for scene in shown] == pytest.approx([0] * len(shown), abs=1e-9)


def test_another_creature_keeps_the_controller_and_goes_on_driving():
    actions = tuple(carried_over(Driver(walking("roach"), "movetree").state))
    robot = step(opened("fox"), Frame(7.0, Hand((0, 0, 0)), actions=actions))[0]
    assert robot.drive is not None and robot.drive_setup.controller_name == "movetree"
    assert carried_over(opened("fox")) == []


def test_keys_make_a_stick_and_a_tap_between_frames_counts():
    steering = Steering()
    assert steering.stick(frozenset({"W", "D"})) == Stick(pytest.approx(0.5**0.5), pytest.approx(0.5**0.5))
    assert steering.stick(frozenset({"Left", "Shift"})) == Stick(-0.5, 0)
    assert steering.pressed("Space", frozenset(), {"do": "play"}) is None
    assert [steering.stick(frozenset()).jump for _ in range(2)] == [True, False]
    assert steering.pressed("S", frozenset({"Ctrl"}), {"do": "save"}) == {"do": "save"}
    assert steering.pressed("Z", frozenset({"Ctrl"}), {"do": "undo"}) is None
    assert steering.stick(frozenset({"Ctrl", "S"})) == Stick()


def test_a_gamepad_is_read_as_glfw_reports_it(monkeypatch):
    glfw = importlib.import_module("creature_teacher.devices.desktop.window").glfw
    reported = SimpleNamespace(axes=[0.25, -1.0, -0.5, 0.75, -1.0, -1.0], buttons=[1, 0, 0, 0, 0, 1] + [0] * 9)
    monkeypatch.setattr(glfw, "joystick_is_gamepad", lambda joystick: joystick == 2)
    monkeypatch.setattr(glfw, "get_gamepad_state", {2: reported}.get)
    assert read_gamepad() == Gamepad((0.25, 1.0), (-0.5, -0.75), frozenset({"A", "RIGHT_BUMPER"}))


def test_a_gamepad_steers_orbits_and_changes_controller():
    steering, camera, state = Steering(), Camera(), Driver(walking("roach")).state
    yaw = camera.yaw
    assert steering.follow_gamepad(Gamepad((0.1, -0.1), (0.1, 0.0)), state, camera, 0.1) == []
    assert (steering.stick(frozenset()), camera.yaw) == (Stick(), yaw)
    pad = Gamepad((0.0, 1.0), (1.0, 0.0), frozenset({"A", "RIGHT_BUMPER"}))
    assert steering.follow_gamepad(pad, state, camera, 0.1) == [{"do": "drive_controller", "name": "movetree"}]
    assert steering.follow_gamepad(pad, state, camera, 0.1) == []
    assert steering.stick(frozenset()) == Stick(0.0, 1.0, True) and camera.yaw < yaw
