"""Poses in model space, ready to draw. Playing takes a weighted sum of keys, and no walk down the hierarchy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation.baking import blend


@dataclass(frozen=True, eq=False)
class Keys:
    """A run of K poses. The matrices are in the GPU's single precision, and flat."""

    rig: Rig
    nodes: NodePose
    skin_matrices: Floats  # (K, B * 16)
    posed_parts: Floats  # (K, P * 16)

    @staticmethod
    def of(rig: Rig, nodes: NodePose) -> "Keys":
        wanted, from_rest, _ = _shown_nodes(rig)
        matrices = (rig.skeleton.model_from_node(nodes, wanted) @ from_rest).astype(np.float32)
        flat, skin_width = matrices.reshape(len(matrices), -1), 16 * len(rig.model.binding_nodes)
        return Keys(rig, nodes, flat[:, :skin_width].copy(), flat[:, skin_width:].copy())


@dataclass(eq=False)
class ShownPose:
    keys: Keys
    key: int = 0  # at the start of a frame; the next two are at its middle and its end
    between: float = 0.0  # the share of the frame

    @property
    def skin_matrices(self) -> Floats:
        return self._mixed(self.keys.skin_matrices).reshape(-1, 4, 4)

    @property
    def morph(self) -> Floats:
        return self._mixed(self.keys.nodes.morph)

    @cached_property
    def posed(self) -> Floats:
        """(N, 4, 4), as `posed_from_rest` gives them."""
        return self._mixed(self.keys.posed_parts).reshape(-1, 4, 4).astype(float)[_shown_nodes(self.keys.rig)[2]]

    @property
    def nodes(self) -> NodePose:
        nodes = self.keys.nodes
        return blend(nodes[self.key], nodes[self.key + 2], self.between) if self.between else nodes[self.key]

    def _mixed(self, rows: Floats) -> Floats:
        if not self.between:
            return rows[self.key]
        t = self.between  # A parabola through the three follows a turn's arc, which a line would cut across.
        weights = ((1 - t) * (1 - 2 * t), 4 * t * (1 - t), t * (2 * t - 1))
        return np.array(weights, rows.dtype).dot(rows[self.key : self.key + 3])


@derived
def _shown_nodes(rig: Rig) -> tuple[tuple[int, ...], Floats, Ints]:
    """Each binding's node and then each part; the space that each is drawn from; and the part row of every node."""
    model, parts = rig.model, list(rig.parts.nodes)
    from_rest = np.concatenate([model.node_from_bound, transforms.invert(rig.skeleton.model_from_rest_node[parts])])
    rows = np.zeros(len(rig.parts.owners) + 1, np.intp)
    rows[parts] = np.arange(len(parts))
    return (*model.binding_nodes.tolist(), *parts), from_rest, rows[rig.parts.owners]
