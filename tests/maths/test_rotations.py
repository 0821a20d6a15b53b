import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import unit
from creature_teacher.model.hierarchy import Hierarchy

RANDOM = np.random.default_rng(0)
A, B = unit(RANDOM.normal(size=(2, 200, 4)))
VECTORS = RANDOM.normal(size=(200, 3))


def test_quaternions_agree_with_scipy():
    a, b = Rotation.from_quat(A), Rotation.from_quat(B)
    assert np.allclose(quat.to_matrix(quat.mul(A, B)), (a * b).as_matrix())
    assert np.allclose(quat.rotate(A, VECTORS), a.apply(VECTORS))
    assert np.allclose(quat.to_rotvec(A), a.as_rotvec())
    assert np.allclose(quat.nearest(quat.from_rotvec(a.as_rotvec()), A), A)
    assert np.allclose(quat.nearest(quat.from_matrix(a.as_matrix()), A), A)


@pytest.mark.parametrize("ends", [VECTORS[::-1], -VECTORS, VECTORS])
def test_shortest_arc_arrives(ends):
    assert np.allclose(quat.rotate(quat.between(VECTORS, ends), unit(VECTORS)), unit(ends))


def test_decomposing_keeps_reflections():
    matrices = transforms.compose(VECTORS, A, VECTORS[::-1])
    assert np.allclose(transforms.compose(*transforms.decompose(matrices)), matrices)
    assert np.allclose(transforms.decompose(matrices, VECTORS[::-1])[2], VECTORS[::-1])
    assert np.allclose(transforms.invert(matrices) @ matrices, np.eye(4))


def test_a_flattened_matrix_has_a_finite_inverse():
    assert np.isfinite(transforms.invert(transforms.compose(VECTORS, A, np.zeros((200, 3))))).all()


def test_pointer_doubling_equals_walking_up_the_tree():
    parents = np.array([3, -1, 0, 1, 2, 4, -1, 5])
    local = transforms.compose(VECTORS[:8], A[:8], np.ones((8, 1)))

    def walked(node):
        return np.eye(4) if node < 0 else walked(parents[node]) @ local[node]

    assert np.allclose(Hierarchy(parents).root_from_node(local), [walked(n) for n in range(8)])
    pruned, nodes = Hierarchy(parents).pruned([5])
    assert np.allclose(pruned.root_from_node(local[nodes]), [walked(n) for n in nodes])


def test_one_rotation_from_plain_rows_is_the_same_as_from_an_array():
    rotations = Rotation.random(50, random_state=0)
    for matrix, expected in zip(rotations.as_matrix(), rotations.as_quat(canonical=True), strict=True):
        assert np.allclose(quat.from_rows(matrix.tolist()), expected)
