import numpy as np
import pytest

from tests.support.window_driver import studio_window

pytestmark = [pytest.mark.gui, pytest.mark.usefixtures("display")]


def test_the_mouse_drags_a_joint_and_one_undo_takes_it_back():
    with studio_window("fox") as window:
        before = window.click("tab:parts", "parts_page:Skeleton", "edit_skeleton").frame(4).state.rig
        knee, camera = before.anatomy.legs[0].parts[1], window.loop.station.camera

        def knee_px():
            return np.array(camera.pixel_of(window.state.placement.to_room(window.state.rig.parts.anchors[knee])))

        start_px = knee_px()
        window.point(start_px).drag([(0, -6), (0, -12)]).until(lambda: window.state.rig is not before)
        assert window.state.selected == {knee}
        assert (knee_px() - start_px).tolist() == pytest.approx([0, -12], abs=1.5)
        assert window.key("ctrl+z").state.rig is before
