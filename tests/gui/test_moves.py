import numpy as np
import pytest

from tests.support.window_driver import studio_window

pytestmark = [pytest.mark.gui, pytest.mark.usefixtures("display")]


def test_the_lesson_leads_to_a_living_fox_that_the_mouse_knocks_over():
    with studio_window("pendulum") as window:
        files = window.loop.files
        files.first_actions += [{"do": "lesson_steps", "on": True, "step": 5}, {"do": "rename_clip", "name": "Swing"}]
        window.frame(2).click("lesson_offer").until(lambda: files.workspace.title == "fox")
        window.click("lesson_offer").until(lambda: window.state.clip.name == "Walk")

        files.first_actions += [{"do": "switch_clip", "name": "Death"}, {"do": "retake"}]
        made = window.frame(2).state.clip.layers[-1]
        window.point(window.pixel_of("Chest")).drag(np.outer(np.arange(1, 9), (12, 0)))
        window.until(lambda: window.state.clip.layers[-1] is not made)
        assert window.state.clip.layers[-1].by_hand and window.state.status.startswith("Knocked over")
