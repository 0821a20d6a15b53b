import numpy as np
import pytest

from creature_teacher.studio.driving import looking_yaw, repertoire_in
from tests.support.animated import fox_file
from tests.support.window_driver import studio_window

pytestmark = [pytest.mark.gui, pytest.mark.drive, pytest.mark.usefixtures("display")]
SMALL_PX = (720, 480)


def gone(window, key, frames=10):
    """How far the key takes the creature to the right and away from the camera, in its own sizes."""
    before = window.state.drive.body
    window.send("keydown", key).frame(frames).send("keyup", key)
    state = window.state
    after, away_rad = state.drive.body, looking_yaw(state.last_frame.head) - state.placement.yaw
    sine, cosine = np.sin(away_rad), np.cos(away_rad)
    return np.array([[-cosine, sine], [sine, cosine]]) @ (after.x - before.x, after.z - before.z) / state.rig.size


def test_drive_a_fox_with_its_own_clips_and_then_another_creature(tmp_path):
    (tmp_path / "fox.glb").write_bytes(fox_file())
    start = ({"do": "drive", "on": True},)
    with studio_window(str(tmp_path / "fox.glb"), SMALL_PX, first_actions=start) as window:
        window.until(lambda: window.state.drive)
        document, standing = window.state.document, np.asarray(window.frame(8).screenshot(), float)
        right, away = gone(window, "d")
        assert right > 0.4 and abs(away) < 0.4 * right
        assert np.abs(np.asarray(window.screenshot(), float) - standing).max() > 100
        assert window.key("space").state.drive.body.track.behaviour == "jump"
        assert window.key("1").frame(14).state.drive_setup.controller_name == "switch"
        right, away = gone(window, "Up", 4)
        assert away > 0.2 and abs(right) < 1e-3
        assert window.key("g").key("Delete").state.document is document

        window.key("3").loop.files.open(str(tmp_path / "fox.glb"))
        window.until(lambda: window.state.document is not document and window.state.drive)
        assert window.state.drive_setup.controller_name == "movetree"


def test_teach_a_roach_drive_it_and_go_back_to_teaching():
    with studio_window("roach", SMALL_PX) as window:
        leg = window.state.anatomy.legs[0].parts
        window.tap(window.pixel_of(window.state.rig.parts.names[leg[1]]), times=2).key("r").key("2")
        window.point((130, 150)).drag(window.swings((14, 0), 0.6)).key("g").until(lambda: window.state.clip.grounded)
        camera, taught = window.loop.station.camera, window.state
        view = (camera.yaw, camera.pitch, camera.distance_m)
        assert taught.clip.grounded and taught.selected >= set(leg)

        repertoire = repertoire_in(window.key("F5").until(lambda: window.state.drive).state)
        assert repertoire.cast["move"] is taught.clip and "move" in repertoire.strides
        speed = repertoire.motions["move"].speed / taught.rig.size
        right, _ = gone(window, "a", 14)
        assert -right == pytest.approx(0.8 * speed, rel=0.25)
        assert camera.distance_m > 1.5 * view[2]

        state = window.tap((130, 150)).key("Escape").state
        assert (state.drive, state.history, state.selected) == (None, taught.history, taught.selected)
        assert (camera.yaw, camera.pitch, camera.distance_m) == view
        assert window.key("ctrl+z").state.document is not taught.document
