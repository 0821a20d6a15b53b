"""A model's nodes, and their poses."""

from dataclasses import dataclass, field
from functools import cached_property

from creature_teacher.derived import derived
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.model.hierarchy import Hierarchy


@dataclass(frozen=True, eq=False)
class NodePose:
    """Each node's transform in its parent node's space. Leading axes, if any, are times."""

    translation: Floats  # (..., N, 3)
    rotation: Floats  # (..., N, 4)
    scale: Floats  # (..., N, 3)
    morph: Floats  # (..., M): every node's morph weights end to end, laid out by Skeleton.morph_spans

    def __getitem__(self, times: int | slice | Ints | None) -> "NodePose":
        return NodePose(self.translation[times], self.rotation[times], self.scale[times], self.morph[times])

    def __setitem__(self, times: int | slice, poses: "NodePose") -> None:
        self.translation[times], self.rotation[times] = poses.translation, poses.rotation
        self.scale[times], self.morph[times] = poses.scale, poses.morph


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Every node of the glTF document, at its index there. A parent may come after its child."""

    names: tuple[str, ...]  # as in the file: possibly empty or repeated
    parents: Ints  # (N,), -1 for none
    rest: NodePose
    joints: frozenset[int] = frozenset()  # nodes that a skin in the scene lists
    morph_spans: dict[int, tuple[int, int]] = field(default_factory=dict)  # node: start and stop in NodePose.morph

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.parents)

    @cached_property
    def model_from_rest_node(self) -> Floats:
        return self.model_from_node(self.rest)

    def model_from_node(self, pose: NodePose, wanted: tuple[int, ...] | None = None) -> Floats:
        """(..., N, 4, 4), or a row for each wanted node."""
        channels = (pose.translation, pose.rotation, pose.scale)
        if wanted is None:
            return self.hierarchy.root_from_node(transforms.compose(*channels))
        hierarchy, nodes, rows = self._pruned(wanted)
        return hierarchy.root_from_node(transforms.compose(*(each.take(nodes, -2) for each in channels))).take(rows, -3)

    @derived
    def _pruned(self, wanted: tuple[int, ...]) -> tuple[Hierarchy, Ints, Ints]:
        hierarchy, nodes = self.hierarchy.pruned(wanted)
        return hierarchy, nodes, nodes.searchsorted(wanted)

    def lineage(self, node: int) -> list[int]:
        """The node, its parent, and so on to the top."""
        nodes = []
        while node >= 0:
            nodes.append(node)
            node = int(self.parents[node])
        return nodes
