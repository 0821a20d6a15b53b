"""Unit quaternions [x, y, z, w] along the last axis. Leading axes broadcast."""

import math

import numpy as np

from creature_teacher.maths.arrays import TINY, Floats, cross, dot, length, perpendicular, unit

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])
_CONJUGATE = np.array([-1.0, -1.0, -1.0, 1.0])
_FIRST, _SECOND = np.divmod(np.arange(16), 4)
_EYE = np.eye(4)


def _bilinear_tables() -> tuple[Floats, Floats]:
    """Products and rotation matrices are linear in the 16 pairwise terms, so each is one matrix product."""
    product, matrix = np.zeros((4, 4, 4)), np.zeros((4, 4, 3, 3))
    product[3, 3, 3] = 1
    matrix[3, 3] = np.eye(3)
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        product[3, i, i] = product[i, 3, i] = product[i, j, k] = 1
        product[i, i, 3] = product[j, i, k] = -1
        matrix[i, i] = -np.eye(3)
        matrix[i, i, i, i] = 1
        matrix[i, j, i, j] = matrix[i, j, j, i] = matrix[3, k, j, i] = 2
        matrix[3, k, i, j] = -2
    return product.reshape(16, 4), matrix.reshape(16, 9)


_PRODUCT, MATRIX_FROM_TERMS = _bilinear_tables()


def terms(a: Floats, b: Floats) -> Floats:
    """The 16 pairwise products. Gathering is twice as quick as broadcasting over so short an axis."""
    return a.take(_FIRST, -1) * b.take(_SECOND, -1)


def identities(*shape: int) -> Floats:
    rotations = np.zeros((*shape, 4))
    rotations[..., 3] = 1
    return rotations


def mul(a: Floats, b: Floats) -> Floats:
    """The rotation `b` followed by `a`."""
    return terms(a, b) @ _PRODUCT


def inverse(q: Floats) -> Floats:
    return q * _CONJUGATE


def rotate(q: Floats, vectors: Floats) -> Floats:
    twice = 2 * cross(q[..., :3], vectors)
    return vectors + q[..., 3:] * twice + cross(q[..., :3], twice)


def from_rotvec(rotvec: Floats) -> Floats:
    """From an axis scaled by its angle in radians."""
    angle = np.maximum(length(rotvec), TINY)
    return np.concatenate([rotvec * (np.sin(angle / 2) / angle), np.cos(angle / 2)], axis=-1)


def to_rotvec(q: Floats) -> Floats:
    """The axis scaled by the angle, the short way round."""
    sine = np.maximum(length(q[..., :3]), TINY)
    angle = 2 * np.arctan2(sine, np.abs(q[..., 3:]))
    return q[..., :3] * np.copysign(angle / sine, q[..., 3:])


def about_y(angle_rad: Floats | float) -> Floats:
    return from_rotvec(np.asarray(angle_rad)[..., None] * np.array([0.0, 1.0, 0.0]))


def between(start: Floats, end: Floats) -> Floats:
    """The shortest arc from one direction to another; no turn where either is zero."""
    a, b = unit(start), unit(end)
    q = np.concatenate([cross(a, b), 1 + dot(a, b)], axis=-1)
    opposed = q[..., 3] < 1e-12
    if opposed.any():
        q[opposed, :3] = perpendicular(np.broadcast_to(a, q[..., :3].shape)[opposed])
    return unit(q)


def nearest(q: Floats, reference: Floats) -> Floats:
    """`q` or its negative, whichever lies on the reference's side."""
    return np.where(dot(q, reference) < 0, -q, q)


def slerp(a: Floats, b: Floats, share: Floats | float) -> Floats:
    """The short arc at constant speed. An array of shares needs a last axis of 1."""
    return mul(a, from_rotvec(to_rotvec(mul(inverse(a), b)) * share))


def nlerp(a: Floats, b: Floats, share: Floats | float) -> Floats:
    """The same arc as `slerp` at slightly uneven speed; cheaper, and as good between neighbouring frames."""
    return unit(a + (nearest(b, a) - a) * share)


def continuous(q: Floats) -> Floats:
    """The same rotations, signed so that neighbours along the first axis have a non-negative dot product."""
    flips = np.where(dot(q[1:], q[:-1]) < 0, -1.0, 1.0)
    return np.concatenate([q[:1], q[1:] * np.cumprod(flips, axis=0)])


def mean(q: Floats) -> Floats:
    """The average over the first axis, for rotations that stay within a half turn of each other."""
    return unit(nearest(q, q[:1]).sum(0))


def to_matrix(q: Floats) -> Floats:
    """(..., 3, 3) matrices that act on column vectors."""
    return (terms(q, q) @ MATRIX_FROM_TERMS).reshape(*q.shape[:-1], 3, 3)


def _outer_from_matrix() -> Floats:
    by_term = MATRIX_FROM_TERMS.reshape(4, 4, 9)
    return ((by_term + by_term.transpose(1, 0, 2)) / 2).reshape(16, 9).T


_OUTER_FROM_MATRIX = _outer_from_matrix()


def from_matrix(matrix: Floats) -> Floats:
    """The rotation nearest each (..., 3, 3) matrix, which may be a little sheared."""
    batch = matrix.shape[:-2]
    # For a true rotation this is 4 q qᵀ. Its largest column is the best-conditioned multiple of q, and
    # multiplying by it again draws that towards the least-squares answer when there is shear.
    outer = (matrix.reshape(*batch, 9) @ _OUTER_FROM_MATRIX).reshape(*batch, 4, 4) + _EYE
    largest = _EYE.take(outer.diagonal(0, -2, -1).argmax(-1), 0)[..., None]
    q = unit((outer @ (outer @ (outer @ largest)))[..., 0])
    return np.where(q[..., 3:] < 0, -q, q)


def from_rows(rows: list[list[float]]) -> tuple[float, float, float, float]:
    """`from_matrix` for one true rotation, in the top left of these rows. It takes a twentieth of the time."""
    (a, b, c), (d, e, f), (g, h, i) = rows[0][:3], rows[1][:3], rows[2][:3]
    # The rows of 4 q qᵀ. The one with the largest diagonal entry is the best-conditioned multiple of q.
    _, (x, y, z, w) = max(
        (a - e - i, (1 + a - e - i, b + d, c + g, h - f)),
        (e - a - i, (b + d, 1 + e - a - i, f + h, c - g)),
        (i - a - e, (c + g, f + h, 1 + i - a - e, d - b)),
        (a + e + i, (h - f, c - g, d - b, 1 + a + e + i)),
    )
    size = math.copysign(math.hypot(x, y, z, w), w)
    return (x / size, y / size, z / size, w / size)
