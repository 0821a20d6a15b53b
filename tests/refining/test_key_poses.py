from dataclasses import replace

import numpy as np
import pytest

from creature_teacher.errors import InputError
from creature_teacher.motion.layers.keyed import Key
from creature_teacher.motion.refining.keying import key_times_s
from tests.support.performer import Performer, ellipse, stroke
from tests.support.refining import flapping, imported, reopened, seam_roughness, soles_at, walking, worst_slide


def extent(path):
    return np.linalg.norm(path[:, None] - path, axis=-1).max()


def strayed(path, original):
    return np.linalg.norm(path - original, axis=1).max() / extent(original)


def shakiness(path):
    return np.linalg.norm(np.diff(path, 2, axis=0), axis=1).mean()


@pytest.mark.parametrize("method", ["lineuler", "slerp", "squad"])
@pytest.mark.parametrize("tolerance", [0.02, 0.1])
def test_keys_stay_within_the_tolerance(method, tolerance):
    skull = flapping()
    performed = skull.path_of("WingTip.L", count=64)
    skull.act("interpolation", method=method).act("reduce_to_keys", tolerance=tolerance)
    assert 2 <= len(skull.clip.layers[0].keys) <= 16
    # The tolerance is measured along arcs, which are a little longer than their chords.
    assert 0 < strayed(skull.path_of("WingTip.L", count=64), performed) < 1.25 * tolerance


def test_a_few_keys_clean_up_a_shaky_take_which_is_kept():
    skull = flapping(shake=0.008)
    shaky = skull.path_of("WingTip.L")
    layer = skull.act("reduce_to_keys", tolerance=0.15).clip.layers[0]
    assert layer.interpolation == "squad" and len(layer.keys) <= 8
    assert shakiness(skull.path_of("WingTip.L")) < shakiness(shaky) / 2
    assert seam_roughness(skull) < 1.1
    assert np.array_equal(reopened(skull).path_of("WingTip.L"), skull.path_of("WingTip.L"))
    assert np.array_equal(skull.act("clear_keys").path_of("WingTip.L"), shaky)


def test_a_moved_key_strikes_its_pose_at_the_new_time_and_never_passes_a_neighbour():
    skull = flapping().act("phase", value=0.3).act("warp", start=0.1, end=0.4, speed=2).act("reduce_to_keys")
    times_s = key_times_s(skull.clip, skull.clip.layers[0])
    pose = skull.plan.parts_at(times_s[1:2]).rotation
    skull.act("move_key", key=1, time_s=times_s[1] + 0.03)
    assert np.allclose(skull.plan.parts_at(times_s[1:2] + 0.03).rotation, pose)
    order = [key.sample for key in skull.clip.layers[0].keys]
    for time_s in np.random.default_rng(0).random(40):
        skull.act("move_key", key=int(time_s * 1000) % len(order), time_s=time_s)
    assert [key.sample for key in reopened(skull).clip.layers[0].keys] == order


def test_keys_can_be_removed_down_to_two():
    skull = flapping().act("reduce_to_keys")
    for _ in range(10):
        skull.act("remove_key", key=0)
    assert len(skull.clip.layers[0].keys) == 2 and "needs two" in skull.state.status


def test_a_retake_drops_the_keys_and_keeps_the_interpolation():
    skull = flapping().act("reduce_to_keys").act("interpolation", method="slerp").act("retake")
    layer = skull.perform(ellipse([0, 0, 0.05], [0, 0.1, 0], 0.6)).clip.layers[0]
    assert (layer.keys, layer.interpolation) == ((), "slerp")


def test_a_gesture_played_once_keeps_its_ends():
    skull = Performer("skull").act("looping", on=False).select("Wing.L").perform(stroke([0, 0.2, 0.05]))
    ends_s = np.array([0, skull.clip.duration_s])
    before = skull.plan.parts_at(ends_s).rotation
    assert np.allclose(skull.act("reduce_to_keys").plan.parts_at(ends_s).rotation, before)


def test_reducing_a_gaits_step_leaves_its_feet_planted():
    fox = walking()
    before = fox.path_of("FrontPaw.L")
    fox.act("reduce_to_keys", tolerance=0.3, layer=fox.clip.layers[0].id)
    assert not np.allclose(fox.path_of("FrontPaw.L"), before, atol=1e-4)
    assert worst_slide(fox) < 0.002


def test_an_imported_clip_is_reduced_with_its_feet_where_they_were():
    fox, times_s = imported("Walk"), np.linspace(0, 1, 30, endpoint=False)
    soles, tail = soles_at(fox, times_s), fox.path_of("Tail_Tip")
    (layer,) = fox.act("reduce_base_to_keys", tolerance=0.2).clip.layers
    assert layer.closed and len(layer.keys) <= 10
    assert 0.01 < strayed(fox.path_of("Tail_Tip"), tail) < 1
    assert np.abs(soles_at(fox, times_s) - soles).max() < 0.003 * fox.rig.size
    assert np.allclose(*layer.at_phases(np.array([0, 1 - 1e-9])))


def test_an_imported_clip_that_is_no_loop_still_ends_where_it_did():
    fox = imported("Death").select("Tail_Base", "Tail_Mid")
    end_s = np.array([fox.clip.duration_s - 1e-6])
    before = fox.plan.parts_at(end_s).rotation
    after = fox.act("reduce_base_to_keys").plan.parts_at(end_s).rotation
    assert not fox.clip.layers[0].closed and np.abs((before * after).sum(-1)).min() > 1 - 1e-8


def posed_three_ways():
    skull, tips = Performer("skull").select("Wing.L"), []
    for offset in ([0, 0.15, 0], [0, -0.3, 0], [0, 0.1, 0.15]):
        tips.append(skull.perform(stroke(offset)).act("store_pose").path_of("WingTip.L", count=1)[0])
    return skull, np.array(tips)


def test_a_cycle_goes_through_the_stored_poses_in_the_time_given():
    skull, tips = posed_three_ways()
    skull = reopened(skull).act("join_poses", seconds=1.5)
    assert len(skull.state.document.clips) == 1 and not skull.state.document.stored_poses
    assert skull.clip.duration_s == pytest.approx(1.5)
    assert np.allclose(skull.path_of("WingTip.L", count=3), tips)
    assert seam_roughness(skull) < 1.1
    assert reopened(skull.act("pose_time", seconds=0.8)).clip.duration_s == pytest.approx(0.8)


def test_a_transition_ends_on_the_last_pose_and_closes_if_it_is_made_to_loop():
    skull, tips = posed_three_ways()
    skull.act("join_poses", loops=False)
    assert np.allclose(skull.path_of("WingTip.L", count=1000)[[0, 500, -1]], tips, atol=1e-4)
    assert seam_roughness(skull.act("looping", on=True)) < 1.1


def test_feet_that_stay_put_in_every_pose_stay_put_between_them():
    fox = Performer("fox").act("ground", on=True).act("store_pose").act("select_all")
    fox.perform(stroke([0, -0.08, 0.03])).act("store_pose").act("join_poses")
    assert np.ptp(fox.path_of("Hips")[:, 1]) > 0.07
    assert np.ptp(soles_at(fox, np.linspace(0, 1, 20)), axis=0).max() < 0.001


def test_poses_can_come_from_different_imported_clips():
    fox = imported("Idle").act("scrub", time_s=0).act("store_pose").act("switch_clip", name="Sit")
    sitting = fox.act("scrub", time_s=0).path_of("Head", count=1)
    fox.act("store_pose").act("join_poses")
    assert fox.clip.name == "Pose cycle" and fox.state.document.clips[11].untouched
    assert np.allclose(fox.path_of("Head", count=2)[1], sitting, atol=0.02)


def test_alike_poses_are_refused():
    skull = Performer("skull").act("store_pose").act("store_pose").act("join_poses")
    assert "all the same" in skull.state.status and not skull.clip.layers


@pytest.mark.parametrize("keys", [[(0, 0.0)], [(0, 0.5), (9, 0.5)], [(0, 0.0), (64, 0.5)], [(0, 0.0), (9, 1.0)]])
def test_keys_that_could_not_be_played_are_bad_input(keys):
    with pytest.raises(InputError):
        replace(flapping().clip.layers[0], keys=tuple(Key(*key) for key in keys))
