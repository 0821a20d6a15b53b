import numpy as np
import pytest

from creature_teacher.maths.balls import Balls


@pytest.mark.parametrize("count", [0, 1, 64, 700])
def test_it_finds_what_measuring_to_every_ball_finds(count):
    random = np.random.default_rng(count)
    centres, radii = random.normal(size=(count, 3)).cumsum(0), random.exponential(size=count)
    for point, distance in zip(random.normal(0, 5, (20, 3)), random.exponential(5, 20), strict=True):
        near = np.flatnonzero(np.linalg.norm(centres - point, axis=1) - radii <= distance)
        assert np.array_equal(Balls(centres, radii).within(point, distance), near)
