import numpy as np
import pytest

from creature_teacher.motion.gaits.gait import Gait
from creature_teacher.motion.ik.legs import legs_of
from creature_teacher.studio import lesson
from tests.support.lives import alive, clip_of, matrices, performing, skin
from tests.support.panel_driver import HEADSET, PanelDriver
from tests.support.performer import Performer, ellipse, stroke
from tests.support.sitting import Sitting


def layer(person, name):
    return next(each for each in person.clip.layers if each.name == name)


def reach(person):
    points = skin(person.state.document)
    return (points - points[0])[..., 2].max()


def lift(document, move):
    legs = legs_of(document.rig)
    return np.ptp(legs.soles_in(matrices(document, clip_of(document, move)))[..., 1], axis=0).mean()


def test_a_layer_can_be_muted_and_strengthened():
    person = performing("fox", "Attack")
    usual, lunge = reach(person), layer(person, "Lunge").id
    assert reach(person.act("strength", value=1.5, layer=lunge)) > 1.15 * usual
    assert reach(person.act("mute", layer=lunge).act("mute", layer=layer(person, "Feet").id)) < 0.6 * usual


def test_a_change_of_style_keeps_what_the_person_did():
    person = performing("fish", "Attack")
    before = {each.name: each for each in person.clip.layers}
    person.act("mute", layer=before["Fins"].id).act("strength", value=2, layer=before["Wind-up"].id)
    person.act("delete_layer", layer=before["Head"].id).act("retake", layer=before["Lunge"].id)
    person.perform(stroke((0, 0, 0.3))).select("Fin.L").perform(stroke((0, 0.1, 0)))
    mine, added, edited = layer(person, "Lunge"), person.clip.layers[-1], person.state.document
    assert mine.kind == "turn" and mine.id == before["Lunge"].id

    person.act("move_style", lively=1)
    assert [each.name for each in person.clip.layers] == [each.name for each in edited.clip.layers]
    assert layer(person, "Fins").muted and layer(person, "Wind-up").strength == 2
    assert layer(person, "Lunge") is mine and person.clip.layers[-1] is added
    assert np.abs(layer(person, "Wind-up").samples).max() > 1.2 * np.abs(before["Wind-up"].samples).max()
    assert person.clip.duration_s < edited.clip.duration_s
    assert person.act("undo").state.document is edited


def test_sneaking_lowers_every_move_on_the_ground_and_can_be_taken_back():
    person, usual = performing("fox", "Idle"), alive("fox")
    low = person.act("move_style", sneaking=1).state.document
    for move in ("Idle", "Walk", "Attack"):
        assert skin(low, move)[..., 1].mean() < 0.9 * skin(usual, move)[..., 1].mean()
    assert np.allclose(skin(low, "Hit", 2), skin(low, "Idle", 2), atol=0.002)
    assert np.allclose(skin(person.act("move_style", sneaking=0).state.document, "Walk"), skin(usual, "Walk"))


def high_step(person):
    leg = person.rig.anatomy.legs[0].parts
    return person.act("reach", on=True).select(*leg).perform(ellipse((0, 0, 0.07), (0, 0.07, 0), 0.9))


def test_a_step_taught_beforehand_is_in_every_gait():
    document = high_step(Performer("fox")).act("bring_to_life").state.document
    for move in ("Walk", "Run", "TurnLeft", "TurnRight"):
        clip = clip_of(document, move)
        assert clip.newest(Gait).step_layers(legs_of(document.rig), clip)
    assert lift(document, "Walk") > 1.5 * lift(alive("fox"), "Walk")


def test_a_step_taught_in_the_walk_is_offered_to_the_other_gaits():
    person = high_step(performing("fox", "Walk"))
    assert person.state.offer == "share_step"
    document = person.act("share_step").act("share_step").state.document
    assert lift(document, "TurnLeft") > 1.3 * lift(alive("fox"), "TurnLeft")
    assert len(clip_of(document, "Run").layers) == 2


def test_what_cannot_be_made_is_refused_with_the_reason():
    person = performing("fish", "Idle")
    assert person.act("add_move", move="Fly").state.status == "It cannot have Fly: no pair of wings was found."
    assert "jaw, tail" in person.act("move_style", attack="arm").state.status
    assert person.act("bring_to_life").state.status.startswith("It has all the moves")
    assert [clip.id for clip in person.state.document.clips] == [clip.id for clip in alive("fish").clips]


def test_the_window_brings_it_to_life_in_its_worker_as_one_undo_step():
    sitting = Sitting("fish").act("bring_to_life")
    try:
        assert sitting.clip_names == ["Clip"] and sitting.files.busy
        assert sitting.settle().clip_names == ["Idle", "Swim", "Attack", "Hit", "Death"]
        assert sitting.act("undo").clip_names == ["Clip"]
    finally:
        sitting.files.close(given_up=True)


@pytest.mark.parametrize("place", [{}, {"shell": HEADSET["shell"], "size_px": (512, 640)}], ids=["desktop", "headset"])
def test_the_panel_makes_and_styles_the_set(place):
    with PanelDriver(Performer("fish").state, **place) as panel:
        panel.click("bring_to_life", "tab:clips", "fold:move_set")
        panel.drag("move_style:light", 0.5, 0.7, 1.0)
        assert [action for action in panel.actions if action["do"] == "move_style"] == [
            {"do": "move_style", "light": 1}
        ]
        panel.click("attack_with", "attack_with:tail")
        assert (panel.state.clip.name, panel.state.document.move_set.style.weapon) == ("Attack", "tail")
        panel.click("menu:moves", "add_move:Hit")
        assert panel.state.clip.name == "Hit 2"


def test_an_empty_clip_with_a_moves_name_offers_to_be_that_move():
    with PanelDriver(Performer("fish").act("new_clip", name="Attack", loops=False).state) as panel:
        empty = panel.state.clip
        panel.click("fill_move")
        assert (panel.state.clip.id, panel.state.clip.name) == (empty.id, "Attack")
        assert "Lunge" in [each.name for each in panel.state.clip.layers]


def test_the_lesson_offers_the_fox_after_the_first_loop():
    person = Performer("pendulum").act("lesson_steps", on=True).select("Pendulum").perform(stroke((0.2, 0, 0)))
    person.act("undo").perform(ellipse((0.2, 0, 0), (0, 0.02, 0), 0.8))
    with PanelDriver(person.state) as panel:
        panel.click("lesson_offer")
        assert [(request.do, request.fields["path"]) for request in panel.requests] == [("open", "fox")]


@pytest.mark.parametrize("creature", ["fox", "roach"])
def test_a_step_is_drawn_in_a_paused_walk_and_drawn_again_in_its_place(creature):
    person = performing(creature, "Walk").act("play", on=False)
    size, lifts = person.rig.size, []
    for height in (0.01, 0.03):
        person.act("draw_step").perform(ellipse((0, 0, 0.05 * size), (0, height * size, 0), 0.8))
        lifts.append(lift(person.state.document, "Walk"))
    assert [each.kind for each in person.clip.layers] == ["gait", "reach"] and lifts[1] > 1.5 * lifts[0]


def test_the_lesson_passes_over_the_step_of_a_creature_with_no_legs():
    fish = Performer("fish").act("lesson_steps", on=True, step=lesson.FIRST_ON_A_CREATURE).act("bring_to_life")
    assert lesson.STEPS[fish.act("select_all").state.lesson_step].title == "Make the attack your own"
    assert lesson.continued(fish.state, fish.state.document) == []


@pytest.mark.parametrize(("station", "views"), [({}, ["view"]), (HEADSET, [])])
def test_the_lesson_readies_a_leg_and_turns_only_the_desktops_view(station, views):
    person = performing("fox", "Walk").act("lesson_steps", on=True, step=lesson.FIRST_ON_A_CREATURE + 1)
    with PanelDriver(person.state, **station) as panel:
        panel.click("lesson_offer")
        assert panel.state.selected >= set(person.state.anatomy.legs[0].parts) and panel.state.tools.kind == "reach"
        assert [request.do for request in panel.requests] == views
