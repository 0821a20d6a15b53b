import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from creature_teacher.maths import quat
from creature_teacher.maths.interpolation import RotationSpline, Spacing, ValueSpline, from_euler, to_euler
from creature_teacher.maths.time_curve import TimeCurve

UNEVEN = np.array([0.05, 0.15, 0.5, 0.62, 0.9])


def random_keys(seed, spread=0.6):
    random = np.random.default_rng(seed)
    return quat.from_rotvec(random.normal(0, spread, (len(UNEVEN), 3))) * random.choice([-1, 1], (len(UNEVEN), 1))


def angles_between(ones, others):
    return (Rotation.from_quat(ones) * Rotation.from_quat(others).inv()).magnitude()


def velocity_jumps(spline, phases, h=1e-6):
    before, at, after = (Rotation.from_quat(spline.at(phases + step)) for step in (-h, 0, h))
    return np.linalg.norm((after * at.inv()).as_rotvec() - (at * before.inv()).as_rotvec(), axis=1) / h


@pytest.mark.parametrize("seed", range(4))
def test_slerp_is_scipys(seed):
    keys, phases = random_keys(seed, spread=2), np.linspace(UNEVEN[0], UNEVEN[-1], 200)
    ours = RotationSpline(Spacing(UNEVEN, closed=False), keys, "slerp").at(phases)
    assert angles_between(ours, Slerp(UNEVEN, Rotation.from_quat(keys))(phases).as_quat()).max() < 1e-9


@pytest.mark.parametrize("method", ["lineuler", "slerp", "squad"])
@pytest.mark.parametrize("closed", [True, False])
def test_every_method_strikes_every_key(method, closed):
    keys = random_keys(0)
    assert angles_between(RotationSpline(Spacing(UNEVEN, closed), keys, method).at(UNEVEN), keys).max() < 1e-9


@pytest.mark.parametrize("seed", range(4))
def test_squads_angular_velocity_is_continuous_at_uneven_keys_and_the_seam_where_slerps_is_not(seed):
    squad, slerp = (RotationSpline(Spacing(UNEVEN, True), random_keys(seed), method) for method in ("squad", "slerp"))
    assert velocity_jumps(squad, np.append(UNEVEN, 0.0)).max() < 0.01
    assert velocity_jumps(slerp, UNEVEN).min() > 1


def test_squad_on_even_keys_is_the_textbook_formula():
    keys = Rotation.from_quat(random_keys(1, spread=0.4))

    def control(i):
        logs = sum((keys[i].inv() * keys[j]).as_rotvec() for j in (i - 1, i + 1))
        return keys[i] * Rotation.from_rotvec(-logs / 4)

    def slerp(a, b, h):
        return a * Rotation.from_rotvec((a.inv() * b).as_rotvec() * h)

    h = 0.3
    expected = slerp(slerp(keys[1], keys[2], h), slerp(control(1), control(2), h), 2 * h * (1 - h))
    spline = RotationSpline(Spacing(np.arange(5) / 5, True), keys.as_quat(), "squad")
    assert angles_between(spline.at(np.array([(1 + h) / 5])), expected.as_quat()) < 1e-9


def test_lineuler_weighs_the_first_key_by_one_less_the_share():
    angles = np.array([[0.2, -0.4, 0.6], [1.0, 0.8, -0.2]])
    spline = RotationSpline(Spacing(np.array([0.0, 1.0]), False), from_euler(angles), "lineuler")
    x, y, z = 0.75 * angles[0] + 0.25 * angles[1]
    assert angles_between(spline.at(np.array([0.25])), Rotation.from_euler("zxy", [z, x, y]).as_quat()) < 1e-9


def test_euler_angles_survive_gimbal_lock():
    locked = from_euler(np.array([[np.pi / 2, 0.3, 0.9], [-np.pi / 2, -1.0, 0.2]]))
    assert angles_between(from_euler(to_euler(locked)), locked).max() < 1e-6


def test_a_repeated_key_is_held_still():
    spline = ValueSpline(Spacing(np.arange(4) / 4, True), np.array([[0.0], [1.0], [1.0], [3.0]]), "squad")
    assert np.allclose(spline.at(np.linspace(0.25, 0.5, 9)), 1)


@pytest.mark.parametrize("seed", range(8))
def test_the_time_curve_is_monotone_twice_continuous_periodic_and_invertible(seed):
    random = np.random.default_rng(seed)
    xs, ys = (np.cumsum(steps)[:-1] / steps.sum() for steps in random.uniform(0.15, 1, (2, 2 + seed)))
    curve = TimeCurve(zip(xs, ys, strict=True), periodic=True)
    assert np.allclose(curve.at(np.array([0, *xs, 1])), [0, *ys, 1])
    times = np.linspace(-0.5, 1.5, 40001)
    assert (np.diff(curve.at(times)) > 0).all()
    assert np.allclose(curve.at(times + 3), curve.at(times) + 3)
    assert np.allclose(curve.inverse_at(curve.at(times)), times, atol=1e-9, rtol=0)
    assert np.allclose(np.gradient(curve.at(times), times)[1:-1], curve.slope_at(times)[1:-1], atol=1e-3)

    def largest_change_of_acceleration(times):
        return np.abs(np.diff(curve.at(times), 3)).max() / (times[1] - times[0]) ** 2

    # A jump would stay the same size however finely it is looked at.
    assert largest_change_of_acceleration(times) < 0.3 * largest_change_of_acceleration(times[::4])


def test_knots_that_repeat_or_stand_still_are_passed_over():
    curve = TimeCurve([(0, 0), (0.3, 0.5), (0.3, 0.6), (0.6, 0.5), (1, 1)], periodic=False)
    assert (np.diff(curve.at(np.linspace(0, 1, 500))) > 0).all()
