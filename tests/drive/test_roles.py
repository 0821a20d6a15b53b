from dataclasses import replace

import pytest

from creature_teacher.document.document import Document
from creature_teacher.drive.roles import cast_of
from creature_teacher.formats.project.archive import decode_project, encode_project
from creature_teacher.motion.evaluation import plan as evaluate
from creature_teacher.studio.state import State
from tests.support.driver import AHEAD, Driver, opened, walking
from tests.support.walkers import Walker

pytestmark = pytest.mark.drive


@pytest.mark.parametrize(
    ("name", "roles"),
    [
        ("m2m_fox.glb", {"stand": "Idle", "walk": "Walk", "move": "Run", "jump": "Jump"}),
        ("kaykit_knight.glb", {"stand": "Idle", "walk": "Walking_A", "move": "Running_A", "jump": "Jump_Full_Short"}),
        (
            "m2m_horse.glb",
            {"stand": "Idle", "walk": "Walk", "move": "Run", "turn_left": "Turn_Left", "turn_right": "Turn_Right"},
        ),
        ("m2m_shark.glb", {"stand": "Idle", "move": "Swim Horizontal"}),
        ("khronos_cesium_man.gltf", {"move": "Clip 1"}),
    ],
)
def test_roles_go_by_name(name, roles):
    assert Driver(opened(name)).roles == roles


def test_clips_whose_names_say_nothing_go_by_speed():
    state = opened("khronos_fox/Fox.gltf")
    names = {"Survey": "Eins", "Walk": "Zwei", "Run": "Drei"}
    clips = tuple(replace(clip, name=names.get(clip.name, clip.name)) for clip in state.document.clips)
    cast = cast_of(replace(state.document, clips=clips))
    assert {role: clip.name for role, clip in cast.items()} == {"stand": "Eins", "walk": "Zwei", "move": "Drei"}


def test_the_clip_being_taught_is_the_one_driven():
    taught = Walker(opened("animated fox").rig).step().act("gait").state
    driver = Driver(State.opening(taught.document))
    assert (driver.roles["move"], driver.roles["stand"]) == (taught.clip.name, "Idle")


def test_starting_looks_into_few_of_many_clips(monkeypatch):
    rig, looked_into, finding = opened("kaykit_knight.glb").rig, set(), evaluate.travel_in
    monkeypatch.setattr(evaluate, "travel_in", lambda *given: looked_into.add(given[-1]) or finding(*given))
    Driver(State.opening(Document.for_rig(rig))).hold(AHEAD, 0.1)
    assert 3 <= len(looked_into) <= 11 < len(rig.model.clips)


def test_a_role_is_saved_and_undone():
    driver = Driver(walking("roach")).act("drive_role", role="move", clip=0)
    reopened = decode_project(encode_project(driver.state.document), "a.creature")
    assert cast_of(reopened) == driver.roles == {}
    assert "move" in driver.act("undo").roles


def test_a_very_long_clip_gets_no_role():
    state = walking("roach")
    driver = Driver(state.with_clip(replace(state.clip, cycle_s=100.0)))
    assert driver.act("drive_role", role="move", clip=state.clip.id).roles == {}
    assert "at most 30 seconds" in driver.state.status


def test_the_choice_of_a_deleted_clip_is_forgotten():
    state = walking("roach")
    assert cast_of(replace(state.document, roles=(("move", 999),))) == {"move": state.clip}
