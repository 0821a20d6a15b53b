"""Moving, stretching and trimming layers and clips, the count-in, markers and ground speed."""

import numpy as np
import pytest

from creature_teacher.document.document import Document
from creature_teacher.motion.clips.timing import marker_times, time_at
from creature_teacher.studio import counting_in
from creature_teacher.studio.view.presenter import Presenter
from tests.support.animated import animated_fox
from tests.support.driver import Driver
from tests.support.exports import Export
from tests.support.moments import attack, continuing, out_and_back, tips_at
from tests.support.performer import Performer, stroke
from tests.support.walkers import Walker


def span_s(person, index=-1):
    once = person.clip.layers[index].once
    return time_at(person.clip, once.start_beats), time_at(person.clip, once.stop_beats)


def nod(person, times_s):
    """The head's height, which only the bite changes."""
    heights = tips_at(person.plan, times_s)[:, person.part("Head"), 1]
    return heights - person.rig.parts.tips[person.part("Head"), 1]


def test_a_late_gesture_lengthens_a_one_shot_only_if_asked():
    person = attack().act("scrub", time_s=0.9).act("play", on=True).select("Tail1")
    duration_s = person.clip.duration_s
    assert duration_s == pytest.approx(1.17, abs=0.05)
    person.perform(out_and_back((0.1, 0, 0), 0.8))
    assert (person.clip.duration_s, person.state.offer) == (duration_s, "lengthen_clip")
    assert person.act("lengthen_clip").clip.duration_s == pytest.approx(span_s(person)[1])


def test_a_layer_is_moved_and_stretched_without_changing_its_shape_or_the_clip():
    person = attack().act("move_layer", start_s=0.1)
    (start_s, end_s), duration_s, shares = span_s(person), attack().clip.duration_s, np.linspace(0, 1, 9)
    shape = nod(person, start_s + shares * (end_s - start_s))
    assert start_s == pytest.approx(0.1) and np.ptp(shape) > 0.02
    person.act("stretch_layer", start_s=0.5, end_s=0.9)
    assert nod(person, 0.5 + shares * 0.4) == pytest.approx(shape, abs=1e-9)
    assert (person.clip.duration_s, len(person.state.history.past)) == (duration_s, 2)


def test_trimming_a_layer_keeps_its_pace_eases_in_and_can_be_taken_back():
    person = attack().act("move_layer", start_s=0.1)
    times_s = np.linspace(0, 1.1, 111)
    whole = nod(person, times_s)
    cut = nod(person.act("trim_layer", start_s=0.3, end_s=0.55), times_s)
    assert cut[:31] == pytest.approx(0, abs=1e-9) and cut[40:55] == pytest.approx(whole[40:55])
    assert cut[55:] == pytest.approx(whole[55])
    assert nod(person.act("go_back"), 0.7) == pytest.approx(0, abs=1e-9)
    person.act("go_back", on=False).act("trim_layer", start_s=-5, end_s=5)
    assert nod(person, times_s) == pytest.approx(whole)


def test_a_gesture_in_a_loop_can_be_moved_across_the_seam():
    person = attack().act("looping", on=True).act("move_layer", start_s=0.1)
    duration_s, since_s = person.clip.duration_s, np.linspace(0, 0.6, 13)
    shape = nod(person, 0.1 + since_s)
    assert nod(person.act("move_layer", start_s=-0.2), (since_s - 0.2) % duration_s) == pytest.approx(shape)


def test_a_trimmed_file_clip_keeps_its_poses_footfalls_and_markers_where_they_were(tmp_path):
    person = Performer(animated_fox()).act("switch_clip", name="Walk").act("trim_clip", start_s=0.2)
    assert "would not close" in person.state.status
    person.act("looping", on=False).act("add_marker", name="Gone", at_s=0.1).act("add_marker", name="Kept", at_s=0.5)
    before, times_s = person.plan, np.linspace(0, 0.5, 6)
    after = person.act("trim_clip", start_s=0.2, end_s=0.7).plan
    assert tips_at(after, times_s) == pytest.approx(tips_at(before, times_s + 0.2))
    assert after.travel_at(times_s) == pytest.approx(
        before.travel_at(times_s + 0.2) - before.travel_at(np.array([0.2]))
    )
    landings = [fall.down_s - 0.2 for fall in before.footfalls() if 0.2 < fall.down_s < 0.7]
    assert [fall.down_s for fall in after.footfalls() if fall.down_s > 0] == pytest.approx(landings) != []
    extras = Export(person.state.document, tmp_path).animations[-1]["extras"]["creature_teacher"]
    assert extras["markers"] == [{"name": "Kept", "at_s": pytest.approx(0.3)}]
    assert person.act("trim_clip").clip.duration_s == pytest.approx(before.clip.duration_s)


def test_a_transition_through_poses_is_cut_by_a_trim_and_has_a_bar():
    person = Performer("fox").act("store_pose").select("Head").perform(stroke((0, -0.1, 0))).act("store_pose")
    whole = nod(person.act("join_poses", loops=False), np.array([0.25, 0.5]))
    assert nod(person.act("trim_clip", end_s=0.6), np.array([0.25, 0.5])) == pytest.approx(whole)
    assert nod(person.act("stretch_layer", end_s=0.5), np.array([0.125, 0.25])) == pytest.approx(whole)


def test_a_hand_that_waits_is_counted_in_from_the_start():
    person = attack().select("Tail1").act("scrub", time_s=0.6).act("play", on=True)
    counts = []
    while not counts or counting_in.count(person.state):
        person.frame(move=True)
        counts += [(count, person.state.playhead.time_s)] if (count := counting_in.count(person.state)) else []
    assert list(dict.fromkeys(counts)) == [(3, 0), (2, 0), (1, 0)]
    person.frame(24, move=True).perform(out_and_back((0.1, 0, 0), 0.5))
    assert span_s(person)[0] == pytest.approx(0.4, abs=0.05)


def test_a_hand_that_sets_out_during_the_count_starts_the_clip_and_one_that_never_waits_keeps_its_moment():
    person = attack().select("Tail1").frame(50, move=True).perform(out_and_back((0.15, 0, 0), 0.5))
    assert span_s(person) == pytest.approx((0, 0.48), abs=0.05)
    assert span_s(attack())[0] == pytest.approx(0.85, abs=0.05)


def test_a_retake_starts_where_the_old_take_did():
    person = attack().act("move_layer", start_s=0.3).act("retake").perform(out_and_back((0.1, 0, 0), 0.4))
    assert (person.clip.layers[-1].name, span_s(person)[0]) == ("Bite", pytest.approx(0.3, abs=0.05))


def test_markers_follow_every_retiming_and_survive_an_export_being_opened_and_edited(tmp_path):
    person = attack().act("add_marker", name="Oops").act("add_marker", name="Hit", at_s=0.4)
    pose = tips_at(person.act("delete_marker", marker=0).plan, 0.4)
    person.act("retime", speed=1.5).act("warp", start=0.1, end=0.5, speed=2)
    ((name, at_s),) = marker_times(person.clip)
    assert name == "Hit" and at_s < 0.25 and tips_at(person.plan, at_s) == pytest.approx(pose, abs=1e-6)
    assert "within the clip" in person.act("add_marker", name="Late", at_s=5).state.status

    again = continuing(Document.for_rig(Export(person.state.document, tmp_path).reopened()))
    assert again.act("switch_clip", name="Attack").clip.untouched
    assert marker_times(again.act("retime", speed=0.5).clip) == (("Hit", pytest.approx(2 * at_s, abs=0.02)),)


def test_a_marker_flashes_in_the_test_drive_each_time_it_passes():
    person = Performer(animated_fox()).act("switch_clip", name="Idle").act("add_marker", name="Sigh", at_s=0.5)
    driver, presenter, flashes_s = Driver(person.state, rate_hz=20), Presenter(person.state), []
    while driver.t_s < 2.1:
        scene = presenter.scene(driver.hold((0, 0), 0.05).state, 0.05)
        assert (scene.figure.tints is not None) == ([label.text for label in scene.labels] == ["Sigh"])
        flashes_s += [driver.t_s] * len(scene.labels)
    starts_s = np.array(flashes_s)[np.diff(flashes_s, prepend=0) > 0.1]
    assert starts_s == pytest.approx([0.55, 0.55 + person.clip.duration_s], abs=0.06)


@pytest.mark.parametrize("ratio", [0.5, 2.0])
def test_a_typed_ground_speed_is_met_by_stride_and_tempo_together(ratio, tmp_path):
    walker = Walker("fox").act("gait")
    speed, stride, duration_s = walker.plan.ground_speed, walker.stride(), walker.clip.duration_s
    walker.act("ground_speed", speed=ratio * speed)
    assert walker.plan.ground_speed == pytest.approx(ratio * speed)
    for change in (walker.stride() / stride, duration_s / walker.clip.duration_s):
        assert 0.1 < np.log(change) / np.log(ratio) < 0.9
    assert walker.worst_slide() < 0.02
    extras = Export(walker.state.document, tmp_path).animations[-1]["extras"]["creature_teacher"]
    assert extras["speed"] == pytest.approx(ratio * speed, rel=0.005)


def test_a_files_walk_meets_a_ground_speed_by_its_tempo_and_its_idle_refuses():
    person = Performer(animated_fox()).act("switch_clip", name="Walk").act("ground_speed", speed=1.0)
    assert person.plan.ground_speed == pytest.approx(1.0)
    assert "does not travel" in person.act("switch_clip", name="Idle").act("ground_speed", speed=1.0).state.status


def test_the_layers_of_a_generated_move_are_moved_and_keep_their_place_when_its_style_changes():
    person = Performer("fox").act("add_move", move="Attack").act("switch_clip", name="Attack")
    times_s, duration_s = np.linspace(0.1, 0.9, 9), person.clip.duration_s
    before = tips_at(person.plan, times_s)
    for layer in (layer for layer in person.clip.layers if layer.once):
        person.act("move_layer", start_s=time_at(person.clip, layer.once.start_beats) + 0.1, layer=layer.id)
    assert person.clip.duration_s == duration_s
    assert tips_at(person.plan, times_s + 0.1) == pytest.approx(before, abs=0.002)
    bars = [layer.once for layer in person.clip.layers]
    assert [layer.once for layer in person.act("move_style", lively=0.5).clip.layers] == bars
