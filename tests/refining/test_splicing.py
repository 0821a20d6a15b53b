import json

import numpy as np
import pytest
from scipy.spatial.distance import mahalanobis

from creature_teacher.errors import InputError
from creature_teacher.formats.project.archive import save_project
from creature_teacher.motion.refining.descriptors import descriptors_of
from creature_teacher.shell.commands import compare
from tests.support.needs import corpus
from tests.support.performer import ellipse
from tests.support.refining import (
    flapping,
    imported,
    reopened,
    seam_roughness,
    soles_at,
    walking,
    with_path,
    worst_slide,
)

CALM, WILD = {"Idle", "Idle Alert", "Sit", "Rest Pose"}, {"Run", "Jump", "Death"}


def rotations(performer, parts, count=24):
    times_s = np.arange(count) * (performer.clip.duration_s / count)
    return performer.plan.parts_at(times_s).rotation[:, [performer.part(part) for part in parts]]


def alike(ones, others, within_rad=0.02):
    return np.abs((ones * others).sum(-1)).min() > np.cos(within_rad / 2)


def test_the_tail_of_one_clip_plays_on_the_walk_of_another():
    fox, tail = imported("Run"), ["Tail_Base", "Tail_Mid"]
    running = rotations(fox, tail, count=14)
    legs = rotations(fox.act("switch_clip", name="Walk"), ["Back_Leg_Upper_L", "Head"])
    (layer,) = fox.select(*tail).act("splice", name="Run").act("phase", value=0).clip.layers
    assert (layer.repeats, fox.clip.duration_s) == (2, pytest.approx(29 / 30))
    for spliced in rotations(reopened(fox), tail, count=28).reshape(2, 14, 2, 4):
        assert alike(spliced, running, 1e-3)
    assert alike(rotations(fox, ["Back_Leg_Upper_L", "Head"]), legs, 1e-6)


def test_the_best_phase_puts_the_donor_back_in_step():
    skull = flapping().select("Wing.L").act("mirror").act("duplicate_clip")
    host = skull.act("phase", value=0.375, layer=skull.clip.layers[0].id).path_of("WingTip.L")
    skull.act("splice", name="Clip")
    assert skull.clip.layers[-1].phase == pytest.approx(0.375)
    assert [layer.muted for layer in skull.clip.layers] == [True, False, False]
    assert np.allclose(skull.path_of("WingTip.L"), host, atol=0.005)


def test_a_donor_that_is_no_loop_does_not_break_the_seam():
    fox = imported("Howl").act("looping", on=True).select("Tail_Base", "Head").act("splice", name="Death")
    assert seam_roughness(fox.act("phase", value=0), frames=240) < 1


def test_a_spliced_trunk_leaves_the_feet_where_they_were():
    fox, times_s = imported("Walk"), np.linspace(0, 1, 20, endpoint=False)
    soles, head = soles_at(fox, times_s), fox.path_of("Head")
    fox.select("Spine_1", "Spine_2").act("splice", name="Sneak")
    assert np.abs(fox.path_of("Head") - head).max() > 0.01 * fox.rig.size
    assert np.abs(soles_at(fox, times_s) - soles).max() < 0.003 * fox.rig.size


def test_a_gait_keeps_its_feet_under_a_splice_of_everything():
    fox = walking().act("new_clip", name="Sway").select("Spine").perform(ellipse([0.02, 0, 0], [0, 0.005, 0], 0.7))
    fox.act("switch_clip", name="Clip").select("HindThigh.L").act("splice", name="Sway")
    assert "gait plants" in fox.state.status
    assert fox.act("select_all").act("splice", name="Sway").clip.layers[-1].kind == "splice"
    assert worst_slide(fox) < 0.002


def test_a_splice_outlives_its_donor_and_can_be_spliced_back_or_taken_again():
    skull = flapping()
    flap = skull.path_of("WingTip.L")
    skull.act("new_clip", name="Host").select("Wing.L").act("splice", name="Clip")
    assert np.allclose(skull.path_of("WingTip.L"), flap, atol=0.005)
    assert "cannot be mirrored" in skull.act("mirror").state.status
    skull.act("switch_clip", name="Clip").act("splice", name="Host").act("strength", value=0.5)
    halved = skull.path_of("WingTip.L")
    assert np.allclose(skull.act("switch_clip", name="Host").path_of("WingTip.L"), flap, atol=0.005)
    assert np.allclose(skull.act("refresh_splice").path_of("WingTip.L"), halved, atol=0.005)
    skull.act("delete_clip", clip=1).act("refresh_splice")
    assert "deleted" in skull.state.status
    assert np.allclose(reopened(skull).path_of("WingTip.L"), halved, atol=0.005)


def test_trying_another_donor_replaces_the_splice():
    fox = imported("Walk").select("Tail_Base").act("splice", name="Howl").act("splice", name="Run")
    assert [layer.name for layer in fox.clip.layers] == ["Tail_Base from Run"]
    assert fox.clip.duration_s == pytest.approx(29 / 30)


def test_descriptors_of_a_known_motion():
    skull = with_path("skull", "Skull", np.sin(2 * np.pi * np.arange(60)[:, None] / 60) * [0, 0.1, 0])
    rig, found = skull.rig, descriptors_of(skull.plan)
    top = len(rig.parts.nodes) * (0.1 * 2 * np.pi / rig.size) ** 2
    assert (found.energy_mean, found.energy_variance) == pytest.approx((top / 2, top**2 / 8), rel=0.01)
    assert found.space_mean == pytest.approx(np.ptp(rig.parts.tips[list(rig.parts.nodes)] / rig.size, axis=0).prod())
    assert found.space_variance == pytest.approx(0)


def test_the_fox_clips_rank_calm_with_calm_and_wild_with_wild(capsys):
    assert compare.run(str(corpus("rigs/m2m_fox.glb")), None, as_json=True) == 0
    clips = {clip["name"]: clip for clip in json.loads(capsys.readouterr().out)["clips"]}
    order = {name: [donor["name"] for donor in clip["donors"]] for name, clip in clips.items()}
    for name in CALM:
        assert set(order[name][-3:]) == WILD
    assert set(order["Jump"][:2]) == {"Run", "Death"} and set(order["Death"][:2]) == {"Run", "Jump"}
    assert order["Walk"][0] == "Sneak"

    fields = list(clips["Walk"]["donors"][0]["manhattan"])
    rows = {name: np.array([clip[field] for field in fields]) for name, clip in clips.items()}
    inverse = np.linalg.inv(np.cov(np.array(list(rows.values())).T))
    for donor in clips["Walk"]["donors"]:
        assert list(donor["manhattan"].values()) == pytest.approx(np.abs(rows[donor["name"]] - rows["Walk"]))
        assert donor["mahalanobis"] == pytest.approx(mahalanobis(rows[donor["name"]], rows["Walk"], inverse), rel=1e-4)


def test_compare_prints_one_clips_donors_and_names_what_is_wrong(capsys, tmp_path):
    skull, path = flapping().act("duplicate_clip").act("rename_clip", name="Wild\x1b[2J"), tmp_path / "two.creature"
    save_project(path, skull.act("strength", value=2).state.document)
    compare.run(str(path), "Clip", as_json=False)
    compare.run(str(path), None, as_json=False)
    printed = capsys.readouterr().out
    assert " 1. Wild" in printed and "Best donors" in printed and "\x1b" not in printed
    with pytest.raises(InputError, match="no clip called"):
        compare.run(str(path), "Trot", as_json=False)
    with pytest.raises(InputError, match="two clips"):
        compare.run("skull", None, as_json=False)
