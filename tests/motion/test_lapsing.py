"""A loop is let go when the hand moves on, and only then."""

import numpy as np
import pytest

from creature_teacher.motion.loops import make_detector
from tests.support import mouse_paths
from tests.support.hand_paths import SHAPES, detect, perform, then, through

pytestmark = pytest.mark.vr
EVERY_SHAPE = pytest.mark.parametrize("shape", SHAPES)


def test_posing_by_mouse_ends_in_a_loop_at_most_twice_in_400():
    drags = mouse_paths.posing(seed=3)
    assert len(drags) == 400
    assert sum(detect(*drag)[0] is not None for drag in drags) <= 2


def test_loops_by_mouse_are_kept_even_straight_after_posing():
    rng = np.random.default_rng(3)
    for _ in range(12):
        (times_s, path), (loop, period_s) = mouse_paths.trying_places(rng), mouse_paths.looping(rng)
        assert detect(*then((times_s[:90], path[:90]), loop))[0].period_s == pytest.approx(period_s, rel=0.2)


def test_a_wobble_lapses_soon_after_the_hand_leaves_and_its_sign_drains_first():
    wobble = perform("circle", 0.5, 0.03, cycles=2.3)
    times_s, path = then(wobble, through([[0, 0, 0], [0.3, 0.1, 0], [0.1, 0.3, 0.2]], 1.0))
    detector, signs = make_detector(), []
    for t_s, sample in zip(times_s, path, strict=True):
        detector.feed(t_s, sample)
        signs += [detector.progress] * (detector.loop is not None)
    assert detector.loop is None and 0.5 < detector.lapsed_s - wobble[0][-1] < 1.0
    assert signs[0] == 1 and signs[-1] < 0.2


def test_a_loop_that_has_lapsed_can_be_made_again():
    away = through([[0, 0, 0], [0.6, 0, 0], [0.6, 0, 0]], 0.7)
    lapsed = then(perform("circle"), away)
    assert detect(*lapsed)[0] is None
    assert detect(*then(lapsed, perform("circle")))[0].period_s == pytest.approx(1, rel=0.03)


@EVERY_SHAPE
def test_a_trembling_rest_and_then_a_wild_twitch_keep_even_a_small_new_loop(shape):
    times_s, path = then(perform(shape, 0.6, 0.015, cycles=2.3), through(np.zeros((2, 3)), 3.0))
    path += np.random.default_rng(0).normal(0, 0.0004, path.shape)
    assert detect(*then((times_s, path), through([[0, 0, 0], [0.1, -0.2, 0]], 0.35)))[0] is not None


@EVERY_SHAPE
def test_a_mouse_that_slows_to_a_halt_after_two_cycles_keeps_its_loop(shape):
    times_s = np.arange(0, 4, 1 / 60)
    slowed = np.clip((times_s - 2.2) / 1.2, 0, 1)
    path = 0.2 * SHAPES[shape](np.minimum(times_s, 2.2) + 1.2 * (slowed - slowed**2 / 2))
    assert detect(times_s, path)[0] is not None
