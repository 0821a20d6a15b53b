import csv
import pickle
import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from creature_teacher.motion.loops import make_detector
from tests.support.hand_paths import SHAPES, detect, perform, then, through
from tests.support.needs import corpus

few, some = settings(max_examples=5), settings(max_examples=12)
shapes = st.sampled_from(list(SHAPES))
seeds = st.integers(1, 10_000)
starts = st.floats(0, 1)


def periods_s(found):
    return np.array([loop.period_s for _, loop in found])


@pytest.mark.parametrize("shape", SHAPES)
@few
@given(
    period_s=st.floats(0.25, 2),
    size_m=st.sampled_from([0.01, 0.05, 1.5]),
    rate_hz=st.sampled_from([60, 90, 144, 500]),
    start=starts,
    seed=seeds,
)
def test_any_shape_size_direction_and_rate_gives_its_own_period(shape, period_s, size_m, rate_hz, start, seed):
    _, found = detect(*perform(shape, period_s, size_m, rate_hz=rate_hz, start=start, seed=seed))
    assert found[0][0] < 2.25 * period_s
    assert periods_s(found) == pytest.approx(period_s, rel=0.04)


@pytest.mark.parametrize("shape", ["line", "eight", "stamp"])
@pytest.mark.parametrize("period_s", [0.25, 6])
def test_doing_it_exactly_twice_is_enough_at_both_limits(shape, period_s):
    loop, _ = detect(*perform(shape, period_s, cycles=2.02))
    assert loop.period_s == pytest.approx(period_s, rel=0.03)


def test_an_eight_with_overlapping_lobes_ends_up_whole():
    times_s = np.arange(0, 5, 1 / 90)
    angle = 2 * np.pi * times_s / 1.4
    loop, _ = detect(times_s, 0.1 * np.column_stack([0.4 * np.sin(angle), np.sin(2 * angle), 0 * angle]))
    assert loop.period_s == pytest.approx(1.4, rel=0.02)


@some
@given(shapes, st.floats(0.3, 1.2), seeds)
def test_an_uneven_drifting_noisy_hand_is_never_halved_or_doubled(shape, period_s, seed):
    times_s, path = perform(shape, period_s, cycles=6, uneven=0.1, noise_m=0.001, seed=seed)
    loop, found = detect(times_s, path + np.outer(times_s / period_s, [0.03, 0.02, 0]))
    assert loop.end_s > times_s[-1] - 2.5 * period_s
    assert periods_s(found) == pytest.approx(period_s, rel=0.2)


@some
@given(shapes, st.floats(0.5, 1.5), starts)
def test_a_mouse_with_coarse_pixels_and_slow_reports(shape, period_s, start):
    times_s, path = perform(shape, period_s, 0.08, start=start, noise_m=0)
    stepped = np.round(path[np.arange(len(path)) // 3 * 3] / 0.002) * 0.002
    loop, found = detect(times_s, stepped)
    assert loop is not None
    assert periods_s(found) == pytest.approx(period_s, rel=0.07)


@some
@given(shapes, st.floats(0.1, 3.8), seeds)
def test_lost_tracking_is_bridged(shape, lost_s, seed):
    times_s, path = perform(shape, cycles=4, seed=seed)
    seen = (times_s < lost_s) | (times_s > lost_s + 0.15)
    assert detect(times_s[seen], path[seen])[0].period_s == pytest.approx(1, rel=0.05)


@some
@given(shapes, st.sampled_from(["line", "circle", "eight", "box"]), st.floats(0.4, 1.6), seeds)
def test_a_new_loop_takes_over_within_its_second_cycle(first, second, period_s, seed):
    old = perform(first, 0.8, seed=seed)
    loop, _ = detect(*then(old, perform(second, period_s, cycles=2, seed=seed + 1)))
    assert loop.period_s == pytest.approx(period_s, rel=0.05)
    assert loop.start_s > old[0][-1]


def test_a_loop_in_an_extra_channel_alone_is_found_and_kept():
    times_s, path = perform("line", 0.7)
    loop, _ = detect(times_s, np.column_stack([np.ones_like(path), 0 * times_s, path[:, 0]]))
    assert loop.period_s == pytest.approx(0.7, rel=0.01)
    assert np.ptp(loop.samples, axis=0) == pytest.approx([0, 0, 0, 0, 0.2], abs=0.002)


@few
@given(st.floats(3, 12), seeds)
def test_tremor_is_no_loop(tremor_hz, seed):
    assert detect(*perform("circle", 1 / tremor_hz, 0.004, cycles=4 * tremor_hz, seed=seed))[1] == []


@some
@given(st.floats(0.1, 1), st.floats(0, 0.6))
def test_reaching_in_steps_or_out_back_and_out_is_no_loop(stroke_s, pause_s):
    assert detect(*through(np.outer(range(7), [0.1, 0.05, 0]), stroke_s, pause_s))[1] == []
    assert detect(*through(np.outer([0, 0, 1, 0, 1, 1, 1], [0.2, 0.1, 0]), stroke_s, pause_s))[1] == []


@some
@given(st.floats(0.3, 0.8), st.floats(0.15, 0.5), st.floats(0, 0.3))
def test_shrinking_corrections_are_no_loop(overshoot, stroke_s, pause_s):
    stops = np.outer((-overshoot) ** np.arange(10), [0.3, 0.1, 0])
    assert detect(*through(stops, stroke_s, pause_s))[1] == []


def test_amid_posing_a_rough_repeat_must_go_on_longer_and_a_close_one_need_not():
    rest, reach = through(np.zeros((3, 3)), 0.6), through([[0, 0, 0], [0, 0, 0.5], [0, 0, 0.5]], 0.6)
    times_s, circles = perform("circle", cycles=2)
    squashed = circles + (circles - circles.mean(axis=0)) * np.outer(
        np.interp(times_s, [0.9, 1.1], [0, 1]), [0.5, -0.5, 0]
    )

    def found_s(before, path):
        return detect(*then(before, (times_s, path)))[1][0][0]

    assert found_s(reach, squashed) > found_s(rest, squashed)
    assert found_s(reach, circles) < reach[0][-1] + 1.9


def test_a_repeat_that_drifts_far_must_go_on_a_little_longer():
    def found_s(drift_m):
        times_s, path = perform("circle")
        return detect(times_s, path + np.outer(times_s, [0, 0, drift_m]))[1][0][0]

    assert found_s(0.05) + 0.05 < found_s(0.195) < 2.5


def test_darting_and_pausing_exactly_twice_is_a_loop():
    times_s, path = through(np.outer([0, 1, 0, 1, 0, 0], [0.2, 0.1, 0]), 0.1, 0.5)
    assert detect(times_s, path)[0].period_s == pytest.approx(1.2, rel=0.03)


def test_progress_fills_during_the_repeat_and_is_full_only_with_a_loop():
    detector, progress = make_detector(), []
    times_s, path = perform("circle", cycles=2.1)
    for t_s, sample in zip(times_s, path, strict=True):
        detector.feed(t_s, sample)
        progress.append(detector.progress)
        assert (detector.progress == 1) == (detector.loop is not None)
    assert max(progress[:85]) < 0.15
    assert np.diff(np.interp([1, 1.25, 1.5, 2], times_s, progress)).min() > 0.2


def test_progress_drains_when_the_hand_stops():
    detector = make_detector()
    for t_s, sample in zip(*then(perform("circle", cycles=1.4), through(np.zeros((2, 3)), 1.5)), strict=True):
        detector.feed(t_s, sample)
    assert detector.progress < 0.1


@pytest.mark.parametrize("name", ["adaptive", "paper"])
def test_a_long_gap_repeated_times_and_missing_values_lose_nothing(name):
    times_s, path = perform("circle", size_m=0.5)
    detector = make_detector(name)
    for t_s, sample in zip(times_s.repeat(2), path.repeat(2, axis=0), strict=True):
        detector.feed(t_s, sample)
        detector.feed(t_s + 0.002, np.full(3, np.nan))
    held = detector.loop
    assert held.period_s == pytest.approx(1, rel=0.03)
    detector.feed(3e7, path[0])
    assert detector.loop is held
    for t_s, sample in zip(*perform("circle", 0.6, 0.5), strict=True):
        detector.feed(4e7 + t_s, sample)
    assert detector.loop.period_s == pytest.approx(0.6, rel=0.03)


def test_memory_does_not_grow_and_old_history_does_no_harm():
    detector, sizes = make_detector(), []
    for index, (t_s, sample) in enumerate(zip(*perform("eight", cycles=70, rate_hz=30), strict=True)):
        loop = detector.feed(t_s, sample)
        assert loop is None or loop.period_s == pytest.approx(1, rel=0.01)
        if index % 300 == 299:
            sizes.append(len(pickle.dumps(detector)))
    assert detector.loop.end_s > 69
    assert max(sizes) < 1.01 * sizes[0]


def test_the_papers_rule_needs_a_movement_larger_than_its_radius():
    assert detect(*perform("circle", size_m=0.4), "paper")[0].period_s == pytest.approx(1, rel=0.02)
    assert detect(*perform("circle", size_m=0.08), "paper")[0] is None


def test_real_hands():
    folder = corpus("hands")
    missed, false, cycles_to_first = [], [], []
    for label in csv.DictReader((folder / "labels.csv").read_text().splitlines()):
        table = np.loadtxt(folder / label["file"], delimiter=",", skiprows=1)
        loop, found = detect(table[:, 0], table[:, 1:])
        if label["kind"] == "none":
            false += [label["file"]] * bool(found)
        elif loop is None or abs(loop.period_s / float(label["period_s"]) - 1) > 0.1:
            missed.append(label["file"])
        elif "leadin" not in label["file"]:
            cycles_to_first.append(found[0][0] / float(label["period_s"]))
    assert (missed, false) == ([], [])
    assert statistics.median(cycles_to_first) < 2.1
