"""Teaching and refining on top of clips that came with the file."""

import json

import numpy as np
import pytest

from creature_teacher.model.clips import sample_clip
from creature_teacher.shell.cli import main
from tests.support.animated import animated_fox, fox_file
from tests.support.performer import Performer, ellipse
from tests.support.refining import reopened, seam_roughness, soles_at

TAIL = ("Tail1", "Tail2")
TIMES_S = np.linspace(0, 1, 20, endpoint=False)


def on(clip):
    return Performer(animated_fox()).act("switch_clip", name=clip)


def test_a_layer_leaves_the_other_nodes_exactly_as_they_were():
    fox = on("Walk").select("Ear.L").perform(ellipse((0.05, 0, 0), (0, 0, 0.05), 1.0))
    played, own = fox.plan.nodes_at(TIMES_S), sample_clip(fox.rig.skeleton, fox.clip.base, TIMES_S + 1 / 30)
    assert np.flatnonzero(~np.isclose(played.rotation, own.rotation, atol=1e-5).all((0, 2))).tolist() == [
        fox.part("Ear.L")
    ]


def test_key_poses_leave_the_feet_where_they_were():
    fox = on("Walk")
    soles = soles_at(fox, TIMES_S)
    (layer,) = fox.act("reduce_base_to_keys", tolerance=0.2).clip.layers
    assert layer.closed and len(layer.keys) < 20
    assert np.abs(soles_at(fox, TIMES_S) - soles).max() < 0.003 * fox.rig.size


def test_key_poses_of_a_one_shot_end_where_it_did():
    fox = on("Death").select(*TAIL)
    end_s = np.array([fox.clip.duration_s])
    before = fox.plan.parts_at(end_s).rotation
    after = fox.act("reduce_base_to_keys").plan.parts_at(end_s).rotation
    assert not fox.clip.layers[0].closed and np.abs((before * after).sum(-1)).min() > 1 - 1e-6


def test_poses_can_come_from_different_clips():
    fox = on("Idle").act("scrub", time_s=0).act("store_pose").act("switch_clip", name="Sit")
    sitting = fox.act("scrub", time_s=0).path_of("Head", count=1)
    assert np.allclose(fox.act("store_pose").act("join_poses").path_of("Head", count=2)[1], sitting, atol=0.02)


def test_one_clips_tail_plays_twice_on_anothers_walk_and_a_new_donor_replaces_it():
    wag, fox = on("Wag").plan.parts_at(TIMES_S % 0.5).rotation, on("Walk")
    tail, soles = [fox.part(name) for name in TAIL], soles_at(fox, TIMES_S)
    fox.select(*TAIL).act("splice", name="Idle").act("splice", name="Wag").act("phase", value=0)
    assert [layer.repeats for layer in fox.clip.layers] == [2]
    assert reopened(fox).plan.parts_at(TIMES_S).rotation[:, tail] == pytest.approx(wag[:, tail], abs=0.01)
    assert soles_at(fox, TIMES_S) == pytest.approx(soles, abs=1e-6)


def test_a_donor_that_is_no_loop_does_not_break_the_seam():
    assert seam_roughness(on("Idle").select(*TAIL).act("splice", name="Death").act("phase", value=0), 240) < 1.1


def test_a_spliced_trunk_leaves_the_feet_where_they_were():
    fox = on("Walk")
    soles, head = soles_at(fox, TIMES_S), fox.path_of("Head")
    fox.select("Spine", "Chest", "Neck").act("splice", name="Turn_Left")
    assert np.abs(fox.path_of("Head") - head).max() > 0.01 * fox.rig.size
    assert np.abs(soles_at(fox, TIMES_S) - soles).max() < 0.003 * fox.rig.size


def test_timing_is_matched_by_one_leg_and_refused_with_nothing_in_common():
    fox = on("Walk").act("match_timing", name="Rest Pose")
    assert fox.clip.untouched and "in common" in fox.state.status
    fox.act("select_limb", part=fox.part("HindShin.L")).act("match_timing", name="Run")
    assert fox.clip.warp and fox.clip.duration_s == pytest.approx(0.3, abs=0.001)


def test_compare_ranks_calm_with_calm(tmp_path, capsys):
    (tmp_path / "fox.glb").write_bytes(fox_file())
    assert main(["compare", str(tmp_path / "fox.glb"), "--json"]) == 0
    order = {
        clip["name"]: [each["name"] for each in clip["donors"]] for clip in json.loads(capsys.readouterr().out)["clips"]
    }
    assert order["Turn_Left"][0] == "Turn_Right"
    assert order["Idle"].index("Rest Pose") < min(order["Idle"].index(wild) for wild in ("Run", "Jump", "Death"))
