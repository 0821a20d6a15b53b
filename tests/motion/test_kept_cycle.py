import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from creature_teacher.motion.loops import close_gesture, trim_gesture
from tests.support.hand_paths import SHAPES, detect, perform, played, then, through

some = settings(max_examples=12)
shapes = st.sampled_from(list(SHAPES))
smooth_shapes = st.sampled_from(["line", "circle", "eight"])
seeds = st.integers(1, 10_000)
starts = st.floats(0, 1)
STILL = through(np.zeros((2, 3)), 0.8)


def bends(cycle):
    return np.linalg.norm(np.roll(cycle, 1, 0) - 2 * cycle + np.roll(cycle, -1, 0), axis=1)


def assert_no_kink_at_seam(cycle):
    assert bends(cycle)[[-1, 0, 1]].max() <= 1.2 * bends(cycle)[2:-1].max()


@some
@given(shapes, st.floats(0.8, 2), starts, seeds)
def test_playing_the_loop_continues_the_hand(shape, period_s, start, seed):
    times_s, path = perform(shape, period_s, cycles=4, start=start, seed=seed)
    release = len(path) * 4 // 5
    loop, _ = detect(times_s[:release], path[:release])
    assert np.linalg.norm(played(loop, times_s[release:]) - path[release:], axis=1).mean() < 0.003


@some
@given(smooth_shapes, starts, seeds)
def test_drift_and_uneven_tempo_leave_no_kink(shape, start, seed):
    times_s, path = perform(shape, cycles=4.5, start=start, uneven=0.08, seed=seed)
    assert_no_kink_at_seam(detect(times_s, path + np.outer(times_s, [0.03, 0, 0.02]))[0].samples)


def test_drift_is_taken_out_and_the_loop_stays_where_the_hand_got_to():
    times_s, path = perform("line", noise_m=0)
    loop, _ = detect(times_s, path + np.outer(times_s, [0, 0.04, 0]))
    assert np.ptp(loop.samples, axis=0) == pytest.approx([0.2, 0, 0], abs=0.001)
    assert loop.samples[0, 1] == pytest.approx(1.2 + 0.04 * loop.end_s, abs=0.001)


@pytest.mark.parametrize("lost_s", [1.2, 1.45, 1.6])
def test_a_loss_of_tracking_leaves_no_flat_side(lost_s):
    times_s, path = perform("circle", cycles=2.05)
    seen = (times_s < lost_s) | (times_s > lost_s + 0.18)
    cycle = detect(times_s[seen], path[seen])[0].samples
    # A chord would come within 0.084 of the centre.
    assert np.linalg.norm(cycle - [0.3, 1.2, -0.4], axis=1) == pytest.approx(0.1, abs=0.005)


@pytest.mark.parametrize("rate_hz", [10, 15, 20])
def test_a_slow_computer_still_gets_a_round_circle(rate_hz):
    loop, _ = detect(*perform("circle", rate_hz=rate_hz))
    assert loop.period_s == pytest.approx(1, rel=0.01)
    assert np.linalg.norm(loop.samples - [0.3, 1.2, -0.4], axis=1) == pytest.approx(0.1, abs=0.006)


def test_jitter_goes_and_the_size_stays():
    times_s, path = perform("circle", size_m=0.05, noise_m=0.0005)
    cycle = detect(times_s, path)[0].samples
    assert bends(cycle).mean() < 0.1 * bends(path[:90]).mean()
    assert np.linalg.norm(cycle - cycle.mean(axis=0), axis=1).mean() == pytest.approx(0.025, rel=0.02)


@some
@given(starts)
def test_a_stamp_stays_sharp_wherever_it_falls(start):
    cycle = detect(*perform("stamp", start=start))[0].samples
    fall_per_s = -np.diff(cycle[:, 1], append=cycle[0, 1]) * 90
    # It lands at 3.3 m/s and stops dead.
    assert fall_per_s.max() > 2.75
    assert abs(np.roll(fall_per_s, -fall_per_s.argmax())[3]) < 0.15
    assert cycle[:, 1].min() > 1.2 - 0.002


@some
@given(shapes, st.floats(0.3, 1.2), starts)
def test_slowing_down_to_let_go_changes_nothing(shape, slowing_s, start):
    times_s = np.arange(0, 5, 1 / 90)
    slowed = np.clip((times_s - 3.5) / slowing_s, 0, 1)
    phase = start + np.minimum(times_s, 3.5) + slowing_s * (slowed - slowed**2 / 2)
    loop, _ = detect(times_s, 0.2 * SHAPES[shape](phase))
    assert loop.period_s == pytest.approx(1, rel=0.04)


@some
@given(smooth_shapes, starts, st.floats(0.05, 0.3))
def test_a_twitch_at_release_is_not_kept(shape, start, twitch_s):
    times_s, path = perform(shape, start=start)
    path[:, 2] += 0.05 * np.clip((times_s - times_s[-1]) / twitch_s + 1, 0, 1)
    assert np.ptp(detect(times_s, path)[0].samples[:, 2]) < 0.005


def test_a_loop_made_larger_is_kept_larger():
    loop, _ = detect(*then(perform("line", cycles=3), perform("line", size_m=0.3, cycles=2.5)))
    assert np.ptp(loop.samples[:, 0]) == pytest.approx(0.3, rel=0.02)


def test_trimming_keeps_the_movement_and_not_the_waiting():
    times_s, path = then(then(STILL, through([[0, 0, 0], [0.2, 0.1, 0]], 0.6)), STILL)
    start_s, duration_s, samples = trim_gesture(times_s, path + np.random.default_rng(0).normal(0, 0.0002, path.shape))
    assert (start_s, duration_s) == pytest.approx((0.82, 0.54), abs=0.06)
    assert samples[[0, -1]] == pytest.approx(path[[0, -1]], abs=0.002)


@pytest.mark.parametrize("stroke", [through([[0, 0, 0], [0.2, 0, 0]], 0.6), perform("line", 4, 0.5, cycles=0.15)])
def test_an_open_stroke_goes_there_and_back(stroke):
    loop = close_gesture(*stroke)
    assert loop.period_s == pytest.approx(1.15, abs=0.1)
    assert loop.samples[1:] == pytest.approx(loop.samples[:0:-1], abs=1e-9)
    assert np.ptp(loop.samples[:, 0]) == pytest.approx(0.2, abs=0.005)
    assert np.linalg.norm(loop.samples[1] - loop.samples[0]) < 0.001


def test_a_nearly_closed_gesture_goes_round_once():
    times_s, path = perform("circle", cycles=0.93)
    loop = close_gesture(times_s, path)
    assert loop.period_s == pytest.approx(0.92, abs=0.03)
    assert np.linalg.norm(played(loop, times_s) - path, axis=1).max() < 1.1 * np.linalg.norm(path[-1] - path[0])
    assert_no_kink_at_seam(loop.samples)


@pytest.mark.parametrize("times_s", [[2.0], [2.0, 2.0], [2.0, 2.01], np.linspace(2, 5, 200)])
def test_a_hand_that_never_moved_gives_a_still_loop(times_s):
    loop = close_gesture(np.array(times_s), np.ones((len(times_s), 8)))
    assert loop.period_s >= 0.25
    assert loop.samples == pytest.approx(np.ones((len(loop.samples), 8)))
