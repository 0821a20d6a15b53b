import numpy as np
import pytest

from creature_teacher.studio.state import State
from tests.support.driver import AHEAD, NOTHING, Driver, opened
from tests.support.lives import alive

pytestmark = pytest.mark.drive


def driving(name, controller="blend"):
    return Driver(State.opening(alive(name)), controller, rate_hz=30, draws=True)


@pytest.mark.parametrize("controller", ["blend", "movetree"])
def test_an_attack_stops_a_run_plays_out_and_hands_back(controller):
    driver = driving("fox", controller).hold(AHEAD, 0.5).act("drive_act", act="attack").hold(AHEAD, 0.3)
    stopped = driver.body.z
    assert driver.hold((1, 0), 0.6).body.share_of("attack") == 1
    assert (driver.body.z, driver.body.heading_rad) == (stopped, 0)
    assert driver.hold(AHEAD, 0.8).body.track.behaviour == "move"


def test_the_dead_lie_until_they_are_steered():
    driver = driving("fox").act("drive_act", act="death").hold(NOTHING, 3.2).act("drive_act", act="attack")
    assert driver.hold(NOTHING, 0.2).body.track.behaviour == "death" and driver.heights()[-1] < -0.1
    assert abs(driver.hold(AHEAD, 0.6).heights()[-1]) < 0.07


def test_a_bird_takes_off_flies_glides_and_lands():
    driver = driving("bird").hold(AHEAD, 0.4).act("drive_act", act="fly")
    seen = [driver.hold(push, 0.7).body.track.behaviour for push in (NOTHING, AHEAD, (0, -0.5))]
    assert seen == ["hover", "fly", "glide"] and driver.heights()[-30:].min() > 0.1
    assert abs(driver.act("drive_act", act="fly").hold(NOTHING, 0.8).heights()[-1]) < 0.05
    assert np.abs(np.diff(driver.heights())).max() < 0.06


@pytest.mark.parametrize(("name", "move"), [("fish", "Swim"), ("skull", "Fly"), ("snake", "Slither"), ("blob", "Hop")])
def test_a_body_with_no_legs_goes_at_its_moves_own_speed(name, move):
    driver = driving(name).hold(AHEAD, 0.5)
    assert driver.roles["move"] == move and "jump" not in driver.roles
    assert driver.repertoire.buttons == ("attack", "hit", "death") and "move" in driver.repertoire.strides


def test_a_files_own_clips_are_found_for_the_buttons_and_a_missing_one_is_refused():
    driver = Driver(opened("animated fox"))
    assert {role: clip.name for role, clip in driver.repertoire.acts.items()} == {"attack": "Bite", "death": "Death"}
    assert "No clip has the role Hit" in driver.act("drive_act", act="hit").state.status
