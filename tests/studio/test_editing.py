import numpy as np
import pytest

from creature_teacher.errors import InputError
from creature_teacher.motion.clips.clip import STANCE_ID
from creature_teacher.studio.actions.table import action_table, shortcuts
from tests.support.performer import Performer, ellipse, stroke
from tests.support.sketches import Sketch

FLAP = ellipse((0, 0.05, 0), (0, 0, 0), 0.8)


@pytest.fixture
def wings():
    return Performer("skull").select("Wing.L").perform(FLAP).select("Wing.R").perform(FLAP)


def sweep_of(performer, part):
    return np.ptp(performer.path_of(part)[:, 1])


def test_mute_solo_strength_phase_and_smoothing(wings):
    whole, path = sweep_of(wings, "Wing.R"), wings.path_of("Wing.R")
    assert sweep_of(wings.act("mute"), "Wing.R") == 0 < sweep_of(wings, "Wing.L")
    assert sweep_of(wings.act("undo").act("solo"), "Wing.L") == 0 < sweep_of(wings, "Wing.R")
    assert sweep_of(wings.act("strength", value=0.5), "Wing.R") == pytest.approx(whole / 2, rel=0.03)
    wings.act("undo").act("phase", value=(wings.clip.layers[-1].phase + 0.25) % 1)
    assert np.allclose(wings.path_of("Wing.R"), np.roll(path, 12, axis=0))
    assert 0.7 * whole < sweep_of(wings.act("smoothing", value=1), "Wing.R") < 0.95 * whole
    assert sweep_of(wings.act("smoothing", value=0), "Wing.R") == pytest.approx(whole)


def test_a_slider_drag_is_one_undo_step(wings):
    before = wings.state.document
    for value in (0.9, 0.7, 0.5):
        wings.act("strength", value=value, drag=7)
    dragged = wings.state.document
    wings.act("strength", value=0.2, drag=8)
    assert wings.act("undo").state.document is dragged
    assert wings.act("undo").state.document is before


def test_a_retake_silences_the_old_take_and_keeps_what_is_derived_from_it():
    performer = Performer("skull").select("Wing.L").perform(FLAP).act("mirror")
    first, small = performer.clip.layers[0], sweep_of(performer, "Wing.R")
    performer.select().act("retake", layer=first.id).perform(ellipse((0, 0.1, 0), (0, 0, 0), 0.5))
    assert [layer.id for layer in performer.clip.layers] == [first.id, first.id + 1]
    assert performer.clip.duration_s == pytest.approx(0.5, rel=0.03)
    assert sweep_of(performer, "Wing.R") > 1.5 * small
    assert not performer.act("delete_layer", layer=first.id).clip.layers


def test_the_stance_lies_under_every_clip():
    performer = Performer("pendulum").select("Pendulum").act("switch_clip", clip=STANCE_ID)
    leaning = performer.perform(stroke((0.2, 0, 0))).path_of("Pendulum")
    assert leaning[0, 0] > 0.1
    assert np.allclose(performer.act("switch_clip", name="Clip").path_of("Pendulum"), leaning)
    assert np.allclose(performer.act("new_clip").path_of("Pendulum"), leaning)


def test_clips_get_names_that_engines_can_tell_apart(wings):
    wings.act("rename_clip", name="Fly").act("duplicate_clip").act("new_clip", name="fly-loop")
    assert [clip.name for clip in wings.state.document.clips] == ["Fly", "Fly 2", "fly 3"]
    assert len(wings.act("delete_clip").clip.layers) == 2
    assert not wings.act("delete_clip").act("delete_clip").clip.layers


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"do": "juggle"}, "unknown action 'juggle'"),
        ({"do": "select"}, "needs 'parts'"),
        ({"do": "select", "parts": [99]}, "node 99"),
        ({"do": "select", "parts": [True]}, "whole number"),
        ({"do": "retime", "speed": 0}, "from 0.05 to 20"),
        ({"do": "retime", "speed": 2, "sped": 2}, "no field 'sped'"),
        ({"do": "mute", "layer": 99}, "no layer 99"),
    ],
)
def test_a_malformed_action_names_its_fault(action, cause):
    with pytest.raises(InputError, match=cause):
        Performer("skull").frame(actions=[action])


def test_every_action_has_help_and_no_two_share_a_shortcut():
    assert all(entry.help for entry in action_table().values())
    assert len(shortcuts()) == sum(len(entry.keys) for entry in action_table().values())


def test_a_mesh_is_hidden_with_the_part_that_it_alone_covers_and_a_limb_with_all_that_it_carries():
    sketch = Sketch(skinned=False)
    body = sketch.bone("Body", -1, (0, 1, 0), (0, 1, 1), 0.2)
    arm = sketch.bone("Arm", body, (0.2, 1, 1), (0.8, 1, 1), 0.05)
    shield = sketch.bone("Shield", arm, (0.8, 1, 1), (0.8, 1.5, 1), 0.2)
    person = Performer(sketch.rig()).act("hide_mesh", node=shield)
    assert (person.state.document.hidden_meshes, person.act("select_all").state.selected) == ({shield}, {body, arm})
    assert person.act("hide_mesh", node=shield, on=False).state.document.hidden == set()
    assert person.select(arm).act("hide_selection").state.document.hidden == {arm, shield}
    assert person.act("show_all").act("select_all").state.selected == {body, arm, shield}
