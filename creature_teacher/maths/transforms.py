"""4x4 matrices that act on column vectors, and trees of them."""

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import TINY, Floats, Ints, cross, dot


def compose(translation: Floats, rotation: Floats, scale: Floats) -> Floats:
    """Scale (a last axis of 3, or of 1 if uniform), then rotation, then translation."""
    linear = quat.to_matrix(rotation) * scale[..., None, :]
    matrix = np.zeros((*np.broadcast_shapes(linear.shape[:-2], translation.shape[:-1]), 4, 4))
    matrix[..., :3, :3] = linear
    matrix[..., :3, 3] = translation
    matrix[..., 3, 3] = 1
    return matrix


def determinant(matrix: Floats) -> Floats:
    """Of the upper 3x3."""
    return dot(matrix[..., 0, :3], cross(matrix[..., 1, :3], matrix[..., 2, :3]))[..., 0]


def decompose(matrix: Floats, scale_signs: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """Translation, rotation and scale. A reflection goes into the x scale unless the signs are given."""
    linear = matrix[..., :3, :3]
    scale = np.sqrt((linear * linear).sum(-2))
    if scale_signs is None:
        scale[..., 0] *= np.where(determinant(matrix) < 0, -1.0, 1.0)
    else:
        scale = np.copysign(scale, scale_signs)
    axes = linear / np.where(np.abs(scale) < TINY, 1.0, scale)[..., None, :]
    return matrix[..., :3, 3], quat.from_matrix(axes), scale


def invert(matrix: Floats) -> Floats:
    """Inverse affine matrices. One that flattens space has none, and only its translation is undone."""
    linear = matrix[..., :3, :3]
    volume = determinant(matrix)
    flat = np.abs(volume) <= 1e-12 * np.abs(linear).max((-2, -1)) ** 3 + TINY
    inverse = np.zeros(matrix.shape)
    inverse[..., :3, :3] = np.linalg.inv(np.where(flat[..., None, None], np.eye(3), linear))
    inverse[..., :3, 3:] = -inverse[..., :3, :3] @ matrix[..., :3, 3:]
    inverse[..., 3, 3] = 1
    return inverse


def apply(matrix: Floats, points: Floats) -> Floats:
    """Points (..., 3) moved by matrices (..., 4, 4)."""
    return (matrix[..., :3, :3] @ points[..., None])[..., 0] + matrix[..., :3, 3]


def ancestor_jumps(parents: Ints) -> tuple[Ints, ...]:
    """For a forest (-1 marks a root): each node's ancestor 1, 2, 4... levels up, or N where there is none.

    Each array has N + 1 entries, the last standing for the space above the roots.
    """
    count = len(parents)
    jump = np.append(np.where(parents < 0, count, parents), count).astype(np.intp)
    jumps: list[Ints] = []
    while (jump != count).any():
        if len(jumps) > count.bit_length():
            raise ValueError("a node is its own ancestor")
        jumps.append(jump)
        jump = jump[jump]
    return tuple(jumps)


def accumulate(jumps: tuple[Ints, ...], parent_from_node: Floats) -> Floats:
    """Root-space matrices (..., N, 4, 4) from parent-space ones, in log(depth) array products."""
    *batch, count, _, _ = parent_from_node.shape
    world = np.empty((*batch, count + 1, 4, 4), parent_from_node.dtype)
    world[..., :count, :, :] = parent_from_node
    world[..., count, :, :] = np.eye(4)
    for jump in jumps:
        world = world.take(jump, axis=-3) @ world
    return world[..., :count, :, :]
