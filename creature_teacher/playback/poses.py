"""Poses in model space, ready to draw. Playing takes a weighted sum of keys, and no walk down the hierarchy."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from creature_teacher.anatomy.posing import posed_from_rest
from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.model.skeleton import NodePose
from creature_teacher.motion.evaluation.baking import blend
from creature_teacher.motion.evaluation.plan import Plan


@dataclass(frozen=True, eq=False)
class Keys:
    """A run of K poses. The matrices are in the GPU's single precision, and flat."""

    rig: Rig
    nodes: NodePose
    skin_matrices: Floats  # (K, B * 16)
    posed_parts: Floats  # (K, P * 16)

    @staticmethod
    def of(rig: Rig, nodes: NodePose) -> "Keys":
        shown = _shown_nodes(rig)
        matrices = (rig.skeleton.model_from_node(nodes, shown.wanted) @ shown.from_rest).astype(np.float32)
        flat, skin_width = matrices.reshape(len(matrices), -1), 16 * len(rig.model.binding_nodes)
        return Keys(rig, nodes, flat[:, :skin_width].copy(), flat[:, skin_width:].copy())


class ShownPose:
    """One pose. Each view of it is worked out only if it is asked for."""

    rig: Rig

    @property
    def skin_matrices(self) -> Floats:
        raise NotImplementedError

    @property
    def morph(self) -> Floats:
        raise NotImplementedError

    @property
    def nodes(self) -> NodePose:
        raise NotImplementedError

    @cached_property
    def posed(self) -> Floats:
        """(N, 4, 4), as `posed_from_rest` gives them."""
        return self.posed_at(slice(None))

    def posed_at(self, nodes: list[int] | slice) -> Floats:
        """Some rows of `posed`."""
        return self._posed_parts.take(_shown_nodes(self.rig).part_rows[nodes], 0).astype(float)

    @property
    def _posed_parts(self) -> Floats:
        raise NotImplementedError


class PosedParts(ShownPose):
    """Straight from the part tree, for a plan that `moves_only_parts`. A gesture needs one of these every frame."""

    def __init__(self, plan: Plan, time_s: float) -> None:
        self.rig, self._plan, self._time_s = plan.rig, plan, np.array([time_s])
        self._matrices = posed_from_rest(plan.rig.parts, plan.parts_at(self._time_s)[0], _shown_nodes(plan.rig).nodes)

    @property
    def skin_matrices(self) -> Floats:
        at_rest = _skin_at_rest(self.rig)
        return (self._matrices[: len(at_rest)] @ at_rest).astype(np.float32)

    @property
    def morph(self) -> Floats:
        return self.rig.skeleton.rest.morph

    @property
    def nodes(self) -> NodePose:
        return self._plan.nodes_at(self._time_s)[0]

    @property
    def _posed_parts(self) -> Floats:
        return self._matrices[len(self.rig.model.binding_nodes) :]


class BetweenKeys(ShownPose):
    def __init__(self, keys: Keys, key: int = 0, between: float = 0.0) -> None:
        """`key` starts a frame, and the next two are at its middle and its end. `between` is a share of that frame."""
        self.rig, self.keys, self.key, self.between = keys.rig, keys, key, between

    @property
    def skin_matrices(self) -> Floats:
        return self._mixed(self.keys.skin_matrices).reshape(-1, 4, 4)

    @property
    def morph(self) -> Floats:
        morph = self.keys.nodes.morph
        return self._mixed(morph) if morph.size else morph[0]

    @property
    def nodes(self) -> NodePose:
        nodes = self.keys.nodes
        return blend(nodes[self.key], nodes[self.key + 2], self.between) if self.between else nodes[self.key]

    @property
    def _posed_parts(self) -> Floats:
        return self._mixed(self.keys.posed_parts).reshape(-1, 4, 4)

    def _mixed(self, rows: Floats) -> Floats:
        if not self.between:
            return rows[self.key]
        t = self.between  # A parabola through the three follows a turn's arc, which a line would cut across.
        weights = ((1 - t) * (1 - 2 * t), 4 * t * (1 - t), t * (2 * t - 1))
        return np.array(weights, rows.dtype).dot(rows[self.key : self.key + 3])


class _ShownNodes(NamedTuple):
    nodes: Ints  # each binding's node, and then each part
    wanted: tuple[int, ...]  # the same
    from_rest: Floats  # into each one's own space, from the mesh as bound or the part at rest
    part_rows: Ints  # (N,) which of the parts each node moves as


@derived
def _shown_nodes(rig: Rig) -> _ShownNodes:
    model, parts = rig.model, list(rig.parts.nodes)
    from_rest = np.concatenate([model.node_from_bound, transforms.invert(rig.skeleton.model_from_rest_node[parts])])
    rows = np.zeros(len(rig.parts.owners) + 1, np.intp)
    rows[parts] = np.arange(len(parts))
    nodes = np.append(model.binding_nodes, parts)
    return _ShownNodes(nodes, tuple(nodes.tolist()), from_rest, rows[rig.parts.owners])


@derived
def _skin_at_rest(rig: Rig) -> Floats:
    return rig.model.skin_matrices(rig.skeleton.model_from_rest_node)
