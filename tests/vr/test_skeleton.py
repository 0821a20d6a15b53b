import numpy as np
import pytest

pytestmark = pytest.mark.vr


def test_a_controller_drags_a_joint(visit):
    with visit("fox") as visitor:
        before = visitor.click("tab:parts", "parts_page:Skeleton", "edit_skeleton").state.rig
        knee, placement = before.anatomy.legs[0].parts[1], visitor.state.placement
        start_m = placement.to_room(before.parts.anchors[knee])
        visitor.move("right", start_m, frames=3).trigger("right", 1.0)
        visitor.move("right", np.add(start_m, (0, 0.03, 0)), frames=3).trigger("right", 0.0)
        visitor.until(lambda: visitor.state.rig is not before)
        assert np.allclose(placement.to_room(visitor.state.rig.parts.anchors[knee]) - start_m, (0, 0.03, 0), atol=0.004)
