import pytest

from tests.support.panel_driver import HEADSET, PanelDriver
from tests.support.performer import Performer
from tests.support.sketches import bird
from tests.support.walkers import TURN, Walker


@pytest.mark.parametrize("device", [{}, HEADSET], ids=["mouse", "ray"])
def test_a_gait_is_chosen_and_shaped_on_the_footfall_chart(device):
    walker = Walker("fox").step()
    with PanelDriver(walker.state, **device) as driver:
        driver.click("tab:body", "gait:trot")
        undo_steps = len(driver.state.history.past)
        driver.drag("footfall:0", 0.2, 0.3, 0.4)
        assert len(driver.state.history.past) == undo_steps + 1
        driver.drag("footfall:0", 0.62, 0.79)
        landings, on_ground = driver.state.clip.layers[-1].timing(driver.state.anatomy)
        assert (landings[0], on_ground[0]) == pytest.approx((0.2, 0.6), abs=0.02)
        assert (landings[1], on_ground[1]) == (0.5, 0.43)
        driver.click("leg:2", "fold:leg")
        driver.drag("leg_lift", 0.5, 1.0)
        driver.click("fold:gait_path", "gait_on_spot")
        assert driver.state.plan.travel.turn_rad > 0.3
        assert driver.state.plan.ground_speed == 0
        driver.drag("gait_heading", 0.5, 1.0)
        assert driver.state.clip.layers[-1].tuning(driver.state.anatomy.legs[2].parts[-1]).lift == 2
        assert driver.state.clip.layers[-1].heading_rad == pytest.approx(3.14, abs=0.01)


def test_tools_are_switched_and_the_anatomy_corrected():
    with PanelDriver(Walker("fox").state) as driver:
        driver.click("tab:body", "mode:wave", "mode:both", "live_phase:0.5", "ground")
        assert (driver.state.tools.kind, driver.state.tools.mirror_phase) == ("wave", 0.5)
        assert driver.state.clip.grounded
        driver.click("mode:turn", "fold:anatomy", "limb:0", "mark_leg:False")
        assert (driver.state.tools.kind, len(driver.state.anatomy.legs)) == ("turn", 3)
        driver.click("reset_anatomy", "faces:-Z")
        assert driver.state.anatomy.forward == (0, 0, -1)


def test_each_kind_of_layer_shows_its_own_settings():
    with PanelDriver(Walker("fox").step().state) as driver:
        driver.click("joint_limit")
        driver.drag("joint_angle", 0.3, 0.0)
        assert driver.state.clip.layers[-1].limit_rad == 0
        driver.do("follow_through")
        driver.drag("springs_air", 0.5, 1.0)
        assert driver.state.clip.layers[-1].drag == 1
    with PanelDriver(Walker("fox").teach("wave", ["Tail1", "Tail2"], TURN * [0.01, 0, 0]).state) as driver:
        driver.drag("wave_growth", 0.5, 0.0)
        assert driver.state.clip.layers[-1].growth == 0


def test_a_heading_opened_at_the_bottom_brings_its_controls_into_view():
    with PanelDriver(Walker("fox").step().act("gait").state) as driver:
        driver.click("tab:body", "fold:carriage")
        assert driver.panel.locate("reset_gait")


@pytest.mark.parametrize("device", [{}, HEADSET], ids=["mouse", "ray"])
def test_the_stance_is_switched_on_and_shaped_and_a_limb_is_marked(device):
    sketch, limbs = bird()
    with PanelDriver(Performer(sketch.rig()).select(*limbs["tail"]).state, **device) as driver:
        driver.click("tab:body", "fold:stance", "natural_stance")
        wings = next(layer for layer in driver.state.document.stance.layers if layer.name == "Wings")
        driver.drag(f"stance:{wings.id}", 0.6, 0.0)
        assert driver.state.document.stance.layer(wings.id).strength == 0
        driver.click("fold:stance", "fold:anatomy", "mark_limb", "mark_limb:fin")
        assert driver.state.anatomy.fins == (tuple(limbs["tail"]),)
