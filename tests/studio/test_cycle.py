import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from creature_teacher.motion.evaluation.baking import bake
from creature_teacher.playback.baked import BakedClip
from creature_teacher.studio.view.presenter import shown_pose
from tests.support.performer import RATE_HZ, Performer, ellipse, stroke


def flap(period_s, cycles=3.3):
    return ellipse((0, 0.08, 0), (0, 0, 0.03), period_s, cycles)


def two_wings(second_period_s):
    return Performer("skull").select("Wing.L").perform(flap(1.0)).select("Wing.R").perform(flap(second_period_s))


def swings(performer, part):
    path = performer.path_of(part, count=96)
    return int(np.linalg.norm(np.fft.rfft(path - path.mean(0), axis=0), axis=1).argmax())


@pytest.mark.parametrize(
    ("period_s", "duration_s", "counts"), [(0.93, 1, [1, 1]), (0.47, 1, [1, 2]), (0.31, 1, [1, 3]), (2.9, 3, [3, 1])]
)
def test_a_later_loop_snaps_to_the_nearest_simple_ratio(period_s, duration_s, counts):
    performer = two_wings(period_s)
    assert performer.clip.duration_s == pytest.approx(duration_s, rel=0.02)
    assert [swings(performer, wing) for wing in ("Wing.L", "Wing.R")] == counts


def test_ratios_never_take_a_clip_past_twelve_seconds():
    performer = two_wings(1.0).act("retime", speed=0.5).act("ratio", cycles=4)
    performer.act("ratio", cycles=3, layer=performer.clip.layers[0].id)
    assert performer.clip.duration_s == pytest.approx(8, rel=0.02)
    assert "too long" in performer.state.status


@given(st.floats(0.4, 2.2), st.floats(3.0, 4.0))
def test_what_plays_after_release_goes_on_from_the_hand(period_s, cycles):
    performer = Performer("skull").select("Wing.L").perform(flap(1.0)).select("Wing.R").move(flap(period_s, cycles))
    in_hand = shown_pose(performer.state, 0).nodes
    state = performer.frame().state
    played = BakedClip(state.plan).pose_at(state.playhead.time_s / state.clip.duration_s).nodes
    one_frame_of_the_flap = 2 * np.pi / (period_s * RATE_HZ) * 0.08 / 0.15 / 2
    assert np.abs(played.rotation - in_hand.rotation)[performer.part("Wing.R")].max() < 2 * one_frame_of_the_flap + 0.01


def test_a_layers_tempo_can_become_the_clips():
    assert two_wings(0.43).act("use_tempo").clip.duration_s == pytest.approx(0.86, rel=0.02)


def test_slow_motion_teaches_a_fast_flap_slowly():
    performer = Performer("skull").select("Wing.L").act("slow_motion", rate=0.25).perform(flap(1.2))
    assert performer.clip.duration_s == pytest.approx(0.3, rel=0.02)


def test_one_ear_flick_in_a_four_second_idle():
    performer = Performer("fox").select("Tail1").perform(flap(1.0)).act("length", seconds=4)
    performer.select("Ear.L").act("once", on=True).act("scrub", time_s=2.0)
    performer.perform(ellipse((0, 0, 0), (0.03, 0, 0), 0.5, cycles=1))
    assert (performer.clip.duration_s, swings(performer, "Tail1")) == (pytest.approx(4), 4)
    ear = performer.path_of("Ear.L", count=40)
    moving_s = np.flatnonzero(np.linalg.norm(ear - ear[0], axis=1) > 0.002) / 10
    assert 2.0 <= moving_s.min() < moving_s.max() <= 2.6


def test_a_gesture_played_once_goes_back_so_that_the_loop_closes():
    performer = Performer("pendulum").select("Pendulum").act("length", seconds=2).act("once")
    path = performer.act("scrub", time_s=1.8).perform(stroke((0.3, 0, 0))).path_of("Pendulum", count=400)
    assert np.linalg.norm(path - np.roll(path, 1, axis=0), axis=1).max() < 0.1 * np.ptp(path[:, 0])


def test_a_one_shot_clip_keeps_the_gesture_as_performed():
    performer = Performer("skull").act("new_clip", name="Jump", loops=False).act("select_all")
    table = bake(performer.perform(stroke((0, 0.3, 0), seconds=0.8)).plan)
    assert not table.loops
    assert table.duration_s == pytest.approx(0.8, abs=0.15)
    assert table.poses.translation[-1, 0, 1] - table.poses.translation[0, 0, 1] == pytest.approx(0.3, abs=0.01)


def test_the_order_of_baking_never_changes_a_pose_and_the_last_pose_is_the_first():
    plan, shares = two_wings(2.1).plan, np.linspace(0, 1, 9)
    forwards, backwards = BakedClip(plan), BakedClip(plan)
    late = [backwards.pose_at(share).skin_matrices for share in shares[::-1]]
    assert np.array_equal([forwards.pose_at(share).skin_matrices for share in shares], late[::-1])
    rotation = bake(plan).poses.rotation
    assert np.array_equal(rotation[0], rotation[-1])
