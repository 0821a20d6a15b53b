"""Poses of the part tree, and forward kinematics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.parts import PartTree
from creature_teacher.derived import derived
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import TINY, Floats, Ints
from creature_teacher.model.hierarchy import Hierarchy


@dataclass(frozen=True, eq=False)
class PartPose:
    """How each part sits on its carrier, about its own anchor. Leading axes, if any, are times.

    Every carrier's frame has the axes of model space at rest, whatever axes the file gave its joints. So the rest pose
    is the identity everywhere, and mirroring is a plain reflection.
    """

    rotation: Floats  # (..., N, 4)
    shift: Floats  # (..., N, 3)
    scale: Floats  # (..., N, 1)

    @staticmethod
    def at_rest(*shape: int) -> "PartPose":
        return PartPose(quat.identities(*shape), np.zeros((*shape, 3)), np.ones((*shape, 1)))

    @staticmethod
    def joined(runs: Sequence["PartPose"]) -> "PartPose":
        """Runs of poses, end to end."""
        channels = zip(*((run.rotation, run.shift, run.scale) for run in runs), strict=True)
        return PartPose(*map(np.concatenate, channels))

    def __getitem__(self, times: int | slice | Ints | None) -> "PartPose":
        return PartPose(self.rotation[times], self.shift[times], self.scale[times])

    @staticmethod
    def of_rows(rows: Floats) -> "PartPose":
        return PartPose(rows[..., :4], rows[..., 4:7], rows[..., 7:])

    def rows(self) -> Floats:
        """(..., N, 8): all three channels in one array."""
        return np.concatenate([self.rotation, self.shift, self.scale], axis=-1)

    def copy(self) -> "PartPose":
        return PartPose(self.rotation.copy(), self.shift.copy(), self.scale.copy())

    def mean(self) -> "PartPose":
        return PartPose(quat.mean(self.rotation), self.shift.mean(0), self.scale.mean(0))


def posed_from_rest(tree: PartTree, pose: PartPose, wanted: Ints | None = None) -> Floats:
    """(..., N, 4, 4): for each node, or each wanted one, what takes a model-space point that it carries from rest to
    its posed place."""
    nodes, hierarchy, rows = _without_riders(tree)
    anchors = tree.anchors.take(nodes, 0)
    shift, rotation, scale = (channel.take(nodes, -2) for channel in (pose.shift, pose.rotation, pose.scale))
    local = transforms.compose(anchors + shift, rotation, scale)
    local[..., :3, 3] -= np.einsum("...ij,...j->...i", local[..., :3, :3], anchors)
    return hierarchy.root_from_node(local).take(rows if wanted is None else rows[wanted], -3)


@derived
def _without_riders(tree: PartTree) -> tuple[Ints, Hierarchy, Ints]:
    """The nodes worth posing, their hierarchy, and which of them each node moves as: a file may have thousands of nodes
    that only ride on a part. One that rides on nothing stands for all such."""
    nodes = np.append(tree.nodes, np.flatnonzero(tree.owners < 0)[:1])
    rows = np.full(len(tree.owners) + 1, len(nodes) - 1)
    rows[nodes] = np.arange(len(nodes))
    carriers = tree.carriers[nodes]
    return nodes, Hierarchy(np.where(carriers < 0, -1, rows[carriers])), rows[tree.owners]


def rotations_of(posed: Floats) -> Floats:
    """The model-space rotation in each matrix from `posed_from_rest`."""
    return transforms.decompose(posed)[1]


def of_carriers(tree: PartTree, posed: Floats, parts: Ints) -> Floats:
    """The matrices of these parts' carriers; the identity for the root's."""
    carriers = tree.carriers[parts]
    return np.where((carriers < 0)[:, None, None], transforms.IDENTITY, posed.take(carriers, axis=-3))


def part_pose_of(tree: PartTree, posed: Floats) -> PartPose:
    """The inverse of `posed_from_rest`. Scale that differs between axes is reduced to its mean."""
    parts = np.array(tree.nodes)
    local = transforms.invert(of_carriers(tree, posed, parts)) @ posed.take(parts, axis=-3)
    _, rotation, scale = transforms.decompose(local)
    pose = PartPose.at_rest(*posed.shape[:-2])
    pose.rotation[..., parts, :] = rotation
    pose.shift[..., parts, :] = transforms.apply(local, tree.anchors[parts]) - tree.anchors[parts]
    # A part scaled to nothing keeps a trace of size, so that layers on top of it stay invertible.
    pose.scale[..., parts, 0] = np.maximum(np.cbrt(np.abs(scale.prod(-1)) + TINY), 1e-4)
    return pose
