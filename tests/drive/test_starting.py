from dataclasses import replace

import pytest

from creature_teacher.controls.frame import Frame, Stick
from creature_teacher.drive import baking
from creature_teacher.shell.documents.drive_start import DriveStart
from creature_teacher.studio.state import State
from creature_teacher.studio.step import step
from creature_teacher.studio.view.drive_presenter import DrivePresenter
from tests.support.driver import AHEAD, Driver, walking

pytestmark = pytest.mark.drive
DRIVE = {"do": "drive"}


def unbaked(name):
    return State.opening(walking(name).rig, replace(walking(name).document))


@pytest.mark.parametrize("controller", ["blend", "movetree", "cape"])
def test_a_held_start_leaves_nothing_to_bake_and_drives_as_a_replay_does(controller, monkeypatch):
    start, state, slices = DriveStart(), unbaked("fox"), 0
    choice = {"do": "drive_controller", "name": controller}
    state = step(state, Frame(0.0, actions=start.passed(state, [choice, DRIVE])))[0]
    assert state.drive is None and state.drive_setup.controller_name == controller and start.busy
    while not (passed := start.passed(state, [])):
        slices += start.work(state)
    assert slices > 20 and not start.busy

    with monkeypatch.context() as baked:
        baked.delattr(baking, "Bake")
        state = step(state, Frame(0.0, actions=passed))[0]
        for frame in range(30):
            state = step(state, Frame(round(frame / 30, 5), stick=Stick(*AHEAD)))[0]
            DrivePresenter().scene(state, state.drive, room=False)
    assert state.drive.body == Driver(unbaked("fox"), controller, 30).hold(AHEAD, 1).body


@pytest.mark.parametrize("change_of_mind", [DRIVE, {"do": "drive", "on": False}, {"do": "cancel"}])
def test_a_held_start_can_be_called_off(change_of_mind):
    start, state = DriveStart(), unbaked("roach")
    assert start.passed(state, [DRIVE]) == start.passed(state, [change_of_mind]) == ()
    assert not start.work(state) and not start.busy and start.passed(state, []) == ()


def test_stopping_is_never_held():
    assert DriveStart().passed(Driver(walking("roach")).state, [DRIVE]) == (DRIVE,)
