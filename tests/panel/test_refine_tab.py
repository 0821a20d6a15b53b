import pytest

from creature_teacher.motion.refining.warping import Stretch
from tests.support.panel_driver import HEADSET, PanelDriver
from tests.support.performer import stroke
from tests.support.refining import flapping

PLACES = pytest.mark.parametrize("place", [{}, HEADSET], ids=["desktop", "headset"])


@PLACES
def test_keys_are_chosen_dragged_and_removed(place):
    with PanelDriver(flapping().state, **place) as panel:
        panel.click("tab:refine", "fold:keys", "reduce_to_keys:2", "interpolation:2:slerp")
        before, steps = panel.state.clip.layers[0], len(panel.state.history.past)
        panel.drag("key:1", 0.5, 1.0, 1.5)
        after = panel.state.clip.layers[0]
        assert after.interpolation == "slerp" and after.keys[1].phase > before.keys[1].phase
        assert len(panel.state.history.past) == steps + 1
        panel.click("remove_key")
        assert panel.state.clip.layers[0].keys == after.keys[:1] + after.keys[2:]


@PLACES
def test_a_stretch_is_warped_and_a_ball_is_aimed(place):
    with PanelDriver(flapping().select("WingTip.L").state, **place) as panel:
        panel.click("tab:refine", "fold:retime")
        panel.drag("warp:start", 0.1, 0.25)
        assert not panel.state.history.past
        panel.drag("warp:speed", 0.6, 0.8)
        stretch = Stretch.of(panel.state.clip.warp)
        assert 0.2 < stretch.start < 0.3 and stretch.speed > 2
        panel.click("clear_warp", "fold:retime", "fold:throw", "hold_ball", "aim_by:horizontal")
        panel.drag("release:3", 0.5, 3)
        panel.drag("aim_ball", 0.1, 0.15)
        ball = panel.state.clip.layers[-1]
        assert not panel.state.clip.warp and ball.release_beats is not None and ball.horizontal != 1


def test_poses_are_joined_and_donors_are_listed_most_alike_first():
    skull = flapping().act("duplicate_clip").act("strength", value=3).act("new_clip").select("Wing.R")
    with PanelDriver(skull.act("store_pose").perform(stroke([0, 0.02, 0])).state) as panel:
        panel.click("tab:refine", "fold:poses", "store_pose", "join_poses:True", "fold:splice")
        panel.do("play", on=False)
        wild, calm = (panel.find(f"splice:{clip}")[1] for clip in (3, 1))
        assert calm < wild
        panel.click("splice:1")
        assert [layer.kind for layer in panel.state.clip.layers] == ["poses", "splice"]
