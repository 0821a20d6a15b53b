"""Driving a creature by the clips that came with its file."""

from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.studio.state import State
from tests.support.animated import Animated, Y, animated_fox, gait_poses, sway
from tests.support.driver import AHEAD, LEFT, NOTHING, Driver

pytestmark = pytest.mark.drive


def opening(rig=None, **new_names):
    document = Document.for_rig(rig or animated_fox())
    clips = tuple(replace(clip, name=new_names.get(clip.name, clip.name)) for clip in document.clips)
    return State.opening(replace(document, clips=clips))


def test_roles_go_by_name_and_can_be_given_emptied_and_found_again():
    driver = Driver(opening())
    found = {"stand": "Idle", "walk": "Walk", "move": "Run", "jump": "Jump", "turn_left": "Turn_Left"}
    assert driver.roles.items() >= found.items()
    running = driver.hold(AHEAD, 0.5).body.speed(driver.repertoire)
    assert driver.act("drive_role", role="move", clip=2).roles["move"] == "Walk"
    assert 0 < driver.hold(AHEAD, 0.1).body.speed(driver.repertoire) < running / 2
    assert "move" not in driver.act("drive_role", role="move", clip=0).roles
    assert driver.act("drive_role", role="move").roles["move"] == "Run"
    with pytest.raises(InputError, match="no clip 999"):
        driver.act("drive_role", role="move", clip=999)


def test_clips_whose_names_say_nothing_go_by_speed():
    roles = Driver(opening(Walk="Zwei", Run="Drei")).roles
    assert (roles["walk"], roles["move"]) == ("Zwei", "Drei")


def test_what_has_a_flying_clip_walks_takes_off_banks_and_lands():
    driver = Driver(opening(Run="Fly"), rate_hz=30, draws=True).hold((0, -0.5), 1).hold(AHEAD, 1).hold(LEFT, 0.3)
    assert driver.postures[-1].ground_from_model[1, 0] < -0.1
    heights = driver.hold(NOTHING, 1).heights()
    assert abs(heights[29]) < 0.05 and heights[59] > 0.1 and abs(heights[-1]) < 0.05


def test_a_swimmer_stays_clear_of_the_floor_and_keeps_moving():
    fish = Animated("fish").turning("Swim", sway(20), Spine2=0.3 * Y, TailFin=0.4 * Y).opened()
    driver = Driver(opening(fish), rate_hz=30, draws=True).hold(NOTHING, 0.5)
    assert driver.heights().min() > 0 and np.ptp(driver.tips(), axis=0).max() > 0.02


def test_a_clip_that_travels_sideways_is_turned_to_go_where_it_is_steered():
    poses, stride = gait_poses("walk", 30, heading=np.pi / 2)
    driver = Driver(opening(Animated("fox").clip("Run", poses).opened()), rate_hz=30).hold(AHEAD, 1)
    assert abs(stride[0]) > 0.05 and abs(driver.repertoire.motions["move"].course_rad) == pytest.approx(
        np.pi / 2, abs=0.2
    )
    assert abs(driver.body.x) < 1e-6 < driver.body.z
