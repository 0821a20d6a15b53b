import numpy as np
import pytest

from creature_teacher.motion.clips.timing import times_at
from creature_teacher.motion.refining.flight import ball_radius, flight_of, held_at
from creature_teacher.motion.refining.plausibility import edits_of, hint_for, style_of
from creature_teacher.studio.view.presenter import Presenter
from tests.support import judges
from tests.support.animated import animated_fox
from tests.support.exports import Export
from tests.support.performer import Performer
from tests.support.refining import flapping, reopened, seam_roughness, walking, with_path

TABLE_1 = {"overarm": (5.58, 3.32), "underarm": (4.41, 5.50)}


def flight(performer):
    return flight_of(performer.plan, next(layer for layer in performer.clip.layers if layer.kind == "throw"))


def thrower(style="overarm", fastest_at=0.25):
    """The whole creature swings to and fro, with table 1's velocity at its fastest."""
    forwards, upwards = TABLE_1[style]
    turn = 2 * np.pi * (np.arange(720)[:, None] / 720 - fastest_at)
    offsets = np.sin(turn) * [0, upwards, forwards] / (2 * np.pi) + [0, 1.5, 0]
    return with_path("skull", "Skull", offsets).select("Wing.L", "WingMiddle.L", "WingTip.L").act("hold_ball")


@pytest.mark.parametrize("style", TABLE_1)
def test_the_flight_is_the_closed_form_for_table_1(style):
    skull, (forwards, upwards) = thrower(style), TABLE_1[style]
    ball = flight(skull)
    assert ball.throw.holder == skull.part("WingTip.L") and style_of(ball) == style
    assert ball.release_s == pytest.approx(0.25, abs=0.003)
    assert ball.velocity == pytest.approx([0, upwards, forwards], abs=0.005)
    start = skull.rig.parts.tips[ball.throw.holder] + [0, 1.5, 0]
    height = start[1] - ball_radius(skull.rig)  # The skull hovers over a floor at 0.
    lasts_s = (upwards + np.sqrt(upwards**2 + 2 * 9.81 * height)) / 9.81
    t = np.linspace(0, lasts_s, 20)
    assert np.allclose(ball.at(t), start + np.c_[0 * t, upwards * t - 9.81 * t**2 / 2, forwards * t], atol=0.02)
    assert ball.distance == pytest.approx(forwards * lasts_s, rel=0.003)


@pytest.mark.parametrize("by", ["warp", "horizontal", "vertical"])
@pytest.mark.parametrize("fastest_at", [0.4, 0.0])
def test_aiming_lands_the_ball_there_however_often_it_is_done(by, fastest_at):
    skull = thrower(fastest_at=fastest_at)
    before, path = flight(skull), skull.path_of("Skull")
    for distance in (9.0, 4.5, 7.0):
        assert flight(skull.act("aim_ball", distance=distance, by=by)).distance == pytest.approx(distance, rel=2e-3)
    ratios = flight(reopened(skull)).velocity[1:] / before.velocity[1:]
    if by == "warp":
        assert ratios[0] == pytest.approx(ratios[1]) and seam_roughness(skull) < 1.1
    else:
        assert ratios[int(by == "vertical")] == 1 and np.array_equal(skull.path_of("Skull"), path)


@pytest.mark.parametrize("fastest_at", [0.4, 0.0])
def test_a_warped_throw_leaves_the_hand_at_the_hands_velocity_and_the_way_back_takes_as_long(fastest_at):
    skull = thrower(fastest_at=fastest_at).act("aim_ball", distance=9.0)
    ball = flight(skull)
    before, after = held_at(skull.plan, ball.throw.holder, ball.release_s + np.array([-0.002, 0.002]))
    assert (after - before) / 0.004 == pytest.approx(ball.velocity, rel=0.01, abs=1e-6)
    assert np.diff(times_at(skull.clip, fastest_at + np.array([0.25, 0.75]))) == pytest.approx(0.5, abs=0.015)


def test_a_distance_out_of_reach_is_refused():
    skull = thrower().act("aim_ball", distance=5000.0)
    assert not skull.clip.warp and "cannot land there" in skull.state.status


def test_the_release_can_be_marked_and_given_back():
    skull = thrower().act("release_ball", time_s=0.35)
    assert flight(skull).velocity[2] == pytest.approx(5.58 * np.cos(0.2 * np.pi), rel=0.01)
    assert flight(skull.act("release_ball")).release_s == pytest.approx(0.25, abs=0.003)


@pytest.mark.parametrize(
    ("style", "edit", "least", "most"),
    [
        ("overarm", "speed", -0.318, 0.431),
        ("underarm", "speed", -0.169, 0.445),
        ("overarm", "horizontal", -0.264, 0.241),
        ("underarm", "horizontal", -0.243, 0.400),
        ("overarm", "vertical", -0.287, 0.388),
        ("underarm", "vertical", -0.175, 0.285),
    ],
)
def test_the_hint_comes_just_past_tables_2_and_3(style, edit, least, most):
    skull = thrower(style)
    for change, hinted in ((least - 0.002, True), (least + 0.002, False), (most - 0.002, False), (most + 0.002, True)):
        skull.act("set_speed" if edit == "speed" else "tune_ball", **{edit: 1 + change})
        assert (f"measured on human {style} throws" in hint_for(flight(skull))) == hinted
        assert sum(not each.accepted for each in edits_of(flight(skull))) == hinted


def test_a_ball_carries_the_walkers_travel_and_works_on_an_imported_clip():
    fox = walking().act("hold_ball", part=0)
    speed = fox.plan.travel_at(np.array([fox.clip.duration_s]))[0, 2] / fox.clip.duration_s
    assert flight(fox).velocity[2] == pytest.approx(speed, rel=0.3)
    biter = Performer(animated_fox()).act("switch_clip", name="Bite").select("Head").act("hold_ball")
    farther = 1.3 * flight(biter).distance
    assert flight(biter.act("aim_ball", distance=farther)).distance == pytest.approx(farther, rel=0.01)


def test_the_ball_is_drawn_in_the_hand_and_then_on_its_arc():
    skull = thrower("underarm").act("looping", on=False).act("select", parts=[])
    ball, placement = flight(skull), skull.state.placement
    for time_s in (0.1, 0.6):
        scene = Presenter(skull.act("scrub", time_s=time_s).state).scene(skull.state, 0.01)
        flown = ball.at(np.array([time_s - ball.release_s]))
        expected = flown if time_s > ball.release_s else held_at(skull.plan, ball.throw.holder, np.array([time_s]))
        assert np.allclose([drawn.position_m for drawn in scene.balls], placement.to_room(expected), atol=1e-3)
        assert np.allclose(scene.lines[0].points_m[0], placement.to_room(ball.start))
    assert not Presenter(skull.act("mute").state).scene(skull.state, 0.01).balls


def test_the_release_and_the_flight_are_exported(tmp_path):
    skull = thrower()
    ball, export = flight(skull), Export(skull.state.document, tmp_path)
    (stored,) = export.animations[0]["extras"]["creature_teacher"]["throws"]
    assert (stored["name"], export.gltf_json["nodes"][stored["ball_node"]]["name"]) == ("WingTip.L", "Ball")
    assert stored["velocity"] == pytest.approx(ball.velocity, abs=1e-4)
    since_s = np.array([0.5, 0.9]) - stored["release_s"]
    flown = stored["position"] + np.outer(since_s, stored["velocity"])
    flown[:, 1] -= stored["gravity"] * since_s**2 / 2
    played = export.played("Clip-loop", [0, 1, 0.5, 0.9])[:, stored["ball_node"], :3, 3]
    assert np.allclose(played[:2], held_at(skull.plan, ball.throw.holder, np.zeros(1)), atol=1e-4)
    assert np.allclose(played[2:], flown, atol=1e-4)


def test_a_clip_with_no_ball_adds_no_node(tmp_path):
    skull = flapping()
    assert len(Export(skull.state.document, tmp_path).gltf_json["nodes"]) == len(skull.rig.skeleton.names)


@pytest.mark.engines
def test_an_export_that_is_opened_again_keeps_one_valid_ball(tmp_path):
    skull = thrower()
    (tmp_path / "again").mkdir()
    first = Export(skull.state.document, tmp_path)
    again = Performer(first.reopened()).act("switch_clip", clip=1).select("WingTip.R").act("hold_ball")
    second = Export(again.state.document, tmp_path / "again", root_motion=True)
    assert len(second.gltf_json["nodes"]) == len(first.gltf_json["nodes"])
    assert judges.validator_errors(first.path, second.path) == [set(), set()]
