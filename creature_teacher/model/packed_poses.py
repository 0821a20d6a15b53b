"""Poses laid out for the frame loop, and their skin matrices.

A packed pose is one flat array: ten rows of N nodes (translation, rotation, scale), then the morph weights. With nodes
along the last axis numpy's inner loops are long, and kinematics takes a third of the time of stacked 4x4 matrices.
"""

import numpy as np

from creature_teacher.maths import quat
from creature_teacher.maths.arrays import Floats, Ints, unit
from creature_teacher.model.model import Model
from creature_teacher.model.skeleton import NodePose, Skeleton

_ROWS = 10
_TRANSLATION, _ROTATION, _SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
# From a quaternion's 16 pairwise terms: its rotation matrix times its squared length, and that squared length.
_FROM_TERMS = np.vstack([quat.MATRIX_FROM_TERMS.T, np.eye(4).ravel()]).astype(np.float32)
_PRODUCTS = "ijn,jkn->ikn"
_STEP_NODES = 150  # A step costs as much to start as to multiply this many matrices.


def packed(pose: NodePose) -> Floats:
    """Leading axes stay. Rotations in a packed pose need not be unit, so a weighted sum interpolates them."""
    rows = np.concatenate([pose.translation, pose.rotation, pose.scale], axis=-1).swapaxes(-1, -2)
    return np.concatenate([rows.reshape(*rows.shape[:-2], -1), pose.morph], axis=-1)


def unpacked(pose: Floats, node_count: int) -> NodePose:
    nodes = pose[..., : _ROWS * node_count].reshape(*pose.shape[:-1], _ROWS, node_count).swapaxes(-1, -2)
    morph = pose[..., _ROWS * node_count :]
    return NodePose(nodes[..., _TRANSLATION], unit(nodes[..., _ROTATION]), nodes[..., _SCALE], morph)


class Skinner:
    """Forward kinematics of one packed pose at a time, in the GPU's single precision."""

    def __init__(self, model: Model) -> None:
        parents = model.skeleton.parents
        depths = _depths(model.skeleton)
        order = np.argsort(depths, kind="stable")
        self._places = np.argsort(order)  # of each node, once they are in order of depth
        self._rows = np.arange(_ROWS)[:, None] * len(parents) + order  # indices into a packed pose
        self._bindings = self._places[model.binding_nodes]
        self._node_from_bound = np.ascontiguousarray(model.node_from_bound.transpose(1, 2, 0), np.float32)
        self._matrices = matrices = np.tile(np.eye(4, dtype=np.float32)[..., None], len(parents))
        # Views are made once: on a small rig, slicing would be a tenth of the time.
        self._tops, self._linear, self._translation = matrices[:3], matrices[:3, :3], matrices[:3, 3]
        self._steps = [
            (above, matrices[..., run], matrices[:3, :, run])
            for above, run in _steps(self._places[parents[order]], depths[order])
        ]

    def skin_matrices(self, pose: Floats) -> Floats:
        """(B, 4, 4), as `Model.skin_matrices` gives them."""
        rows = pose.astype(np.float32).take(self._rows)
        rotation = rows[_ROTATION]
        turns = _FROM_TERMS.dot((rotation[:, None] * rotation).reshape(16, -1))
        np.multiply(turns[:9].reshape(3, 3, -1), rows[_SCALE] / turns[9], self._linear)
        self._translation[...] = rows[_TRANSLATION]
        for above, matrices, tops in self._steps:
            tops[...] = np.einsum(_PRODUCTS, self._tops.take(above, -1), matrices)
        skin = np.einsum(_PRODUCTS, self._matrices.take(self._bindings, -1), self._node_from_bound)
        return skin.transpose(2, 0, 1).copy()

    @property
    def model_from_node(self) -> Floats:
        """(N, 4, 4) in the pose last skinned."""
        return self._matrices.transpose(2, 0, 1)[self._places].astype(float, order="C")

    def morph(self, pose: Floats) -> Floats:
        return pose[self._rows.size :]


def _depths(skeleton: Skeleton) -> Ints:
    depths = np.append(skeleton.parents >= 0, 0)
    for jump in skeleton.jumps:
        depths += depths[jump]
    return depths[:-1]


def _steps(parents: Ints, depths: Ints) -> list[tuple[Ints, slice]]:
    """For nodes in order of depth: runs of them, each with the ancestors whose matrices it is next multiplied by.

    Rounds of pointer doubling take few steps over all nodes, and going down the tree takes many over a few. So some
    rounds come first, and then the tree is descended as many levels at a time as they span: the cheapest such mix.
    """
    firsts = np.searchsorted(depths, np.arange(2 * depths[-1] + 2)).tolist()  # of each level

    def runs(rounds: int) -> list[slice]:
        span = 2**rounds
        doubling = [slice(firsts[2**done], len(depths)) for done in range(rounds)]
        return doubling + [slice(firsts[top], firsts[top + span]) for top in range(span, depths[-1] + 1, span)]

    mixes = map(runs, range(int(depths[-1]).bit_length() + 1))
    above, steps = parents.copy(), []
    for run in min(mixes, key=lambda mix: sum(_STEP_NODES + run.stop - run.start for run in mix)):
        steps.append((above[run].copy(), run))
        above[run] = above[above[run]]
    return steps
