"""Morph targets, taught and ready-made."""

import numpy as np
import pytest

from creature_teacher.controls.pointer import PointerButton, PointerMove
from creature_teacher.devices.desktop.camera import Camera
from creature_teacher.devices.desktop.mouse import Mouse, Stage
from creature_teacher.errors import InputError
from creature_teacher.model.clips import sample_clip
from creature_teacher.model.expressions import Expression, blink_names, jaw_names
from creature_teacher.studio.step import step
from creature_teacher.studio.view.presenter import Presenter, shown_pose
from tests.support.exports import Export
from tests.support.gltf_builder import POSITIONS, SKIN, Arm
from tests.support.moments import faced_fox
from tests.support.performer import Performer, ellipse, stroke


def weights(person, count=60):
    """(count, 3): of the first mesh."""
    return person.plan.nodes_at(np.arange(count) / count * person.clip.duration_s).morph[:, :3]


def rise(person, metres):
    return np.array([0, metres / person.state.placement.scale, 0])


def test_a_repeat_loops_one_target_and_reaches_the_export(tmp_path):
    person = Performer(faced_fox()).act("select_morph", name="jawOpen")
    person.move(stroke(rise(person, 0.1)))
    assert shown_pose(person.state, 0.0).morph[:3] == pytest.approx([0, 0, 0.5], abs=0.01)
    person.act("cancel").frame().perform(ellipse((0.02, 0, 0), rise(person, 0.08), 0.8))
    assert person.clip.duration_s == pytest.approx(0.8, abs=0.03)
    model = Export(person.state.document, tmp_path).reopened().model
    exported = sample_clip(model.skeleton, model.clips[0], np.linspace(0, 0.8, 25)).morph
    assert np.ptp(exported[:, :3], axis=0) == pytest.approx([0, 0, 0.8], abs=0.05)
    assert weights(person.act("strength", value=3)).max() == 1
    assert weights(person.act("strength", value=1).act("reduce_to_keys")).max() == pytest.approx(0.8, abs=0.08)


def test_a_morph_is_retaken_and_let_go_by_selecting_a_part():
    person = Performer(faced_fox()).act("select_morph", name="JAWOPEN")
    person.perform(stroke(rise(person, 0.1))).select("Head").perform(stroke((0.05, 0, 0)))
    assert [layer.kind for layer in person.clip.layers] == ["morph", "turn"]
    person.act("retake", layer=person.clip.layers[0].id).perform(stroke(rise(person, 0.05)))
    assert len(person.clip.layers) == 2 and weights(person, 1)[0] == pytest.approx([0, 0, 0.25], abs=0.01)
    with pytest.raises(InputError, match="no morph target called 'Grin'"):
        person.act("select_morph", name="Grin")


def test_an_expression_in_the_stance_lies_under_every_clip():
    person = Performer(faced_fox()).act("switch_clip", clip=0).act("select_morph", name="jawOpen")
    person.perform(stroke(rise(person, 0.1))).act("new_clip")
    assert weights(person, 1)[0] == pytest.approx([0, 0, 0.5], abs=0.01)


def test_touching_the_face_picks_what_moves_there():
    person = Performer(faced_fox())
    for part, wanted in (
        ("Ear.R", ("eyeBlinkRight",)),
        ("Ear.L", ("eyeBlinkLeft",)),
        (person.rig.anatomy.legs[0].parts[-1], ()),
    ):
        person.act("cancel").act("touch_face", on=True).selecting_m = person.point_m(part)
        person.frame(3).frame(3, select=True).frame(2)
        assert (person.state.tools.morphs, person.state.selected) == (wanted, frozenset())
    assert "No morph target moves" in person.state.status


def test_a_ready_made_blink_shuts_both_eyes_briefly_and_the_mouth_opens_at_the_playhead():
    person = Performer(faced_fox()).act("blink").act("scrub", time_s=2).act("open_mouth")
    played = weights(person, 400)
    assert person.clip.duration_s == 4 and played.max(0) == pytest.approx([1, 1, 1], abs=0.01)
    assert np.array_equal(played[:, 0], played[:, 1]) and 10 < (played[:, 0] > 0.5).sum() < 20
    assert 200 < played[:, 2].argmax() < 240
    assert "named as a blink" in Performer(faced_fox(("a", "b", "c"))).act("blink").state.status
    assert "no morph targets" in Performer("fox").act("touch_face").state.status


@pytest.mark.parametrize(
    ("names", "blinks", "jaws"),
    [
        ("blinkLeft blink blinkRight aa ih", ("blink",), ("aa",)),
        ("Fcl_EYE_Close_L Fcl_EYE_Close Fcl_MTH_Angry Fcl_MTH_A", ("Fcl_EYE_Close",), ("Fcl_MTH_A",)),
        ("Blink.L Blink.R Blink_Happy.L Mouth_Open mouthClose", ("Blink.L", "Blink.R"), ("Mouth_Open",)),
        ("vrc.v_aa EyesClosed jawLeft", ("EyesClosed",), ("vrc.v_aa",)),
        ("まばたき あ い", ("まばたき",), ("あ",)),
        ("Angry Sad EYE-squint.L BROW-mad.R eyeWideLeft", (), ()),
    ],
)
def test_blinks_and_jaws_are_known_by_their_names(names, blinks, jaws):
    expressions = [Expression(name, (0,), (1.0,)) for name in names.split()]
    assert (blink_names(expressions), jaw_names(expressions)) == (blinks, jaws)


VRM_1 = {"morphTargetBinds": [{"node": SKIN, "index": 1, "weight": 0.5}, {"node": 99, "index": 0, "weight": 1}, 7]}
VRM_0 = {"presetName": "blink", "name": "Shut", "binds": [{"mesh": 0, "index": 1, "weight": 50}, {"mesh": 0}]}


@pytest.mark.parametrize(
    "extension",
    [
        {"VRMC_vrm": {"expressions": {"preset": {"blink": VRM_1, "aa": {}, "ou": None}}}},
        {"VRM": {"blendShapeMaster": {"blendShapeGroups": [VRM_0, {"name": "Empty", "binds": "none"}]}}},
    ],
)
def test_a_vrms_expressions_say_which_unnamed_target_blinks(extension):
    arm = Arm()
    arm.primitive["targets"] = [{"POSITION": arm.accessor(POSITIONS * size)} for size in (0.1, 0.2)]
    arm.gltf_json["extensions"] = extension
    expressions = arm.model().expressions
    assert expressions[0] == Expression("blink", (1,), (0.5,))
    assert [each.name for each in expressions[1:]] == ["Skin 1", "Skin 2"]


def test_a_mouse_picks_a_target_by_a_click_and_performs_it_from_on_the_face():
    person, camera = Performer(faced_fox()).act("touch_face"), Camera()
    camera.size_px, camera.free_area_px = (800, 600), (0, 0, 800, 600)
    camera.greet(person.state)
    mouse, presenter, clock_s = Mouse(camera), Presenter(person.state), iter(np.arange(1, 9, 0.05).tolist())

    def stage():
        def part_at(hand):
            return (presenter.pointed_by(person.state, hand) or [None])[0]

        return Stage(person.state, part_at, lambda: presenter.handle_m(person.state), lambda *_: False, frozenset())

    def send(*events):
        for event in events:
            t_s = next(clock_s)
            mouse.move(event, stage()) if isinstance(event, PointerMove) else mouse.button(event, t_s, stage())
            person.state = step(person.state, mouse.frame(t_s, stage()))[0]

    x, y = camera.pixel_of(person.point_m("Ear.R"))
    send(PointerMove(x, y), PointerButton(0, True), PointerButton(0, False), *[PointerMove(x, y)] * 9)
    assert person.state.tools.morphs == ("eyeBlinkRight",)
    send(PointerButton(0, True), *(PointerMove(x, y - up) for up in range(10, 70, 10)), PointerButton(0, False))
    assert (weights(person, 1)[0] > 0.1).tolist() == [False, True, False]


def test_a_move_set_blinks_bites_and_dies_with_its_morph_targets():
    def weights(move):
        clip = person.act("add_move", move=move).clip
        return person.plan.nodes_at(np.linspace(0, clip.duration_s, 120)).morph

    person = Performer(faced_fox())
    slots = {each.name: each.slots[0] for each in person.rig.model.expressions}
    idle, death = (weights(move)[:, slots["eyeBlinkLeft"]] for move in ("Idle", "Death"))
    assert idle.max() > 0.8 and idle.mean() < 0.1 and idle[0] == 0
    assert (death[0], death[-1]) == (0, pytest.approx(1))
    bite = weights("Attack")[:, slots[jaw_names(person.rig.model.expressions)[0]]]
    assert bite.max() > 0.9 and bite[-1] == pytest.approx(0)
