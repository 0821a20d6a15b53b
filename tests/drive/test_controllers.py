import json
import math
import subprocess
import sys

import numpy as np
import pytest

from creature_teacher.drive import controllers
from creature_teacher.drive.controllers import CONTROLLERS
from creature_teacher.drive.measuring import response_times_s
from creature_teacher.drive.motions import BlendInput, best_match_s
from creature_teacher.shell.cli import main
from tests.support.driver import AHEAD, BACK, LEFT, NOTHING, RIGHT, Driver, opened, walking
from tests.support.needs import PROJECT

pytestmark = pytest.mark.drive


def tour(driver):
    """Its inputs change at times that 30, 90 and 144 frames a second share."""
    driver.hold(NOTHING, 1 / 6).hold(AHEAD, 1).hold(LEFT, 1 / 2).hold(LEFT, 1 / 6, jump=True).hold(BACK, 1)
    return driver.hold((-0.3, -0.3), 1).hold(NOTHING, 1 / 2)


def headings_deg(driver):
    return np.degrees([body.heading_rad for body in driver.bodies])


@pytest.mark.parametrize("controller", ["switch", "blend", "movetree"])
def test_the_path_is_the_same_at_any_frame_rate(controller):
    paths = []
    for rate_hz in (30, 90, 144):
        bodies = tour(Driver(opened("animated fox"), controller, rate_hz)).bodies[:: rate_hz // 6]
        paths.append(np.array([(body.x, body.z, body.heading_rad) for body in bodies]))
    assert np.ptp(paths[0], axis=0).min() > 0.5
    assert np.abs(paths[1] - paths[0]).max() < 1e-9
    assert np.abs(paths[2] - paths[0]).max() < 1e-9


def test_frames_between_steps_move_evenly():
    driver = Driver(walking("roach"), rate_hz=144).hold(AHEAD, 1)
    moves = np.diff([body.z for body in driver.bodies[72:]])
    assert moves == pytest.approx(driver.repertoire.motions["move"].speed / 144, rel=0.01)


def test_a_long_frame_is_cut_short():
    driver = Driver(walking("roach")).hold(AHEAD, 1)
    before, driver.t_s = driver.body.z, 3600.0
    gone_s = (driver.hold(AHEAD, 0.1).body.z - before) / driver.repertoire.motions["move"].speed
    assert 0.1 < gone_s < 0.7


def test_switch_changes_clip_and_heading_at_once():
    body = Driver(walking("roach"), "switch", 30).hold(NOTHING, 0.1).hold(LEFT, 1 / 30).body
    assert (body.share_of("move"), body.heading_rad) == (1, pytest.approx(math.pi / 2))


def test_blend_fades_over_ten_frames_and_turns_ten_degrees_a_frame():
    driver = Driver(walking("roach"), "blend", 30).hold(NOTHING, 0.1).hold(LEFT, 0.4)
    assert [body.share_of("move") for body in driver.bodies[3:]] == pytest.approx([*np.arange(11) / 10, 1], abs=1e-3)
    assert headings_deg(driver)[3:] == pytest.approx([*range(0, 91, 10), 90, 90], abs=0.01)


def test_blend_enters_at_the_best_matching_frame():
    driver = Driver(opened("animated fox"), rate_hz=30)
    run, walk = (driver.repertoire.motions[name] for name in ("move", "walk"))
    assert best_match_s([BlendInput(walk, 0.5, 1.0, 0.0)], walk) == 0.5
    entries = set()
    for lasts_s in (1.0, 1.1, 1.2):
        driver.hold(AHEAD, lasts_s).hold((0, -0.5), 1 / 30)
        leaving, entering = driver.state.drive.start.tracks
        assert entering.time_s == best_match_s([BlendInput(run, leaving.time_s, 1.0, 0.0)], walk)
        entries.add(entering.time_s)
    assert len(entries) > 1


@pytest.mark.parametrize(("controller", "finishes"), [("blend", False), ("movetree", True)])
def test_only_blend_can_be_interrupted(controller, finishes):
    driver = Driver(walking("roach"), controller, 30).hold(AHEAD, 2).hold(NOTHING, 2 / 30).hold(AHEAD, 0.5)
    peak = max(body.share_of("stand") for body in driver.bodies[60:])
    assert peak > 0.99 if finishes else 0.1 < peak < 0.4


@pytest.mark.parametrize(("controller", "steers"), [("switch", True), ("blend", True), ("movetree", False)])
def test_only_movetree_cannot_steer_in_the_air_and_none_leaves_a_jump(controller, steers):
    driver = Driver(walking("roach"), controller, 30).hold(AHEAD, 2).hold(AHEAD, 0.1, jump=True).hold(LEFT, 0.4)
    assert driver.body.track.behaviour == "jump"
    assert headings_deg(driver)[-1] == pytest.approx(90 * steers, abs=0.01)
    assert driver.hold(LEFT, 0.5).body.track.behaviour == "move"


def test_a_held_button_jumps_once_and_a_press_just_before_landing_jumps_again():
    driver = Driver(walking("roach"), rate_hz=30).hold(NOTHING, 2, jump=True)
    assert driver.body.share_of("stand") == 1
    driver.hold(NOTHING, 0.1).hold(NOTHING, 0.1, jump=True).hold(NOTHING, 0.55).hold(NOTHING, 0.6, jump=True)
    assert driver.body.share_of("jump") == 1
    assert driver.body.track.time_s < driver.repertoire.jump.landing_s


def test_movetree_starts_gradually_and_turns_about_in_less_room_than_it_steers():
    driver = Driver(opened("animated fox"), "movetree", 30).hold(AHEAD, 2)
    speeds = np.array([body.speed(driver.repertoire) for body in driver.bodies])
    assert (np.diff(speeds) >= -1e-9).all()
    assert speeds[15] < 0.6 * speeds[-1]
    about_turn_width = abs(driver.hold(BACK, 1).body.x)
    assert abs(headings_deg(driver)[-1]) == pytest.approx(180, abs=10)
    start_z = driver.hold(BACK, 2).body.z
    assert about_turn_width < abs(driver.hold(LEFT, 2).body.z - start_z)


@pytest.mark.parametrize("controller", ["nomotion", "cape"])
def test_these_move_as_blend_does(controller):
    ours, blend = (tour(Driver(walking("fox"), name, 30)).body for name in (controller, "blend"))
    assert (ours.x, ours.z, ours.heading_rad) == (blend.x, blend.z, blend.heading_rad)


def test_any_controller_and_role_can_be_changed_at_any_moment():
    random, driver = np.random.default_rng(1), Driver(opened("animated fox"), rate_hz=20, draws=True)
    for turn in range(60):
        driver.act("drive_controller", name=str(random.choice(list(CONTROLLERS))))
        if turn % 10 == 5:
            role = ("walk", "move", "stand", "walk", "move", "turn_left")[turn // 10]
            driver.act("drive_role", role=role, clip=0 if turn < 30 else None)
        push = (NOTHING, AHEAD, BACK, RIGHT, (0.2, 0.3))[random.integers(5)]
        driver.hold(push, random.uniform(0.05, 0.4), jump=random.random() < 0.15)
    assert np.abs(driver.tips()).max() < 2
    assert [
        sum(blend_input.weight for blend_input in body.blend_inputs(driver.repertoire)) for body in driver.bodies
    ] == pytest.approx([1] * len(driver.bodies), abs=1e-4)


def test_the_measurement_follows_the_controllers(monkeypatch):
    monkeypatch.setattr(controllers, "_BLEND_FRAMES", 13)
    monkeypatch.setattr(controllers, "_BLEND_TURN_RAD", math.radians(5))
    blend = response_times_s(Driver(walking("roach")).repertoire)["blend"]
    assert (blend["jog_to_stand"], blend["turn_90"]) == pytest.approx((13.5 / 30, 16.5 / 30), abs=0.01)


def test_the_command_holds_its_calibration_to_the_papers_table_and_loads_no_gl():
    """MoveTree's constants were fitted to that table, so this notices a change in them and proves nothing more."""
    script = "import sys; from creature_teacher.shell.cli import main; main(); assert 'moderngl' not in sys.modules"
    command = [sys.executable, "-c", script, "drive", "fox", "--measure", "--json"]
    table = json.loads(subprocess.run(command, check=True, capture_output=True, cwd=PROJECT).stdout)
    assert max(table["switch"].values()) < 0.04
    assert list(table["blend"].values()) == pytest.approx([0.37, 0.36, 0.33, 0.36, 0.31], abs=0.04)
    assert list(table["movetree"].values()) == pytest.approx([0.1, 1.3, 0.23, 0.24, 1.41], rel=0.25)


def test_the_printed_table_says_that_movetree_is_calibrated(capsys):
    assert main(["drive", "fox", "--measure"]) == 0
    assert "MoveTree's constants were fitted to that table" in capsys.readouterr().out
