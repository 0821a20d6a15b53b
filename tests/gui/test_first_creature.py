"""The path that the README and the lesson describe, by mouse."""

import itertools

import numpy as np
import pytest

from creature_teacher.formats.models.reading import read_model
from creature_teacher.studio.lesson import STEPS
from tests.support import clay
from tests.support.window_driver import studio_window

pytestmark = [pytest.mark.gui, pytest.mark.usefixtures("display")]
EMPTY_PX = (480, 110)


def lesson_title(window):
    return STEPS[window.state.lesson_step].title


def named(items, name):
    return next(each for each in items if each.name == name)


def draw_seldom(station):
    """A software renderer would take most of the test's time."""
    show, frames = station.show, itertools.count()
    station.show = lambda *what: None if next(frames) % 12 else show(*what)


def test_from_a_bare_mesh_to_a_godot_scene(tmp_path):
    with studio_window() as window:
        draw_seldom(window.loop.station)
        window.drop(clay.saved(tmp_path, "dog")).until(lambda: window.state.rig.model.fitted)
        assert window.state.status.startswith("Rigged: 4 legs") and lesson_title(window) == "Give it moves"

        made = window.click("lesson_offer").until(lambda: window.state.clip.name == "Walk").state.document
        window.click("draw_step").point(EMPTY_PX).drag(window.circles((24, -12), 0.8))
        assert window.state.offer == "share_step" and lesson_title(window) == "Make the attack your own"

        attack = named(made.clips, "Attack")
        head = named(attack.layers, "Head").id
        window.click("clip", f"clip:{attack.id}", f"layer:{head}", f"retake:{head}")
        window.point(EMPTY_PX).drag(window.swings((-20, 40), 1.2, cycles=0.5))
        assert lesson_title(window) == "Play it"

        window.click("lesson_offer").until(lambda: window.state.drive).send("keydown", "w").frame(4).send("keyup", "w")
        body = window.key("j").state.drive.body
        assert np.hypot(body.x, body.z) > 0 and body.track.behaviour == "attack"
        assert window.click("tab:layers").state.drive is None and lesson_title(window) == STEPS[-1].title

        window.click("export", "engine:godot", "ok", "ok").until(lambda: window.loop.dialogue.notice)
        assert "dog-animated.tscn" in window.loop.dialogue.notice.text
        mine = window.state.document

    for name in ("Walk", "Attack"):
        times_s = np.linspace(0, 1, 9)
        before, after = (each.plan(named(each.clips, name)).parts_at(times_s) for each in (made, mine))
        assert np.abs(before.rotation - after.rotation).max() > 0.05
    exported = {clip.name for clip in read_model(str(tmp_path / "dog-animated.glb")).clips}
    assert exported >= {"Idle-loop", "Walk-loop", "Run-loop", "Attack", "Death"}
    assert "dog-animated.glb" in (tmp_path / "dog-animated.tscn").read_text()
