import numpy as np
import pytest

from creature_teacher.motion.clips.timing import beats_at, tempo_at, times_at
from creature_teacher.motion.refining.warping import Stretch
from tests.support.refining import flapping, imported, reopened, seam_roughness, walking, worst_slide


@pytest.mark.parametrize(("start", "end", "speed"), [(0.25, 0.75, 3), (0, 0.3, 0.2), (0.6, 1, 5)])
def test_a_stretch_is_that_much_faster_than_the_rest_and_the_length_stays(start, end, speed):
    skull = reopened(flapping().act("warp", start=start, end=end, speed=speed))
    inside_s = np.diff(times_at(skull.clip, np.array([start, end])))[0]
    assert skull.clip.duration_s == 1
    assert (end - start) / inside_s == pytest.approx(speed * (1 - end + start) / (1 - inside_s))
    assert Stretch.of(skull.clip.warp).speed == pytest.approx(speed)
    assert np.ptp(tempo_at(skull.clip, np.array([-1e-6, 1e-6]))) < 1e-6
    assert seam_roughness(skull) < 1.1


def test_a_warp_moves_the_playhead_with_its_pose_and_can_be_taken_out():
    skull = flapping().act("scrub", time_s=0.4).act("warp", start=0.0, end=0.5, speed=3)
    assert skull.state.beats == pytest.approx(0.4) and skull.state.playhead.time_s < 0.3
    assert skull.act("clear_warp").clip.warp == ()


@pytest.mark.parametrize(("start", "end"), [(0.6, 0.2), (0, 1)])
def test_a_stretch_of_nothing_or_of_everything_is_refused(start, end):
    skull = flapping().act("warp", start=start, end=end, speed=2)
    assert not skull.clip.warp and skull.state.status


def test_planted_feet_and_travel_follow_a_warp():
    fox = walking()
    lap = fox.plan.travel_at(np.array([fox.clip.duration_s]))
    fox.act("warp", start=0.2, end=0.6, speed=2.5)
    assert np.allclose(fox.plan.travel_at(np.array([fox.clip.duration_s])), lap)
    assert worst_slide(fox) < 0.002


@pytest.mark.parametrize("make", [flapping, lambda: imported("Walk")])
def test_matching_recovers_another_clips_warp_and_length(make):
    performer = make()
    ours = performer.clip.id
    model = performer.act("duplicate_clip").act("warp", start=0.2, end=0.6, speed=2.5).act("retime", speed=0.5).clip
    matched = performer.act("switch_clip", clip=ours).act("match_timing", name=model.name).clip
    times_s = np.linspace(0, model.duration_s, 50)
    assert matched.duration_s == pytest.approx(model.duration_s)
    assert np.abs(beats_at(model, times_s) - times_s / model.duration_s).max() > 0.1
    assert np.abs(beats_at(matched, times_s) - beats_at(model, times_s)).max() < 0.025


def test_loops_that_differ_only_in_where_they_start_need_no_warp():
    skull = flapping().act("duplicate_clip").act("phase", value=0.25).act("switch_clip", name="Clip")
    skull.act("match_timing", name="Clip 2", length=False)
    assert np.abs(np.diff(skull.clip.warp)).max() < 0.01 and "from 0.25 s" in skull.state.status


def test_a_walk_and_a_gallop_are_matched_by_one_leg():
    fox = imported("Walk").act("match_timing", name="Run")
    assert "Select one limb" in fox.state.status
    fox.act("select_limb", part=fox.part("Back_Leg_Lower_L")).act("match_timing", name="Run")
    assert fox.clip.warp and fox.clip.duration_s == pytest.approx(13 / 30, abs=0.001)


def test_a_clip_with_no_movement_in_common_is_refused():
    fox = imported("Walk").act("match_timing", name="Rest Pose")
    assert fox.clip.untouched and "in common" in fox.state.status
