"""4x4 matrices that act on column vectors."""

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, Floats

IDENTITY = np.eye(4)
# Numpy is slow over axes of three or four, so the work is done on a matrix's 16 entries in a row. These index them.
_ENTRY = np.arange(16).reshape(4, 4)
_ROW, _COLUMN = np.divmod(np.arange(9), 3)
_LINEAR = _ENTRY[_ROW, _COLUMN]
_MINORS = [_ENTRY[(_COLUMN + down) % 3, (_ROW + across) % 3] for down, across in ((1, 1), (2, 2), (1, 2), (2, 1))]
_ENTRIES_FROM_LINEAR = np.eye(16)[_LINEAR]
_ENTRIES_FROM_TERMS = quat.MATRIX_FROM_TERMS @ _ENTRIES_FROM_LINEAR
_ENTRIES_FROM_AXES = np.tile(np.eye(3), 3) @ _ENTRIES_FROM_LINEAR


def compose(translation: Floats, rotation: Floats, scale: Floats) -> Floats:
    """Scale (a last axis of 3, or of 1 if uniform), then rotation, then a translation that adds no leading axes."""
    entries = quat.terms(rotation, rotation) @ _ENTRIES_FROM_TERMS
    entries = entries * (scale if scale.shape[-1] == 1 else scale @ _ENTRIES_FROM_AXES)
    entries[..., 3:12:4] = translation
    entries[..., 15] = 1
    return entries.reshape(*entries.shape[:-1], 4, 4)


def _adjugate(matrix: Floats) -> tuple[Floats, Floats]:
    """Of the upper 3x3: its inverse times its determinant, as nine entries in a row, and that determinant."""
    entries = matrix.reshape(*matrix.shape[:-2], 16)
    a, b, c, d = _MINORS
    adjugate = entries.take(a, -1) * entries.take(b, -1) - entries.take(c, -1) * entries.take(d, -1)
    return adjugate, np.vecdot(entries[..., :3], adjugate[..., ::3])


def determinant(matrix: Floats) -> Floats:
    """Of the upper 3x3."""
    return _adjugate(matrix)[1]


def overall_scale(matrix: Floats) -> Floats:
    """The one factor for all three axes that would change volumes as much."""
    return np.cbrt(np.abs(determinant(matrix)))


def decompose(matrix: Floats, scale_signs: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """Translation, rotation and scale. A reflection goes into the x scale unless the signs are given."""
    linear = matrix[..., :3, :3]
    scale = np.sqrt(np.einsum("...ij,...ij->...j", linear, linear))
    if scale_signs is None:
        scale[..., 0] *= np.where(determinant(matrix) < 0, -1.0, 1.0)
    else:
        scale = np.copysign(scale, scale_signs)
    axes = linear / np.where(np.abs(scale) < TINY, 1.0, scale)[..., None, :]
    return matrix[..., :3, 3], quat.from_matrix(axes), scale


def invert(matrix: Floats) -> Floats:
    """Inverse affine matrices. One that flattens space has none, and only its translation is undone."""
    matrix = np.asarray(matrix, float)
    adjugate, volume = _adjugate(matrix)
    flat = np.abs(volume) <= 1e-12 * np.abs(matrix[..., :3, :3]).max((-2, -1)) ** 3 + TINY
    inverse = (adjugate @ _ENTRIES_FROM_LINEAR / np.where(flat, 1.0, volume)[..., None]).reshape(matrix.shape)
    inverse[flat] = IDENTITY
    inverse[..., :3, 3:] = -(inverse[..., :3, :3] @ matrix[..., :3, 3:])
    inverse[..., 3, 3] = 1
    return inverse


def apply(matrix: Floats, points: Floats) -> Floats:
    """Points (..., 3) moved by matrices (..., 4, 4)."""
    return (matrix[..., :3, :3] @ points[..., None])[..., 0] + matrix[..., :3, 3]
