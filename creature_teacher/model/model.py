"""A loaded model, whatever file it came from: nodes, meshes, materials and its own clips."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats, Ints, Vec3
from creature_teacher.model.clips import SampledClip
from creature_teacher.model.expressions import Expression
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.skeleton import NodePose, Skeleton


@dataclass(frozen=True, eq=False)
class Model:
    skeleton: Skeleton
    meshes: tuple[Mesh, ...]
    binding_nodes: Ints  # (B,): the node that moves each binding
    node_from_bound: Floats  # (B, 4, 4): inverse bind matrices; the identity for a rigid mesh
    clips: tuple[SampledClip, ...] = ()
    source_glb: bytes = b""  # the whole file as one self-contained GLB: projects hold it, exports extend it
    forward_hint: Vec3 | None = None  # where the format fixes it, as VRM does, or the skeleton was fitted to it
    warnings: tuple[str, ...] = ()
    expressions: tuple[Expression, ...] = ()
    fitted: bool = False  # we made its skeleton, so it may be made again
    edited: bool = False  # its skeleton or weights are newer than `source_glb`, and `current_glb` has them
    saved_pose: NodePose | None = None  # the file's default pose, if it was unusable and the skeleton rests in another
    human_bones: dict[str, int] = field(default_factory=dict)  # a VRM's humanoid map: nodes by the names of its bones

    @property
    def is_sticks(self) -> bool:
        """Whether its file had no mesh, and it was given one to show its motion by."""
        return not self.source_glb

    @cached_property
    def clip_indices(self) -> dict[SampledClip | None, int]:
        """Tells the file's own clips from those that came from elsewhere."""
        return {clip: index for index, clip in enumerate(self.clips)}

    def skin_matrices(self, model_from_node: Floats) -> Floats:
        """(..., B, 4, 4), from a mesh's own positions to model space."""
        return model_from_node.take(self.binding_nodes, axis=-3) @ self.node_from_bound

    def skinned_positions(self, mesh: Mesh, skin_matrices: Floats, morph: Floats | None = None) -> Floats:
        """(V, 3) in model space for one pose, with the file's default morph weights unless given others."""
        positions = mesh.positions.astype(float)
        if mesh.morph_positions is not None:
            start = self.skeleton.morph_spans[mesh.node][0]
            weights = (self.skeleton.rest.morph if morph is None else morph)[start : start + len(mesh.morph_positions)]
            positions += np.tensordot(weights, mesh.morph_positions, 1)
        moved = np.zeros_like(positions)
        for bindings, weights in zip(mesh.bindings.T, mesh.weights.T, strict=True):
            moved += weights[:, None] * transforms.apply(skin_matrices[bindings], positions)
        return moved
